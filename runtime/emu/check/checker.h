// WAVECC_CHECK: reports what hardware would get silently wrong.
#pragma once

#include <string>

#include "runtime/emu/check/findings.h"
#include "runtime/emu/check/write_log.h"

namespace wavecc::emu {

struct Group;

// For one dispatch.
class Checker {
 public:
  void attach(Group& group);
  // Empty if nothing was found.
  std::string report() const { return findings_.report(); }

 private:
  Findings findings_;
  WriteLog writes_;
};

}  // namespace wavecc::emu
