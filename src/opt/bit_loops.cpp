// Loops that use up a word's bits, by `x &= x - 1` or `x >>= 1`, until none is left. One instruction counts their
// trips, so what their counters end at is known before they start. A loop that did nothing else is then idle.
#include <bit>
#include <optional>
#include <unordered_map>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/loops.h"
#include "ir/queries.h"
#include "opt/expansion.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

constexpr unsigned kWordBits = 32;

enum class Consumption : uint8_t { LowestSetBit, LowestBit };

// Each trip leaves (counter + step) & mask. The mask is all ones, unless the counter is a char or a short.
struct Counter {
  Value start;
  Value step;
  uint64_t mask = 0;
};

class BitLoop {
 public:
  BitLoop(Function& function, const Loop& loop) : function_(function), loop_(loop), builder_(function) {}

  // Adds, for values of the loop, what they are on its last trip.
  void find_last_values(std::unordered_map<uint32_t, Value>& last_values) {
    const std::optional<Value> rest = tested_for_zero();
    if (!rest) return;
    const std::vector<Value> carried(phis(function_, loop_.header).begin(), phis(function_, loop_.header).end());
    builder_.insert_before_terminator(loop_.preheader);
    builder_.set_location(function_[*rest].location);
    std::optional<Value> trips;
    for (const Value phi : carried) {
      const std::optional<Consumption> how = next_of(phi) == *rest ? consumption(phi) : std::nullopt;
      if (how) trips = count_trips(start_of(phi), *how);
    }
    if (!trips) return;
    last_values[rest->index] = builder_.constant(builder_.type_of(*rest), 0);
    for (const Value phi : carried)
      if (const std::optional<Counter> counter = match_counter(phi))
        last_values[next_of(phi).index] = advanced(*counter, *trips);
  }

 private:
  Value start_of(Value phi) const { return incoming_value(function_, phi, loop_.preheader); }
  Value next_of(Value phi) const { return incoming_value(function_, phi, loop_.header); }

  // The value whose being zero ends the loop.
  std::optional<Value> tested_for_zero() const {
    const Block& block = function_.blocks[loop_.header];
    const Instruction& branch = function_[block.body.back()];
    if (branch.op != Op::Branch) return std::nullopt;
    const Instruction& test = function_[branch.operands[0]];
    const Op to_go_on = block.successors[0] == loop_.header ? Op::NotEqual : Op::Equal;
    if (test.op != to_go_on || !is_constant(function_, test.operands[1], 0)) return std::nullopt;
    return test.operands[0];
  }

  std::optional<Consumption> consumption(Value phi) const {
    const Instruction& next = function_[next_of(phi)];
    if (next.op == Op::ShiftRightLogical && next.operands[0] == phi && is_constant(function_, next.operands[1], 1))
      return Consumption::LowestBit;
    if (next.op != Op::And || (next.operands[0] != phi && next.operands[1] != phi)) return std::nullopt;
    const Instruction& less = function_[next.operands[next.operands[0] == phi ? 1 : 0]];
    if (less.op == Op::Add && less.operands[0] == phi && is_constant(function_, less.operands[1], UINT64_MAX))
      return Consumption::LowestSetBit;
    return std::nullopt;
  }

  std::optional<Counter> match_counter(Value phi) const {
    Value sum = next_of(phi);
    uint64_t mask = all_ones(function_[phi].type);
    if (const Instruction& masked = function_[sum]; masked.op == Op::And) {
      mask = constant_bits(function_, masked.operands[1]).value_or(0);
      if (mask == 0 || !std::has_single_bit(mask + 1)) return std::nullopt;
      sum = masked.operands[0];
    }
    if (function_[sum].op != Op::Add) return std::nullopt;
    Value counted = function_[sum].operands[0];
    const Value step = function_[sum].operands[1];
    if (const Instruction& widened = function_[counted];
        widened.op == Op::SignExtendBits && mask <= low_bits(widened.immediate))
      counted = widened.operands[0];
    if (counted != phi || function_[step].block == loop_.header) return std::nullopt;
    return Counter{start_of(phi), step, mask};
  }

  Value count_in_word(Value word, Consumption how) {
    if (how == Consumption::LowestSetBit) return builder_.unary(Op::PopulationCount, word);
    return builder_.binary(Op::Subtract, builder_.i32(kWordBits), builder_.unary(Op::LeadingZeros, word));
  }

  Value count_in_pair(Value bits, Consumption how) {
    const Value high = high_word(builder_, bits);
    const Value in_high = count_in_word(high, how);
    Value in_low = count_in_word(low_word(builder_, bits), how);
    if (how == Consumption::LowestBit)
      in_low = builder_.select(builder_.compare(Op::Equal, high, 0), in_low, builder_.i32(kWordBits));
    return builder_.binary(Op::Add, in_low, in_high);
  }

  // The test is at the end, so there is one trip even for no bits.
  Value count_trips(Value bits, Consumption how) {
    const Value count = builder_.type_of(bits) == Type::I32 ? count_in_word(bits, how) : count_in_pair(bits, how);
    return builder_.binary(Op::UnsignedMaximum, count, 1);
  }

  Value advanced(const Counter& counter, Value trips) {
    if (builder_.type_of(counter.start) == Type::I64) trips = builder_.convert(Op::ZeroExtend, Type::I64, trips);
    const Value sum = builder_.binary(Op::Add, counter.start, builder_.binary(Op::Multiply, trips, counter.step));
    return builder_.binary(Op::And, sum, counter.mask);
  }

  Function& function_;
  const Loop& loop_;  // of one block
  Builder builder_;
};

}  // namespace

bool count_bit_loops(Function& function, const Context& context) {
  canonicalise_loops(function, context);
  std::unordered_map<uint32_t, Value> last_values;
  for (const Loop& loop : context.analyses.loops().loops())
    if (loop.blocks.size() == 1) BitLoop(function, loop).find_last_values(last_values);
  if (last_values.empty()) return false;
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    for (const Value value : function.blocks[block].body) {
      for (Value& operand : function[value].operands) {
        const auto last = last_values.find(operand.index);
        if (last != last_values.end() && function[operand].block != block) operand = last->second;
      }
    }
  }
  return true;
}

}  // namespace wavecc::opt
