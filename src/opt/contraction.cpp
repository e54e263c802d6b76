// Fuses a multiply with the add or subtract that uses it, where both allow it, as nvcc does by default.
#include <algorithm>
#include <unordered_map>
#include <vector>

#include "ir/queries.h"
#include "isa/opcode.h"
#include "opt/expansion.h"

namespace wavecc::opt {
namespace {

// A pair of halves is an I32, on which machine instructions work.
constexpr uint64_t kSignsOfPair = 0x80008000;

bool is_machine(const Instruction& instruction, isa::Op op) {
  return instruction.op == Op::Machine && instruction.immediate == static_cast<uint64_t>(op);
}

bool is_fusible_sum(const Instruction& sum) {
  return sum.has(kContractible) &&
         (sum.op == Op::FloatAdd || sum.op == Op::FloatSubtract || is_machine(sum, isa::Op::v_pk_add_f16));
}

bool is_fusible_product(const Instruction& product) {
  return product.has(kContractible) && (product.op == Op::FloatMultiply || is_machine(product, isa::Op::v_pk_mul_f16));
}

Value without_sign(const Function& function, Value term) {
  const Instruction& negation = function[term];
  const bool negates = negation.op == Op::FloatNegate ||
                       (negation.op == Op::Xor && is_constant(function, negation.operands[1], kSignsOfPair));
  return negates ? negation.operands[0] : term;
}

Value negated(Builder& builder, Value term) {
  return is_float(builder.type_of(term)) ? builder.unary(Op::FloatNegate, term)
                                         : builder.binary(Op::Xor, term, kSignsOfPair);
}

// Of two products that are added, nvcc fuses the one whose factors are known first, by the ranks of Briggs and Cooper
// ("Effective Partial Redundancy Elimination", 1994): what cannot move counts in order, and the rest by its operands.
std::vector<uint32_t> rank_values(const Function& function) {
  std::vector<uint32_t> ranks(function.value_count());
  uint32_t fixed = 0;
  for (const Block& block : function.blocks) {
    for (const Value value : block.body) {
      const Instruction& instruction = function[value];
      uint32_t& rank = ranks[value.index];
      if (instruction.op == Op::Phi || !has_property(instruction.op, kPure)) {
        rank = ++fixed;
        continue;
      }
      for (const Value operand : instruction.operands) rank = std::max(rank, ranks[operand.index]);
      rank += instruction.op == Op::FloatNegate ? 0 : 1;
    }
  }
  return ranks;
}

// Which product each sum takes in. As in nvcc's code, a product is fused only if it then vanishes: all its uses must be
// sums in its own block. So a program never sees one product both rounded and not, and the last bits are mostly
// NVIDIA's.
class Fusions {
 public:
  explicit Fusions(const Function& function)
      : function_(function), other_uses_(count_uses(function)), taken_(function.value_count()) {
    for_each_sum([&](Value sum) { note_terms(sum); });
    const std::vector<uint32_t> ranks = rank_values(function);
    for_each_sum([&](Value sum) {
      Value first = without_sign(function, function[sum].operands[0]);
      Value second = without_sign(function, function[sum].operands[1]);
      if (function[sum].op == Op::FloatAdd && ranks[second.index] < ranks[first.index]) std::swap(first, second);
      try_to_fuse(first);
      try_to_fuse(second);
    });
  }

  Value product_of(Value sum) const { return taken_[sum.index]; }

 private:
  template <typename Visit>
  void for_each_sum(const Visit& visit) const {
    for (const Block& block : function_.blocks)
      for (const Value value : block.body)
        if (is_fusible_sum(function_[value])) visit(value);
  }

  void note_terms(Value sum) {
    const Instruction& addition = function_[sum];
    if (without_sign(function_, addition.operands[0]) == without_sign(function_, addition.operands[1])) return;
    for (const Value term : addition.operands) {
      const Value product = without_sign(function_, term);
      if (!is_fusible_product(function_[product]) || function_[product].block != addition.block) continue;
      sums_[product.index].push_back(sum);
      // A negation stops being a use once all its own are sums.
      if (--other_uses_[term.index] == 0 && term != product) --other_uses_[product.index];
    }
  }

  void try_to_fuse(Value product) {
    const auto sums = sums_.extract(product.index);
    if (!sums || other_uses_[product.index] != 0) return;
    if (std::ranges::any_of(sums.mapped(), [&](Value sum) { return static_cast<bool>(taken_[sum.index]); })) return;
    for (const Value sum : sums.mapped()) taken_[sum.index] = product;
  }

  const Function& function_;
  std::vector<uint32_t> other_uses_;                          // by value: those that are no sum which could take it in
  std::vector<Value> taken_;                                  // by sum
  std::unordered_map<uint32_t, SmallVector<Value, 2>> sums_;  // by product
};

}  // namespace

bool fuse_multiply_adds(Function& function, const Context&) {
  if (!contains(function, is_fusible_sum)) return false;
  const Fusions fusions(function);
  return expand_instructions(function, is_fusible_sum, [&](Builder& builder, Value value, const Instruction& sum) {
    const Value product = fusions.product_of(value);
    if (!product) return builder.place(value), value;
    const Value left = sum.operands[0];
    const Value right = sum.operands[1];
    const bool fuses_right = without_sign(function, right) == product;
    const Value term = fuses_right ? right : left;
    const bool subtracts = sum.op == Op::FloatSubtract;
    const SmallVector<Value, 3> factors = function[product].operands;
    const bool negates_product = (term != product) != (subtracts && fuses_right);
    const Value factor = negates_product ? negated(builder, factors[0]) : factors[0];
    const Value addend = fuses_right ? left : subtracts ? negated(builder, right) : right;
    if (sum.op != Op::Machine) return builder.emit(Op::FusedMultiplyAdd, sum.type, {factor, factors[1], addend});
    return builder.emit(Op::Machine, sum.type, {factor, factors[1], addend},
                        static_cast<uint64_t>(isa::Op::v_pk_fma_f16));
  });
}

}  // namespace wavecc::opt
