// wmma. PTX fixes only how many registers a fragment has, but programs count on the layout of compute capability 8.0.
// There they hold tiles, as mma's do, and a product with more columns than rows is made transposed.
#include <algorithm>

#include "ptx/fragments.h"

namespace wavecc::ptx {
namespace {

using ir::Op;
using ir::Value;

constexpr MatrixShape kWmmaShapes[] = {
    {"m16n16k16", 16, 16, 16, 16}, {"m32n8k16", 32, 8, 16, 16}, {"m8n32k16", 8, 32, 16, 16},
    {"m16n16k16", 16, 16, 16, 8},  {"m32n8k16", 32, 8, 16, 8},  {"m8n32k16", 8, 32, 16, 8},
    {"m16n16k8", 16, 16, 8, 32},   {"m8n8k4", 8, 8, 4, 64},     {"m8n8k32", 8, 8, 32, 4},
    {"m8n8k128", 8, 8, 128, 1},
};

// A factor of halves always has this many registers, and repeats its tiles to fill them.
constexpr unsigned kHalfFactorRegisters = 8;

unsigned register_count(unsigned tiles, DataType type) { return type == kF16 ? kHalfFactorRegisters : tiles; }

bool is_transposed(const MatrixShape& shape) { return shape.rows < shape.columns; }

// The shape in which the product is made.
MatrixShape upright(MatrixShape shape) {
  if (is_transposed(shape)) std::swap(shape.rows, shape.columns);
  return shape;
}

struct TilePlace {
  unsigned line;
  unsigned depth;
};

// The left factor of an upright product is a run of mma's fragments, each of two tiles of lines.
TilePlace place_in_left(const MatrixShape& shape, unsigned tile) {
  return {tile / (2 * shape.depth_tiles()) * 2 + tile % 2, tile / 2 % shape.depth_tiles()};
}

TilePlace place_in_right(const MatrixShape& shape, unsigned tile) {
  return {tile / shape.depth_tiles(), tile % shape.depth_tiles()};
}

// A matrix in memory, and this lane's place in each of its tiles.
class StoredMatrix {
 public:
  // `line_length` is the stride that it has if none is given.
  StoredMatrix(Instruction& in, size_t address_index, DataType type, unsigned line_length)
      : ir_(in.ir()), type_(type), start_(in.read_address(address_index, in.take_space())) {
    stride_ = in.operand_count() > 2 ? in.read(2, kU32) : ir_.i32(line_length);
    const Value lane = ir_.emit(Op::LaneId, ir::Type::I32);
    line_ = ir_.binary(Op::ShiftRightLogical, lane, 2);
    word_ = ir_.binary(Op::And, lane, kTileWords - 1);
  }

  Value line(unsigned tile) const { return ir_.binary(Op::Add, line_, tile * kTileLines); }
  // The `offset`th of the `count` elements that this lane has in a line of the tile.
  Value element(unsigned tile, unsigned count, unsigned offset) const {
    return ir_.binary(Op::Add, ir_.binary(Op::Multiply, word_, count), tile * kTileWords * count + offset);
  }

  Value load(Value major, Value minor, DataType type) const {
    return ir_.load(type.held_as(), address(major, minor), access(type));
  }
  void store(Value major, Value minor, Value value) const { ir_.store(address(major, minor), value, access(type_)); }

 private:
  ir::Access access(DataType type) const {
    return {type.bytes(),
            type.bits == 8    ? ir::Width::Unsigned8
            : type.bits == 16 ? ir::Width::Unsigned16
                              : ir::Width::Whole,
            start_.space};
  }

  Value address(Value major, Value minor) const {
    const DataType size = ir_.type_of(start_.value) == ir::Type::Ptr ? kU64 : kU32;
    const Value row = ir_.resize(major, size);
    const Value before = ir_.binary(Op::Multiply, row, ir_.resize(stride_, size));
    const Value index = ir_.binary(Op::Add, before, ir_.resize(minor, size));
    const Value bytes = type_.bits >= 8 ? ir_.binary(Op::Multiply, index, type_.bytes())
                                        : ir_.binary(Op::UnsignedDivide, index, 8 / type_.bits);
    return ir_.binary(size == kU64 ? Op::PointerAdd : Op::Add, start_.value, bytes);
  }

  Emitter& ir_;
  DataType type_;
  Address start_;
  Value stride_;
  Value line_;
  Value word_;
};

void wait_for_warp(Emitter& ir) { ir.emit(Op::WarpSync, ir::Type::Void, {ir.i32(UINT32_MAX)}, ir::kAligned); }

void load_factor(Instruction& in, std::string_view side) {
  Emitter& ir = in.ir();
  const DataType type = in.take_type(kFactorTypes);
  const MatrixShape& shape = take_shape(in, kWmmaShapes, type.bits);
  const bool is_left = side == "a";
  const bool is_by_lines = in.require_any({"row", "col"}) == (is_left ? "row" : "col");
  if (type.bits < 8 && !is_by_lines) in.fail("is not supported in that layout");
  const unsigned line_tiles = is_left ? shape.row_tiles() : shape.column_tiles();
  const StoredMatrix matrix(in, 1, type, is_by_lines ? shape.depth : line_tiles * kTileLines);
  const unsigned per_word = std::max(32 / type.bits, 1U);
  const unsigned tiles = line_tiles * shape.depth_tiles();
  std::vector<Value> words(register_count(tiles, type));
  for (unsigned tile = 0; tile < tiles; ++tile) {
    const auto [line_tile, depth] =
        is_left != is_transposed(shape) ? place_in_left(shape, tile) : place_in_right(shape, tile);
    const Value line = matrix.line(line_tile);
    if (is_by_lines || per_word == 1) {
      const Value along = matrix.element(depth, per_word, 0);
      words[tile] = matrix.load(is_by_lines ? line : along, is_by_lines ? along : line, word_type(type));
      continue;
    }
    SmallVector<Value, 4> parts;
    for (unsigned part = 0; part < per_word; ++part)
      parts.push_back(matrix.load(matrix.element(depth, per_word, part), line, type));
    words[tile] = ir.pack(parts, type.bits);
  }
  for (size_t index = tiles; index < words.size(); ++index) words[index] = words[index - tiles];
  in.write_vector(words, word_type(type));
}

void transfer_sums(Instruction& in, std::string_view direction) {
  Emitter& ir = in.ir();
  const bool loads = direction == "load";
  const DataType type = in.take_type(kSumTypes);
  const MatrixShape* shape =
      std::ranges::find_if(kWmmaShapes, [&](const MatrixShape& row) { return in.take(row.name); });
  if (shape == std::end(kWmmaShapes)) in.fail("is not supported in that shape");
  const bool is_by_rows = in.require_any({"row", "col"}) == "row";
  const StoredMatrix matrix(in, loads ? 1 : 0, type, is_by_rows ? shape->columns : shape->rows);
  const unsigned per_register = type == kF16 ? 2 : 1;
  const DataType held = type == kF16 ? kU32 : type;
  const unsigned count = shape->sums() / per_register;
  std::vector<Value> registers = loads ? std::vector<Value>(count) : in.read_vector(1, count, held);
  const unsigned line_tiles = upright(*shape).row_tiles();
  for (unsigned index = 0; index < shape->sums(); ++index) {
    Value major = matrix.line(index / 2 % line_tiles);
    Value minor = matrix.element(index / 2 / line_tiles, 2, index % 2);
    if (is_by_rows == is_transposed(*shape)) std::swap(major, minor);
    Value& own = registers[index / per_register];
    if (!loads) {
      matrix.store(major, minor, type == kF16 ? ir.element(own, index % 2, kU16) : own);
    } else if (own) {
      own = ir.binary(Op::Or, own, ir.placed(matrix.load(major, minor, type), 1, type.bits));
    } else {
      own = matrix.load(major, minor, type);
    }
  }
  if (loads) in.write_vector(registers, held);
}

// With halves, only the types of the sums are named.
void wmma_multiply(Instruction& in) {
  in.require_any({"row", "col"});
  in.require_any({"row", "col"});
  ProductTypes types = {in.take_type(kSumTypes), in.take_type("f32 f16 bf16 tf32 f64 s8 u8 s4 u4 b1"), kF16, kF16};
  if (in.next_type()) {
    types.right = in.take_type(kFactorTypes);
    types.addend = in.take_type(kSumTypes);
  } else {
    std::swap(types.left, types.addend);
  }
  if (types.left == kF32) in.fail("has types that do not go together");
  const MatrixShape& shape = take_shape(in, kWmmaShapes, types.left.bits);
  auto read_factor = [&](size_t index, unsigned line_tiles) {
    return in.read_vector(index, register_count(line_tiles * shape.depth_tiles(), types.left), word_type(types.left));
  };
  std::vector<Value> left = read_factor(1, shape.row_tiles());
  std::vector<Value> right = read_factor(2, shape.column_tiles());
  if (is_transposed(shape)) {
    std::swap(left, right);
    std::swap(types.left, types.right);
  }
  const MatrixShape made = upright(shape);
  std::vector<Value> by_rows(size_t{made.row_tiles()} * made.depth_tiles());
  for (unsigned tile = 0; tile < by_rows.size(); ++tile) {
    const auto [line, depth] = place_in_left(made, tile);
    by_rows[depth * made.row_tiles() + line] = left[tile];
  }
  multiply_fragments(in, made, types, by_rows, right);
}

}  // namespace

void wmma(Instruction& in) {
  in.require("sync");
  in.take("aligned");
  const std::string_view action = in.require_any({"load", "store", "mma"});
  if (action == "mma") return wmma_multiply(in);
  wait_for_warp(in.ir());
  const std::string_view matrix = action == "load" ? in.require_any({"a", "b", "c"}) : in.require_any({"d"});
  matrix == "a" || matrix == "b" ? load_factor(in, matrix) : transfer_sums(in, action);
  wait_for_warp(in.ir());
}

}  // namespace wavecc::ptx
