#pragma once

#include <cstdint>
#include <vector>

#include "isa/target.h"
#include "machine/machine_ir.h"
#include "regalloc/coalesce.h"

namespace wavecc::regalloc {

// Gives each group of one file a register below `limit`, or VCC, and writes it into `registers` for every member.
// Returns false if the tuples leave no room, although there may be enough registers.
bool assign_registers(const machine::Function& function, const Groups& groups, bool of_vectors, unsigned limit,
                      const isa::Target& target, std::vector<uint16_t>& registers);

}  // namespace wavecc::regalloc
