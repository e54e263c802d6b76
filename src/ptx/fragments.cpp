#include "ptx/fragments.h"

#include <algorithm>

#include "ptx/rules.h"

namespace wavecc::ptx {
namespace {

using ir::Element;
using ir::Op;
using ir::Value;

constexpr uint32_t kTensorFloatBits = 0xffffe000;

Element element_of(DataType type) {
  if (type.is_float())
    return type == kF16 ? Element::F16 : type == kBF16 ? Element::BF16 : type == kF64 ? Element::F64 : Element::F32;
  if (type.bits == 8) return type.is_signed() ? Element::S8 : Element::U8;
  return type.is_signed() ? Element::S4 : Element::U4;
}

ir::ProductShape take_piece(Instruction& in, const MatrixShape& shape, const ProductTypes& types) {
  const DataType sum = types.left == kF64 ? kF64 : types.left.is_float() ? kF32 : kS32;
  auto is_sum = [&](DataType type) { return type == sum || (type == kF16 && types.left == kF16); };
  const bool do_agree = types.left.is_float() ? types.left == types.right : types.left.bits == types.right.bits;
  if (!do_agree || !is_sum(types.result) || !is_sum(types.addend)) in.fail("has types that do not go together");
  ir::ProductShape piece = {std::min(shape.row_tiles(), 2U), std::min(shape.depth_tiles(), 2U), element_of(types.left),
                            element_of(types.right)};
  if (types.left.bits == 1) {
    in.require("popc");
    piece.left = piece.right = in.require_any({"xor", "and"}) == "xor" ? Element::XorBits : Element::AndBits;
  }
  return piece;
}

Value add_saturating(Emitter& ir, Value left, Value right) {
  const Value first = ir.resize(left, kS32.with_bits(64));
  return ir.resize(ir.clamp_to(ir.binary(Op::Add, first, ir.resize(right, kS32.with_bits(64))), kS32), kS32);
}

// m8n8k4 on doubles, as a chain of multiply-adds.
void accumulate_directed(Emitter& ir, Rounding rounding, Value left, Value right, std::span<Value> sums) {
  const auto from_lane = [&](Value value, Value first, unsigned offset) {
    const Value lane = ir.binary(Op::Or, first, offset);
    const Value words[] = {read_lane(ir, ir.word(ir.bits_of(value), 0), lane),
                           read_lane(ir, ir.word(ir.bits_of(value), 1), lane)};
    return ir.as(ir::Type::F64, ir.pack(words, 32));
  };
  const Value lane = ir.emit(Op::LaneId, ir::Type::I32);
  const Value row = ir.binary(Op::And, lane, ~uint64_t{kTileWords - 1});
  const Value columns = ir.binary(Op::Multiply, ir.binary(Op::And, lane, kTileWords - 1), 2 * uint64_t{kTileWords});
  for (unsigned depth = 0; depth < kTileWords; ++depth) {
    for (unsigned column = 0; column < sums.size(); ++column) {
      const Value operands[] = {from_lane(left, row, depth), from_lane(right, columns, column * kTileWords + depth),
                                sums[column]};
      sums[column] = directed(ir, "fma", rounding, operands);
    }
  }
}

}  // namespace

const MatrixShape& take_shape(Instruction& in, std::span<const MatrixShape> shapes, unsigned factor_bits) {
  for (const MatrixShape& shape : shapes)
    if (shape.factor_bits == factor_bits && in.take(shape.name)) return shape;
  in.fail("is not supported in that shape");
}

std::vector<Value> read_sums(Instruction& in, size_t index, unsigned count, DataType type) {
  if (type != kF16) return in.read_vector(index, count, type);
  std::vector<Value> sums;
  sums.reserve(count);
  for (const Value pair : in.read_vector(index, count / 2, kU32))
    for (const Value half : ir::unpack_floats(in.ir(), {pair, Element::F16})) sums.push_back(half);
  return sums;
}

void write_sums(Instruction& in, std::span<const Value> sums, DataType type) {
  if (type != kF16) return in.write_vector(sums, type);
  Emitter& ir = in.ir();
  std::vector<Value> pairs(sums.size() / 2);
  for (size_t pair = 0; pair < pairs.size(); ++pair) {
    const Value halves[] = {ir.round_to(sums[2 * pair], kF16, Rounding::Nearest),
                            ir.round_to(sums[2 * pair + 1], kF16, Rounding::Nearest)};
    pairs[pair] = ir.pack(halves, 16);
  }
  in.write_vector(pairs, kU32);
}

void multiply_fragments(Instruction& in, const MatrixShape& shape, const ProductTypes& types,
                        std::span<const Value> left, std::span<const Value> right) {
  Emitter& ir = in.ir();
  const ir::ProductShape piece = take_piece(in, shape, types);
  const bool saturates = types.result == kS32 && types.left.bits > 1 && in.take("satfinite");
  const ir::Type sum_type = ir::sum_type(piece.left);
  auto factor = [&](Value word) {
    return piece.left == Element::F32 ? ir.binary(Op::And, word, kTensorFloatBits) : word;
  };
  std::vector<Value> sums = read_sums(in, 3, shape.sums(), types.addend);
  const Rounding rounding = types.left == kF64 ? in.take_rounding().value_or(Rounding::Nearest) : Rounding::Nearest;
  if (rounding != Rounding::Nearest) {
    accumulate_directed(ir, rounding, left[0], right[0], sums);
    return write_sums(in, sums, types.result);
  }
  for (unsigned first = 0; first < sums.size(); first += piece.sum_count()) {
    const unsigned row = first / 2 % shape.row_tiles();
    const unsigned column = first / 2 / shape.row_tiles();
    const std::span<Value> own = std::span(sums).subspan(first, piece.sum_count());
    const std::vector<Value> addends(own.begin(), own.end());
    if (saturates) std::ranges::fill(own, ir.i32(0));
    for (unsigned start = 0; start < shape.depth_tiles(); start += piece.depth_tiles) {
      ir::Instruction product = {.op = Op::WarpProduct, .type = piece.result(), .immediate = piece.encode()};
      for (unsigned depth = start; depth < start + piece.depth_tiles; ++depth)
        for (const Value word : left.subspan(depth * shape.row_tiles() + row, piece.row_tiles))
          product.operands.push_back(factor(word));
      for (const Value word : right.subspan(size_t{column} * shape.depth_tiles() + start, piece.depth_tiles))
        product.operands.push_back(factor(word));
      product.operands.append(own);
      const Value result = ir.insert(std::move(product));
      for (size_t index = 0; index < own.size(); ++index)
        own[index] = ir.emit(Op::Extract, sum_type, {result}, index * ir::word_count(sum_type));
    }
    for (size_t index = 0; saturates && index < own.size(); ++index)
      own[index] = add_saturating(ir, addends[index], own[index]);
  }
  write_sums(in, sums, types.result);
}

Value read_lane(Emitter& ir, Value value, Value lane) {
  return ir.emit(Op::ShuffleSync, ir::Type::I32, {ir.i32(UINT32_MAX), value, lane}, ir::kAligned);
}

}  // namespace wavecc::ptx
