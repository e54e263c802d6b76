// Moves data between registers and memory, once each lane's address is known.
#pragma once

#include <array>
#include <cstdint>

#include "runtime/emu/wave.h"

namespace wavecc::emu {

// The registers of one address. DS instructions with two addresses make two transfers.
struct DataRows {
  unsigned loaded;
  unsigned stored;
};

inline DataRows data_rows(const Step& step) { return {step.dst_row, step.src_row[1]}; }

// Each throws FaultError if a lane's bytes are not the wave's to use.
void access_global(Wave& wave, const Step& step, uint64_t lanes, const LaneAddresses& addresses);
void access_lds(Wave& wave, const Step& step, uint64_t lanes, const LaneAddresses& offsets, DataRows rows);
void access_scratch(Wave& wave, const Step& step, uint64_t lanes, const LaneAddresses& offsets);

// Copies `bytes` for a load that may end past its allocation. Compilers widen a load as far as its alignment proves
// harmless, so the excess is poison and no fault while it stays within an aligned block of `slack` bytes.
void read_with_slack(const Wave& wave, uint64_t address, unsigned bytes, unsigned slack, void* out, unsigned lane);

void report_access(const Wave& wave, const Step& step, const MemoryAccess& access);

// Applies each lane's atomic operation, in lane order, at `base` + its address.
void apply_atomics(Wave& wave, const Step& step, uint64_t lanes, uint64_t base, const LaneAddresses& addresses,
                   Space space);

}  // namespace wavecc::emu
