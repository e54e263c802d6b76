// Builds the instruction table, and the indexes into it, at compile time.
#include "isa/opcode.h"

#include <array>

namespace wavecc::isa {
namespace {

using enum Type;

constexpr uint8_t set_of(InstructionSet set) { return static_cast<uint8_t>(1U << static_cast<unsigned>(set)); }

constexpr uint8_t kGfx900 = set_of(InstructionSet::Gfx900);
constexpr uint8_t kGfx906 = set_of(InstructionSet::Gfx906);
constexpr uint8_t kGfx908 = set_of(InstructionSet::Gfx908);
constexpr uint8_t kGfx90a = set_of(InstructionSet::Gfx90a);
constexpr uint8_t kGfx942 = set_of(InstructionSet::Gfx942);
constexpr uint8_t kGfx115 = set_of(InstructionSet::Gfx115);
constexpr uint8_t kGfx11 = set_of(InstructionSet::Gfx110) | kGfx115;
constexpr uint8_t kCdna2 = kGfx90a | kGfx942;
constexpr uint8_t kCdna = kGfx908 | kCdna2;
constexpr uint8_t kBefore942 = kGfx900 | kGfx906 | kGfx908 | kGfx90a;
constexpr uint8_t kGfx9 = kBefore942 | kGfx942;
constexpr uint8_t kSince908 = kCdna | kGfx11;
constexpr uint8_t kSince906 = kGfx906 | kSince908;
constexpr uint8_t kAll = kGfx9 | kGfx11;
constexpr uint32_t kChangesExec = kReadsExec | kWritesExec | kWritesScc;

constexpr unsigned kFirstVop3OnlyOpcode = 0x100;

constexpr uint16_t compare_opcode(unsigned group, Condition condition) {
  return static_cast<uint16_t>(group + static_cast<unsigned>(condition));
}

// The members of a group of comparisons are less than this many rows apart.
constexpr unsigned kCompareGroupRows = 28;

constexpr Op find_compare(const OpTable& table, unsigned row, Condition condition) {
  const OpInfo& known = table.rows[row];
  const unsigned first = row < kCompareGroupRows ? 0 : row - kCompareGroupRows;
  for (unsigned index = first; index < kOpCount && index < row + kCompareGroupRows; ++index) {
    const OpInfo& other = table.rows[index];
    if (other.condition == condition && other.format == known.format && other.src[0] == known.src[0] &&
        other.has(kWritesExec) == known.has(kWritesExec))
      return static_cast<Op>(index);
  }
  return Op::none;
}

// Exchanging the sources exchanges "less" and "greater".
constexpr Condition mirrored(Condition condition) {
  const auto bits = static_cast<unsigned>(condition);
  return static_cast<Condition>((bits & 0b1010) | (bits & 1) << 2 | (bits >> 2 & 1));
}

constexpr OpTable with_swapped_ops(OpTable table) {
  for (unsigned index = 0; index < kOpCount; ++index) {
    OpInfo& row = table.rows[index];
    if (row.condition != Condition::None && row.format != Format::SOPK)
      row.swapped = find_compare(table, index, mirrored(row.condition));
    if (row.has(kCommutative)) row.swapped = static_cast<Op>(index);
    if (row.swapped == static_cast<Op>(index)) row.flags |= kCommutative;
  }
  return table;
}

}  // namespace

#define NO kNoOpcode
#define TYPES(...) {__VA_ARGS__}
#define OP(op, old_name, own_format, gfx9, gfx11, sets, results, sources, text, ...) \
  {.name = #op,                                                                      \
   .gfx9_name = (old_name),                                                          \
   .format = Format::own_format,                                                     \
   .opcode = {gfx9, gfx11},                                                          \
   .instruction_sets = (sets),                                                       \
   .dst = TYPES results,                                                             \
   .src = TYPES sources,                                                             \
   .meaning = (text),                                                                \
   __VA_ARGS__},
constexpr OpTable kOpTable = with_swapped_ops({{
#include "isa/instructions.def"
}});

namespace {

constexpr Format family_format(const OpInfo& row, Family family) {
  const bool is_long_only =
      row.format == Format::VOP2 && row.opcode[static_cast<unsigned>(family)] >= kFirstVop3OnlyOpcode;
  return is_long_only ? Format::VOP3 : row.format;
}

constexpr unsigned family_vop3_opcode(const OpInfo& row, Family family) {
  const unsigned opcode = row.opcode[static_cast<unsigned>(family)];
  switch (family_format(row, family)) {
    case Format::VOP1:
      return opcode + (family == Family::Gfx9 ? 0x140 : 0x180);
    case Format::VOP2:
      return opcode + 0x100;
    default:
      return opcode;
  }
}

// Every format has 256 slots, and VOP3's 1024 come last.
constexpr unsigned kFormatSlots = 256;
constexpr unsigned kVop3Slots = 1024;
constexpr unsigned kFirstVop3Slot = (static_cast<unsigned>(Format::MUBUF) + 1) * kFormatSlots;

constexpr unsigned slot_of(Format format, unsigned opcode) {
  return opcode + (format == Format::VOP3 ? kFirstVop3Slot : static_cast<unsigned>(format) * kFormatSlots);
}

// Both indexes hold a row's number plus one, so that 0 is an empty slot.
using OpcodeIndex = std::array<uint16_t, kFirstVop3Slot + kVop3Slots>;

constexpr OpcodeIndex index_opcodes(InstructionSet set) {
  const Family family = (set_of(set) & kGfx9) != 0 ? Family::Gfx9 : Family::Gfx11;
  OpcodeIndex index = {};
  for (uint16_t number = 1; number <= kOpCount; ++number) {
    const OpInfo& row = kOpTable.rows[number - 1];
    if ((row.instruction_sets & set_of(set)) == 0) continue;
    index[slot_of(family_format(row, family), row.opcode[static_cast<unsigned>(family)])] = number;
    if (row.is_valu() && row.format != Format::VOP3P && !row.has(kShortOnly))
      index[slot_of(Format::VOP3, family_vop3_opcode(row, family))] = number;
  }
  return index;
}

constexpr OpcodeIndex kOpcodeIndexes[kInstructionSetCount] = {
    index_opcodes(InstructionSet::Gfx900), index_opcodes(InstructionSet::Gfx906), index_opcodes(InstructionSet::Gfx908),
    index_opcodes(InstructionSet::Gfx90a), index_opcodes(InstructionSet::Gfx942), index_opcodes(InstructionSet::Gfx110),
    index_opcodes(InstructionSet::Gfx115),
};

constexpr unsigned kNameSlots = 4096;
using NameIndex = std::array<uint16_t, kNameSlots>;

constexpr unsigned name_slot(std::string_view name) {
  uint32_t hash = 0;
  for (const char letter : name) hash = hash * 37 + static_cast<unsigned char>(letter);
  return (hash ^ hash >> 15) % kNameSlots;
}

constexpr NameIndex index_names(std::string_view OpInfo::* spelling) {
  NameIndex index = {};
  for (uint16_t number = 1; number <= kOpCount; ++number) {
    const std::string_view name = kOpTable.rows[number - 1].*spelling;
    if (name.empty()) continue;
    unsigned slot = name_slot(name);
    while (index[slot] != 0) slot = (slot + 1) % kNameSlots;
    index[slot] = number;
  }
  return index;
}

constexpr NameIndex kNames = index_names(&OpInfo::name);
constexpr NameIndex kGfx9Names = index_names(&OpInfo::gfx9_name);

std::optional<Op> find_name(const NameIndex& index, std::string_view OpInfo::* spelling, std::string_view name) {
  for (unsigned slot = name_slot(name); index[slot] != 0; slot = (slot + 1) % kNameSlots)
    if (kOpTable.rows[index[slot] - 1].*spelling == name) return static_cast<Op>(index[slot] - 1);
  return std::nullopt;
}

constexpr std::array<Op, 32> kDualOps = [] {
  std::array<Op, 32> ops = {};
  ops.fill(Op::none);
  for (unsigned index = 0; index < kOpCount; ++index)
    if (kOpTable.rows[index].dual_opcode != kNoDualOpcode)
      ops[kOpTable.rows[index].dual_opcode] = static_cast<Op>(index);
  return ops;
}();

}  // namespace

std::string_view mnemonic(Op op, const Target& target) {
  const OpInfo& row = info(op);
  // The matrix instructions got their present names with gfx942.
  const bool has_new_name = row.has(kMatrix) && target.instruction_set == InstructionSet::Gfx942;
  return target.is_gfx9() && !row.gfx9_name.empty() && !has_new_name ? row.gfx9_name : row.name;
}

Format format_on(Op op, const Target& target) { return family_format(info(op), target.family); }

unsigned vop3_opcode_on(Op op, const Target& target) { return family_vop3_opcode(info(op), target.family); }

Op find_op(Format format, unsigned opcode, const Target& target) {
  if (opcode >= (format == Format::VOP3 ? kVop3Slots : kFormatSlots)) return Op::none;
  const unsigned number = kOpcodeIndexes[static_cast<unsigned>(target.instruction_set)][slot_of(format, opcode)];
  return number == 0 ? Op::none : static_cast<Op>(number - 1);
}

std::optional<Op> find_op(std::string_view name) { return find_name(kNames, &OpInfo::name, name); }

std::optional<Op> find_op_by_any_name(std::string_view name) {
  const std::optional<Op> op = find_op(name);
  return op ? op : find_name(kGfx9Names, &OpInfo::gfx9_name, name);
}

Op find_dual_op(unsigned dual_opcode) { return dual_opcode < kDualOps.size() ? kDualOps[dual_opcode] : Op::none; }

Op with_condition(Op compare, Condition condition) {
  return find_compare(kOpTable, static_cast<unsigned>(compare), condition);
}

}  // namespace wavecc::isa
