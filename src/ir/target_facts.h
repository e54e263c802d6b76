// What Op::TargetFact can ask. IR text holds these numbers, and so does include/wavecc/device/target.h: add at the end.
#pragma once

#include <cstdint>

namespace wavecc::ir {

enum class TargetFact : uint8_t {
  WaveSize,
  HasMfmaInVgprs,        // not only in accumulator registers, which are never allocated
  MfmaFlushesDenormals,  // with 16-bit factors
  Count,
};

}  // namespace wavecc::ir
