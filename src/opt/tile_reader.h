// Fetches whole lines out of the tiles that a warp holds (ir/products.h), which is how AMD's instructions want them.
// A tile that was loaded since shared memory last changed is read again from there; any other is shuffled.
#pragma once

#include <array>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "ir/builder.h"

namespace wavecc::opt {

// The whole warp must be running the code that this writes.
class TileReader {
 public:
  using Value = ir::Value;
  using Line = std::array<Value, 4>;

  // Functions of the lane's number.
  enum class Lines : uint8_t {
    Row,         // its own row of the sums
    EvenColumn,  // and its two columns
    OddColumn,
    WmmaRow,  // see warp_products.cpp
    SplitWmmaRow,
    WmmaColumn,
  };
  // Lane l reads from tiles[l >> shift & (size - 1)]. There are 1, 2, 4 or 8.
  struct Choice {
    SmallVector<Value, 4> tiles;
    unsigned shift = 0;
  };

  explicit TileReader(ir::Builder& builder) : builder_(builder) {}

  // Writes the loads for a LoadTile, and gives the tile.
  Value load(const ir::Instruction& load_tile);
  Line read(Lines lines, const Choice& choice);
  // Shared memory may have changed, or the code has moved on to another block.
  void forget();

  // `count` bits of the lane's number, from `shift` on.
  Value lane_bits(unsigned shift, unsigned count);

 private:
  struct Source {
    Value base;
    uint32_t offset = 0;
    uint32_t first_lane = 0;
  };

  Value line_of(Lines lines);
  Value choose(std::span<const Value> options, unsigned shift);
  Value shuffle(Value value, Value lane);
  Value compute(ir::Op op, Value left, Value right);
  ir::Value without_constants(ir::Value address, uint32_t& constants, unsigned depth);
  Line load_line(Value line, const Choice& choice);

  ir::Builder& builder_;
  std::map<Value, Source> sources_;  // by tile
  // These two spare repeated work, since the optimiser merges no shuffles and no loads that are apart.
  std::map<std::vector<uint32_t>, Value> computed_;
  std::map<std::vector<uint32_t>, Line> lines_;
};

}  // namespace wavecc::opt
