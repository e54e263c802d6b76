// The typed SSA form that lowering produces, the optimiser rewrites and instruction selection reads.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "support/small_vector.h"
#include "support/source_location.h"

namespace wavecc::ir {

// Narrower integers live in an I32, extended as their C++ type says; so does a half's bit pattern. An I1 or an F16
// never goes to the program's memory or through a call. The word vectors arise from merging loads and stores, and as
// the operands of matrix instructions and assembly.
// clang-format off
enum class Type : uint8_t {
  Void, I1, I32, I64, F16, F32, F64, Ptr, Words2, Words3, Words4, Words8, Words16, Words32, Words64
};
// clang-format on

constexpr unsigned word_count(Type type) {
  constexpr uint8_t kWords[] = {0, 1, 1, 2, 1, 1, 2, 2, 2, 3, 4, 8, 16, 32, 64};
  return kWords[static_cast<unsigned>(type)];
}
constexpr bool is_float(Type type) { return type >= Type::F16 && type <= Type::F64; }

// Constant is global memory that no kernel writes: kernel arguments, __constant__ variables and literals.
enum class AddressSpace : uint8_t { Generic, Global, Constant, Shared, Private };

// How much memory an access touches. A narrow load extends to I32; a narrow store takes an I32's low bits.
enum class Width : uint8_t { Whole, Unsigned8, Signed8, Unsigned16, Signed16 };

enum class Scope : uint8_t { Device, Block, System };

// What ReduceSync makes of its threads' values.
enum class Reduction : uint8_t { Add, SignedMinimum, SignedMaximum, UnsignedMinimum, UnsignedMaximum, And, Or, Xor };

// The bits of the immediate of NamedBarrier, and the first that of the warp syncs but ReduceSync.
enum SyncMode : uint8_t {
  kAligned = 1,      // the program promises that all the warp's live threads run this very instruction
  kOnlyArrives = 2,  // the thread goes on without waiting
};

// What our runtime tells a kernel about its launch, beyond what the hardware does. Other launchers leave zeros.
enum class LaunchWord : uint8_t {
  StackLimit,        // the offset in scratch memory below which the frame of a recursive function must start
  ThreadStackStart,  // this and the next bound the stack of the calls in which threads wait
  ThreadStackEnd,
  SharedPoolSlots,  // this and the next two give the memory that stands in for LDS when a block needs too much
  SharedPoolLow,
  SharedPoolHigh,
  DynamicSharedBytes,
  TotalSharedBytes,
  Multiprocessors,
  LaunchNumber,
  BlockCounterLow,  // this and the next give the word from which blocks may take their numbers
  BlockCounterHigh,
};

enum OpProperty : uint16_t {
  kLeaf = 1,
  kPure = 2,  // depends on its operands alone, so it may be moved, merged or run speculatively
  kCommutative = 4,
  kReads = 8,
  kWrites = 16,
  kConvergent = 32,  // depends on which threads run it together, so that set must not change
  kTerminator = 64,
  kAtomic = 128 | kReads | kWrites,
  kWarpSync = 256 | kConvergent,  // waits for the threads that its first operand names
};

enum class Op : uint8_t {
#define WAVECC_IR_OP(enumerator, name, operands, properties) enumerator,
#include "ir/opcodes.def"
#undef WAVECC_IR_OP
};

struct OpInfo {
  std::string_view name;
  int operand_count;
  unsigned properties;
};

inline constexpr OpInfo kOpInfos[] = {
#define WAVECC_IR_OP(enumerator, name, operands, properties) {name, operands, properties},
#include "ir/opcodes.def"
#undef WAVECC_IR_OP
};

constexpr std::optional<Op> find_op(std::string_view name) {
  for (const OpInfo& row : kOpInfos)
    if (row.name == name) return static_cast<Op>(&row - kOpInfos);
  return std::nullopt;
}

constexpr const OpInfo& info(Op op) { return kOpInfos[static_cast<unsigned>(op)]; }
constexpr bool has_property(Op op, OpProperty property) { return (info(op).properties & property) == property; }
// Whether its immediate is an isa::Op.
constexpr bool names_instruction(Op op) { return op == Op::Machine || op == Op::Matrix || op == Op::HasInstruction; }

enum InstructionFlag : uint8_t {
  kNoSignedWrap = 1,
  kNoUnsignedWrap = 2,
  kContractible = 4,  // may be fused into a multiply-add
  kApproximate = 8,   // fast math: the hardware's own accuracy is enough
  kVolatile = 16,
  kUnclobbered = 32,  // a load of memory that nothing in the launch can have written before it
  kAcquire = 64,      // on an atomic: later accesses see what was released before the value that it read
  kRelease = 128,     // on an atomic: earlier accesses are done before it
};

// An instruction and the value it gives: an index into Function::instructions.
struct Value {
  static constexpr uint32_t kNone = UINT32_MAX;
  uint32_t index = kNone;

  explicit operator bool() const { return index != kNone; }
  auto operator<=>(const Value&) const = default;
};

using BlockId = uint32_t;
inline constexpr BlockId kNoBlock = UINT32_MAX;

struct Instruction {
  Op op = Op::Undefined;
  Type type = Type::Void;
  uint8_t flags = 0;
  AddressSpace space = AddressSpace::Generic;  // this and the next two describe memory accesses
  Width width = Width::Whole;
  uint8_t alignment_log2 = 0;
  BlockId block = kNoBlock;
  SourceLocation location{};
  uint64_t immediate = 0;
  SmallVector<Value, 3> operands{};

  bool has(InstructionFlag flag) const { return (flags & flag) != 0; }
};

struct Block {
  static constexpr uint32_t kUnrollFully = UINT32_MAX;

  std::vector<Value> body;  // phis first, a terminator last
  SmallVector<BlockId, 2> predecessors;
  SmallVector<BlockId, 2> successors;
  uint32_t unroll = 0;  // on a loop's header, what #pragma unroll asked for; 0 leaves it to us
};

struct StackSlot {
  // Smaller ones are not worth a SlotBegin and a SlotEnd.
  static constexpr uint32_t kMinMarkedBytes = 32;

  uint32_t size = 0;
  uint32_t alignment = 1;
};

// A kernel has no Parameter values: it loads from KernelArguments at these offsets.
struct KernelArgument {
  std::string name;
  uint32_t offset = 0;
  uint32_t size = 0;
  uint32_t alignment = 1;
  bool is_pointer = false;
  bool is_restrict = false;
};

// Internal symbols are private to a file, Shareable ones (inline, templates) may be defined by several files.
enum class Linkage : uint8_t { Internal, Shareable, External };
enum class Inlining : uint8_t { Default, Always, Never };

struct Function {
  std::string name;  // mangled
  SourceLocation location;
  Linkage linkage = Linkage::Internal;
  Inlining inlining = Inlining::Default;
  bool is_library = false;             // defined in our own headers; like locations, this is not in the text form
  bool has_integer_addresses = false;  // as PTX has, which are worth turning back into pointers
  Type result = Type::Void;            // aggregates go in and out through pointers
  std::vector<Type> parameters;

  bool is_kernel = false;
  bool needs_tickets = false;  // set within src/simt, so that the variants of a kernel inherit it
  // Set within src/simt too: no address escaped from the source, whatever the general form's variables now suggest.
  bool keeps_objects_apart = false;
  std::vector<KernelArgument> kernel_arguments;
  uint32_t max_block_threads = 1024;
  uint32_t min_resident_blocks = 1;  // on one multiprocessor: the second of __launch_bounds__
  uint32_t max_registers = 0;        // from __maxnreg__; 0 without it

  bool limits_registers() const { return min_resident_blocks > 1 || max_registers != 0; }

  std::vector<Instruction> instructions;  // those in no block's body are leaves or dead
  std::vector<Block> blocks;              // the entry is first and has no predecessors; none in a declaration
  std::vector<StackSlot> stack_slots;
  std::unordered_multimap<uint64_t, Value> leaves;  // by immediate

  Instruction& operator[](Value value) { return instructions[value.index]; }
  const Instruction& operator[](Value value) const { return instructions[value.index]; }
  size_t value_count() const { return instructions.size(); }
  bool is_defined() const { return !blocks.empty(); }

  // Both may move `instructions`, so references into it do not survive them.
  Value create(Instruction instruction) {
    instructions.push_back(std::move(instruction));
    return {static_cast<uint32_t>(instructions.size() - 1)};
  }
  Value leaf(Op op, Type type, uint64_t immediate = 0);
};

// A pointer within a variable's initial bytes.
struct PointerInitialiser {
  uint64_t offset = 0;
  bool is_function = false;
  uint32_t target = 0;  // index into Module::functions or Module::globals
  int64_t addend = 0;
};

struct Global {
  std::string name;  // mangled
  SourceLocation location;
  Linkage linkage = Linkage::Internal;
  AddressSpace space = AddressSpace::Global;  // or Constant or Shared
  uint64_t size = 0;
  uint32_t alignment = 1;
  bool is_defined = true;
  bool is_dynamic_shared = false;  // extern __shared__: all of these start at one address
  bool is_host_visible = false;    // the host may find it by name, so it is kept and its symbol exported
  bool is_immutable = false;       // not even the host changes it, so loads from it can be folded
  std::vector<uint8_t> bytes;      // may stop short of `size`: the rest is zero
  std::vector<PointerInitialiser> pointers;
};

struct Module {
  std::vector<Function> functions;
  std::vector<Global> globals;
  bool flush_f32_denormals = false;
  bool coherent_loads = false;  // a plain load of global memory sees what other blocks have stored, with no fence
};

}  // namespace wavecc::ir
