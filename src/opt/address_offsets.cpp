// Rewrites addresses as a base plus a constant, which the hardware adds for nothing. Addresses that differ only by a
// constant get the same base, so unrolled accesses share one computation and can be told apart, and merged.
#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ir/dominators.h"
#include "ir/queries.h"
#include "opt/addresses.h"
#include "opt/linear_form.h"

namespace wavecc::opt {
namespace {

using Kind = LinearStep::Kind;

constexpr int kMaxOffsetDepth = 10;

// A value, and what must be added to it to give the one that it was made from. No value stands for zero.
struct Peeled {
  Value rest;
  int64_t constant = 0;
};

struct TermsLess {
  bool operator()(const SmallVector<Term, 6>& x, const SmallVector<Term, 6>& y) const {
    return std::ranges::lexicographical_compare(x, y);
  }
};

class OffsetExposer {
 public:
  OffsetExposer(Function& function, const Context& context)
      : function_(function),
        facts_(function, &context.module),
        dominators_(context.analyses.dominators()),
        builder_(function) {}

  bool run() {
    std::vector<Value> body;
    for (const BlockId block : dominators_.tree_order()) {
      body.swap(function_.blocks[block].body);
      function_.blocks[block].body.clear();
      builder_.append_to(block);
      for (const Value value : body) {
        // A flat access is steered by its base alone, which must therefore stay within the object.
        if (is_access(function_[value].op) && function_[value].space != AddressSpace::Generic) rebase(value);
        builder_.place(value);
      }
    }
    return changed_;
  }

 private:
  // The base of an access that has run already, and the constant in its linear form.
  struct Anchor {
    Value base;
    int64_t constant = 0;
    BlockId block = kNoBlock;
  };

  void rebase(Value access) {
    const Value address = function_[access].operands[0];
    if (has_property(function_[split_offset(function_, address).base].op, kLeaf)) return;
    builder_.set_location(function_[access].location);
    const LinearForm form = linear_form(function_, facts_, address);
    Anchor& anchor = anchors_[form.terms];
    if (!anchor.base || !dominators_.dominates(anchor.block, builder_.block())) {
      const bool is_narrow = builder_.type_of(address) == Type::I32;
      Peeled peeled =
          is_narrow && form.is_shorter ? Peeled{sum_of_terms(form), form.constant} : peel(address, Extension::None, 0);
      if (!peeled.rest) return;
      if (has_wide_uniform_term(form) && !is_split_by_lane(peeled.rest)) {
        if (const std::optional<LaneSplit> split = split_by_lane(builder_, facts_, uniformity_, form))
          peeled = {builder_.pointer_add(split->base, split->lane_offset), split->constant};
      }
      if (is_narrow) peeled.rest = with_variable_last(peeled.rest);
      anchor = {peeled.rest, difference(form.constant, peeled.constant), builder_.block()};
    }
    const int64_t offset = difference(form.constant, anchor.constant);
    const Value rebased = offset == 0                              ? anchor.base
                          : builder_.type_of(address) == Type::Ptr ? builder_.pointer_add(anchor.base, offset)
                                                                   : builder_.binary(Op::Add, anchor.base, offset);
    changed_ |= rebased != address;
    function_[access].operands[0] = rebased;
  }

  // As in a[(size_t)row * n + threadIdx.x]: added to the base first, it takes scalar instructions and no vector ones.
  bool has_wide_uniform_term(const LinearForm& form) const {
    return std::ranges::any_of(form.terms, [&](const Term& term) {
      return function_[term.value].type == Type::I64 && uniformity_.seems_uniform(term.value);
    });
  }

  bool is_split_by_lane(Value address) const {
    const Instruction& sum = function_[address];
    return sum.op == Op::PointerAdd && uniformity_.seems_uniform(sum.operands[0]) &&
           facts_[sum.operands[1]].fits_unsigned(32);
  }

  Value sum_of_terms(const LinearForm& form) {
    Value sum;
    for (const Term& term : form.terms) {
      const Value scaled =
          term.factor == 1 ? term.value : rebuild(Op::Multiply, term.value, builder_.i32(term.factor), Extension::None);
      sum = sum ? rebuild(Op::Add, sum, scaled, Extension::None) : scaled;
    }
    return sum;
  }

  // The sum without the variable's own offset, which `variable` is set to; the sum itself if that is not found in it.
  Value without_variable(Value sum, Value& variable, int depth) {
    if (function_[sum].op != Op::Add || depth == kMaxOffsetDepth) return sum;
    const SmallVector<Value, 3> operands = function_[sum].operands;
    for (const size_t side : {0, 1}) {
      const Instruction& term = function_[operands[side]];
      if (term.op == Op::SegmentOffset && has_property(function_[term.operands[0]].op, kLeaf)) {
        variable = operands[side];
        return operands[1 - side];
      }
    }
    const Value rest = without_variable(operands[0], variable, depth + 1);
    return variable ? rebuild(Op::Add, rest, operands[1], Extension::None) : sum;
  }

  // Where a variable lies in its segment is a constant too, so arrays with the same index can share the rest.
  Value with_variable_last(Value address) {
    Value variable;
    const Value rest = without_variable(address, variable, 0);
    return variable ? rebuild(Op::Add, rest, variable, Extension::None) : address;
  }

  static int64_t difference(int64_t x, int64_t y) { return static_cast<int64_t>(static_cast<uint64_t>(x) - y); }

  // Under an extension, leaving a constant out of a sum could make what remains wrap, so ranges must rule that out.
  Value rebuild(Op op, Value left, Value right, Extension extension) {
    const Value value = builder_.binary(op, left, right);
    if (op != Op::PointerAdd) function_[value].flags = facts_.provable_flags(function_[value]);
    facts_.update(value);
    return is_exact(function_[value], extension) ? value : Value{};
  }

  Peeled peel(Value value, Extension extension, int depth) {
    const Instruction instruction = function_[value];
    if (instruction.op == Op::Constant && instruction.type != Type::Ptr)
      return {{}, extended_constant(instruction, extension)};
    const Peeled whole{value, 0};
    const LinearStep step =
        depth < kMaxOffsetDepth ? linear_step(function_, facts_, instruction, extension) : LinearStep{};
    if (step.kind == Kind::Opaque) return whole;
    const Peeled left = peel(instruction.operands[0], step.extension, depth + 1);
    if (step.kind == Kind::Extended || step.kind == Kind::Scaled) {
      if (left.constant == 0 || !left.rest) return whole;
      if (step.kind == Kind::Extended) return {extend(left.rest, step.extension), left.constant};
      const Value scaled = rebuild(instruction.op, left.rest, instruction.operands[1], extension);
      return scaled ? Peeled{scaled, static_cast<int64_t>(static_cast<uint64_t>(left.constant) * step.factor)} : whole;
    }
    const Peeled right = peel(instruction.operands[1], step.extension, depth + 1);
    const bool subtracts = step.kind == Kind::Difference;
    const int64_t constant = difference(left.constant, subtracts ? right.constant : difference(0, right.constant));
    if (constant == 0 || (subtracts && !left.rest)) return whole;
    if (!left.rest || !right.rest) return {left.rest ? left.rest : right.rest, constant};
    const Value sum = rebuild(instruction.op == Op::Or ? Op::Add : instruction.op, left.rest, right.rest, extension);
    return sum ? Peeled{sum, constant} : whole;
  }

  Value extend(Value word, Extension extension) {
    const Value value = in_64_bits(builder_, word, extension);
    facts_.update(value);
    return value;
  }

  Function& function_;
  ValueFacts facts_;
  UniformityGuess uniformity_{function_};
  const Dominators& dominators_;
  Builder builder_;
  std::map<SmallVector<Term, 6>, Anchor, TermsLess> anchors_;
  bool changed_ = false;
};

}  // namespace

bool expose_address_offsets(Function& function, const Context& context) {
  return OffsetExposer(function, context).run();
}

}  // namespace wavecc::opt
