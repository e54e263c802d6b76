// The loop that executes a wave's instructions.
#pragma once

namespace wavecc::emu {

struct Wave;

// Runs until the wave ends, reaches a barrier, seems to wait for another, or has had its share of the thread.
// If it throws FaultError, `wave.step` is the instruction at fault.
void run_turn(Wave& wave);

}  // namespace wavecc::emu
