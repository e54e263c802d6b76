// A warp's product of matrices of any size, as the IR's products of tiles (ir/products.h).
#pragma once

#include <span>
#include <vector>

#include "ir/products.h"
#include "ptx/instruction.h"

namespace wavecc::ptx {

inline constexpr unsigned kTileLines = 8;
inline constexpr unsigned kTileWords = 4;
inline constexpr std::string_view kFactorTypes = "f16 bf16 tf32 f64 s8 u8 s4 u4 b1";
inline constexpr std::string_view kSumTypes = "f32 f16 s32 f64";

struct MatrixShape {
  std::string_view name;
  unsigned rows;
  unsigned columns;
  unsigned depth;
  unsigned factor_bits;

  unsigned row_tiles() const { return rows / kTileLines; }
  unsigned column_tiles() const { return columns / kTileLines; }
  unsigned depth_tiles() const { return factor_bits == 64 ? 1 : depth * factor_bits / (32 * kTileWords); }
  unsigned sums() const { return 2 * row_tiles() * column_tiles(); }  // in each lane
};

// Takes the modifier of whichever of `shapes` suits factors of this size.
const MatrixShape& take_shape(Instruction& in, std::span<const MatrixShape> shapes, unsigned factor_bits);

struct ProductTypes {
  DataType result;
  DataType left;
  DataType right;
  DataType addend;
};

// The register that holds a word of a factor, or one sum or two halves.
inline DataType word_type(DataType element) { return element.bits == 64 ? kF64 : kU32; }

// Reads `count` sums. Halves come in pairs, and become floats.
std::vector<ir::Value> read_sums(Instruction& in, size_t index, unsigned count, DataType type);
void write_sums(Instruction& in, std::span<const ir::Value> sums, DataType type);

// Reads the addend and writes the result. The left factor's tiles go by rows and then depth, the right one's by depth
// and then columns, and the sums by rows and then columns.
void multiply_fragments(Instruction& in, const MatrixShape& shape, const ProductTypes& types,
                        std::span<const ir::Value> left, std::span<const ir::Value> right);

// Waits for the rest of the warp, which must run the same instruction, and gives `value` as it is in `lane`.
ir::Value read_lane(Emitter& ir, ir::Value value, ir::Value lane);

void multiply_sparse(Instruction& in, const ProductTypes& types);
void wmma(Instruction& in);

}  // namespace wavecc::ptx
