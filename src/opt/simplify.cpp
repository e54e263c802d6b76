// The simplifier's walk and its table of values.
#include <algorithm>
#include <bit>
#include <utility>

#include "opt/addresses.h"
#include "opt/constant_folding.h"
#include "opt/simplifier.h"

namespace wavecc::opt {
namespace {

constexpr uint8_t kNoWrapFlags = kNoSignedWrap | kNoUnsignedWrap;
// Rules call one another through `make`. Each step simplifies, so this only bounds the stack.
constexpr unsigned kMaxRuleDepth = 24;

// Sharing a value between arms holds a register in between, so it is done only among near neighbours.
constexpr BlockId kMaxSharingDistance = 16;
constexpr size_t kMaxSharedArm = 64;

bool can_wrap(Op op) { return op == Op::Add || op == Op::Subtract || op == Op::Multiply || op == Op::ShiftLeft; }

size_t hash_of(const Instruction& instruction) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  uint64_t hash = static_cast<uint64_t>(instruction.op) << 32 | static_cast<uint64_t>(instruction.type) << 40;
  hash += instruction.immediate << 48;
  // A sum, so that the order of a commutative operation's operands does not matter.
  for (const Value operand : instruction.operands) hash += (operand.index + 1) * (operand.index + kOdd);
  return hash * kOdd >> 32;
}

bool are_same(const Instruction& x, const Instruction& y) {
  if (x.op != y.op || x.type != y.type || x.immediate != y.immediate || x.width != y.width) return false;
  if ((x.flags ^ y.flags) & ~kNoWrapFlags) return false;
  if (x.op == Op::Phi && x.block != y.block) return false;
  return x.operands == y.operands ||
         (has_property(x.op, kCommutative) && x.operands[0] == y.operands[1] && x.operands[1] == y.operands[0]);
}

}  // namespace

Simplifier::Simplifier(Function& function, const Context& context)
    : function_(function),
      module_(context.module),
      dominators_(context.analyses.dominators()),
      facts_(function, &module_, ValueFacts::Incremental{}),
      table_(std::bit_ceil(2 * function.value_count() + 16)),
      is_dead_(function.blocks.size()),
      only_target_(function.blocks.size(), kNoBlock) {}

bool Simplifier::run() {
  for (const BlockId block : dominators_.tree_order()) {
    auto enters = [&](BlockId from) { return is_edge_live(from, block) && !dominators_.dominates(block, from); };
    is_dead_[block] = block != 0 && std::ranges::none_of(function_.blocks[block].predecessors, enters);
    if (!is_dead_[block]) visit_block(block);
  }
  finish();
  return changed_;
}

bool Simplifier::is_edge_live(BlockId from, BlockId to) const {
  return !is_dead_[from] && (only_target_[from] == kNoBlock || only_target_[from] == to);
}

void Simplifier::visit_block(BlockId block) {
  block_ = block;
  const SmallVector<BlockId, 2>& predecessors = function_.blocks[block].predecessors;
  if (predecessors.size() == 1 && function_.blocks[predecessors[0]].successors.size() == 2) {
    const Value condition = function_[terminator(function_, predecessors[0])].operands[0];
    learn(condition, function_.blocks[predecessors[0]].successors[0] == block, 0);
  }
  body_.clear();
  for (const Value value : function_.blocks[block].body) {
    replacements_.resolve_operands(function_[value]);
    location_ = function_[value].location;
    const Value result = visit(value);
    if (result == value) continue;
    replacements_.replace(value, result);
    changed_ = true;
  }
  function_.blocks[block].body = body_;
}

void Simplifier::learn(Value condition, bool holds, int depth) {
  if (depth == 4 || has_property(op_of(condition), kLeaf) || known_truth(condition)) return;
  if (condition.index >= truths_.size()) truths_.resize(function_.value_count());
  truths_[condition.index] = {block_, holds};
  const Node n = node(condition);
  if (n.op != (holds ? Op::And : Op::Or)) return;
  learn(n.a, holds, depth + 1);
  learn(n.b, holds, depth + 1);
}

std::optional<bool> Simplifier::known_truth(Value condition) const {
  if (condition.index >= truths_.size()) return std::nullopt;
  const Truth truth = truths_[condition.index];
  if (truth.block == kNoBlock || !dominators_.dominates(truth.block, block_)) return std::nullopt;
  return truth.holds;
}

// Gives the value to use in place of this one, which is the same one if it has been put in the block.
Value Simplifier::visit(Value value) {
  const Op op = op_of(value);
  if (op == Op::Phi) return visit_phi(value);
  if (op == Op::Select || op == Op::Branch || op == Op::ZeroExtend || type_of(value) == Type::I1) {
    for (size_t i = 0; i < function_[value].operands.size(); ++i) {
      const std::optional<bool> truth = known_truth(function_[value].operands[i]);
      if (!truth) continue;
      const Value known = constant(Type::I1, *truth);
      function_[value].operands[i] = known;
    }
  }
  if (has_property(op, kPure)) return visit_pure(value);
  if (op == Op::Load) return visit_load(value);
  if (op == Op::FirstLane && op_of(function_[value].operands[0]) == Op::Constant) return function_[value].operands[0];
  visit_effect(value);
  facts_.update(value);
  return place(value);
}

Value Simplifier::visit_pure(Value value) {
  if (const Value folded = fold_constants(value)) return folded;
  if (const Value known = table_[find_slot(function_[value])]) {
    if (dominators_.dominates(function_[known].block, block_) || share_with_earlier_arm(known))
      return reuse(known, value);
  }
  if (rule_depth_ < kMaxRuleDepth) {
    ++rule_depth_;
    const Value simpler = apply_rules(value);
    --rule_depth_;
    if (simpler) return simpler;
  }
  Instruction& instruction = function_[value];
  if (is_integer(instruction.type) || instruction.type == Type::I1 || instruction.type == Type::Ptr) {
    if (can_wrap(instruction.op) && (instruction.flags & kNoWrapFlags) != kNoWrapFlags)
      instruction.flags |= facts_.provable_flags(instruction);
    const Facts facts = facts_.derive(instruction);
    if (facts.is_constant()) return constant(instruction.type, facts.unsigned_min);
    facts_.set(value, facts);
  }
  remember(value);
  if (!instruction.operands.empty()) return place(value);
  instruction.block = 0;
  launch_values_.push_back(value);
  return value;
}

// Also puts a commutative operation's constant second, and reads an undefined operand of arithmetic as zero.
Value Simplifier::fold_constants(Value value) {
  const Op op = op_of(value);
  const bool only_moves_bits = op == Op::Select || op == Op::Bitcast || op == Op::Extract || op == Op::Concatenate;
  SmallVector<uint64_t, 3> constants;
  for (size_t i = 0; i < function_[value].operands.size(); ++i) {
    Value operand = function_[value].operands[i];
    if (op_of(operand) == Op::Undefined && !only_moves_bits && word_count(type_of(operand)) <= 2) {
      operand = constant(type_of(operand), 0);
      function_[value].operands[i] = operand;
    }
    if (op_of(operand) == Op::Constant) constants.push_back(function_[operand].immediate);
  }
  if (constants.empty()) return {};
  Instruction& instruction = function_[value];
  if (constants.size() == instruction.operands.size()) {
    const std::optional<uint64_t> bits = fold(module_, function_, instruction, constants);
    return bits ? constant(instruction.type, *bits) : Value{};
  }
  if (has_property(op, kCommutative) && op_of(instruction.operands[0]) == Op::Constant)
    std::swap(instruction.operands[0], instruction.operands[1]);
  return {};
}

Value Simplifier::apply_rules(Value value) {
  const Node n = node(value);
  if (is_shift(n.op)) return simplify_shift(n);
  if (is_division(n.op)) return simplify_division(n);
  if (is_integer_comparison(n.op)) return simplify_comparison(n);
  if (is_comparison(n.op)) return simplify_float_comparison(n);
  if (n.op >= Op::SignedMinimum && n.op <= Op::UnsignedMaximum) return simplify_extremum(n);
  if (n.op >= Op::FloatAdd && n.op <= Op::RoundToEven) return simplify_float_arithmetic(n);
  if (n.op >= Op::FloatConvert && n.op <= Op::FloatToUnsigned) return simplify_float_conversion(n);
  switch (n.op) {
    case Op::Add:
      return simplify_add(n);
    case Op::Subtract:
      return simplify_subtract(n);
    case Op::Multiply:
      return simplify_multiply(n);
    case Op::PointerAdd:
      return simplify_pointer_add(n);
    case Op::And:
    case Op::Or:
    case Op::Xor:
      return simplify_bitwise(n);
    case Op::FunnelShiftRight:
      return bits_of(n.c).value_or(1) % 32 == 0 ? n.b : Value{};
    case Op::Select:
      return simplify_select(n);
    case Op::ZeroExtend:
    case Op::SignExtend:
    case Op::SignExtendBits:
      return simplify_extension(n);
    case Op::Truncate:
      return simplify_truncation(n);
    case Op::Bitcast:
      return simplify_bitcast(n);
    case Op::Extract:
      return simplify_extract(n);
    case Op::Concatenate:
      return simplify_concatenation(value);
    case Op::Machine:
      return simplify_machine(value);
    case Op::HalfFromBits:
    case Op::BitsOfHalf:
      return simplify_half_bits(n);
    default:
      return {};
  }
}

Value Simplifier::visit_phi(Value value) {
  const Instruction& phi = function_[value];
  const SmallVector<BlockId, 2>& predecessors = function_.blocks[block_].predecessors;
  Value only;
  bool is_mixed = false;
  bool has_undefined = false;
  for (size_t i = 0; i < phi.operands.size(); ++i) {
    const Value operand = phi.operands[i];
    if (operand == value || !is_edge_live(predecessors[i], block_)) continue;
    if (op_of(operand) == Op::Undefined) {
      has_undefined = true;
      continue;
    }
    is_mixed |= only && operand != only;
    only = operand;
  }
  if (!only) return function_.leaf(Op::Undefined, phi.type);
  const BlockId home = function_[only].block;
  const bool is_above = home == kNoBlock || (home != block_ && dominators_.dominates(home, block_));
  if (!is_mixed && (!has_undefined || is_above)) return only;
  if (const Value known = find_available(phi)) return known;
  facts_.update(value);
  remember(value);
  return place(value);
}

// Constant memory never changes during a launch, so a load of it is as good as pure where another has run already.
Value Simplifier::visit_load(Value value) {
  facts_.update(value);
  Instruction& load = function_[value];
  if (load.has(kVolatile)) return place(value);
  Value root = load.operands[0];
  std::optional<uint64_t> offset = 0;
  for (int steps = 0; steps < 8 && op_of(root) == Op::PointerAdd; ++steps) {
    const std::optional<uint64_t> step = bits_of(function_[root].operands[1]);
    offset = offset && step ? std::optional(*offset + *step) : std::nullopt;
    root = function_[root].operands[0];
  }
  const Global* global = op_of(root) == Op::GlobalAddress ? &module_.globals[function_[root].immediate] : nullptr;
  if (is_constant_memory(module_, function_[root])) load.space = AddressSpace::Constant;
  if (global && global->is_immutable && global->is_defined && offset) {
    if (const Value folded = fold_load(load, *global, *offset)) return folded;
  }
  if (load.space == AddressSpace::Constant) {
    if (const Value known = find_available(load)) return known;
    remember(value);
  }
  return place(value);
}

Value Simplifier::fold_load(const Instruction& load, const Global& global, uint64_t offset) {
  const Type type = load.type;
  const unsigned size = accessed_bytes(function_, load);
  if (size > 8 || offset > global.size || global.size - offset < size) return {};
  for (const PointerInitialiser& pointer : global.pointers) {
    if (pointer.offset + 8 <= offset || offset + size <= pointer.offset) continue;
    if (pointer.offset != offset || size != 8) return {};
    const Value target =
        function_.leaf(pointer.is_function ? Op::FunctionAddress : Op::GlobalAddress, Type::Ptr, pointer.target);
    return make(Op::Bitcast, type, {make(Op::PointerAdd, target, constant(Type::I64, pointer.addend))});
  }
  uint64_t bits = 0;
  for (unsigned i = 0; i < size && offset + i < global.bytes.size(); ++i)
    bits |= uint64_t{global.bytes[offset + i]} << 8 * i;
  if (load.width == Width::Signed8 || load.width == Width::Signed16) bits = sign_extend(bits, 8 * size);
  return constant(type, bits);
}

void Simplifier::visit_effect(Value value) {
  const Node n = node(value);
  if (n.op == Op::Store && function_[value].width != Width::Whole) {
    const Value stored = without_unused_bits(n.b, low_bits(8 * accessed_bytes(function_, function_[value])));
    function_[value].operands[1] = stored;
  }
  if (n.op != Op::Branch) return;
  SmallVector<BlockId, 2>& successors = function_.blocks[block_].successors;
  if (const Value opposite = negated_bits(n.a)) {
    function_[value].operands[0] = opposite;
    std::swap(successors[0], successors[1]);
  } else if (has_property(op_of(n.a), kLeaf)) {
    only_target_[block_] = successors[is(n.a, 1) ? 0 : 1];
    changed_ = true;
  }
}

Value Simplifier::place(Value value) {
  body_.push_back(value);
  return value;
}

void Simplifier::finish() {
  std::vector<Value>& entry = function_.blocks[0].body;
  entry.insert(entry.begin(), launch_values_.begin(), launch_values_.end());
  for (BlockId block = 0; block < function_.blocks.size(); ++block) {
    if (is_dead_[block]) continue;
    for (const Value phi : phis(function_, block)) replacements_.resolve_operands(function_[phi]);
    if (only_target_[block] == kNoBlock) continue;
    const SmallVector<BlockId, 2>& successors = function_.blocks[block].successors;
    remove_edge(function_, block, successors[successors[0] == only_target_[block] ? 1 : 0]);
  }
  if (function_.blocks.size() > 1) remove_unreachable_blocks(function_);
}

size_t Simplifier::find_slot(const Instruction& instruction) const {
  const size_t mask = table_.size() - 1;
  size_t slot = hash_of(instruction) & mask;
  while (table_[slot] && !are_same(function_[table_[slot]], instruction)) slot = (slot + 1) & mask;
  return slot;
}

Value Simplifier::find_available(const Instruction& instruction) const {
  const Value known = table_[find_slot(instruction)];
  return known && dominators_.dominates(function_[known].block, block_) ? known : Value{};
}

// An equal value that does not dominate this block is in a subtree that the walk has left for good, so it can go.
void Simplifier::remember(Value value) {
  if (2 * ++table_entries_ > table_.size()) {
    const std::vector<Value> old = std::exchange(table_, std::vector<Value>(4 * table_.size()));
    for (const Value entry : old)
      if (entry) table_[find_slot(function_[entry])] = entry;
  }
  table_[find_slot(function_[value])] = value;
}

// Where one `if` after another works out the same index, moves the first one's work up to where both can use it.
bool Simplifier::share_with_earlier_arm(Value known) {
  Instruction& instruction = function_[known];
  if (!is_integer(instruction.type) || is_division(instruction.op)) return false;
  const BlockId common = dominators_.common_dominator(instruction.block, block_);
  if (block_ - common > kMaxSharingDistance || function_.blocks[instruction.block].body.size() > kMaxSharedArm)
    return false;
  for (BlockId block = common; block < std::max(block_, instruction.block); ++block) {
    if (std::ranges::any_of(function_.blocks[block].successors, [&](BlockId next) { return next <= block; }))
      return false;
  }
  for (const Value operand : instruction.operands)
    if (function_[operand].block != kNoBlock && !dominators_.dominates(function_[operand].block, common)) return false;
  std::erase(function_.blocks[instruction.block].body, known);
  std::vector<Value>& body = function_.blocks[common].body;
  body.insert(body.end() - 1, known);
  instruction.block = common;
  return true;
}

// The known value may have been computed speculatively, so it keeps only the promises that both make.
Value Simplifier::reuse(Value known, Value duplicate) {
  Instruction& kept = function_[known];
  if (kept.flags & ~function_[duplicate].flags) {
    const uint8_t flags = kept.flags & (function_[duplicate].flags | facts_.provable_flags(kept));
    has_dropped_flags_ |= flags != kept.flags;
    kept.flags = flags;
  }
  if (has_dropped_flags_) facts_.update(known);
  return known;
}

Value Simplifier::make(Op op, Type type, std::initializer_list<Value> operands, uint64_t immediate, uint8_t flags) {
  return visit(function_.create({.op = op,
                                 .type = type,
                                 .flags = flags,
                                 .block = block_,
                                 .location = location_,
                                 .immediate = immediate,
                                 .operands = operands}));
}

Value Simplifier::make(Op op, Value left, Value right, uint8_t flags) {
  return make(op, is_comparison(op) ? Type::I1 : type_of(left), {left, right}, 0, flags);
}

Value Simplifier::make(Op op, Value left, uint64_t right, uint8_t flags) {
  return make(op, left, constant(is_shift(op) ? Type::I32 : type_of(left), right), flags);
}

Node Simplifier::node(Value value) const {
  const Instruction& instruction = function_[value];
  auto operand = [&](size_t index) {
    return index < instruction.operands.size() ? instruction.operands[index] : Value{};
  };
  return {instruction.op, instruction.type, instruction.flags, instruction.immediate,
          operand(0),     operand(1),       operand(2)};
}

Value Simplifier::negated_bits(Value value) const {
  const Instruction& instruction = function_[value];
  return instruction.op == Op::Xor && is(instruction.operands[1], UINT64_MAX) ? instruction.operands[0] : Value{};
}

Value Simplifier::negated_number(Value value) const {
  const Instruction& instruction = function_[value];
  return instruction.op == Op::Subtract && is(instruction.operands[0], 0) ? instruction.operands[1] : Value{};
}

Value Simplifier::extended_boolean(Value value) const {
  const Instruction& instruction = function_[value];
  return instruction.op == Op::ZeroExtend && instruction.type == Type::I32 ? instruction.operands[0] : Value{};
}

bool simplify(Function& function, const Context& context) { return Simplifier(function, context).run(); }

}  // namespace wavecc::opt
