// The registers that an instruction reads and writes, the implicit ones included, in one numbering for all files.
#pragma once

#include <array>
#include <cstdint>

#include "isa/instruction.h"

namespace wavecc::machine {

// SGPRs keep their numbers. After them come SCC, the VGPRs and the AGPRs.
inline constexpr unsigned kSccUnit = isa::kScalarRegisterCount;
inline constexpr unsigned kFirstVgprUnit = kSccUnit + 1;
inline constexpr unsigned kFirstAgprUnit = kFirstVgprUnit + 256;
inline constexpr unsigned kUnitCount = kFirstAgprUnit + 256;

struct UnitRange {
  uint16_t first;
  uint16_t end;

  bool overlaps(UnitRange other) const { return first < other.end && other.first < end; }
};

constexpr UnitRange unit_range(unsigned first, unsigned count) {
  return {static_cast<uint16_t>(first), static_cast<uint16_t>(first + count)};
}
inline constexpr UnitRange kVccUnits = unit_range(isa::kVcc, 2);
inline constexpr UnitRange kExecUnits = unit_range(isa::kExec, 2);
inline constexpr UnitRange kScalarUnits = unit_range(0, isa::kScalarRegisterCount);
inline constexpr UnitRange kVectorUnits = unit_range(kFirstVgprUnit, kUnitCount - kFirstVgprUnit);

// Empty for a constant, for null and for the apertures.
UnitRange units_of(const isa::Operand& operand);

class UnitRanges {
 public:
  void add(UnitRange range) {
    if (range.first != range.end) ranges_[size_++] = range;
  }
  const UnitRange* begin() const { return ranges_.data(); }
  const UnitRange* end() const { return ranges_.data() + size_; }

  bool overlaps(UnitRange other) const {
    for (const UnitRange range : *this)
      if (range.overlaps(other)) return true;
    return false;
  }
  // Whether the two lists have a register in common among those of `within`.
  bool overlaps(const UnitRanges& others, UnitRange within = unit_range(0, kUnitCount)) const {
    for (const UnitRange other : others)
      if (other.overlaps(within) && overlaps(other)) return true;
    return false;
  }

 private:
  std::array<UnitRange, 11> ranges_;
  unsigned size_ = 0;
};

// Both cover the two halves of a VOPD pair. Reads leave out EXEC as the mask that every vector instruction obeys.
UnitRanges reads_of(const isa::Instruction& instruction);
UnitRanges writes_of(const isa::Instruction& instruction);

// A call or a return: code that we cannot see comes next.
inline bool leaves_function(const isa::Instruction& instruction) {
  return instruction.op == isa::Op::s_swappc_b64 || instruction.op == isa::Op::s_setpc_b64;
}

}  // namespace wavecc::machine
