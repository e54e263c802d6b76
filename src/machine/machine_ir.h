// Machine instructions over temporaries, in SSA form, between instruction selection and register assignment.
//
// Every temporary is one register wide. A wider operand is a tuple: a run of temporaries that were made together and
// so will sit in consecutive registers. Each still has a definition and a live range of its own.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "isa/instruction.h"
#include "support/small_vector.h"
#include "support/source_location.h"

namespace wavecc::machine {

using TempId = uint32_t;
using BlockIndex = uint32_t;
inline constexpr BlockIndex kNoBlock = UINT32_MAX;

enum class OperandKind : uint8_t {
  None,
  Scalar,        // temporaries that will be SGPRs
  Vector,        // temporaries that will be VGPRs
  Named,         // a scalar register that is never allocated, such as EXEC
  Constant,      // 32 bits; a 64-bit operand extends the sign
  HighConstant,  // the high half of a 64-bit operand whose low half is zero
  Undefined,     // only as the source of a copy or a phi
};

struct Operand {
  OperandKind kind = OperandKind::None;
  uint8_t count = 0;   // of registers
  uint32_t value = 0;  // the first temporary, a register number, or bits

  bool is_none() const { return kind == OperandKind::None; }
  bool is_scalar() const { return kind == OperandKind::Scalar; }
  bool is_vector() const { return kind == OperandKind::Vector; }
  bool is_temp() const { return is_scalar() || is_vector(); }
  bool is_constant() const { return kind == OperandKind::Constant || kind == OperandKind::HighConstant; }
  bool is_constant(uint32_t bits) const { return kind == OperandKind::Constant && value == bits; }
  bool is_undefined() const { return kind == OperandKind::Undefined; }
  bool is_exec() const { return kind == OperandKind::Named && value == isa::kExec; }
  // How many temporaries it names.
  unsigned temp_count() const { return is_temp() ? count : 0; }
  Operand word(unsigned index) const { return {kind, 1, value + index}; }
  uint64_t constant_bits() const {
    return kind == OperandKind::HighConstant ? uint64_t{value} << 32 : int64_t{static_cast<int32_t>(value)};
  }
  bool operator==(const Operand&) const = default;
};

constexpr Operand constant(uint32_t bits) { return {OperandKind::Constant, 1, bits}; }
constexpr Operand undefined() { return {OperandKind::Undefined, 1, 0}; }
constexpr Operand named(unsigned number, unsigned count = 1) {
  return {OperandKind::Named, static_cast<uint8_t>(count), number};
}

// The calling convention. Arguments and results travel in VGPRs from v0, and a call may overwrite any register but
// the frame's own, which no temporary is ever given.
inline constexpr unsigned kArgumentRegisters = 16;
inline constexpr unsigned kReturnAddress = 30;    // a pair
inline constexpr unsigned kFramePointer = 32;     // the frame's offset in each thread's scratch memory
inline constexpr unsigned kFarFramePointer = 33;  // for the part of a frame that an instruction's offset cannot reach
inline constexpr unsigned kSavedExec = 34;        // a pair
inline constexpr unsigned kStackLimit = 36;       // the highest that kFramePointer may be in a recursive function
// Only for GFX8, which reaches scratch memory through a buffer resource, and has no registers for its apertures.
inline constexpr unsigned kWaveFramePointer = 37;  // kFramePointer times the lanes
inline constexpr unsigned kHiddenArguments = 38;   // their address
inline constexpr unsigned kScratchResource = 40;   // four

inline bool has_scratch_resource(const isa::Target& target) {
  return target.family->flat_scratch == isa::FlatScratch::SizeAndOffset;
}
inline unsigned reserved_sgpr_end(const isa::Target& target) {
  return has_scratch_resource(target) ? kScratchResource + 4 : kStackLimit + 1;
}

// Machine IR names a global or scratch access as such on every target, since it knows from that what may alias.
inline isa::Op access_on(isa::Op op, const isa::Target& target) {
  const isa::Format format = isa::info(op).format;
  if (isa::is_available(op, target) || (format != isa::Format::GLOBAL && format != isa::Format::SCRATCH)) return op;
  return isa::with_format(op, format == isa::Format::GLOBAL ? isa::Format::FLAT : isa::Format::MUBUF);
}

enum class Kind : uint8_t {
  Machine,     // `op`, with its operands laid out as in isa::Instruction
  Copy,        // one word: to a VGPR from anything, or to an SGPR from anything but a VGPR
  Input,       // dst[0] is already in its fixed register when the function starts
  LogicalEnd,  // what follows only steers the wave: EXEC may no longer be this block's lanes
  Ordering,    // no code: only keeps its neighbours apart
  Address,     // dst[0] = the address of the symbol `reference`; overwrites SCC
  Call,        // dst[0] result, dst[1] return address; src[0] target, src[1] arguments
  Return,      // src[0] return address, src[1] result
  Assembly,    // the text that `reference` names (assembly.h); overwrites SCC
};

enum InstructionFlag : uint8_t {
  kOrdered = 1,              // has an effect that its operands do not show: it is never removed, and nothing crosses it
  kUnchanging = 2,           // a load of memory that no store changes
  kDpp = 4,                  // `immediate` is a DPP16 control for src[0]
  kKeepsSources = 8,         // its results must not share registers with its sources
  kMayOverwriteAddend = 16,  // an exception to that: dst[0] may be exactly src[2]
  kSeldom = 32,              // a call that is rare, or so long that saving registers around it adds little
  kSdwa = 64,                // `immediate` says which parts of its sources it reads
};

// That immediate has four bits for each source: an isa::SdwaSelect, and above it whether the sign is extended.
constexpr uint16_t pack_sdwa(const isa::Sdwa& sdwa) {
  unsigned bits = 0;
  for (const unsigned slot : {0, 1})
    bits |= (static_cast<unsigned>(sdwa.src[slot]) | (sdwa.sign_extend >> slot & 1U) << 3) << 4 * slot;
  return static_cast<uint16_t>(bits);
}

constexpr isa::Sdwa unpack_sdwa(uint16_t bits) {
  isa::Sdwa sdwa;
  for (const unsigned slot : {0, 1}) {
    sdwa.src[slot] = static_cast<isa::SdwaSelect>(bits >> 4 * slot & 7);
    sdwa.sign_extend |= (bits >> (4 * slot + 3) & 1) << slot;
  }
  return sdwa;
}

struct Instruction {
  Kind kind = Kind::Machine;
  uint8_t flags = 0;
  isa::Op op = isa::Op::none;
  std::array<Operand, 2> dst = {};
  std::array<Operand, 4> src = {};  // the last is only for the VCC that v_div_fmas reads
  uint8_t neg = 0;
  uint8_t abs = 0;
  uint8_t neg_hi = 0;
  uint8_t op_sel = 0;
  uint8_t op_sel_hi = 7;
  uint8_t cache = 0;
  uint8_t offset1 = 0;
  uint16_t immediate = 0;
  int32_t offset = 0;
  uint32_t reference = 0;  // a Kind::Address's symbol; or one more than an access's index in Function::places
  SourceLocation location = {};

  bool has(InstructionFlag flag) const { return (flags & flag) != 0; }
  bool is(isa::Op other) const { return kind == Kind::Machine && op == other; }
  bool has_op_flag(uint32_t any_of) const { return kind == Kind::Machine && isa::info(op).has(any_of); }
};

inline Instruction make_copy(Operand to, Operand from, SourceLocation location) {
  return {.kind = Kind::Copy, .dst = {to}, .src = {from}, .location = location};
}

template <size_t N, typename Visit>
void for_each_temp(const std::array<Operand, N>& operands, Visit visit) {
  for (const Operand& operand : operands) {
    for (unsigned word = 0; word < operand.temp_count(); ++word) visit(operand.value + word);
  }
}

struct PhiSource {
  BlockIndex block = kNoBlock;
  Operand value;
};

struct Phi {
  Operand dst;
  SmallVector<PhiSource, 2> sources;
};

// A thread follows the logical edges, and so do the values in VGPRs. The wave follows the linear edges, which also
// lead through the blocks that a thread sits out, and so do the values in SGPRs.
struct Block {
  std::vector<Phi> phis;
  std::vector<Instruction> instructions;
  SmallVector<BlockIndex, 2> logical_predecessors;
  SmallVector<BlockIndex, 2> linear_predecessors;
  isa::Op branch = isa::Op::none;  // a conditional branch to `taken`, after the last instruction
  BlockIndex taken = kNoBlock;
  BlockIndex next = kNoBlock;  // where the wave goes otherwise; none at the function's end
  unsigned loop_depth = 0;

  const SmallVector<BlockIndex, 2>& predecessors(bool of_vectors) const {
    return of_vectors ? logical_predecessors : linear_predecessors;
  }
};

struct Temp {
  static constexpr uint16_t kNotFixed = UINT16_MAX;
  static constexpr uint32_t kNotSpilled = UINT32_MAX;

  TempId tuple_start = 0;
  uint8_t tuple_size = 1;
  bool is_vector = false;
  bool is_lane_mask = false;
  bool is_unspillable = false;
  bool is_phi_carrier = false;  // takes a phi's sources to it: the only kind with several definitions
  uint16_t fixed_register = kNotFixed;
  // Only copies read or write a spilled temporary. Its slot is a lane of a VGPR if it is scalar, else scratch memory.
  uint32_t spill_slot = kNotSpilled;

  bool is_fixed() const { return fixed_register != kNotFixed; }
  bool is_spilled() const { return spill_slot != kNotSpilled; }
};

// What a kernel asks the hardware to put in its registers.
struct KernelInputs {
  bool has_hidden_arguments = false;
  bool has_launch_words = false;
  std::array<bool, 3> has_block_id = {true, false, false};
  unsigned thread_id_dimensions = 1;
  unsigned user_sgprs = 0;
};

inline constexpr uint32_t kMaxObjects = 64;

// What is known of the bytes that one thread's access touches.
struct MemoryPlace {
  uint32_t object = 0;
  uint64_t may_be = UINT64_MAX;  // a bit for each object that may be the same memory
  uint32_t base = 0;             // accesses with the same base differ only by their offsets
  int64_t offset = 0;
  uint32_t bytes = 0;

  bool may_overlap(const MemoryPlace& other) const {
    if (base != other.base) return (may_be >> other.object & 1) != 0;
    const uint64_t distance = static_cast<uint64_t>(other.offset) - static_cast<uint64_t>(offset);
    return distance < bytes || -distance < other.bytes;
  }
};

struct Function {
  std::string name;
  SourceLocation location;
  bool is_kernel = false;
  bool makes_calls = false;
  uint32_t local_bytes = 0;
  KernelInputs inputs;
  std::vector<Block> blocks;  // in their final order; only a loop's back edge leads to an earlier one
  std::vector<Temp> temps;
  std::vector<MemoryPlace> places;

  Operand make_temps(OperandKind kind, unsigned count = 1) {
    const auto start = static_cast<TempId>(temps.size());
    const auto size = static_cast<uint8_t>(count);
    temps.insert(temps.end(), count, {start, size, kind == OperandKind::Vector});
    return {kind, size, start};
  }
  Operand make_fixed_temps(OperandKind kind, unsigned first_register, unsigned count = 1) {
    const Operand tuple = make_temps(kind, count);
    for (unsigned word = 0; word < count; ++word) {
      temps[tuple.value + word].fixed_register = static_cast<uint16_t>(first_register + word);
      temps[tuple.value + word].is_unspillable = true;
    }
    return tuple;
  }
  Operand operand_of(TempId id) const {
    return {temps[id].is_vector ? OperandKind::Vector : OperandKind::Scalar, 1, id};
  }
};

// What a tuple's first register number must be a multiple of.
inline unsigned tuple_alignment(bool is_vector, unsigned size, const isa::Target& target) {
  if (size == 1) return 1;
  if (is_vector) return target.features.aligned_vgpr_tuples ? 2 : 1;
  return size == 2 ? 2 : 4;
}

}  // namespace wavecc::machine
