// The named bit fields of every instruction format. Encoding, decoding and explaining all go through these tables.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "isa/instruction.h"

namespace wavecc::isa {

// An arrangement of bits. The last four are the extra dword of a VALU instruction.
enum class Layout : uint8_t {
  SOP1,
  SOPC,
  SOPP,
  SOPK,
  SOP2,
  SMEM,
  VOP1,
  VOPC,
  VOP2,
  VOP3P,
  VOP3,
  VOPD,
  DS,
  FLAT,
  MUBUF,
  VOP3SD,  // VOP3 with a scalar destination in place of abs and op_sel
  MFMA,    // VOP3P with matrix controls in place of the modifiers
  DPP16,
  DPP8,
  SDWA,
  SDWAC,
};

enum class Field : uint8_t {
  Encoding,
  Opcode,
  Sdst,
  Vdst,
  Src0,
  Src1,
  Src2,
  Vsrc1,
  Immediate,
  Abs,
  Neg,
  NegHi,
  OpSel,
  OpSelHi,
  OpSelHi2,
  Clamp,
  Omod,
  OpcodeY,
  Src0Y,
  Vsrc1Y,
  VdstY,
  Cbsz,
  Abid,
  Blgp,
  AccSources,
  Acc,
  Sbase,
  Soffset,
  Offset,
  Offset1,
  HasOffset,
  HasSoffset,
  Address,
  Data0,
  Data1,
  Saddr,
  Resource,
  Segment,
  HasVaddr,
  Offen,
  Idxen,
  Glc,
  Slc,
  Dlc,
  Sc1,
  TemporalHint,
  Scope,
  BufferFormat,
  ResourceRegister,
  Gds,
  Lds,
  Tfe,
  RealSrc0,
  Neg0,
  Abs0,
  Neg1,
  Abs1,
  DppControl,
  LaneSelect,
  FetchInactive,
  BoundControl,
  BankMask,
  RowMask,
  DstSelect,
  DstUnused,
  Select0,
  Select1,
  SignExtend0,
  SignExtend1,
  Scalar0,
  Scalar1,
  HasSdst,
};
inline constexpr unsigned kFieldCount = static_cast<unsigned>(Field::HasSdst) + 1;

struct BitField {
  Field field;
  uint8_t first_bit;
  uint8_t width;
  std::string_view name;
};

struct LayoutInfo {
  std::string_view name;
  unsigned dwords = 0;               // 0 if the family lacks this layout
  uint32_t encoding = 0;             // the value of Field::Encoding, which is the first field
  std::span<const BitField> fields;  // dword by dword, each from its top bit down
};

const LayoutInfo& layout_info(Layout layout, const Target& target);
// The layout that a first dword announces. Only the opcode tells VOP3SD from VOP3, and MFMA from VOP3P.
std::optional<Layout> identify_layout(uint32_t first_dword, const Target& target);
Layout layout_of(const Instruction& instruction, const Target& target);
std::optional<Layout> extension_layout_of(const Instruction& instruction);

// Values of a 9-bit source field.
inline constexpr unsigned kDpp8Code = 233;
inline constexpr unsigned kDpp8FetchInactiveCode = 234;
inline constexpr unsigned kSdwaCode = 249;
inline constexpr unsigned kDpp16Code = 250;
inline constexpr unsigned kFirstVgprCode = 256;
// In the short encodings of GFX11 and GFX12, this bit of a 16-bit operand's VGPR number picks the high half.
inline constexpr unsigned kHighHalfBit = 128;

// Register number to operand code, and back: it is its own inverse.
inline unsigned exchange_scalar_code(unsigned number, const Target& target) {
  return target.family->null == NullRegister::BeforeM0 && (number == kM0 || number == kNull) ? kM0 + kNull - number
                                                                                             : number;
}
// The saddr of a GLOBAL or SCRATCH instruction that has none.
inline unsigned no_saddr_code(const Target& target) {
  return target.family->null == NullRegister::None ? 0x7f : exchange_scalar_code(kNull, target);
}

// The older ds_cmpst takes the value to compare with first, in its bits and in its assembly text.
inline bool exchanges_data_operands(const OpInfo& row, const Target& target) {
  return row.is_lds() && row.atomic == AtomicOp::CompareSwap && target.family->ds_compares_with_first;
}

// No field crosses from one dword into the next.
using Dwords = std::array<uint32_t, 3>;

class FieldValues {
 public:
  uint32_t& operator[](Field field) { return values_[static_cast<unsigned>(field)]; }
  uint32_t operator[](Field field) const { return values_[static_cast<unsigned>(field)]; }

  // Values are cut to their fields' widths, and those that the layout has no field for are left out.
  Dwords pack(const LayoutInfo& layout) const;
  void unpack(const LayoutInfo& layout, const Dwords& dwords);

 private:
  std::array<uint32_t, kFieldCount> values_ = {};
};

}  // namespace wavecc::isa
