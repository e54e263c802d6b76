// Products of matrices that a warp holds in NVIDIA's layout, and the dot products that they are made of.
//
// A factor is cut into tiles of eight lines (rows on the left, columns on the right) by four words of depth. Each tile
// is one value, of which lane 4 * line + word holds that word. Lane 4 * row + n has columns 2n and 2n + 1 of each eight
// rows of the sum. That is the layout of every dense shape of mma.sync but the oldest (PTX ISA, "Matrix Fragments").
#pragma once

#include <cstdint>
#include <optional>

#include "ir/builder.h"

namespace wavecc::isa {
struct Target;
}

namespace wavecc::ir {

// What a word of a factor is packed with. For F64 a "word" is a double. The last two count the bits of x ^ y or x & y.
enum class Element : uint8_t { F16, BF16, F32, F64, S8, U8, S4, U4, XorBits, AndBits };

constexpr Type word_type(Element element) { return element == Element::F64 ? Type::F64 : Type::I32; }
constexpr Type sum_type(Element element) {
  return element == Element::F64 ? Type::F64 : element < Element::F64 ? Type::F32 : Type::I32;
}

// The immediate of WarpProduct. Its operands are the left factor's tiles, rows before depth, the right factor's, and
// the addends, columns before rows. It gives the sums, in that order, as one vector of words.
struct ProductShape {
  unsigned row_tiles = 1;    // 1 or 2
  unsigned depth_tiles = 1;  // 1 or 2
  Element left = Element::F16;
  Element right = Element::F16;

  unsigned left_operand(unsigned row_tile, unsigned depth_tile) const { return depth_tile * row_tiles + row_tile; }
  unsigned right_operand(unsigned depth_tile) const { return row_tiles * depth_tiles + depth_tile; }
  unsigned addend_operand(unsigned sum) const { return right_operand(depth_tiles) + sum; }
  unsigned sum_count() const { return 2 * row_tiles; }
  Type result() const { return sum_count() * word_count(sum_type(left)) == 2 ? Type::Words2 : Type::Words4; }

  uint64_t encode() const;
  static std::optional<ProductShape> decode(uint64_t immediate);
};

// The immediate of LoadTile: the number of the tile, whose rows start at the addresses in lanes 8 * number and on.
inline constexpr uint64_t kTileNumberBits = 3;
inline constexpr uint64_t kTransposedTile = 4;

// Whether a WarpProduct, LoadTile or QuadProduct has the right operands.
bool is_good_matrix_operation(const Function& function, const Instruction& instruction);

struct PackedFactor {
  Value word;
  Element element;
};

// sum + left . right, by the target's dot product if it has one that keeps denormals.
Value write_dot_product(Builder& builder, const isa::Target& target, PackedFactor left, PackedFactor right, Value sum);
// As floats. The element must be F16, BF16 or F32.
SmallVector<Value, 2> unpack_floats(Builder& builder, PackedFactor factor);

}  // namespace wavecc::ir
