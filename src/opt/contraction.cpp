// Fuses a multiply with the add or subtract that uses it, where both allow it, as nvcc does by default.
#include <vector>

#include "opt/expansion.h"

namespace wavecc::opt {

bool fuse_multiply_adds(Function& function, const Context&) {
  auto is_sum = [](const Instruction& sum) {
    return (sum.op == Op::FloatAdd || sum.op == Op::FloatSubtract) && sum.has(kContractible);
  };
  const std::vector<uint32_t> uses = count_uses(function);
  return expand_instructions(function, is_sum, [&](Builder& builder, Value value, const Instruction& sum) {
    auto without_sign = [&](Value term) {
      return function[term].op == Op::FloatNegate ? function[term].operands[0] : term;
    };
    // A product from another block that has other uses stays as it is: fusing would keep its factors alive too.
    auto is_product = [&](Value term) {
      const Instruction& product = function[without_sign(term)];
      return product.op == Op::FloatMultiply && product.has(kContractible) &&
             (product.block == sum.block || uses[without_sign(term).index] == 1);
    };
    const Value left = sum.operands[0];
    const Value right = sum.operands[1];
    if (!is_product(left) && !is_product(right)) return builder.place(value), value;
    const bool fuses_right =
        !is_product(left) || (is_product(right) && uses[without_sign(right).index] < uses[without_sign(left).index]);
    const Value term = fuses_right ? right : left;
    const bool subtracts = sum.op == Op::FloatSubtract;
    const SmallVector<Value, 3> factors = function[without_sign(term)].operands;
    const bool negates_product = (term != without_sign(term)) != (subtracts && fuses_right);
    const Value factor = negates_product ? builder.unary(Op::FloatNegate, factors[0]) : factors[0];
    const Value addend = fuses_right ? left : subtracts ? builder.unary(Op::FloatNegate, right) : right;
    return builder.emit(Op::FusedMultiplyAdd, sum.type, {factor, factors[1], addend});
  });
}

}  // namespace wavecc::opt
