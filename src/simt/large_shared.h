// A block may ask for more shared memory than there is LDS. The variant of a kernel that serves such a launch keeps
// all of its shared memory in global memory, in a slot that the block takes from a pool and gives back when it ends.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "ir/call_graph.h"
#include "ir/ir.h"

namespace wavecc::simt {

// For a module that is structured, and in lockstep.
class LargeShared {
 public:
  explicit LargeShared(ir::Module& module) : module_(module), calls_(module) {}

  // Only dynamic shared memory can be that large.
  bool may_need_variant(uint32_t kernel) const;
  // Adds it to the module, with copies of the functions that it calls.
  void add_variant(uint32_t kernel, std::string name);

 private:
  uint32_t copy_of(uint32_t function);
  void redirect_calls(ir::Function& function);

  ir::Module& module_;
  const ir::CallGraph calls_;
  std::unordered_map<uint32_t, uint32_t> copies_;
};

}  // namespace wavecc::simt
