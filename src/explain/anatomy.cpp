// The fields come from the table of layouts, and their meanings from the decoded instruction.
#include "explain/anatomy.h"

#include <bit>
#include <optional>
#include <utility>

#include "encode/printer.h"
#include "encode/syntax.h"
#include "isa/constants.h"
#include "isa/layouts.h"
#include "isa/legality.h"
#include "support/format.h"

namespace wavecc::explain {
namespace {

using namespace isa;

// What a field does, when that does not depend on the rest of the instruction. A one-bit field does it when set.
struct FixedMeaning {
  Field field;
  std::string_view text;
};

constexpr FixedMeaning kFixedMeanings[] = {
    {Field::Clamp, "saturate the result"},
    {Field::OpSelHi2, "op_sel_hi for src2"},
    {Field::Cbsz, "blocks of src0 that share one broadcast"},
    {Field::Abid, "the block of src0 to broadcast"},
    {Field::Blgp, "how the lanes of src1 are rearranged"},
    {Field::Acc, "the data is in AGPRs"},
    {Field::HasOffset, "offset is a number, not an SGPR"},
    {Field::HasSoffset, "add soffset"},
    {Field::HasVaddr, "add the VGPR address"},
    {Field::Offen, "vaddr holds an offset"},
    {Field::Idxen, "vaddr holds an index"},
    {Field::Slc, "streaming: do not keep it in the L2 cache"},
    {Field::Dlc, "bypass the shared cache"},
    {Field::Sc1, "coherent across the device"},
    {Field::TemporalHint, "how long caches should keep the data; an atomic with bit 0 set returns the old value"},
    {Field::BufferFormat, "ignored by untyped accesses"},
    {Field::Neg0, "negate src0"},
    {Field::Neg1, "negate src1"},
    {Field::Abs0, "take |src0|"},
    {Field::Abs1, "take |src1|"},
    {Field::DppControl, "which lane each lane reads src0 from"},
    {Field::LaneSelect, "the lane that each of eight lanes reads src0 from"},
    {Field::FetchInactive, "inactive lanes can be read"},
    {Field::BoundControl, "a missing lane reads as 0"},
    {Field::BankMask, "which groups of four lanes in a row are written"},
    {Field::RowMask, "which rows of 16 lanes are written"},
    {Field::SignExtend0, "sign-extend the part of src0"},
    {Field::SignExtend1, "sign-extend the part of src1"},
    {Field::Scalar0, "src0 is not a VGPR"},
    {Field::Scalar1, "src1 is not a VGPR"},
    {Field::HasSdst, "write sdst instead of vcc"},
};

// In the order of Format.
constexpr std::string_view kFormatReasons[] = {
    "a scalar operation with at most one source",
    "a scalar operation with two sources",
    "a scalar operation with a 16-bit immediate",
    "a scalar comparison, whose result is SCC",
    "program control, with a 16-bit immediate and no registers",
    "a load that the whole wave shares, through the scalar cache",
    "a vector operation with one source and no modifiers",
    "a vector operation with two sources, the second a VGPR, and no modifiers",
    "a vector comparison whose second source is a VGPR and whose mask has its fixed place",
    "this operation has no 32-bit encoding",
    "an operation on packed values or on matrices",
    "an access to the local data share, or a move between lanes through it",
    "an access by an address that may be global, LDS or scratch",
    "an access to global memory",
    "an access to the work-item's private memory",
    "an access through a buffer resource, or cache control",
};

class Dissector {
 public:
  Dissector(const Instruction& instruction, std::span<const uint32_t> words, const Target& target)
      : instruction_(instruction),
        row_(info(instruction.op)),
        words_(words),
        target_(target),
        layout_(layout_of(instruction, target)) {}

  Anatomy run() {
    const LayoutInfo& shape = layout_info(layout_, target_);
    result_.text = encode::to_text(instruction_, target_);
    result_.layout = shape.name;
    result_.reason = reason();
    result_.meaning = row_.meaning;
    if (instruction_.is_dual())
      result_.meaning = formatted("X: {}; at the same time Y: {}", row_.meaning, info(instruction_.dual.op).meaning);
    for (unsigned dword = 0; dword < shape.dwords; ++dword) add_dword(shape.fields, 32 * dword);
    if (const std::optional<Layout> extension = extension_layout_of(instruction_)) {
      const LayoutInfo& extra = layout_info(*extension, target_);
      append_formatted(result_.layout, " + {}", extra.name);
      add_dword(extra.fields, 0);
    }
    if (result_.dwords.size() < words_.size()) {
      result_.layout += " + literal";
      result_.dwords.push_back({words_.back(), {{"literal", 0, 32, words_.back(), describe_literal(words_.back())}}});
    }
    return std::move(result_);
  }

 private:
  std::string reason() const {
    if (instruction_.is_dual()) return "two vector operations issue together";
    const Format format = format_on(instruction_.op, target_);
    if (format > Format::VOPC || !row_.is_valu() || !uses_e64(instruction_, target_))
      return std::string(kFormatReasons[static_cast<unsigned>(format)]);
    if (fits_e32(instruction_, target_)) return "_e64 asks for it, though the 32-bit encoding would do";
    const auto is_other_mask = [](Type type, const Operand& operand) {
      return type == Type::Mask && !operand.is_none() && !operand.is_sgpr(kVcc);
    };
    std::string_view need = "a 16-bit operand out of its reach";
    if ((instruction_.neg | instruction_.abs) != 0 || instruction_.clamp || instruction_.omod != OutputModifier::None)
      need = "modifiers";
    if (format != Format::VOP1 && !instruction_.src[1].is_vgpr()) need = "a second source that is not a VGPR";
    if (is_other_mask(row_.dst[0], instruction_.dst[0]) || is_other_mask(row_.dst[1], instruction_.dst[1]) ||
        is_other_mask(row_.src[2], instruction_.src[2]))
      need = "a lane mask other than VCC";
    return formatted("the 32-bit encoding has no room for {}", need);
  }

  void add_dword(std::span<const BitField> fields, unsigned base) {
    const uint32_t word = words_[result_.dwords.size()];
    DwordAnatomy& dword = result_.dwords.emplace_back();
    dword.value = word;
    unsigned top = 32;
    const auto add = [&](std::string_view name, unsigned first) -> FieldAnatomy& {
      const unsigned width = std::exchange(top, first) - first;
      dword.fields.push_back({std::string(name), first, width,
                              static_cast<uint32_t>(word >> first & ((uint64_t{1} << width) - 1)), "reserved"});
      return dword.fields.back();
    };
    for (const BitField& field : fields) {
      if (field.first_bit < base || field.first_bit >= base + 32) continue;
      if (top > field.first_bit - base + field.width) add("-", field.first_bit - base + field.width);
      FieldAnatomy& added = add(field.name, field.first_bit - base);
      added.meaning = describe(field, added.value);
    }
    if (top != 0) add("-", 0);
  }

  std::string describe_literal(uint32_t dword) const {
    Type type = instruction_.is_dual() && is_float(info(instruction_.dual.op).src[0]) ? Type::F32 : Type::B32;
    for (unsigned slot = 0; slot < instruction_.src.size(); ++slot)
      if (instruction_.src[slot].kind == OperandKind::Literal) type = row_.src[slot];
    if (type == Type::F32) return formatted("{:#x}, which as an f32 is {}", dword, std::bit_cast<float>(dword));
    if (type == Type::F64)
      return formatted("{:#x}, the high half of the f64 {}", dword, std::bit_cast<double>(literal_bits(dword, type)));
    return formatted("{:#x}", dword);
  }

  std::string describe_operand(const Operand& operand, Type type, uint32_t code) const {
    if (operand.is_none()) return "not used";
    if (operand.kind == OperandKind::Literal) return "the literal dword that follows";
    const std::string text = encode::to_text(operand, type, target_);
    if (operand.is_constant()) return formatted("the inline constant {}", text);
    if (operand.is_sgpr() || code % kFirstVgprCode == operand.index)
      return code >= kFirstVgprCode ? formatted("{} (256 + {})", text, operand.index) : text;
    return code % kFirstVgprCode == operand.index + kHighHalfBit ? formatted("the high half of {}", text) : text;
  }

  std::string describe_source(const Instruction& owner, unsigned slot, uint32_t code) const {
    return describe_operand(owner.src[slot], source_type(owner, slot, target_), code);
  }
  std::string describe_source(unsigned slot, uint32_t code) const { return describe_source(instruction_, slot, code); }

  static std::string describe_mask(std::string_view action, uint32_t mask) {
    constexpr std::string_view kOperands[] = {"src0", "src1", "src2", "dst"};
    if (mask == 0) return "none";
    std::string text(action);
    for (unsigned bit = 0; bit < std::size(kOperands); ++bit)
      if ((mask >> bit & 1) != 0)
        append_formatted(text, "{} {}", text.size() == action.size() ? "" : ",", kOperands[bit]);
    return text;
  }

  std::string describe_immediate() const {
    if (row_.has(kBranch))
      return formatted("{} dwords from the next instruction", static_cast<int16_t>(instruction_.immediate));
    if (encode::immediate_syntax(instruction_.op) == encode::ImmediateSyntax::None) return "not used";
    return row_.format == Format::SOPP ? result_.text.substr(result_.text.find(' ') + 1)
                                       : formatted("{:#x}", instruction_.immediate);
  }

  std::string describe_offset(bool is_second, uint32_t value) const {
    if (row_.has(kTwoAddresses))
      return formatted("{} bytes, counted in elements", value * row_.access_bytes * (row_.has(kStride64) ? 64 : 1));
    if (is_second) return "the high byte of the offset";
    if (row_.is_smem() && instruction_.offset == 0 && value != 0) return describe_source(1, value);
    return formatted("{}an offset of {} bytes", row_.is_lds() ? "the low byte of " : "", instruction_.offset);
  }

  std::optional<std::string> describe_register_field(Field field, uint32_t value) const {
    const bool is_exchanged = exchanges_data_operands(row_, target_);
    const auto destination = [&](unsigned slot) {
      return describe_operand(instruction_.dst[slot], row_.dst[slot], value);
    };
    switch (field) {
      case Field::Vdst:
        return destination(0);
      case Field::Sdst:
        return row_.format == Format::SOPK && instruction_.src[0].is_sgpr()
                   ? describe_source(0, value)
                   : destination(layout_ == Layout::VOP3SD ? 1 : 0);
      case Field::Src0:
        return instruction_.extension == Extension::None ? describe_source(0, value)
                                                         : "src0 is in the extra dword that follows";
      case Field::RealSrc0:
      case Field::Address:
        return describe_source(0, value);
      case Field::Src1:
      case Field::Vsrc1:
        return describe_source(vsrc1_slot(row_), value);
      case Field::ResourceRegister:
      case Field::Src2:
      case Field::Saddr:
        return describe_source(2, value);
      case Field::Src0Y:
        return describe_source(second_half(instruction_), 0, value);
      case Field::Vsrc1Y:
        return describe_source(second_half(instruction_), vsrc1_slot(info(instruction_.dual.op)), value);
      case Field::VdstY:
        return formatted("v{}: twice this, and odd if vdstx is even", instruction_.dual.dst.index);
      case Field::Sbase:
        return describe_source(0, value) + (instruction_.src[0].is_none() ? "" : ", counted in pairs");
      case Field::Resource:
        return describe_source(2, value) + (instruction_.src[2].is_none() ? "" : ", counted in fours");
      case Field::Soffset:
        return describe_source(row_.is_smem() ? 1 : 3, value);
      case Field::Data0:
        return row_.format == Format::MUBUF && row_.has(kLoad) ? destination(0)
                                                               : describe_source(is_exchanged ? 2 : 1, value);
      case Field::Data1:
        return describe_source(is_exchanged ? 1 : 2, value);
      default:
        return std::nullopt;
    }
  }

  std::string describe(const BitField& field, uint32_t value) const {
    constexpr std::string_view kOutputModifiers[] = {"none", "multiply the result by 2", "multiply the result by 4",
                                                     "divide the result by 2"};
    constexpr std::string_view kScopes[] = {"the compute unit", "the shader engine", "the device", "the system"};
    constexpr std::string_view kSegments[] = {"flat", "scratch", "global", "reserved"};
    if (std::optional<std::string> text = describe_register_field(field.field, value)) return std::move(*text);
    if (row_.has(kTruthTable) && (field.field == Field::Neg || field.field == Field::Abs || field.field == Field::Omod))
      return formatted("part of the truth table, {:#x}", instruction_.immediate);
    switch (field.field) {
      case Field::Scope:
        return formatted("coherent within {}", kScopes[value]);
      case Field::Encoding:
        return formatted("the {} format", layout_info(layout_, target_).name);
      case Field::Opcode:
        return std::string(mnemonic(instruction_.op, target_));
      case Field::OpcodeY:
        return std::string(mnemonic(instruction_.dual.op, target_));
      case Field::Immediate:
        return describe_immediate();
      case Field::Offset:
      case Field::Offset1:
        return describe_offset(field.field == Field::Offset1, value);
      case Field::Abs:
        return describe_mask("the absolute value of", value);
      case Field::Neg:
        return describe_mask("negate", value);
      case Field::NegHi:
        return describe_mask(row_.has(kMixedPrecision) ? "the absolute value of" : "negate the high half of", value);
      case Field::OpSel:
        return describe_mask("use the high half of", value);
      case Field::OpSelHi:
        return describe_mask(row_.has(kMixedPrecision) ? "an f16 in" : "for the high result, the high half of", value);
      case Field::AccSources:
        return describe_mask("AGPRs for", value);
      case Field::Omod:
        return std::string(kOutputModifiers[value]);
      case Field::Segment:
        return std::string(kSegments[value]);
      case Field::Glc:
        return value == 0 ? "no" : row_.has(kAtomic) ? "return the old value" : "coherent: miss in the nearest cache";
      case Field::DstSelect:
      case Field::Select0:
      case Field::Select1:
        return std::string(name_of(encode::sdwa_select_names(), value));
      case Field::DstUnused:
        return std::string(name_of(encode::sdwa_unused_names(), value));
      default:
        break;
    }
    for (const FixedMeaning& fixed : kFixedMeanings)
      if (fixed.field == field.field && (field.width > 1 || value != 0)) return std::string(fixed.text);
    return "no";
  }

  const Instruction& instruction_;
  const OpInfo& row_;
  std::span<const uint32_t> words_;
  const Target& target_;
  Layout layout_;
  Anatomy result_;
};

}  // namespace

Anatomy dissect(const Instruction& decoded, std::span<const uint32_t> words, const Target& target) {
  return Dissector(decoded, words, target).run();
}

}  // namespace wavecc::explain
