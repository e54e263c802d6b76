#include "tests/back_end/random_module.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/dominators.h"

namespace wavecc::testing {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr unsigned kLocalWords = 8;
constexpr ir::Access kPrivateWord = {.alignment = 4, .space = ir::AddressSpace::Private};
constexpr ir::Access kConstantWord = {.alignment = 4, .space = ir::AddressSpace::Constant};

// The values that a block may use. Keeping the likely uniform ones apart stops divergence from infecting everything.
struct Pool {
  std::vector<Value> uniform;
  std::vector<Value> any;
};

class FunctionGenerator {
 public:
  FunctionGenerator(ir::Module& module, std::mt19937& random)
      : module_(module), function_(module.functions.back()), builder_(function_), random_(random) {}

  void generate() {
    make_graph();
    const ir::Dominators dominators(function_);
    pools_.resize(function_.blocks.size());
    counters_.resize(function_.blocks.size());
    for (const BlockId block : dominators.order()) {
      builder_.append_to(block);
      pool_ = &pools_[block];
      if (block == 0) {
        fill_entry();
      } else {
        *pool_ = pools_[dominators.parent(block)];
        add_phis(block);
      }
      fill_block(block);
    }
    for (const BlockId block : dominators.order()) complete_phis(block);
  }

 private:
  unsigned below(size_t bound) { return random_() % bound; }
  bool one_in(unsigned count) { return below(count) == 0; }

  // Forward edges first. Back edges then go to dominators, which keeps the graph reducible.
  void make_graph() {
    const unsigned count = 2 + below(function_.is_kernel ? 28 : 8);
    const unsigned reach = 2 + below(6);
    for (unsigned block = 0; block < count; ++block) ir::add_block(function_);
    for (BlockId block = 0; block + 1 < count; ++block) {
      const BlockId first = std::min(block + 1 + (one_in(3) ? below(reach) : 0), count - 1);
      const BlockId second = std::min(block + 1 + below(reach), count - 1);
      if (block != 0 && one_in(16)) continue;
      ir::add_edge(function_, block, first);
      if (second != first && !one_in(4)) ir::add_edge(function_, block, second);
    }
    ir::remove_unreachable_blocks(function_);
    const ir::Dominators dominators(function_);
    unsigned loops = 0;
    for (BlockId block = 1; block < function_.blocks.size() && loops < 5; ++block) {
      if (function_.blocks[block].successors.size() != 1 || !one_in(2)) continue;
      BlockId header = block;
      while (dominators.parent(header) != 0 && !one_in(3)) header = dominators.parent(header);
      ir::add_edge(function_, block, header);
      ++loops;
    }
  }

  Value remember(Value value, bool is_uniform) {
    if (is_uniform) pool_->uniform.push_back(value);
    pool_->any.push_back(value);
    return value;
  }

  Value local_address(Value index) {
    const Value offset = builder_.binary(Op::ShiftLeft, builder_.binary(Op::And, index, kLocalWords - 1), 2);
    return builder_.binary(Op::Add, builder_.convert(Op::SegmentOffset, Type::I32, local_), offset);
  }

  Value element(Value base, Value index) {
    return builder_.pointer_add(base,
                                builder_.binary(Op::ShiftLeft, builder_.convert(Op::ZeroExtend, Type::I64, index), 2));
  }

  void fill_entry() {
    const Value thread = remember(builder_.emit(Op::ThreadId, Type::I32), false);
    remember(builder_.emit(Op::BlockSize, Type::I32), true);
    for (uint32_t index = 0; index < function_.parameters.size(); ++index) remember(builder_.parameter(index), false);
    local_ = builder_.create_stack_slot(4 * kLocalWords, 4);
    for (uint32_t word = 0; word < kLocalWords; ++word)
      builder_.store(local_address(builder_.i32(word)), thread, kPrivateWord);
    if (!function_.is_kernel) return;
    inputs_ = builder_.load(Type::Ptr, builder_.kernel_arguments(), kConstantWord);
    const Value outputs = builder_.load(Type::Ptr, builder_.pointer_add(builder_.kernel_arguments(), 8), kConstantWord);
    output_ = element(outputs, thread);
    for (unsigned count = one_in(8) ? 130 : 6; count != 0; --count) {
      remember(builder_.load(Type::I32, builder_.pointer_add(inputs_, int64_t{4} * below(kInputWords)), kConstantWord),
               true);
    }
    remember(
        builder_.load(Type::I32, element(inputs_, builder_.binary(Op::And, thread, kInputWords - 1)), kConstantWord),
        false);
  }

  void add_phis(BlockId block) {
    if (std::ranges::max(function_.blocks[block].predecessors) >= block)
      counters_[block] = builder_.phi(block, Type::I32);
    for (unsigned count = below(5); count != 0; --count) {
      const Type types[] = {Type::I32, Type::I32, Type::I64, Type::I1};
      remember(builder_.phi(block, types[below(4)]), one_in(2));
    }
  }

  void complete_phis(BlockId block) {
    const std::vector<Value> phis(ir::phis(function_, block).begin(), ir::phis(function_, block).end());
    for (const Value phi : phis) {
      const bool is_uniform = std::ranges::count(pools_[block].uniform, phi) != 0;
      for (const BlockId predecessor : function_.blocks[block].predecessors) {
        builder_.insert_before_terminator(predecessor);
        pool_ = &pools_[predecessor];
        Value source = pick(function_[phi].type, is_uniform);
        if (phi == counters_[block]) source = predecessor < block ? builder_.i32(0) : builder_.binary(Op::Add, phi, 1);
        function_[phi].operands.push_back(source);
      }
    }
  }

  Value constant(Type type) {
    const uint64_t bits = uint64_t{random_()} << 32 | random_();
    const uint64_t choices[] = {
        bits % 40, 0 - bits % 20, bits, (uint64_t{1} << bits % 64) - 1, uint64_t{0xff} << bits % 4 * 8, bits % 4 * 8};
    return builder_.constant(type, choices[below(6)]);
  }

  Value pick(Type type, bool is_uniform) {
    const std::vector<Value>& values = is_uniform ? pool_->uniform : pool_->any;
    Value value =
        values[one_in(2) ? below(values.size()) : values.size() - 1 - below(std::min<size_t>(values.size(), 4))];
    if (function_[value].type == type) return value;
    if (function_[value].type == Type::I1) value = builder_.convert(Op::ZeroExtend, Type::I32, value);
    if (function_[value].type == Type::I64) value = builder_.emit(Op::Extract, Type::I32, {value}, below(2));
    if (type == Type::I64) return builder_.convert(one_in(2) ? Op::ZeroExtend : Op::SignExtend, type, value);
    return type == Type::I32
               ? value
               : builder_.compare(Op::NotEqual, builder_.binary(Op::And, value, 1U << below(4)), uint64_t{0});
  }

  Value pick_or_constant(Type type, bool is_uniform) {
    return one_in(3) ? constant(type) : pick(type, is_uniform || one_in(3));
  }

  Value make_call() {
    const uint32_t callee = below(module_.functions.size() - 1);
    std::vector<Value> arguments;
    for (const Type type : module_.functions[callee].parameters) arguments.push_back(pick_or_constant(type, false));
    return builder_.call(Type::I32, builder_.function_address(callee), arguments);
  }

  Value make_value(bool is_uniform) {
    // The operations for both widths come first.
    constexpr Op kArithmetic[] = {Op::Add,
                                  Op::Subtract,
                                  Op::Multiply,
                                  Op::And,
                                  Op::Or,
                                  Op::Xor,
                                  Op::Add,
                                  Op::SignedMinimum,
                                  Op::UnsignedMaximum,
                                  Op::UnsignedMultiplyHigh};
    constexpr Op kShifts[] = {Op::ShiftLeft, Op::ShiftRightLogical, Op::ShiftRightArithmetic};
    constexpr Op kComparisons[] = {Op::Equal, Op::NotEqual, Op::SignedLess, Op::UnsignedLessEqual};
    const Type type = one_in(4) ? Type::I64 : Type::I32;
    const Value first = pick(type, is_uniform);
    const Value second = pick_or_constant(type, is_uniform);
    switch (below(10)) {
      case 0:
        return builder_.compare(kComparisons[below(4)], first, second);
      case 1:
        return builder_.select(pick(Type::I1, is_uniform || one_in(3)), first, second);
      case 2: {
        const Value left = pick(Type::I1, is_uniform);
        return one_in(3) ? builder_.bitwise_not(left)
                         : builder_.binary(kArithmetic[3 + below(3)], left, pick(Type::I1, is_uniform));
      }
      case 3:
      case 4:
        return builder_.binary(kShifts[below(3)], first, pick_or_constant(Type::I32, is_uniform));
      case 5:
        if (!is_uniform && module_.functions.size() > 1 && one_in(6)) return make_call();
        if (!is_uniform) return builder_.load(Type::I32, local_address(pick(Type::I32, one_in(2))), kPrivateWord);
        [[fallthrough]];
      default:
        return builder_.binary(kArithmetic[below(type == Type::I64 ? 7 : 10)], first, second);
    }
  }

  // Runs of like operations on a few floats, which the back end may pack or pair. None can overflow.
  void add_float_run() {
    const Value index = builder_.binary(Op::And, pick(Type::I32, one_in(3)), kInputWords / 4);
    const Value loaded = builder_.load(Type::I64, element(inputs_, index), kConstantWord);
    std::vector<Value> floats = {builder_.emit(Op::Extract, Type::F32, {loaded}, 0),
                                 builder_.emit(Op::Extract, Type::F32, {loaded}, 1), builder_.f32(2)};
    for (unsigned count = 3; count != 0; --count) {
      floats.push_back(
          builder_.convert(Op::SignedToFloat, Type::F32, builder_.binary(Op::And, pick(Type::I32, false), 7)));
    }
    constexpr Op kOperations[] = {Op::FloatAdd, Op::FloatSubtract, Op::FloatMultiply, Op::FusedMultiplyAdd};
    for (unsigned round = 0; round < 3; ++round) {
      const Op op = kOperations[below(4)];
      const size_t available = floats.size();
      for (unsigned count = 4; count != 0; --count) {
        ir::Instruction instruction{.op = op, .type = Type::F32};
        for (int slot = 0; slot < ir::info(op).operand_count; ++slot) {
          const Value operand = floats[one_in(2) ? below(2) : below(available)];
          instruction.operands.push_back(one_in(5) ? builder_.unary(Op::FloatNegate, operand) : operand);
        }
        floats.push_back(builder_.insert(instruction));
        observe(builder_.convert(Op::Bitcast, Type::I32, floats.back()));
      }
    }
  }

  // The first local word is a running hash of what the thread has seen.
  Value observe(Value value) {
    const Value address = local_address(builder_.i32(0));
    const Value scrambled = builder_.binary(Op::Multiply, builder_.load(Type::I32, address, kPrivateWord), 0x9e3779b1);
    const Value hash = builder_.binary(Op::Add, scrambled, value);
    builder_.store(address, hash, kPrivateWord);
    return hash;
  }

  void fill_block(BlockId block) {
    for (unsigned count = one_in(4) ? 0 : below(one_in(8) ? 60 : 10); count != 0; --count) {
      const bool is_uniform = one_in(3);
      remember(make_value(is_uniform), is_uniform);
      if (one_in(3)) observe(pick(Type::I32, false));
    }
    if (function_.is_kernel && one_in(8)) add_float_run();
    const auto successors = function_.blocks[block].successors;
    if (successors.empty()) {
      finish_thread();
    } else if (successors.size() == 1) {
      builder_.emit(Op::Jump, Type::Void);
    } else if (successors[1] <= block) {
      const Value trips = builder_.binary(Op::And, pick(Type::I32, one_in(2)), 3);
      builder_.emit(Op::Branch, Type::Void, {builder_.compare(Op::UnsignedLessEqual, trips, counters_[successors[1]])});
    } else {
      builder_.emit(Op::Branch, Type::Void, {pick(Type::I1, one_in(2))});
    }
  }

  void finish_thread() {
    Value hash = observe(pick(Type::I32, false));
    for (const Value value : one_in(2) ? pool_->any : std::vector<Value>()) {
      if (function_[value].type == Type::I32) hash = builder_.binary(one_in(2) ? Op::Xor : Op::Add, hash, value);
    }
    if (function_.is_kernel) builder_.store(output_, hash, {.alignment = 4, .space = ir::AddressSpace::Global});
    builder_.return_value(function_.is_kernel ? Value{} : hash);
  }

  ir::Module& module_;
  ir::Function& function_;
  ir::Builder builder_;
  std::mt19937& random_;
  std::vector<Pool> pools_;
  Pool* pool_ = nullptr;
  std::vector<Value> counters_;  // by loop header: the trips made
  Value local_;
  Value inputs_;
  Value output_;
};

}  // namespace

ir::Module random_module(uint32_t seed) {
  std::mt19937 random(seed);
  ir::Module module;
  for (unsigned count = random() % 3; count != 0; --count) {
    ir::Function& function = module.functions.emplace_back();
    function.name = "helper" + std::to_string(count);
    function.result = Type::I32;
    for (unsigned left = random() % 16; left != 0; --left)
      function.parameters.push_back(random() % 3 == 0 ? Type::I64 : Type::I32);
    FunctionGenerator(module, random).generate();
  }
  ir::Function& kernel = module.functions.emplace_back();
  kernel.name = "kernel";
  kernel.is_kernel = true;
  kernel.kernel_arguments = {{"inputs", 0, 8, 8, true, false}, {"outputs", 8, 8, 8, true, false}};
  FunctionGenerator(module, random).generate();
  return module;
}

}  // namespace wavecc::testing
