// Pointers and offsets into shared memory keep their values. Only the accesses change, so the variant does the same as
// the kernel however the program converts and compares them.
#include "simt/large_shared.h"

#include <algorithm>
#include <utility>

#include "elf/launch_protocol.h"
#include "ir/queries.h"
#include "simt/calls.h"
#include "simt/wave_atomics.h"
#include "simt/writer.h"

namespace wavecc::simt {
namespace {

using ir::AddressSpace;
using ir::Instruction;
using ir::Op;
using ir::Type;
using ir::Value;

// All that the variant keeps in LDS.
constexpr uint32_t kMemoryAddress = 0;
constexpr uint32_t kFlagAddress = 8;
constexpr uint32_t kThreadsLeft = 16;

constexpr ir::Access in_lds(uint32_t bytes) { return {.alignment = bytes, .space = AddressSpace::Shared}; }
constexpr ir::Access flag_access(uint8_t order) {
  return {.alignment = 4, .space = AddressSpace::Global, .flags = order};
}

Value offset_by(Writer& out, Value pointer, Value bytes) {
  return out.pointer_add(pointer, out.convert(Op::ZeroExtend, Type::I64, bytes));
}

// Every block that has a slot is running, so the search ends.
void write_claim(Writer& out) {
  constexpr uint32_t kGoldenRatio = 0x9e3779b9;  // spreads neighbouring blocks over the pool
  auto launch_word = [&](ir::LaunchWord word) { return out.word(Op::LaunchWord, static_cast<uint64_t>(word)); };
  out.when(out.equal(out.thread_rank(), 0), [&] {
    const Value slots = launch_word(ir::LaunchWord::SharedPoolSlots);
    const Value pool =
        out.emit(Op::Concatenate, Type::Ptr,
                 {launch_word(ir::LaunchWord::SharedPoolLow), launch_word(ir::LaunchWord::SharedPoolHigh)});
    State slot{
        out.binary(Op::UnsignedMultiplyHigh, out.binary(Op::Multiply, out.word(Op::BlockId), kGoldenRatio), slots)};
    Value flag;
    out.repeat(slot, [&] {
      const Value next = out.binary(Op::Add, slot[0], 1);
      slot[0] = out.select(out.compare(Op::Equal, next, slots), out.i32(0), next);
      flag = offset_by(out, pool, out.binary(Op::Multiply, slot[0], 4));
      return out.unequal(out.memory(Op::AtomicExchange, Type::I32, {flag, out.i32(1)}, flag_access(ir::kAcquire)), 0);
    });
    const Value start =
        out.binary(Op::Add, out.binary(Op::Multiply, slot[0], elf::kSharedPoolSlotBytes), elf::kSharedPoolHeaderBytes);
    out.store(out.i32(kMemoryAddress), offset_by(out, pool, start), in_lds(8));
    out.store(out.i32(kFlagAddress), flag, in_lds(8));
    out.store(out.i32(kThreadsLeft), out.block_threads(), in_lds(4));
  });
  out.emit(Op::Barrier, Type::Void);
}

// No store of this block may land after the slot's next owner has begun.
Value write_return(Writer& out, Value value, const Instruction&) {
  out.emit(Op::Fence, Type::Void, {}, static_cast<uint64_t>(ir::Scope::Device));
  const Value left = out.memory(Op::AtomicSubtract, Type::I32, {out.i32(kThreadsLeft), out.i32(1)}, in_lds(4));
  out.when(out.equal(left, 1), [&] {
    const Value flag = out.load(Type::Ptr, out.i32(kFlagAddress), in_lds(8));
    out.memory(Op::AtomicExchange, Type::I32, {flag, out.i32(0)}, flag_access(0));
  });
  out.place(value);
  return value;
}

// A merged access, whose second half lies `immediate` bytes after its first.
Value write_halves(Writer& out, const Instruction& access) {
  const Type whole = ir::accessed_type(out.function(), access);
  const unsigned words = ir::word_count(whole) / 2;
  const Type half = words == 1 ? Type::I32 : Type::I64;
  const ir::Access word_aligned = {.alignment = 4, .space = AddressSpace::Global};
  const Value first = access.operands[0];
  const Value second = out.pointer_add(first, static_cast<int64_t>(access.immediate));
  if (access.op == Op::Load)
    return out.emit(Op::Concatenate, whole,
                    {out.load(half, first, word_aligned), out.load(half, second, word_aligned)});
  out.store(first, out.emit(Op::Extract, half, {access.operands[1]}, 0), word_aligned);
  out.store(second, out.emit(Op::Extract, half, {access.operands[1]}, words), word_aligned);
  return {};
}

Value write_access(Writer& out, Value memory, Instruction access) {
  Value& address = access.operands[0];
  if (access.space == AddressSpace::Generic) {
    const Value is_shared = out.emit(Op::IsInSpace, Type::I1, {address}, static_cast<uint64_t>(AddressSpace::Shared));
    address =
        out.select(is_shared, offset_by(out, memory, out.convert(Op::SegmentOffset, Type::I32, address)), address);
    return out.insert(access);
  }
  address = offset_by(out, memory, address);
  access.space = AddressSpace::Global;
  // Not every target adds floats in global memory, and one that does may flush denormals, which LDS keeps.
  if (access.op == Op::AtomicFloatAdd) return write_exchanges(out, access);
  if (access.immediate != 0 && !ir::has_property(access.op, ir::kAtomic)) return write_halves(out, access);
  return out.insert(access);
}

void redirect_accesses(ir::Function& function) {
  Value memory;
  prepend(function, [&](Writer& out) { memory = out.load(Type::Ptr, out.i32(kMemoryAddress), in_lds(8)); });
  auto may_be_shared = [](const Instruction& access) {
    return ir::is_access(access.op) && (access.space == AddressSpace::Shared || access.space == AddressSpace::Generic);
  };
  expand_in_order(function, may_be_shared, [&](Writer& out, Value value, const Instruction& access) {
    if (value != memory) return write_access(out, memory, access);
    out.place(value);
    return value;
  });
}

}  // namespace

bool LargeShared::may_need_variant(uint32_t kernel) const {
  return std::ranges::any_of(calls_.reachable_from(kernel), [&](uint32_t index) {
    const ir::Function& function = module_.functions[index];
    return std::ranges::any_of(function.leaves, [&](const auto& entry) {
      return function[entry.second].op == Op::GlobalAddress && module_.globals[entry.first].is_dynamic_shared;
    });
  });
}

void LargeShared::add_variant(uint32_t kernel, std::string name) {
  ir::Function& variant = module_.functions[copy_of(kernel)];
  variant.name = std::move(name);
  expand_in_order(variant, [](const Instruction& last) { return last.op == Op::Return; }, write_return);
  prepend(variant, write_claim);
}

uint32_t LargeShared::copy_of(uint32_t function) {
  std::vector<uint32_t> originals = calls_.reachable_from(function);
  std::erase_if(originals, [&](uint32_t index) { return copies_.contains(index); });
  for (const uint32_t index : originals) {
    ir::Function copy = module_.functions[index];
    copy.name += elf::kLargeSharedSuffix;
    copies_[index] = module_.functions.size();
    module_.functions.push_back(std::move(copy));
  }
  for (const uint32_t index : originals) {
    redirect_accesses(module_.functions[copies_[index]]);
    redirect_calls(module_.functions[copies_[index]]);
  }
  return copies_.at(function);
}

// A pointer to a function is always to the original.
void LargeShared::redirect_calls(ir::Function& function) {
  auto is_call = [](const Instruction& call) { return call.op == Op::Call; };
  expand_in_order(function, is_call, [&](Writer& out, Value, const Instruction& call) {
    auto write = [&](Instruction chosen) {
      const Instruction& target = function[chosen.operands[0]];
      if (target.op != Op::FunctionAddress) {
        out.emit(Op::Trap, Type::Void);
        return out.undefined(chosen.type);
      }
      chosen.operands[0] = out.function_address(copies_.at(target.immediate));
      return out.insert(std::move(chosen));
    };
    if (function[call.operands[0]].op == Op::FunctionAddress) return write(call);
    return write_calls_by_target(out, call, possible_callees(module_, calls_, function, call), write);
  });
}

}  // namespace wavecc::simt
