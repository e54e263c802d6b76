// One concrete machine instruction, the same for every family.
//
// Operands, by format. Slots that an instruction does not use stay empty.
//   SOP1, SOP2, SOPC   dst[0]; src[0], src[1]. s_fmamk and s_fmaak are laid out as the v_ forms.
//   SOPK               dst[0] (movk, addk, getreg, call) or src[0] (cmpk, setreg, waitcnt_vscnt: null); immediate
//   SOPP               immediate
//   SMEM               dst[0]; src[0] base, src[1] SGPR offset or empty; offset
//   VALU               dst[0], dst[1] carry out; src[0], src[1], src[2]
//                      Lane masks are always named, VCC too: a comparison's dst[0] (none for v_cmpx from GFX10 on),
//                      dst[1] of carries, v_div_scale and v_mad_u64_u32, src[2] of v_cndmask and of carries in.
//                      Only v_div_fmas reads VCC implicitly. v_fmac adds to dst[0] and has no src[2].
//                      v_fmamk and v_fmaak are src[0] * src[1] + src[2], with the literal in its place.
//   DS                 dst[0]; src[0] address, src[1] data, src[2] second data; offset, offset1
//                      ds_cmpstore stores src[1] if memory equals src[2], on every family.
//   FLAT, GLOBAL,      dst[0]; src[0] VGPR address, src[1] data, src[2] SGPR address or empty; offset
//   SCRATCH            GLOBAL: src[0] is a pair, or with src[2] one unsigned offset. SCRATCH: either may be empty.
//   MUBUF              dst[0]; src[0] VGPR address or empty, src[1] data, src[2] resource, src[3] SGPR or constant
//                      offset; offset, offen, idxen. A returning atomic's dst[0] starts where its data does.
// A FLAT or MUBUF atomic returns the old value exactly when it has a dst[0]; the encoder sets glc to match.
// Their compare-and-swap data is the new value followed by the value to compare with.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include "isa/opcode.h"
#include "support/source_location.h"

namespace wavecc::isa {

// Numbers of the scalar registers that have names. The encoder exchanges m0 and null from GFX11 on.
inline constexpr unsigned kFlatScratch = 102;  // before GFX10; a pair
inline constexpr unsigned kXnackMask = 104;    // GFX9 only; a pair
inline constexpr unsigned kVcc = 106;
inline constexpr unsigned kFirstTrapTemporary = 108;
inline constexpr unsigned kGroupIdsYz = kFirstTrapTemporary + 7;  // on GFX12; 16 bits each
inline constexpr unsigned kGroupIdX = kFirstTrapTemporary + 9;
inline constexpr unsigned kM0 = 124;
inline constexpr unsigned kNull = 125;  // from GFX10 on
inline constexpr unsigned kExec = 126;
inline constexpr unsigned kScalarRegisterCount = 128;  // those from here on are read-only values
inline constexpr unsigned kSharedBase = 235;
inline constexpr unsigned kSharedLimit = 236;
inline constexpr unsigned kPrivateBase = 237;
inline constexpr unsigned kPrivateLimit = 238;
inline constexpr unsigned kVccz = 251;
inline constexpr unsigned kExecz = 252;
inline constexpr unsigned kScc = 253;

enum class OperandKind : uint8_t {
  None,
  Sgpr,  // the named scalar registers too
  Vgpr,
  Agpr,
  Constant,  // inline if it can be, else a literal; the decoder gives this kind only for inline constants
  Literal,   // a literal even if it could be inline, so that it can be patched
};

// A run of registers, or a constant. A constant is the bit pattern that the instruction computes with, as wide as the
// operand's type: 1.0 is 0x3c00, 0x3f800000 or 0x3ff0000000000000. Bits above that width are ignored.
struct Operand {
  OperandKind kind = OperandKind::None;
  uint8_t count = 0;   // of registers
  uint16_t index = 0;  // of the first
  uint32_t low = 0;
  uint32_t high = 0;

  constexpr uint64_t bits() const { return uint64_t{high} << 32 | low; }
  constexpr bool is_none() const { return kind == OperandKind::None; }
  constexpr bool is_sgpr() const { return kind == OperandKind::Sgpr; }
  constexpr bool is_vgpr() const { return kind == OperandKind::Vgpr; }
  constexpr bool is_agpr() const { return kind == OperandKind::Agpr; }
  constexpr bool is_vector() const { return is_vgpr() || is_agpr(); }
  constexpr bool is_register() const { return is_sgpr() || is_vector(); }
  constexpr bool is_constant() const { return kind >= OperandKind::Constant; }
  constexpr bool is_sgpr(unsigned number) const { return is_sgpr() && index == number; }
  constexpr bool overlaps(const Operand& other) const {
    return kind == other.kind && index < other.index + other.count && other.index < index + count;
  }
  constexpr bool operator==(const Operand&) const = default;
};

constexpr Operand registers(OperandKind kind, unsigned index, unsigned count) {
  return {kind, static_cast<uint8_t>(count), static_cast<uint16_t>(index)};
}
constexpr Operand sgpr(unsigned index, unsigned count = 1) { return registers(OperandKind::Sgpr, index, count); }
constexpr Operand vgpr(unsigned index, unsigned count = 1) { return registers(OperandKind::Vgpr, index, count); }
constexpr Operand constant(uint64_t bits) {
  return {OperandKind::Constant, 0, 0, static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
}
constexpr Operand literal(uint64_t bits) {
  return {OperandKind::Literal, 0, 0, static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
}
// As wide as the target's lane masks.
inline Operand vcc(const Target& target) { return sgpr(kVcc, target.lane_mask_dwords()); }
inline Operand exec(const Target& target) { return sgpr(kExec, target.lane_mask_dwords()); }

// For VOP1, VOP2 and VOPC. The encoder never exchanges sources: Shortest only looks at what fits as it stands.
enum class Encoding : uint8_t { Shortest, E32, E64 };

// An extra dword that changes how a VALU instruction reads its sources.
enum class Extension : uint8_t { None, Dpp16, Dpp8, Sdwa };

enum class OutputModifier : uint8_t { None, Times2, Times4, Half };

enum CacheBit : uint8_t {
  kGlc = 1,
  kSlc = 2,
  kDlc = 4,
  kSc1 = 8,  // gfx942, which also renames the first two
  kSc0 = kGlc,
  kNt = kSlc,
};

// On GFX12 the first three bits are a number, the temporal hint, whose low bit still makes an atomic return the old
// value. Two more say how far an access must go to be coherent.
inline constexpr uint8_t kTemporalHint = 7;
enum class CacheScope : uint8_t { Unit, Engine, Device, System };
constexpr uint8_t scope_bits(CacheScope scope) { return static_cast<uint8_t>(static_cast<unsigned>(scope) << 4); }
constexpr CacheScope scope_in(uint8_t cache) { return static_cast<CacheScope>(cache >> 4); }

// Values of Dpp::control. The shifts, rotations, shares and masks add their amount; 0 to 0xff is quad_perm.
enum DppControl : uint16_t {
  kDppRowShl = 0x100,
  kDppRowShr = 0x110,
  kDppRowRor = 0x120,
  kDppWaveShl1 = 0x130,  // the wave_* and row_bcast controls end with GFX9
  kDppWaveRol1 = 0x134,
  kDppWaveShr1 = 0x138,
  kDppWaveRor1 = 0x13c,
  kDppRowMirror = 0x140,
  kDppRowHalfMirror = 0x141,
  kDppRowBcast15 = 0x142,
  kDppRowBcast31 = 0x143,
  kDppRowShare = 0x150,  // from GFX10 on; row_newbcast on gfx90a and gfx942
  kDppRowXmask = 0x160,  // from GFX10 on
};

struct Dpp {
  uint32_t control = 0;  // DPP16: a DppControl. DPP8: eight lane numbers of three bits.
  uint8_t row_mask = 0xf;
  uint8_t bank_mask = 0xf;
  bool bound_control = false;  // a lane with no source reads 0, instead of being skipped
  bool fetch_inactive = false;
  constexpr bool operator==(const Dpp&) const = default;
};

enum class SdwaSelect : uint8_t { Byte0, Byte1, Byte2, Byte3, Word0, Word1, Dword };
enum class SdwaUnused : uint8_t { Pad, SignExtend, Preserve };

struct Sdwa {
  SdwaSelect dst = SdwaSelect::Dword;
  SdwaUnused unused = SdwaUnused::Pad;
  std::array<SdwaSelect, 2> src = {SdwaSelect::Dword, SdwaSelect::Dword};
  uint8_t sign_extend = 0;  // a bit per source
  constexpr bool operator==(const Sdwa&) const = default;
};

struct MatrixControl {
  uint8_t cbsz = 0;
  uint8_t abid = 0;
  uint8_t blgp = 0;
  constexpr bool operator==(const MatrixControl&) const = default;
};

// The second operation of a VOPD pair. The first is the instruction's own op and operands.
struct DualHalf {
  Op op = Op::none;
  Operand dst = {};
  std::array<Operand, 3> src = {};
  constexpr bool operator==(const DualHalf&) const = default;
};

inline constexpr uint32_t kNoReference = 0xffffffff;
inline constexpr uint8_t kOpSelDestination = 8;

struct Instruction {
  Op op = Op::s_nop;
  Encoding encoding = Encoding::Shortest;
  Extension extension = Extension::None;
  std::array<Operand, 2> dst = {};
  std::array<Operand, 4> src = {};

  // VALU modifiers. The masks have a bit per source.
  uint8_t neg = 0;  // VOP3P's neg_lo
  uint8_t abs = 0;
  uint8_t neg_hi = 0;
  // Takes the high half of a 16-bit source; kOpSelDestination writes the high half. This is also GFX11's v0.h, in
  // every encoding. In VOP3P it picks the input of the low result; for v_permlane16 it is fi and bound_ctrl.
  uint8_t op_sel = 0;
  uint8_t op_sel_hi = 7;  // VOP3P: picks the input of the high result; for v_fma_mix*, marks the f16 sources
  bool clamp = false;
  OutputModifier omod = OutputModifier::None;

  uint8_t cache = 0;  // CacheBit
  bool offen = false;
  bool idxen = false;
  uint8_t offset1 = 0;
  uint16_t immediate = 0;  // SOPK, SOPP and kTruthTable
  int32_t offset = 0;      // in bytes, but see kTwoAddresses

  Dpp dpp = {};
  Sdwa sdwa = {};
  MatrixControl matrix = {};
  DualHalf dual = {};

  // Until addresses are known: the block that a branch goes to, or the symbol that a literal stands for. That
  // literal is then `offset` bytes past the address that s_getpc_b64 gave.
  uint32_t reference = kNoReference;
  SourceLocation location = {};

  bool is_dual() const { return dual.op != Op::none; }
  bool operator==(const Instruction&) const = default;
};

Instruction make_instruction(Op op, std::initializer_list<Operand> dst, std::initializer_list<Operand> src);
Instruction make_immediate(Op op, unsigned immediate);
// The second half of a VOPD pair as an instruction of its own.
Instruction second_half(const Instruction& pair);

}  // namespace wavecc::isa
