// Between counts of unfinished accesses and the instructions with which a target waits for them.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "isa/immediates.h"

namespace wavecc::machine {

// By isa::Counter: how many accesses may be left.
using Wait = std::array<uint8_t, isa::kCounterCount>;
inline constexpr uint8_t kNoWait = isa::WaitCounts::kNoWait;
inline constexpr Wait kWaitForNothing = {kNoWait, kNoWait, kNoWait, kNoWait};
inline constexpr Wait kWaitForAll = {};

// The highest count that waits for anything.
uint8_t largest_wait(isa::Counter counter, const isa::Target& target);
// Counters that the family lacks are passed over.
void append_wait(std::vector<isa::Instruction>& code, Wait wait, const isa::Target& target, SourceLocation location);
// Empty if the instruction is none of those that append_wait writes.
std::optional<Wait> wait_of(const isa::Instruction& instruction, const isa::Target& target);

}  // namespace wavecc::machine
