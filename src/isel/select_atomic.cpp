// Atomic operations.
#include <algorithm>

#include "isel/selector.h"
#include "support/error.h"

namespace wavecc::isel {

using ir::Op;
using M = isa::Op;

namespace {

struct AtomicOps {
  Op op;
  unsigned words;
  MemoryOps returning;
  M shared_silent;  // LDS has separate instructions that return nothing
};

#define WAVECC_ATOMIC(op, words, name, type)                                                      \
  {Op::op,                                                                                        \
   words,                                                                                         \
   {M::global_atomic_##name##_##type, M::flat_atomic_##name##_##type, M::ds_##name##_rtn_##type}, \
   M::ds_##name##_##type}
#define WAVECC_ATOMICS(op, name, kind) WAVECC_ATOMIC(op, 1, name, kind##32), WAVECC_ATOMIC(op, 2, name, kind##64)
constexpr AtomicOps kAtomics[] = {
    WAVECC_ATOMICS(AtomicAdd, add, u),
    WAVECC_ATOMICS(AtomicSubtract, sub, u),
    WAVECC_ATOMIC(AtomicAnd, 1, and, b32),
    WAVECC_ATOMIC(AtomicAnd, 2, and, b64),
    WAVECC_ATOMIC(AtomicOr, 1, or, b32),
    WAVECC_ATOMIC(AtomicOr, 2, or, b64),
    WAVECC_ATOMIC(AtomicXor, 1, xor, b32),
    WAVECC_ATOMIC(AtomicXor, 2, xor, b64),
    WAVECC_ATOMICS(AtomicSignedMinimum, min, i),
    WAVECC_ATOMICS(AtomicSignedMaximum, max, i),
    WAVECC_ATOMICS(AtomicUnsignedMinimum, min, u),
    WAVECC_ATOMICS(AtomicUnsignedMaximum, max, u),
    WAVECC_ATOMICS(AtomicIncrement, inc, u),
    WAVECC_ATOMICS(AtomicDecrement, dec, u),
    WAVECC_ATOMICS(AtomicFloatAdd, add, f),
    {Op::AtomicExchange, 1, {M::global_atomic_swap_b32, M::flat_atomic_swap_b32, M::ds_storexchg_rtn_b32}, M::none},
    {Op::AtomicExchange, 2, {M::global_atomic_swap_b64, M::flat_atomic_swap_b64, M::ds_storexchg_rtn_b64}, M::none},
    {Op::AtomicCompareExchange,
     1,
     {M::global_atomic_cmpswap_b32, M::flat_atomic_cmpswap_b32, M::ds_cmpstore_rtn_b32},
     M::ds_cmpstore_b32},
    {Op::AtomicCompareExchange,
     2,
     {M::global_atomic_cmpswap_b64, M::flat_atomic_cmpswap_b64, M::ds_cmpstore_rtn_b64},
     M::ds_cmpstore_b64},
};
#undef WAVECC_ATOMICS
#undef WAVECC_ATOMIC

}  // namespace

Words Selector::select_atomic(Value value) {
  const ir::Instruction& atomic = function_[value];
  if (atomic.op == Op::AtomicLoad) return select_load(atomic);
  if (atomic.op == Op::AtomicStore) {
    select_store(atomic);
    return {};
  }
  const unsigned count = ir::word_count(atomic.type);
  const AtomicOps* row = std::ranges::find_if(
      kAtomics, [&](const AtomicOps& candidate) { return candidate.op == atomic.op && candidate.words == count; });
  WAVECC_ASSERT(row != std::end(kAtomics) && atomic.width == ir::Width::Whole);

  const bool returns = uses_[value.index] != 0 || row->shared_silent == M::none;
  MemoryOps ops = row->returning;
  if (!returns) ops.shared = row->shared_silent;
  Words data = words(atomic.operands.back());
  Operand second_data;
  if (atomic.op == Op::AtomicCompareExchange && atomic.space == ir::AddressSpace::Shared) {
    second_data = out_.in_registers(OperandKind::Vector, words(atomic.operands[1]));
  } else if (atomic.op == Op::AtomicCompareExchange) {
    data.append(words(atomic.operands[1]));
  }
  const Operand result = returns ? out_.vgprs(count) : Operand{};
  access_memory(atomic, ops, result, out_.in_registers(OperandKind::Vector, data), second_data);
  return words_of(result);
}

}  // namespace wavecc::isel
