// A line on the terminal that shows how far a long dispatch has come.
#pragma once

#include <chrono>
#include <cstdint>

namespace wavecc::emu {

struct Launch;

class ProgressLine {
 public:
  explicit ProgressLine(const Launch& launch);
  // Erases the line.
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void update(uint64_t finished_groups);

 private:
  const Launch& launch_;
  std::chrono::steady_clock::time_point start_;
  std::chrono::steady_clock::time_point next_;
  bool is_shown_ = false;
};

}  // namespace wavecc::emu
