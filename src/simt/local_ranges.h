// How a kernel finds out whether an address is in its GPU's own memory (elf/load_protocol.h).
//
// It looks up the pointer that the address was derived from, which seldom changes within a loop and is often the same
// in all lanes, and then compares the address itself with the range that it found. So a poor guess is slow, not wrong.
#pragma once

#include <optional>
#include <vector>

#include "ir/builder.h"
#include "ir/dominators.h"
#include "ir/loops.h"

namespace wavecc::simt {

// Two pointers.
struct LocalRange {
  ir::Value start;
  ir::Value end;
};

// For a structured function. It adds instructions but no blocks.
class LocalRanges {
 public:
  LocalRanges(ir::Module& module, ir::Function& function, const ir::LoopForest& loops)
      : module_(module), function_(function), loops_(loops), dominators_(function), builder_(function) {}

  // Accesses must be asked about in their order. There is no range for one that is sure to be local.
  std::optional<LocalRange> find_for(ir::Value access);

 private:
  struct Lookup {
    ir::Value key;
    ir::BlockId block;
    LocalRange range;
  };

  ir::Value key_of(ir::Value address) const;
  void move_to_place_for(ir::Value key, ir::Value access);
  LocalRange write_lookup(ir::Value key);

  ir::Module& module_;
  ir::Function& function_;
  const ir::LoopForest& loops_;
  ir::Dominators dominators_;
  ir::Builder builder_;
  std::vector<Lookup> lookups_;
};

// I1: whether the access goes to global memory outside the range.
ir::Value write_is_outside(ir::Builder& builder, const ir::Instruction& access, LocalRange range);

}  // namespace wavecc::simt
