// One function for each spelling of an immediate.
#include "encode/parse_immediate.h"

#include <bit>
#include <cctype>

#include "isa/immediates.h"
#include "support/error.h"

namespace wavecc::encode {
namespace {

using namespace isa;

struct PackedField {
  std::string_view name;
  unsigned shift;
  unsigned largest;
};

constexpr PackedField kDependencyCounters[] = {
    {"depctr_sa_sdst", 0, 1}, {"depctr_va_vcc", 1, 1},  {"depctr_vm_vsrc", 2, 7},  {"depctr_hold_cnt", 7, 1},
    {"depctr_va_ssrc", 8, 1}, {"depctr_va_sdst", 9, 7}, {"depctr_va_vdst", 12, 15}};

bool starts_with_digit(Cursor& cursor) { return std::isdigit(static_cast<unsigned char>(cursor.peek())) != 0; }

unsigned small_number(Cursor& cursor, unsigned largest) {
  return static_cast<unsigned>(cursor.integer_between(0, largest));
}

// Calls `read(name)` inside the brackets of each name(...) of a list.
template <typename Read>
void parse_calls(Cursor& cursor, Read read) {
  do {
    Cursor name = cursor;
    cursor.word();
    cursor.expect("(");
    read(name);
    cursor.expect(")");
  } while (cursor.accept("&") || cursor.accept("|") || cursor.accept(",") || !cursor.at_end());
}

uint16_t parse_wait_counts(Cursor& cursor, const Target& target) {
  const WaitCounts limits = wait_count_limits(target);
  WaitCounts counts;
  parse_calls(cursor, [&](Cursor& name) {
    static constexpr NamedValue kNames[] = {{"vmcnt", 0}, {"lgkmcnt", 1}, {"expcnt", 2}};
    static constexpr uint8_t WaitCounts::* kMembers[] = {&WaitCounts::vm, &WaitCounts::lgkm, &WaitCounts::exp};
    const auto member = kMembers[parse_named(name, kNames, "vmcnt, lgkmcnt or expcnt")];
    counts.*member = static_cast<uint8_t>(small_number(cursor, limits.*member));
  });
  return pack_wait_counts(counts, target);
}

uint16_t parse_dependency_counts(Cursor& cursor) {
  unsigned bits = 0;
  for (const PackedField& field : kDependencyCounters) bits |= field.largest << field.shift;
  parse_calls(cursor, [&](Cursor& name) {
    for (const PackedField& field : kDependencyCounters) {
      if (field.name != name.peek_word()) continue;
      bits = (bits & ~(field.largest << field.shift)) | small_number(cursor, field.largest) << field.shift;
      return;
    }
    name.fail_expecting("a counter such as depctr_va_vdst");
  });
  return static_cast<uint16_t>(bits);
}

uint16_t parse_delay(Cursor& cursor) {
  std::array<unsigned, 3> parts = {};
  parse_calls(cursor, [&](Cursor& name) {
    static constexpr NamedValue kParts[] = {{"instid0", 0}, {"instskip", 1}, {"instid1", 2}};
    const unsigned part = parse_named(name, kParts, "instid0, instskip or instid1");
    parts[part] = parse_named(cursor, part == 1 ? delay_skip_names() : delay_names(), "a kind of delay");
  });
  return pack_delay(parts[0], parts[1], parts[2]);
}

uint16_t parse_hardware_register(Cursor& cursor, const Target& target) {
  cursor.expect("hwreg(");
  HardwareRegisterField field;
  field.id = starts_with_digit(cursor) ? small_number(cursor, 63)
                                       : parse_named(cursor, hardware_register_names(target), "a hardware register");
  if (cursor.accept(",")) {
    field.offset = small_number(cursor, 31);
    cursor.expect(",");
    field.size = static_cast<unsigned>(cursor.integer_between(1, 32));
  }
  cursor.expect(")");
  return pack_hardware_register(field);
}

// prefix(NAME, NAME...), whose values are combined.
uint16_t parse_name_list(Cursor& cursor, std::string_view prefix, std::span<const NamedValue> names) {
  cursor.expect(prefix);
  unsigned bits = 0;
  while (!cursor.accept(")")) {
    bits |= parse_named(cursor, names, "one of this operand's names");
    cursor.accept(",");
  }
  return static_cast<uint16_t>(bits);
}

// A lane reads from ((lane & and_mask) | or_mask) ^ xor_mask.
uint16_t pack_swizzle(unsigned and_mask, unsigned or_mask, unsigned xor_mask) {
  return static_cast<uint16_t>(and_mask | or_mask << 5 | xor_mask << 10);
}

uint16_t parse_swizzle_masks(Cursor& cursor) {
  const std::string letters = cursor.string();
  if (letters.size() != 5 || letters.find_first_not_of("01pi") != std::string::npos)
    throw InputError("a swizzle mask is five of the letters 0, 1, p and i");
  unsigned bits = 0;
  for (const char letter : letters)
    bits = bits << 1 | pack_swizzle(letter == 'p' || letter == 'i', letter == '1', letter == 'i');
  return static_cast<uint16_t>(bits);
}

uint16_t parse_swizzle_arguments(Cursor& cursor) {
  enum Mode : uint8_t { kQuad, kMasks, kSwap, kReverse, kBroadcast };
  static constexpr NamedValue kModes[] = {{"QUAD_PERM", kQuad},
                                          {"BITMASK_PERM", kMasks},
                                          {"SWAP", kSwap},
                                          {"REVERSE", kReverse},
                                          {"BROADCAST", kBroadcast}};
  constexpr unsigned kAllLanes = 31;
  const unsigned mode = parse_named(cursor, kModes, "a swizzle mode");
  if (mode == kQuad) {
    unsigned bits = 0x8000;
    for (unsigned lane = 0; lane < 4; ++lane) {
      cursor.expect(",");
      bits |= small_number(cursor, 3) << (2 * lane);
    }
    return static_cast<uint16_t>(bits);
  }
  cursor.expect(",");
  if (mode == kMasks) return parse_swizzle_masks(cursor);
  const unsigned size = small_number(cursor, mode == kSwap ? 16 : 32);
  if (!std::has_single_bit(size)) throw InputError("a swizzle's group size is a power of two");
  if (mode != kBroadcast) return pack_swizzle(kAllLanes, 0, mode == kSwap ? size : size - 1);
  cursor.expect(",");
  return pack_swizzle(kAllLanes & ~(size - 1), small_number(cursor, size - 1), 0);
}

}  // namespace

unsigned parse_named(Cursor& cursor, std::span<const NamedValue> names, std::string_view what) {
  for (const NamedValue& named : names)
    if (cursor.accept_word(named.name)) return named.value;
  cursor.fail_expecting(what);
}

uint16_t parse_immediate(Cursor& cursor, ImmediateSyntax syntax, const Target& target) {
  if (!starts_with_digit(cursor)) {
    switch (syntax) {
      case ImmediateSyntax::WaitCounts:
        return parse_wait_counts(cursor, target);
      case ImmediateSyntax::DependencyCounts:
        return parse_dependency_counts(cursor);
      case ImmediateSyntax::Delay:
        return parse_delay(cursor);
      case ImmediateSyntax::HardwareRegister:
        return parse_hardware_register(cursor, target);
      case ImmediateSyntax::Message:
        return parse_name_list(cursor, "sendmsg(", message_names(target));
      case ImmediateSyntax::IndexMode:
        return parse_name_list(cursor, "gpr_idx(", index_mode_names());
      default:
        break;
    }
  }
  return static_cast<uint16_t>(cursor.integer_between(-0x8000, 0xffff));
}

uint16_t parse_swizzle(Cursor& cursor) {
  cursor.expect("(");
  const uint16_t pattern = parse_swizzle_arguments(cursor);
  cursor.expect(")");
  return pattern;
}

}  // namespace wavecc::encode
