// Fills the fields of an instruction's layout; the table of layouts says where they go.
#include "encode/encoder.h"

#include <optional>

#include "encode/printer.h"
#include "isa/constants.h"
#include "isa/layouts.h"
#include "isa/legality.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::encode {
namespace {

using namespace isa;

class Encoder {
 public:
  Encoder(const Instruction& instruction, const Target& target)
      : instruction_(instruction), row_(info(instruction.op)), target_(target) {}

  EncodedInstruction run() {
    const Layout layout = layout_of(instruction_, target_);
    const LayoutInfo& shape = layout_info(layout, target_);
    fields_[Field::Encoding] = shape.encoding;
    fields_[Field::Opcode] = opcode_on(instruction_.op, target_);
    fill(layout);

    EncodedInstruction result;
    const std::optional<Layout> extension = extension_layout_of(instruction_);
    if (extension) fill_extension(shape.dwords == 1);
    result.words = fields_.pack(shape);
    result.size = shape.dwords;
    if (extension) result.words[result.size++] = fields_.pack(layout_info(*extension, target_))[0];
    if (literal_) result.words[result.size++] = *literal_;
    return result;
  }

 private:
  void fill(Layout layout) {
    switch (layout) {
      case Layout::SMEM:
        return fill_smem();
      case Layout::VOP1:
      case Layout::VOP2:
      case Layout::VOPC:
        return fill_short_valu();
      case Layout::VOP3:
      case Layout::VOP3SD:
        return fill_vop3();
      case Layout::VOP3P:
        return fill_vop3p();
      case Layout::MFMA:
        return fill_mfma();
      case Layout::VOPD:
        return fill_vopd();
      case Layout::DS:
        return fill_ds();
      case Layout::FLAT:
        return fill_flat();
      case Layout::MUBUF:
        return fill_mubuf();
      default:
        return fill_salu();
    }
  }

  unsigned register_code(const Operand& operand) const {
    return operand.is_sgpr() ? exchange_scalar_code(operand.index, target_) : operand.index;
  }

  // Notes the literal, if the source is one.
  unsigned source_code(const Instruction& owner, unsigned slot) {
    const Operand& operand = owner.src[slot];
    if (!operand.is_constant()) return register_code(operand) + (operand.is_vector() ? kFirstVgprCode : 0);
    const Type type = source_type(owner, slot, target_);
    if (!is_literal_source(owner, slot, target_)) return *inline_constant_code(operand.bits(), type);
    literal_ = literal_dword(operand.bits(), type);
    return kLiteralCode;
  }

  void fill_sources(const Instruction& owner, Field first, Field second) {
    const unsigned codes[] = {source_code(owner, 0), source_code(owner, 1), source_code(owner, 2)};
    fields_[first] = codes[0];
    fields_[second] = codes[vsrc1_slot(info(owner.op))];
    fields_[Field::Src2] = codes[2];
  }

  void fill_salu() {
    fill_sources(instruction_, Field::Src0, Field::Src1);
    const bool names_source = row_.format == Format::SOPK && instruction_.src[0].is_sgpr();
    fields_[Field::Sdst] = register_code(names_source ? instruction_.src[0] : instruction_.dst[0]);
    fields_[Field::Immediate] = instruction_.immediate;
    // These keep their immediate in a source's field.
    if (instruction_.op == Op::s_set_gpr_idx_on) fields_[Field::Src1] = instruction_.immediate;
    if (row_.format == Format::SOP1 && row_.src[0] == Type::None) fields_[Field::Src0] = instruction_.immediate;
  }

  void fill_short_valu() {
    fill_sources(instruction_, Field::Src0, Field::Vsrc1);
    fields_[Field::Vdst] = register_code(instruction_.dst[0]);
    const unsigned halves = instruction_.op_sel;
    if ((halves & 1) != 0) fields_[Field::Src0] |= kHighHalfBit;
    if ((halves >> vsrc1_slot(row_) & 1) != 0) fields_[Field::Vsrc1] |= kHighHalfBit;
    if ((halves & kOpSelDestination) != 0) fields_[Field::Vdst] |= kHighHalfBit;
  }

  void fill_long_valu() {
    fill_sources(instruction_, Field::Src0, Field::Src1);
    fields_[Field::Vdst] = register_code(instruction_.dst[0]);
    fields_[Field::Neg] = instruction_.neg;
    fields_[Field::OpSel] = instruction_.op_sel;
    fields_[Field::Clamp] = instruction_.clamp;
  }

  void fill_vop3() {
    fill_long_valu();
    fields_[Field::Opcode] = vop3_opcode_on(instruction_.op, target_);
    if (row_.has(kWritesExec) && instruction_.dst[0].is_none()) fields_[Field::Vdst] = kExec;
    fields_[Field::Sdst] = register_code(instruction_.dst[1]);
    fields_[Field::Abs] = instruction_.abs;
    fields_[Field::Omod] = static_cast<uint32_t>(instruction_.omod);
    if (!row_.has(kTruthTable)) return;
    // The table lies in the fields of the modifiers that integers have no use for.
    fields_[Field::Neg] = instruction_.immediate;
    fields_[Field::Abs] = instruction_.immediate >> 3;
    fields_[Field::Omod] = instruction_.immediate >> 6;
  }

  void fill_vop3p() {
    fill_long_valu();
    const unsigned high = instruction_.op_sel_hi | (row_.src[2] == Type::None ? 4 : 0);
    fields_[Field::OpSelHi] = high;
    fields_[Field::OpSelHi2] = high >> 2;
    fields_[Field::NegHi] = instruction_.neg_hi | instruction_.abs;
  }

  void fill_mfma() {
    fill_long_valu();
    fields_[Field::Acc] = instruction_.dst[0].is_agpr() && target_.accumulators == Accumulators::Unified;
    fields_[Field::AccSources] = (instruction_.src[0].is_agpr() ? 1 : 0) | (instruction_.src[1].is_agpr() ? 2 : 0);
    fields_[Field::Cbsz] = instruction_.matrix.cbsz;
    fields_[Field::Abid] = instruction_.matrix.abid;
    fields_[Field::Blgp] = instruction_.matrix.blgp;
  }

  void fill_vopd() {
    const Instruction second = second_half(instruction_);
    fields_[Field::Opcode] = row_.dual_opcode;
    fields_[Field::OpcodeY] = info(second.op).dual_opcode;
    fill_sources(instruction_, Field::Src0, Field::Vsrc1);
    fill_sources(second, Field::Src0Y, Field::Vsrc1Y);
    fields_[Field::Vdst] = instruction_.dst[0].index;
    fields_[Field::VdstY] = second.dst[0].index / 2;  // its parity is the opposite of the first's
  }

  // The extra dword takes over the first source, whose own field then says which kind of dword follows.
  void fill_extension(bool holds_modifiers) {
    fields_[Field::RealSrc0] = fields_[Field::Src0];
    if (holds_modifiers) {
      fields_[Field::Neg0] = instruction_.neg;
      fields_[Field::Neg1] = instruction_.neg >> 1;
      fields_[Field::Abs0] = instruction_.abs;
      fields_[Field::Abs1] = instruction_.abs >> 1;
    }
    if (instruction_.extension == Extension::Sdwa) return fill_sdwa();
    const Dpp& dpp = instruction_.dpp;
    const unsigned dpp8_code = dpp.fetch_inactive ? kDpp8FetchInactiveCode : kDpp8Code;
    fields_[Field::Src0] = instruction_.extension == Extension::Dpp16 ? kDpp16Code : dpp8_code;
    fields_[Field::DppControl] = fields_[Field::LaneSelect] = dpp.control;
    fields_[Field::RowMask] = dpp.row_mask;
    fields_[Field::BankMask] = dpp.bank_mask;
    fields_[Field::BoundControl] = dpp.bound_control;
    fields_[Field::FetchInactive] = dpp.fetch_inactive;
  }

  void fill_sdwa() {
    const Sdwa& sdwa = instruction_.sdwa;
    const bool has_second = row_.src[1] != Type::None;
    fields_[Field::Src0] = kSdwaCode;
    fields_[Field::Scalar0] = !instruction_.src[0].is_vgpr();
    fields_[Field::Scalar1] = has_second && !instruction_.src[1].is_vgpr();
    fields_[Field::Select0] = static_cast<uint32_t>(sdwa.src[0]);
    fields_[Field::Select1] = has_second ? static_cast<uint32_t>(sdwa.src[1]) : 0;
    fields_[Field::SignExtend0] = sdwa.sign_extend;
    fields_[Field::SignExtend1] = sdwa.sign_extend >> 1;
    fields_[Field::DstSelect] = static_cast<uint32_t>(sdwa.dst);
    fields_[Field::DstUnused] = static_cast<uint32_t>(sdwa.unused);
    fields_[Field::Clamp] = instruction_.clamp;
    fields_[Field::Omod] = static_cast<uint32_t>(instruction_.omod);
    fields_[Field::HasSdst] = instruction_.dst[0].is_sgpr() && !instruction_.dst[0].is_sgpr(kVcc);
    if (fields_[Field::HasSdst] != 0) fields_[Field::Sdst] = register_code(instruction_.dst[0]);
  }

  void fill_access() {
    const bool returns_old_value = row_.is_vmem() && row_.has(kAtomic) && !instruction_.dst[0].is_none();
    fields_[Field::Glc] = (instruction_.cache & kGlc) != 0 || returns_old_value;
    fields_[Field::Slc] = (instruction_.cache & kSlc) != 0;
    fields_[Field::Dlc] = (instruction_.cache & kDlc) != 0;
    fields_[Field::Sc1] = (instruction_.cache & kSc1) != 0;
    fields_[Field::TemporalHint] = (instruction_.cache & kTemporalHint) | fields_[Field::Glc];
    fields_[Field::Scope] = static_cast<uint32_t>(scope_in(instruction_.cache));
    fields_[Field::Offset] = static_cast<uint32_t>(instruction_.offset);
    fields_[Field::Vdst] = instruction_.dst[0].index;
    fields_[Field::Address] = instruction_.src[0].index;
    fields_[Field::Data0] = instruction_.src[1].index;
    fields_[Field::Acc] = instruction_.dst[0].is_agpr() || instruction_.src[1].is_agpr();
  }

  void fill_smem() {
    fill_access();
    fields_[Field::Sdst] = register_code(instruction_.dst[0]);
    if (row_.src[0] == Type::None) return;
    fields_[Field::Sbase] = instruction_.src[0].index / 2;
    const Operand& added = instruction_.src[1];
    if (target_.family->scalar_offsets == ScalarOffsets::Both) {
      fields_[Field::Soffset] = register_code(added.is_none() ? sgpr(kNull) : added);
    } else if (!added.is_none() && instruction_.offset == 0) {
      fields_[Field::Offset] = register_code(added);
    } else {
      fields_[Field::HasOffset] = 1;
      fields_[Field::HasSoffset] = !added.is_none();
      fields_[Field::Soffset] = register_code(added);
    }
  }

  void fill_ds() {
    fill_access();
    fields_[Field::Offset1] = row_.has(kTwoAddresses) ? instruction_.offset1 : instruction_.offset >> 8;
    fields_[Field::Data1] = instruction_.src[2].index;
    if (exchanges_data_operands(row_, target_)) std::swap(fields_[Field::Data0], fields_[Field::Data1]);
  }

  void fill_flat() {
    fill_access();
    const Operand& base = instruction_.src[2];
    if (row_.format != Format::FLAT) fields_[Field::Segment] = row_.format == Format::SCRATCH ? 1 : 2;
    if (row_.format != Format::FLAT || target_.family->null != NullRegister::None)
      fields_[Field::Saddr] = base.is_none() ? no_saddr_code(target_) : register_code(base);
    if (row_.format == Format::SCRATCH && target_.features.architected_scratch)
      fields_[Field::HasVaddr] = !instruction_.src[0].is_none();
  }

  void fill_mubuf() {
    fill_access();
    if (instruction_.src[1].is_none()) fields_[Field::Data0] = instruction_.dst[0].index;
    fields_[Field::Resource] = instruction_.src[2].index / 4;
    fields_[Field::ResourceRegister] = instruction_.src[2].index;
    fields_[Field::BufferFormat] = 1;  // ignored by untyped accesses; this is what LLVM writes
    fields_[Field::Soffset] = source_code(instruction_, 3);
    fields_[Field::Offen] = instruction_.offen;
    fields_[Field::Idxen] = instruction_.idxen;
  }

  const Instruction& instruction_;
  const OpInfo& row_;
  const Target& target_;
  FieldValues fields_;
  std::optional<uint32_t> literal_;
};

}  // namespace

EncodedInstruction encode(const Instruction& instruction, const Target& target) {
  if (const char* rule = broken_rule(instruction, target))
    throw InternalError(formatted("'{}' is illegal on {}: {}", to_text(instruction, target), target.name, rule));
  return Encoder(instruction, target).run();
}

}  // namespace wavecc::encode
