// Carries what the IR's alias analysis knows of each plain access into machine IR, for the scheduler.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "ir/ir.h"
#include "machine/machine_ir.h"
#include "opt/alias.h"

namespace wavecc::isel {

class MemoryPlaces {
 public:
  MemoryPlaces(const ir::Module& module, const ir::Function& function, std::vector<machine::MemoryPlace>& places);

  // For machine::Instruction::reference: 0 if nothing is known, or if nothing in the access's block could use it.
  uint32_t reference_for(const ir::Instruction& access);
  // Completes the places, once all their objects are known.
  void finish();

 private:
  uint32_t base_of(const opt::Element& element);

  const ir::Module& module_;
  const ir::Function& function_;
  std::vector<machine::MemoryPlace>& places_;
  std::vector<bool> loads_after_store_;  // by block
  std::optional<opt::AliasAnalysis> aliases_;
  std::vector<opt::Origin> objects_;
  std::map<opt::Element, uint32_t> element_bases_;
};

}  // namespace wavecc::isel
