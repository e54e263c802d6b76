#include "regalloc/allocate.h"

#include <algorithm>

#include "regalloc/assign.h"
#include "regalloc/coalesce.h"
#include "regalloc/phi_copies.h"
#include "regalloc/spill.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::regalloc {
namespace {

[[noreturn]] void fail_for_registers(const machine::Function& function, bool of_vectors) {
  throw InputError(formatted("'{}' needs more {} registers than it may use, even after spilling", function.name,
                             of_vectors ? "vector" : "scalar"),
                   function.location);
}

// Tuples can leave the free registers too scattered to use. The pressure is then lowered until they fit.
void allocate_file(machine::Function& function, bool of_vectors, unsigned limit, const isa::Target& target,
                   Allocation& allocation) {
  unsigned& slot_count = of_vectors ? allocation.vector_slots : allocation.scalar_slots;
  unsigned pressure_limit = of_vectors ? limit : limit - (machine::kReservedSgprEnd - machine::kFramePointer);
  Groups groups = coalesce(function, of_vectors, target);
  while (true) {
    const unsigned peak = peak_pressure(groups);
    const bool may_spill = peak > pressure_limit || function.makes_calls;
    if (may_spill && spill(function, groups, pressure_limit, slot_count)) {
      groups = coalesce(function, of_vectors, target);
      continue;
    }
    if (assign_registers(function, groups, of_vectors, limit, target, allocation.registers)) return;
    if (pressure_limit == 0) fail_for_registers(function, of_vectors);
    pressure_limit = std::min(pressure_limit, peak);
    pressure_limit -= std::min(pressure_limit, 1 + pressure_limit / 32);
  }
}

}  // namespace

Allocation allocate_registers(machine::Function& function, const isa::Target& target, unsigned vgpr_limit) {
  replace_phis_with_copies(function);
  Allocation allocation;
  allocate_file(function, false, target.addressable_sgprs, target, allocation);
  const unsigned lane_registers = allocation.lane_registers(target);
  if (lane_registers + machine::kArgumentRegisters > vgpr_limit) fail_for_registers(function, true);
  allocate_file(function, true, vgpr_limit - lane_registers, target, allocation);
  return allocation;
}

}  // namespace wavecc::regalloc
