// Finds branches and addresses that depend on memory which nothing has written.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/emu/check/findings.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {

// Follows one wave. A dword that is loaded as poison is tainted, and so is what is computed from it. Compilers copy
// and merge undefined values freely, so wherever it is unsure it drops the taint.
class UnwrittenDataCheck {
 public:
  explicit UnwrittenDataCheck(Findings& findings) : findings_(findings) {}

  void before_step(const Wave& wave, const Step& step);
  void after_load(const Wave& wave, const Step& step);

 private:
  uint64_t read(const ScalarSource& source) const { return uint64_t{sgpr_[source.high]} << 32 | sgpr_[source.low]; }
  void write(ScalarTarget target, uint64_t bits);
  uint64_t tainted_lanes(const VectorSource& source) const;
  uint64_t tainted_result(const Wave& wave, const Step& step, const VectorOperation& operation) const;

  void follow_vector(const Wave& wave, const Step& step);
  void follow_scalar(const Wave& wave, const Step& step);
  void follow_other(const Wave& wave, const Step& step);
  void check_address(const Wave& wave, const Step& step);
  void check_branch(const Wave& wave, const Step& step);
  void report(const Wave& wave, const Step& step, uint64_t lanes, const char* what);
  void start_following(const Wave& wave, const Step& load);

  Findings& findings_;
  const Step* origin_ = nullptr;  // the latest load of poison; until there is one, nothing is followed
  std::vector<uint64_t> rows_;    // a bit per lane
  std::vector<uint32_t> sgpr_;    // a bit per bit
  bool scc_ = false;
};

}  // namespace wavecc::emu
