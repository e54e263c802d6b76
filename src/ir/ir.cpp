#include "ir/ir.h"

#include "ir/queries.h"
#include "support/error.h"

namespace wavecc::ir {

Value Function::leaf(Op op, Type type, uint64_t immediate) {
  WAVECC_ASSERT(has_property(op, kLeaf));
  if (op == Op::Constant && word_count(type) == 1) immediate &= all_ones(type);
  for (auto [entry, end] = leaves.equal_range(immediate); entry != end; ++entry) {
    const Instruction& known = (*this)[entry->second];
    if (known.op == op && known.type == type) return entry->second;
  }
  const Value value = create({.op = op, .type = type, .immediate = immediate});
  leaves.emplace(immediate, value);
  return value;
}

}  // namespace wavecc::ir
