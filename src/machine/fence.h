// Fences and barriers as selection asks for them. finish/fences.cpp gives each its target's instructions.
#pragma once

#include <cstdint>

#include "ir/ir.h"

namespace wavecc::machine {

// The immediate of isa::Op::fence.
struct Fence {
  enum class Kind : uint8_t {
    Wait,     // until the wave's loads and stores are done
    Release,  // goes before an access that releases
    Acquire,  // goes after one that acquires
    Full,
    Barrier,
  };
  Kind kind = Kind::Wait;
  ir::Scope scope = ir::Scope::Block;

  uint16_t pack() const {
    return static_cast<uint16_t>(static_cast<unsigned>(kind) | static_cast<unsigned>(scope) << 4);
  }
  static Fence unpack(uint16_t immediate) {
    return {static_cast<Kind>(immediate & 15), static_cast<ir::Scope>(immediate >> 4)};
  }
};

}  // namespace wavecc::machine
