// Says where each access lands, and gives shared and private ones their 32-bit addresses.
#include <algorithm>
#include <utility>
#include <vector>

#include "ir/queries.h"
#include "opt/alias.h"
#include "opt/expansion.h"

namespace wavecc::opt {
namespace {

bool has_segment(AddressSpace space) { return space == AddressSpace::Shared || space == AddressSpace::Private; }

// Builds, beside each pointer that leads to a shared or private access, the same computation on its low word.
class AddressNarrower {
 public:
  explicit AddressNarrower(Function& function)
      : function_(function), builder_(function), narrow_(function.value_count()) {}

  bool run() {
    if (!find_wanted()) return false;
    std::vector<Value> wide_phis;
    for (BlockId block = 0; block < function_.blocks.size(); ++block) {
      const std::vector<Value> body = std::exchange(function_.blocks[block].body, {});
      builder_.append_to(block);
      for (const Value value : body) {
        builder_.set_location(function_[value].location);
        if (needs_narrow_address(function_[value])) {
          const Value address = narrowed(function_[value].operands[0]);
          function_[value].operands[0] = address;
        }
        builder_.place(value);
        if (!is_wanted_[value.index]) continue;
        if (function_[value].op == Op::Phi) wide_phis.push_back(value);
        narrow_[value.index] = build(value);
      }
    }
    for (const Value phi : wide_phis) {
      for (size_t i = 0; i < function_[phi].operands.size(); ++i) {
        builder_.insert_before_terminator(function_.blocks[function_[phi].block].predecessors[i]);
        const Value incoming = narrowed(function_[phi].operands[i]);
        function_[narrow_[phi.index]].operands.push_back(incoming);
      }
    }
    return true;
  }

 private:
  bool needs_narrow_address(const Instruction& access) const {
    return is_access(access.op) && has_segment(access.space) && function_[access.operands[0]].type == Type::Ptr;
  }

  bool find_wanted() {
    is_wanted_.resize(function_.value_count());
    std::vector<Value> work;
    for (const Block& block : function_.blocks)
      for (const Value value : block.body)
        if (needs_narrow_address(function_[value])) work.push_back(function_[value].operands[0]);
    for (size_t next = 0; next < work.size(); ++next) {
      const Instruction& pointer = function_[work[next]];
      if (has_property(pointer.op, kLeaf) || std::exchange(is_wanted_[work[next].index], 1)) continue;
      if (pointer.op != Op::PointerAdd && pointer.op != Op::Phi && pointer.op != Op::Select) continue;
      for (const Value operand : pointer.operands)
        if (function_[operand].type == Type::Ptr) work.push_back(operand);
    }
    return !work.empty();
  }

  Value narrowed(Value pointer) {
    return narrow_[pointer.index] ? narrow_[pointer.index] : builder_.convert(Op::SegmentOffset, Type::I32, pointer);
  }

  Value build(Value pointer) {
    const Instruction wide = function_[pointer];
    if (wide.op == Op::Phi) return builder_.phi(wide.block, Type::I32);
    if (wide.op == Op::Select) {
      const Value if_true = narrowed(wide.operands[1]);
      return builder_.select(wide.operands[0], if_true, narrowed(wide.operands[2]));
    }
    if (wide.op != Op::PointerAdd) return narrowed(pointer);
    const Value base = narrowed(wide.operands[0]);
    return builder_.binary(Op::Add, base, low_word(builder_, wide.operands[1]));
  }

  Function& function_;
  Builder builder_;
  std::vector<uint8_t> is_wanted_;
  std::vector<Value> narrow_;
};

}  // namespace

bool infer_address_spaces(Function& function, const Context& context) {
  const AliasAnalysis& aliases = context.analyses.aliases();
  bool changed = false;
  bool asks_space = false;
  for (const Block& block : function.blocks) {
    for (const Value value : block.body) {
      Instruction& access = function[value];
      asks_space |= access.op == Op::IsInSpace;
      if (!is_access(access.op) || access.space != AddressSpace::Generic) continue;
      access.space = aliases.space_of(access.operands[0]);
      const bool is_plain_load = access.op == Op::Load && !access.has(kVolatile);
      if (access.space == AddressSpace::Constant && !is_plain_load) access.space = AddressSpace::Global;
      changed |= access.space != AddressSpace::Generic;
    }
  }
  if (!asks_space) return changed;
  auto is_decided = [&](const Instruction& test) {
    return test.op == Op::IsInSpace && aliases.space_of(test.operands[0]) != AddressSpace::Generic;
  };
  return expand_instructions(function, is_decided,
                             [&](Builder& builder, Value, const Instruction& test) {
                               const bool matches =
                                   aliases.space_of(test.operands[0]) == static_cast<AddressSpace>(test.immediate);
                               return matches ? builder.compare(Op::NotEqual, test.operands[0], builder.null_pointer())
                                              : builder.boolean(false);
                             }) ||
         changed;
}

bool narrow_addresses(Function& function, const Context&) { return AddressNarrower(function).run(); }

}  // namespace wavecc::opt
