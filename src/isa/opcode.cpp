// Builds the instruction table, and the indexes into it.
#include "isa/opcode.h"

#include <array>
#include <mutex>
#include <span>

#include "support/error.h"

namespace wavecc::isa {
namespace {

using enum Type;

constexpr uint32_t kChangesExec = kReadsExec | kWritesExec | kWritesScc;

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

#define TYPES(...) {__VA_ARGS__}
#define OP(op, name_before_gfx11, own_format, results, sources, text, ...) \
  {.name = #op,                                                            \
   .older_name = (name_before_gfx11),                                      \
   .format = Format::own_format,                                           \
   .dst = TYPES results,                                                   \
   .src = TYPES sources,                                                   \
   .meaning = (text),                                                      \
   __VA_ARGS__},
constexpr OpTable kOpTable = with_swapped_ops({{
#include "isa/instructions.def"
}});

namespace {

using enum Op;

// A bit for each InstructionSet.
using Sets = uint16_t;
constexpr Sets set_of(InstructionSet set) { return static_cast<Sets>(1U << static_cast<unsigned>(set)); }

constexpr Sets kGfx803 = set_of(InstructionSet::Gfx803);
constexpr Sets kGfx900 = set_of(InstructionSet::Gfx900);
constexpr Sets kGfx906 = set_of(InstructionSet::Gfx906);
constexpr Sets kGfx908 = set_of(InstructionSet::Gfx908);
constexpr Sets kGfx90a = set_of(InstructionSet::Gfx90a);
constexpr Sets kGfx942 = set_of(InstructionSet::Gfx942);
constexpr Sets kGfx950 = set_of(InstructionSet::Gfx950);
constexpr Sets kGfx1010 = set_of(InstructionSet::Gfx1010);
constexpr Sets kGfx1011 = set_of(InstructionSet::Gfx1011);
constexpr Sets kGfx103 = set_of(InstructionSet::Gfx103);
constexpr Sets kGfx110 = set_of(InstructionSet::Gfx110);
constexpr Sets kGfx115 = set_of(InstructionSet::Gfx115);
constexpr Sets kGfx120 = set_of(InstructionSet::Gfx120);
constexpr Sets kSince942 = kGfx942 | kGfx950;
constexpr Sets kSince90a = kGfx90a | kSince942;
constexpr Sets kCdna = kGfx908 | kSince90a;
constexpr Sets kSince906 = kGfx906 | kCdna;
constexpr Sets kBefore942 = kGfx900 | kGfx906 | kGfx908 | kGfx90a;
constexpr Sets kRdna1 = kGfx1010 | kGfx1011;
constexpr Sets kWholeFamily = UINT16_MAX;

struct Opcode {
  Op op;
  uint16_t number;
  Sets sets = kWholeFamily;
};

// Where a family does not use the name that goes with its age.
struct Spelling {
  Op op;
  std::string_view name;
  Sets sets = kWholeFamily;
};

#include "isa/opcodes/gfx10.def"
#include "isa/opcodes/gfx11.def"
#include "isa/opcodes/gfx12.def"
#include "isa/opcodes/gfx8.def"
#include "isa/opcodes/gfx9.def"

struct FamilyInstructions {
  Sets sets;
  std::span<const Opcode> opcodes;
  std::span<const Spelling> spellings;
};

// By Generation.
constexpr FamilyInstructions kFamilies[] = {
    {kGfx803, kGfx8Opcodes, kGfx8Spellings},
    {kBefore942 | kSince942, kGfx9Opcodes, kGfx9Spellings},
    {kRdna1 | kGfx103, kGfx10Opcodes, kGfx10Spellings},
    {kGfx110 | kGfx115, kGfx11Opcodes, {}},
    {kGfx120, kGfx12Opcodes, kGfx12Spellings},
};
static_assert(std::size(kFamilies) == kGenerationCount);

constexpr OpcodeTable tabulate_opcodes() {
  OpcodeTable table = {};
  for (unsigned set = 0; set < kInstructionSetCount; ++set) {
    for (uint16_t& opcode : table.opcodes[set]) opcode = kNoOpcode;
    for (const FamilyInstructions& family : kFamilies) {
      if ((family.sets >> set & 1) == 0) continue;
      for (const Opcode& row : family.opcodes)
        if ((row.sets >> set & 1) != 0) table.opcodes[set][static_cast<unsigned>(row.op)] = row.number;
    }
  }
  return table;
}

}  // namespace

constexpr OpcodeTable kOpcodeTable = tabulate_opcodes();

namespace {

constexpr unsigned kFirstVop2InVop3 = 0x100;

constexpr Format format_for(const OpInfo& row, unsigned opcode) {
  return row.format == Format::VOP2 && opcode >= kFirstVop2InVop3 && opcode != kNoOpcode ? Format::VOP3 : row.format;
}

// Every format has 256 slots, and VOP3's 1024 come last. A slot holds a row's number plus one, or 0.
constexpr unsigned kFormatSlots = 256;
constexpr unsigned kVop3Slots = 1024;
constexpr unsigned kFirstVop3Slot = (static_cast<unsigned>(Format::MUBUF) + 1) * kFormatSlots;
using OpcodeIndex = std::array<uint16_t, kFirstVop3Slot + kVop3Slots>;

constexpr unsigned slot_of(Format format, unsigned opcode) {
  return opcode + (format == Format::VOP3 ? kFirstVop3Slot : static_cast<unsigned>(format) * kFormatSlots);
}

// Only decoding needs these, so they are made when first wanted.
const OpcodeIndex& opcode_index(const Target& target) {
  static std::array<OpcodeIndex, kInstructionSetCount> indexes;
  static std::array<std::once_flag, kInstructionSetCount> made;
  const auto set = static_cast<unsigned>(target.instruction_set);
  std::call_once(made[set], [&] {
    for (uint16_t number = 1; number <= kOpCount; ++number) {
      const auto op = static_cast<Op>(number - 1);
      if (!is_available(op, target)) continue;
      indexes[set][slot_of(format_on(op, target), opcode_on(op, target))] = number;
      if (info(op).is_valu() && info(op).format != Format::VOP3P && !info(op).has(kShortOnly))
        indexes[set][slot_of(Format::VOP3, vop3_opcode_on(op, target))] = number;
    }
  });
  return indexes[set];
}

template <typename Test>
const Spelling* find_spelling(const Target& target, Test test) {
  for (const Spelling& spelling : kFamilies[static_cast<unsigned>(target.family->generation)].spellings)
    if ((spelling.sets & set_of(target.instruction_set)) != 0 && test(spelling)) return &spelling;
  return nullptr;
}

// A slot holds a row's number plus one, or 0.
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
constexpr NameIndex kOlderNames = index_names(&OpInfo::older_name);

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
  if (const Spelling* own = find_spelling(target, [op](const Spelling& each) { return each.op == op; }))
    return own->name;
  const OpInfo& row = info(op);
  return target.family->has_older_names && !row.older_name.empty() ? row.older_name : row.name;
}

Format format_on(Op op, const Target& target) { return format_for(info(op), opcode_on(op, target)); }

Op with_format(Op access, Format format) {
  const auto position = [&](Format of) {
    return static_cast<int>(of) - (of == Format::MUBUF && info(access).has(kAtomic) ? 1 : 0);
  };
  const auto twin = static_cast<Op>(static_cast<int>(access) + position(format) - position(info(access).format));
  WAVECC_ASSERT(info(twin).format == format && info(twin).flags == info(access).flags);
  return twin;
}

unsigned vop3_opcode_on(Op op, const Target& target) {
  const Format format = format_on(op, target);
  if (format == Format::VOP1) return opcode_on(op, target) + target.family->vop1_in_vop3;
  return opcode_on(op, target) + (format == Format::VOP2 ? kFirstVop2InVop3 : 0);
}

Op find_op(Format format, unsigned opcode, const Target& target) {
  if (opcode >= (format == Format::VOP3 ? kVop3Slots : kFormatSlots)) return Op::none;
  const unsigned number = opcode_index(target)[slot_of(format, opcode)];
  return number == 0 ? Op::none : static_cast<Op>(number - 1);
}

std::optional<Op> find_op(std::string_view name) { return find_name(kNames, &OpInfo::name, name); }

std::optional<Op> find_op_by_any_name(std::string_view name) {
  if (const std::optional<Op> op = find_op(name)) return op;
  if (const std::optional<Op> op = find_name(kOlderNames, &OpInfo::older_name, name)) return op;
  for (const FamilyInstructions& family : kFamilies)
    for (const Spelling& spelling : family.spellings)
      if (spelling.name == name) return spelling.op;
  return std::nullopt;
}

std::optional<Op> find_op_by_any_name(std::string_view name, const Target& target) {
  const Spelling* own = find_spelling(target, [name](const Spelling& each) { return each.name == name; });
  return own != nullptr ? own->op : find_op_by_any_name(name);
}

Op find_dual_op(unsigned dual_opcode) { return dual_opcode < kDualOps.size() ? kDualOps[dual_opcode] : Op::none; }

Op with_condition(Op compare, Condition condition) {
  return find_compare(kOpTable, static_cast<unsigned>(compare), condition);
}

}  // namespace wavecc::isa
