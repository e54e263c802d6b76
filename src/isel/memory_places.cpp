#include "isel/memory_places.h"

#include <algorithm>

namespace wavecc::isel {

using ir::AddressSpace;

MemoryPlaces::MemoryPlaces(const ir::Module& module, const ir::Function& function,
                           std::vector<machine::MemoryPlace>& places)
    : module_(module), function_(function), places_(places), loads_after_store_(function.blocks.size()) {
  for (ir::BlockId block = 0; block < function.blocks.size(); ++block) {
    unsigned stored_spaces = 0;
    for (const ir::Value value : function.blocks[block].body) {
      const ir::Instruction& access = function[value];
      const unsigned spaces = access.space == AddressSpace::Generic ? ~0U : 1U << static_cast<unsigned>(access.space);
      if (access.op == ir::Op::Store) stored_spaces |= spaces;
      if (access.op == ir::Op::Barrier) stored_spaces = 0;
      if (access.op == ir::Op::Load && !access.has(ir::kUnclobbered) && (stored_spaces & spaces) != 0)
        loads_after_store_[block] = true;
    }
  }
}

// A number that no value has.
uint32_t MemoryPlaces::base_of(const opt::Element& element) {
  return element_bases_.try_emplace(element, function_.value_count() + element_bases_.size()).first->second;
}

uint32_t MemoryPlaces::reference_for(const ir::Instruction& access) {
  if (!loads_after_store_[access.block]) return 0;
  if (!aliases_) aliases_.emplace(function_, module_);
  const opt::Location location = aliases_->location_of(access);
  const auto object = static_cast<size_t>(std::ranges::find(objects_, location.origin) - objects_.begin());
  if (object == machine::kMaxObjects) return 0;
  if (object == objects_.size()) objects_.push_back(location.origin);
  const uint32_t base = location.element.array ? base_of(location.element) : location.base.index;
  // The second half of a merged shared access lies `immediate` bytes after its first.
  places_.push_back({.object = static_cast<uint32_t>(object),
                     .base = base,
                     .offset = location.offset + location.step_bytes,
                     .bytes = location.size + static_cast<uint32_t>(access.immediate)});
  return static_cast<uint32_t>(places_.size());
}

void MemoryPlaces::finish() {
  std::vector<uint64_t> may_be(objects_.size());
  for (size_t first = 0; first < objects_.size(); ++first) {
    for (size_t second = 0; second < objects_.size(); ++second)
      may_be[first] |= uint64_t{aliases_->may_share_object(objects_[first], objects_[second])} << second;
  }
  for (machine::MemoryPlace& place : places_) place.may_be = may_be[place.object];
}

}  // namespace wavecc::isel
