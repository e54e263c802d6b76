// Shows one wave, instruction by instruction.
#pragma once

namespace wavecc::emu {

struct Group;
struct Launch;

// Throws FaultError if the launch has no such wave as its options ask for.
void validate_trace(const Launch& launch);
// Does nothing unless the group holds that wave.
void attach_trace(Group& group, const Launch& launch);

}  // namespace wavecc::emu
