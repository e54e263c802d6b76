// Where a module's variables go: in the code object, in a kernel's shared memory, or in a function's frame.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "ir/call_graph.h"
#include "ir/ir.h"
#include "isa/target.h"
#include "machine/allocated_program.h"

namespace wavecc::isel {

struct SharedLayout {
  std::unordered_map<uint32_t, uint32_t> offsets;  // by index into Module::globals
  uint32_t fixed_bytes = 0;                        // dynamic shared memory starts here
  uint32_t reserved_bytes = 0;                     // of those, what the program did not ask for: our helpers', and gaps
  bool has_dynamic = false;
};

struct FrameLayout {
  std::vector<uint32_t> offsets;  // by stack slot
  uint32_t bytes = 0;
};

class ModuleLayout {
 public:
  // Throws InputError if a kernel needs more shared memory than the target has, or something is never defined.
  ModuleLayout(const ir::Module& module, const isa::Target& target);

  // Indices into AllocatedProgram::references.
  uint32_t reference_to_global(uint32_t global) const { return variable_of_global_[global]; }
  uint32_t reference_to_function(uint32_t function) const { return variable_count_ + function; }

  const ir::CallGraph& calls() const { return calls_; }
  uint32_t index_of(const ir::Function& function) const { return &function - module_.functions.data(); }

  const SharedLayout& shared(const ir::Function& function) const;
  FrameLayout frame(const ir::Function& function) const;
  // Every frame's size is a multiple of this, so every frame starts aligned.
  uint32_t frame_alignment() const { return frame_alignment_; }

  // The variables and references. Functions are to follow, in the module's order.
  machine::AllocatedProgram start_program() const;

 private:
  struct SharedUse;

  SharedUse find_shared_use(uint32_t kernel) const;
  uint32_t place_shared(uint32_t global, uint32_t earliest, const ir::Function& kernel) const;
  void place_variables_of_callees(const std::vector<SharedUse>& uses);
  void place_own_variables(const SharedUse& use);
  void place_dynamic_shared(SharedLayout& layout, uint32_t fixed_bytes) const;
  void lay_out_shared_memory();

  const ir::Module& module_;
  const isa::Target& target_;
  const ir::CallGraph calls_;
  std::vector<uint32_t> variable_of_global_;
  uint32_t variable_count_ = 0;
  uint32_t frame_alignment_ = 16;
  std::vector<uint32_t> dynamic_shared_;  // indices into Module::globals
  SharedLayout callees_shared_;
  std::vector<SharedLayout> kernels_shared_;  // by function
};

}  // namespace wavecc::isel
