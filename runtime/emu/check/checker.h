// WAVECC_CHECK: reports what hardware would get silently wrong.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "runtime/emu/check/access_table.h"
#include "runtime/emu/check/findings.h"
#include "runtime/emu/check/write_log.h"

namespace wavecc::emu {

struct Group;

// For one dispatch.
class Checker {
 public:
  explicit Checker(SpareAccessTables& spare_tables);
  ~Checker();
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;

  void attach(Group& group);
  // Empty if nothing was found.
  std::string report() const { return findings_.report(); }

 private:
  Findings findings_;
  WriteLog writes_;
  SpareAccessTables& spare_tables_;
  std::unique_ptr<AccessTable> accesses_;
  uint64_t start_time_;  // on that table's clock
};

}  // namespace wavecc::emu
