// The instructions of all targets, and what is known about each. The rows are in instructions.def,
// and each family's numbers for them in `opcodes`.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "isa/target.h"

namespace wavecc::isa {

// One enumerator per instruction, under its GFX11 name where GFX11 has it.
enum class Op : uint16_t {
#define OP(name, ...) name,
#include "isa/instructions.def"
  none,
};
inline constexpr unsigned kOpCount = static_cast<unsigned>(Op::none);

// An instruction's own format. VOP1, VOP2 and VOPC instructions also have a 64-bit form in VOP3's layout.
enum class Format : uint8_t {
  SOP1,
  SOP2,
  SOPK,
  SOPC,
  SOPP,
  SMEM,
  VOP1,
  VOP2,
  VOPC,
  VOP3,
  VOP3P,
  DS,
  FLAT,
  GLOBAL,
  SCRATCH,
  MUBUF,
};

// What an operand holds. This decides its width, its inline constants and how a literal is widened.
// B is unsigned or plain bits, I is signed, Pk is a pair, and Mask has a bit per lane.
enum class Type : uint8_t {
  None,
  B16,
  I16,
  F16,
  B32,
  I32,
  F32,
  PkB16,
  PkF16,
  PkBF16,
  B64,
  I64,
  F64,
  PkF32,
  B96,
  B128,
  B256,
  B512,
  B1024,
  Mask,
};

// Bit 0 is "less", 1 "equal", 2 "greater" and 3 "unordered": a comparison is true if its outcome's bit is set.
// Integer "not equal" is Lg.
enum class Condition : uint8_t { F, Lt, Eq, Le, Gt, Lg, Ge, O, U, Nge, Nlg, Ngt, Nle, Neq, Nlt, T, None };

// The type of the data operand says whether Add, Min, Max and CompareSwap are unsigned, signed or floating.
enum class AtomicOp : uint8_t {
  None,
  Swap,
  CompareSwap,
  Add,
  Sub,
  ReverseSub,
  Min,
  Max,
  And,
  Or,
  Xor,
  Inc,
  Dec,
  MaskOr,
};

enum OpFlag : uint32_t {
  // Implicit operands. Besides these, every vector instruction reads EXEC.
  kReadsScc = 1U << 0,
  kWritesScc = 1U << 1,
  kReadsVcc = 1U << 2,
  kReadsExec = 1U << 3,
  kWritesExec = 1U << 4,
  kReadsM0 = 1U << 5,
  kReadsDestination = 1U << 6,  // dst[0] is also an input: v_fmac, s_addk, v_writelane, d16 loads...

  kCommutative = 1U << 7,  // in src[0] and src[1]
  kTranscendental = 1U << 8,
  kLoad = 1U << 9,
  kStore = 1U << 10,
  kAtomic = 1U << 11,
  kSignExtends = 1U << 12,   // a narrow load
  kLowHalf = 1U << 13,       // a d16 load into bits 15:0
  kHighHalf = 1U << 14,      // a d16 load into, or a store from, bits 31:16
  kTwoAddresses = 1U << 15,  // DS: offset and offset1 count elements
  kStride64 = 1U << 16,      // DS: they count 64 elements
  kBranch = 1U << 17,        // `immediate` counts dwords from the next instruction
  kScalarResult = 1U << 18,  // a VALU instruction whose dst[0] is a plain SGPR
  kCrossLane = 1U << 19,     // v_readlane, v_writelane, v_readfirstlane, v_permlane*
  kDot = 1U << 20,
  kMatrix = 1U << 21,          // MFMA and WMMA
  kMixedPrecision = 1U << 22,  // v_fma_mix*: op_sel_hi marks the f16 sources
  kLiteralSrc1 = 1U << 23,     // the *mk forms: src[1] is always a literal
  kLiteralSrc2 = 1U << 24,     // the *ak forms: src[2] is always a literal
  kClamps = 1U << 25,          // an integer instruction that saturates with `clamp`
  kShortOnly = 1U << 26,       // a VOP1 or VOP2 instruction with no 64-bit, DPP or SDWA form
  kCacheControl = 1U << 27,
  kTruthTable = 1U << 28,  // v_bitop3: `immediate` holds it
};

inline constexpr uint16_t kNoOpcode = 0xffff;
inline constexpr uint8_t kNoDualOpcode = 0xff;

struct OpInfo {
  std::string_view name;
  std::string_view older_name;  // before GFX11; empty when it is `name`
  Format format = Format::SOP1;
  Type dst[2] = {};  // instruction.h gives the order of operands
  Type src[4] = {};
  std::string_view meaning;
  uint32_t flags = 0;
  Condition condition = Condition::None;
  AtomicOp atomic = AtomicOp::None;
  uint8_t access_bytes = 0;             // of memory, per lane and address
  uint8_t passes = 0;                   // of an MFMA through the matrix unit
  uint8_t dual_opcode = kNoDualOpcode;  // in VOPD; 16 and above fit only the second half
  Op swapped = Op::none;                // gives the same result with src[0] and src[1] exchanged

  constexpr bool has(uint32_t any_of) const { return (flags & any_of) != 0; }
  constexpr bool is_salu() const { return format <= Format::SOPP; }
  constexpr bool is_smem() const { return format == Format::SMEM; }
  constexpr bool is_valu() const { return format >= Format::VOP1 && format <= Format::VOP3P; }
  constexpr bool is_lds() const { return format == Format::DS; }
  constexpr bool is_vmem() const { return format >= Format::FLAT; }
  constexpr bool is_vector() const { return format >= Format::VOP1; }
};

struct OpTable {
  OpInfo rows[kOpCount];
};
extern const OpTable kOpTable;

inline const OpInfo& info(Op op) { return kOpTable.rows[static_cast<unsigned>(op)]; }

// By InstructionSet and Op. A VOP2 opcode of 0x100 or more is a VOP3 opcode: that set has only the 64-bit form.
struct OpcodeTable {
  uint16_t opcodes[kInstructionSetCount][kOpCount];
};
extern const OpcodeTable kOpcodeTable;

// The opcode in format_on(op, target), or kNoOpcode.
inline unsigned opcode_on(Op op, const Target& target) {
  return kOpcodeTable.opcodes[static_cast<unsigned>(target.instruction_set)][static_cast<unsigned>(op)];
}
inline bool is_available(Op op, const Target& target) { return opcode_on(op, target) != kNoOpcode; }
// As opposed to WMMA.
inline bool is_mfma(const OpInfo& row) { return row.passes != 0; }

// The target's spelling, with no _e32 or _e64.
std::string_view mnemonic(Op op, const Target& target);
// info(op).format, or VOP3 where the target has only the 64-bit form.
Format format_on(Op op, const Target& target);
// The same load, store or atomic in another of FLAT, GLOBAL, SCRATCH and MUBUF. There are no atomics in SCRATCH.
Op with_format(Op access, Format format);
// The opcode of a VOP1, VOP2, VOPC or VOP3 instruction in VOP3's layout.
unsigned vop3_opcode_on(Op op, const Target& target);
// The inverse of opcode_on, and for VOP3 of vop3_opcode_on. Op::none if there is no such instruction.
Op find_op(Format format, unsigned opcode, const Target& target);
// By the enumerator's name; by that or any family's spelling; and the same, but as the target would take the name.
std::optional<Op> find_op(std::string_view name);
std::optional<Op> find_op_by_any_name(std::string_view name);
std::optional<Op> find_op_by_any_name(std::string_view name, const Target& target);
Op find_dual_op(unsigned dual_opcode);
// The comparison of the same kind and type that tests `condition`, or Op::none.
Op with_condition(Op compare, Condition condition);

constexpr unsigned dwords_of(Type type, const Target& target) {
  switch (type) {
    case Type::None:
      return 0;
    case Type::B64:
    case Type::I64:
    case Type::F64:
    case Type::PkF32:
      return 2;
    case Type::B96:
      return 3;
    case Type::B128:
      return 4;
    case Type::B256:
      return 8;
    case Type::B512:
      return 16;
    case Type::B1024:
      return 32;
    case Type::Mask:
      return target.wave_size / 32;
    default:
      return 1;
  }
}
constexpr bool is_16_bit(Type type) { return type >= Type::B16 && type <= Type::F16; }
constexpr bool is_64_bit(Type type) { return type >= Type::B64 && type <= Type::F64; }
constexpr bool is_float(Type type) {
  return type == Type::F16 || type == Type::F32 || type == Type::F64 || type == Type::PkF16 || type == Type::PkBF16 ||
         type == Type::PkF32;
}

}  // namespace wavecc::isa
