#include "simt/quad_products.h"

#include <algorithm>

#include "ir/products.h"
#include "isa/opcode.h"
#include "simt/flow_plan.h"
#include "simt/writer.h"

namespace wavecc::simt {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

constexpr unsigned kQuadLanes = 4;

Value write_dots(Writer& out, const isa::Target& target, const ir::Instruction& product) {
  const unsigned words = ir::word_count(out.type_of(product.operands[0]));
  const ir::Element element = words == 1 ? ir::Element::F32 : ir::Element::F16;
  auto word_of = [&](Value factor, unsigned word) {
    return words == 1 ? out.convert(Op::Bitcast, Type::I32, factor) : out.emit(Op::Extract, Type::I32, {factor}, word);
  };
  const Value first_lane = out.binary(Op::And, out.word(Op::LaneId), ~(kQuadLanes - 1));
  ir::Instruction sums = {.op = Op::Concatenate, .type = product.type};
  for (unsigned lane = 0; lane < kQuadLanes; ++lane) {
    Value sum = out.emit(Op::Extract, Type::F32, {product.operands[2]}, lane);
    const Value source = out.binary(Op::Or, first_lane, lane);
    for (unsigned word = 0; word < words; ++word) {
      const Value left = out.binary(Op::Shuffle, word_of(product.operands[0], word), source);
      sum = ir::write_dot_product(out, target, {left, element}, {word_of(product.operands[1], word), element}, sum);
    }
    sums.operands.push_back(sum);
  }
  return out.insert(std::move(sums));
}

}  // namespace

void expand_quad_products(ir::Function& function, const isa::Target& target) {
  auto is_wanted = [](const ir::Instruction& instruction) { return instruction.op == Op::QuadProduct; };
  if (!contains(function, is_wanted)) return;
  const FlowPlan plan(function, target.wave_size);
  auto has_finished = [&](ir::BlockId block) { return plan[block].gathering == Gathering::Discard; };
  const bool has_mfma = function.is_kernel && target.accumulators == isa::Accumulators::Unified;
  expand_in_order(function, is_wanted, [&](Writer& out, Value, ir::Instruction product) {
    if (!has_mfma || !std::ranges::all_of(plan[product.block].waiting, has_finished))
      return write_dots(out, target, product);
    const bool is_single = out.type_of(product.operands[0]) == Type::F32;
    product.op = Op::Matrix;
    product.immediate =
        static_cast<uint64_t>(is_single ? isa::Op::v_mfma_f32_4x4x1_16b_f32 : isa::Op::v_mfma_f32_4x4x4_16b_f16);
    return out.insert(std::move(product));
  });
}

}  // namespace wavecc::simt
