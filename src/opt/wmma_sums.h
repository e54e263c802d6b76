// Takes sums between NVIDIA's layout and WMMA's, and leaves out the conversions that would undo each other: along a
// chain of products, and round a loop. Those that end up unused are dead code.
//
// Two products of 16 rows by 8 columns make one WMMA. Give a sum the bits (upper rows, row % 8, product, column).
// NVIDIA's lane is (row % 8, column / 2), and its register (upper rows, product, column % 2). With the factors' lines
// in the right order, WMMA's layout differs only in that the low bits of the register change places with those of the
// row.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "ir/builder.h"
#include "ir/dominators.h"
#include "ir/loops.h"

namespace wavecc::opt {

// Makes sure that the whole warp is here. The program promises that it will all come.
void gather_warp(ir::Builder& builder);

class WmmaSums {
 public:
  using Sums = std::array<ir::Value, 8>;  // by register; none where it does not matter

  // The function's blocks and edges must stay as they are until finish().
  explicit WmmaSums(ir::Builder& builder);

  // These write at the builder's place, where the whole warp must be.
  ir::Value to_native(const Sums& sums);
  Sums from_native(ir::Value native);

  // Every product's results must by now have been replaced by what from_native gave.
  void finish();

 private:
  struct Carried {
    ir::LoopId loop;
    Sums phis;
    Sums native_phis;
  };

  Sums exchanged(Sums sums);
  ir::Value joined(const Sums& sums);
  Sums parted(ir::Value native);
  ir::Value find_native(const Sums& sums) const;
  ir::Value convert(const Sums& sums);
  std::pair<ir::BlockId, ir::BlockId> only_exit(ir::LoopId loop) const;
  bool runs_on_every_trip(ir::BlockId block) const;
  void complete(const Carried& carried);
  void convert_after(ir::LoopId loop);

  ir::Builder& builder_;
  ir::Function& function_;
  ir::Dominators dominators_;
  ir::LoopForest loops_;
  std::map<ir::Value, std::pair<ir::Value, unsigned>> origins_;  // by converted sum: the native value and the register
  std::vector<Carried> carried_;
};

}  // namespace wavecc::opt
