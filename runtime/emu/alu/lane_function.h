// The arithmetic of vector instructions, apart from operand fetch and modifiers.
#pragma once

#include <cstdint>
#include <span>

#include "isa/opcode.h"
#include "runtime/emu/row.h"

namespace wavecc::emu {

// Computes 32 lanes and writes those in `lanes`. A 64-bit value is two adjacent rows, and the result may overlap the
// sources. `control` is a lane mask or a setting of the instruction. Returns the lane mask that the operation makes.
using LaneFunction = uint32_t (*)(const Row* a, const Row* b, const Row* c, Row* result, uint32_t lanes,
                                  uint32_t control);
using LaneFunctionChooser = LaneFunction (*)();

struct LaneRule {
  isa::Op op;
  LaneFunctionChooser choose;
};

// A packed instruction has no rule of its own: it uses another's twice.
std::span<const LaneRule> integer_rules();
std::span<const LaneRule> bit_rules();
std::span<const LaneRule> narrow_rules();
std::span<const LaneRule> saturating_rules();  // What integer instructions do with `clamp`.
std::span<const LaneRule> float_rules();
std::span<const LaneRule> conversion_rules();

// Takes an isa::Condition as its control. Null if the type has no comparisons.
LaneFunction comparison_function(isa::Type type);

}  // namespace wavecc::emu
