// Splits dwords into the fields of their layout, and reads an instruction from those.
#include "encode/decoder.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "isa/constants.h"
#include "isa/layouts.h"
#include "isa/legality.h"

namespace wavecc::encode {
namespace {

using namespace isa;

int32_t sign_extend(uint32_t value, unsigned width) {
  return static_cast<int32_t>(value << (32 - width)) >> (32 - width);
}

class Decoder {
 public:
  Decoder(std::span<const uint32_t> words, const Target& target) : words_(words), target_(target) {}

  std::optional<DecodedInstruction> run() {
    const std::optional<Layout> layout = words_.empty() ? std::nullopt : identify_layout(words_[0], target_);
    if (!layout) return std::nullopt;
    size_ = layout_info(*layout, target_).dwords;
    if (words_.size() < size_) return std::nullopt;
    std::copy_n(words_.begin(), size_, bits_.begin());
    unpack(*layout);
    result_.op = find_opcode(*layout);
    if (result_.op == Op::none || !is_available(result_.op, target_)) return std::nullopt;
    read(*layout);
    if (!is_valid_) return std::nullopt;
    return DecodedInstruction{result_, size_ + (has_literal_ ? 1 : 0)};
  }

 private:
  const OpInfo& row() const { return info(result_.op); }
  uint32_t get(Field field) const { return fields_[field]; }
  uint8_t get_byte(Field field) const { return static_cast<uint8_t>(fields_[field]); }
  bool is_set(Field field) const { return fields_[field] != 0; }
  void require(bool condition) { is_valid_ = is_valid_ && condition; }

  void unpack(Layout layout) {
    fields_ = {};
    fields_.unpack(layout_info(layout, target_), bits_);
  }

  uint32_t next_word() {
    require(size_ < words_.size());
    return size_ < words_.size() ? words_[size_] : 0;
  }

  Op find_opcode(Layout layout) const {
    // In the order of Layout.
    static constexpr Format kFormats[] = {Format::SOP1, Format::SOPC, Format::SOPP, Format::SOPK, Format::SOP2,
                                          Format::SMEM, Format::VOP1, Format::VOPC, Format::VOP2, Format::VOP3P,
                                          Format::VOP3, Format::VOP2, Format::DS,   Format::FLAT, Format::MUBUF};
    static constexpr Format kSegments[] = {Format::FLAT, Format::SCRATCH, Format::GLOBAL};
    const unsigned opcode = get(Field::Opcode);
    if (layout == Layout::VOPD) return find_dual_op(opcode);
    if (layout != Layout::FLAT) return find_op(kFormats[static_cast<unsigned>(layout)], opcode, target_);
    return get(Field::Segment) < std::size(kSegments) ? find_op(kSegments[get(Field::Segment)], opcode, target_)
                                                      : Op::none;
  }

  void read(Layout layout) {
    switch (layout) {
      case Layout::SMEM:
        return read_smem();
      case Layout::VOP1:
      case Layout::VOP2:
      case Layout::VOPC:
        return read_short_valu();
      case Layout::VOP3:
        return read_vop3();
      case Layout::VOP3P:
        return is_mfma(row()) ? read_mfma() : read_vop3p();
      case Layout::VOPD:
        return read_vopd();
      case Layout::DS:
        return read_ds();
      case Layout::FLAT:
        return read_flat();
      case Layout::MUBUF:
        return read_mubuf();
      default:
        return read_salu();
    }
  }

  Operand named(OperandKind kind, unsigned code, unsigned dwords) {
    if (dwords == 0) return {};
    const Operand operand =
        registers(kind, kind == OperandKind::Sgpr ? exchange_scalar_code(code, target_) : code, dwords);
    require(registers_exist(operand, target_));
    return operand;
  }
  Operand scalar(unsigned code, Type type) { return named(OperandKind::Sgpr, code, dwords_of(type, target_)); }
  Operand vector(unsigned code, Type type) { return named(OperandKind::Vgpr, code, dwords_of(type, target_)); }

  void read_source(Instruction& owner, unsigned slot, unsigned code) {
    const Type type = source_type(owner, slot, target_);
    if (type == Type::None) return;
    if (code >= kFirstVgprCode) {
      owner.src[slot] = vector(code - kFirstVgprCode, type);
    } else if (code == kLiteralCode) {
      require(result_.extension == Extension::None);
      has_literal_ = true;
      owner.src[slot] = literal(literal_bits(next_word(), type));
    } else {
      const std::optional<uint64_t> bits = inline_constant_bits(code, type);
      owner.src[slot] = bits ? constant(*bits) : scalar(code, type);
    }
  }

  // For the layouts with two source fields, where a third source is a literal or VCC.
  void read_two_sources(Instruction& owner, unsigned first, unsigned second) {
    const OpInfo& owner_row = info(owner.op);
    read_source(owner, 0, first);
    read_source(owner, vsrc1_slot(owner_row), second);
    if (owner_row.has(kLiteralSrc1 | kLiteralSrc2))
      read_source(owner, owner_row.has(kLiteralSrc1) ? 1 : 2, kLiteralCode);
    if (owner_row.src[2] == Type::Mask) owner.src[2] = vcc(target_);
  }

  void read_salu() {
    result_.dst[0] = scalar(get(Field::Sdst), row().dst[0]);
    result_.immediate = static_cast<uint16_t>(get(Field::Immediate));
    if (row().format == Format::SOPK)
      return read_source(result_, 0, result_.op == Op::s_setreg_imm32_b32 ? kLiteralCode : get(Field::Sdst));
    read_two_sources(result_, get(Field::Src0), get(Field::Src1));
    if (result_.op == Op::s_set_gpr_idx_on) result_.immediate = get_byte(Field::Src1);
    if (row().format == Format::SOP1 && row().src[0] == Type::None) result_.immediate = get_byte(Field::Src0);
  }

  // Reads the DPP or SDWA dword, if the first source announces one. Returns the code of the real first source.
  unsigned read_extension() {
    const unsigned code = get(Field::Src0);
    if (row().src[0] == Type::None) return code;
    if (code == kDpp16Code) result_.extension = Extension::Dpp16;
    if (code == kSdwaCode && target_.family->sdwa != SdwaForms::None) result_.extension = Extension::Sdwa;
    if ((code == kDpp8Code || code == kDpp8FetchInactiveCode) && target_.family->dpp != DppForms::AcrossWave)
      result_.extension = Extension::Dpp8;
    if (result_.extension == Extension::None) return code;

    fields_.unpack(layout_info(*extension_layout_of(result_), target_), {next_word()});
    if (size_++ == 1) {
      result_.neg = static_cast<uint8_t>(get(Field::Neg0) | get(Field::Neg1) << 1);
      result_.abs = static_cast<uint8_t>(get(Field::Abs0) | get(Field::Abs1) << 1);
    }
    if (result_.extension == Extension::Sdwa) {
      read_sdwa();
    } else if (result_.extension == Extension::Dpp8) {
      result_.dpp = {.control = get(Field::LaneSelect), .fetch_inactive = code == kDpp8FetchInactiveCode};
    } else {
      result_.dpp = {get(Field::DppControl), get_byte(Field::RowMask), get_byte(Field::BankMask),
                     is_set(Field::BoundControl), is_set(Field::FetchInactive)};
    }
    return get(Field::RealSrc0) + (is_set(Field::Scalar0) ? 0 : kFirstVgprCode);
  }

  SdwaSelect selection(Field field) {
    require(get(field) <= static_cast<unsigned>(SdwaSelect::Dword));
    return static_cast<SdwaSelect>(get(field));
  }

  void read_sdwa() {
    require(size_ == 2 && get(Field::DstUnused) <= static_cast<unsigned>(SdwaUnused::Preserve));
    Sdwa& sdwa = result_.sdwa;
    if (row().format != Format::VOPC) sdwa.dst = selection(Field::DstSelect);
    sdwa.unused = static_cast<SdwaUnused>(get(Field::DstUnused));
    sdwa.src[0] = selection(Field::Select0);
    if (row().src[1] != Type::None) sdwa.src[1] = selection(Field::Select1);
    sdwa.sign_extend = static_cast<uint8_t>(get(Field::SignExtend0) | get(Field::SignExtend1) << 1);
    result_.clamp = is_set(Field::Clamp);
    result_.omod = static_cast<OutputModifier>(get(Field::Omod));
  }

  void read_valu_destination(unsigned mask_code) {
    if (row().has(kWritesExec) && !target_.family->cmpx_writes_mask) return;
    const Type type = row().dst[0];
    if (type != Type::Mask && !row().has(kScalarResult)) {
      result_.dst[0] = vector(get(Field::Vdst), type);
      if (result_.op == Op::v_accvgpr_write_b32 || result_.op == Op::v_accvgpr_mov_b32)
        result_.dst[0].kind = OperandKind::Agpr;
      return;
    }
    result_.dst[0] = scalar(type == Type::Mask ? mask_code : get(Field::Vdst), type);
    require(result_.dst[0].index < kScalarRegisterCount);
  }

  void read_accumulator_source() {
    if (result_.op != Op::v_accvgpr_read_b32 && result_.op != Op::v_accvgpr_mov_b32) return;
    require(result_.src[0].is_vgpr());
    result_.src[0].kind = OperandKind::Agpr;
  }

  void take_half(Operand& operand, Type type, unsigned op_sel_bit) {
    if (!is_16_bit(type) || !operand.is_vgpr() || operand.index < kHighHalfBit) return;
    operand.index -= kHighHalfBit;
    result_.op_sel |= op_sel_bit;
  }

  void read_short_valu() {
    result_.encoding = Encoding::E32;
    const unsigned first = read_extension();
    read_two_sources(result_, first, get(Field::Vsrc1) + (is_set(Field::Scalar1) ? 0 : kFirstVgprCode));
    read_valu_destination(is_set(Field::HasSdst) ? get(Field::Sdst) : kVcc);
    result_.dst[1] = scalar(kVcc, row().dst[1]);
    read_accumulator_source();
    if (target_.family->halves != Halves::AsRegisters) return;
    for (unsigned slot = 0; slot < 3; ++slot) take_half(result_.src[slot], row().src[slot], 1U << slot);
    take_half(result_.dst[0], row().dst[0], kOpSelDestination);
  }

  void read_long_valu() {
    result_.neg = get_byte(Field::Neg);
    result_.op_sel = get_byte(Field::OpSel);
    result_.clamp = is_set(Field::Clamp);
    read_source(result_, 0, target_.family->dpp == DppForms::AnyFormat ? read_extension() : get(Field::Src0));
    read_source(result_, 1, get(Field::Src1));
    read_source(result_, 2, get(Field::Src2));
    require(!has_literal_ || target_.family->vop3_literal);
    read_valu_destination(get(Field::Vdst));
  }

  void read_vop3() {
    if (row().dst[1] != Type::None) unpack(Layout::VOP3SD);
    if (format_on(result_.op, target_) != Format::VOP3) result_.encoding = Encoding::E64;
    read_long_valu();
    result_.dst[1] = scalar(get(Field::Sdst), row().dst[1]);
    result_.abs = get_byte(Field::Abs);
    result_.omod = static_cast<OutputModifier>(get(Field::Omod));
    if (row().src[2] == Type::None) result_.op_sel &= ~4U;
    if (!row().has(kTruthTable)) return;
    result_.immediate = static_cast<uint16_t>(get(Field::Neg) | get(Field::Abs) << 3 | get(Field::Omod) << 6);
    result_.neg = result_.abs = 0;
    result_.omod = OutputModifier::None;
  }

  void read_vop3p() {
    result_.op_sel_hi = static_cast<uint8_t>(get(Field::OpSelHi) | get(Field::OpSelHi2) << 2);
    (row().has(kMixedPrecision) ? result_.abs : result_.neg_hi) = get_byte(Field::NegHi);
    read_long_valu();
    read_accumulator_source();
  }

  void read_mfma() {
    unpack(Layout::MFMA);
    read_long_valu();
    result_.matrix = {get_byte(Field::Cbsz), get_byte(Field::Abid), get_byte(Field::Blgp)};
    const auto move_to_agprs = [](Operand& operand, bool is_agpr) {
      if (is_agpr && operand.is_vgpr()) operand.kind = OperandKind::Agpr;
    };
    const bool accumulates_in_agprs = is_set(Field::Acc) || target_.accumulators == Accumulators::Separate;
    move_to_agprs(result_.dst[0], accumulates_in_agprs);
    move_to_agprs(result_.src[0], (get(Field::AccSources) & 1) != 0);
    move_to_agprs(result_.src[1], (get(Field::AccSources) & 2) != 0);
    move_to_agprs(result_.src[2], accumulates_in_agprs);
  }

  void read_vopd() {
    Instruction second{.op = find_dual_op(get(Field::OpcodeY))};
    if (second.op == Op::none || !is_available(second.op, target_)) return require(false);
    read_two_sources(result_, get(Field::Src0), get(Field::Vsrc1) + kFirstVgprCode);
    read_two_sources(second, get(Field::Src0Y), get(Field::Vsrc1Y) + kFirstVgprCode);
    result_.dst[0] = vgpr(get(Field::Vdst));
    result_.dual = {second.op,
                    vgpr(get(Field::VdstY) * 2 + (~get(Field::Vdst) & 1)),
                    {second.src[0], second.src[1], second.src[2]}};
  }

  void read_cache_bits() {
    const std::pair<Field, CacheBit> bits[] = {
        {Field::Glc, kGlc}, {Field::Slc, kSlc}, {Field::Dlc, kDlc}, {Field::Sc1, kSc1}};
    for (const auto& [field, bit] : bits)
      if (is_set(field)) result_.cache |= bit;
    result_.cache |= get_byte(Field::TemporalHint) | scope_bits(static_cast<CacheScope>(get(Field::Scope)));
  }

  void read_offset() {
    const OffsetRange range = offset_range(result_.op, target_);
    const unsigned width = std::bit_width(static_cast<unsigned>(range.max)) + 1;
    result_.offset = range.min < 0 ? sign_extend(get(Field::Offset), width) : static_cast<int32_t>(get(Field::Offset));
  }

  Operand data(Field field, Type type) {
    require(!is_set(Field::Acc) || target_.accumulators == Accumulators::Unified);
    return named(is_set(Field::Acc) ? OperandKind::Agpr : OperandKind::Vgpr, get(field), dwords_of(type, target_));
  }

  void read_smem() {
    read_cache_bits();
    result_.dst[0] = scalar(get(Field::Sdst), row().dst[0]);
    if (row().src[0] == Type::None) return;
    result_.src[0] = scalar(get(Field::Sbase) * 2, row().src[0]);
    const bool has_both = target_.family->scalar_offsets == ScalarOffsets::Both;
    const bool has_offset = has_both || is_set(Field::HasOffset);
    if (has_offset) read_offset();
    if (has_both || is_set(Field::HasSoffset)) {
      result_.src[1] = scalar(get(Field::Soffset), Type::B32);
    } else if (!has_offset) {
      result_.src[1] = scalar(get(Field::Offset) % kScalarRegisterCount, Type::B32);
    }
    if (result_.src[1].is_sgpr(kNull)) result_.src[1] = {};
  }

  void read_ds() {
    require(!is_set(Field::Gds));
    result_.dst[0] = data(Field::Vdst, row().dst[0]);
    result_.src = {vector(get(Field::Address), row().src[0]), data(Field::Data0, row().src[1]),
                   data(Field::Data1, row().src[2])};
    if (exchanges_data_operands(row(), target_)) std::swap(result_.src[1], result_.src[2]);
    result_.offset = static_cast<int32_t>(get(Field::Offset));
    if (row().has(kTwoAddresses)) {
      result_.offset1 = get_byte(Field::Offset1);
    } else {
      result_.offset |= static_cast<int32_t>(get(Field::Offset1) << 8);
    }
  }

  void read_vmem_data(Field result_field, bool has_address) {
    read_cache_bits();
    if (!row().has(kAtomic) || (result_.cache & kGlc) != 0) result_.dst[0] = data(result_field, row().dst[0]);
    result_.src[1] = data(Field::Data0, row().src[1]);
    if (has_address) result_.src[0] = named(OperandKind::Vgpr, get(Field::Address), source_dwords(result_, 0, target_));
  }

  void read_flat() {
    require(!is_set(Field::Lds));
    if (row().has(kCacheControl)) return read_cache_bits();
    const Format format = row().format;
    if (get(Field::Saddr) != no_saddr_code(target_)) result_.src[2] = scalar(get(Field::Saddr), row().src[2]);
    const bool has_sve = format == Format::SCRATCH && target_.features.architected_scratch;
    require(has_sve || !is_set(Field::HasVaddr));
    read_vmem_data(Field::Vdst,
                   has_sve ? is_set(Field::HasVaddr) : format != Format::SCRATCH || result_.src[2].is_none());
    read_offset();
  }

  void read_mubuf() {
    require(!is_set(Field::Lds) && !is_set(Field::Tfe) && get(Field::Soffset) != kLiteralCode);
    if (row().has(kCacheControl)) return read_cache_bits();
    result_.offen = is_set(Field::Offen);
    result_.idxen = is_set(Field::Idxen);
    read_offset();
    read_vmem_data(Field::Data0, result_.offen || result_.idxen);
    result_.src[2] = scalar(get(Field::Resource) * 4 + get(Field::ResourceRegister), Type::B128);
    read_source(result_, 3, get(Field::Soffset));
  }

  std::span<const uint32_t> words_;
  const Target& target_;
  Dwords bits_ = {};
  unsigned size_ = 0;  // without the literal
  FieldValues fields_;
  Instruction result_;
  bool has_literal_ = false;
  bool is_valid_ = true;
};

}  // namespace

std::optional<DecodedInstruction> decode(std::span<const uint32_t> words, const Target& target) {
  return Decoder(words, target).run();
}

}  // namespace wavecc::encode
