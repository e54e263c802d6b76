// The counts of one dispatch that WAVECC_STATS asks for.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

#include "runtime/emu/launch.h"

namespace wavecc::emu {

class Statistics {
 public:
  explicit Statistics(const Launch& launch) : launch_(launch) {}

  void attach(Group& group);
  // A JSON object and a newline.
  std::string line(uint64_t cycles) const;

 private:
  const Launch& launch_;
  std::array<std::atomic<uint64_t>, kUnitCount> executed_ = {};
};

}  // namespace wavecc::emu
