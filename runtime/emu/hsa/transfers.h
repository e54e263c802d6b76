// What moves memory without running waves.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "runtime/emu/gpu.h"
#include "runtime/hsa/api.h"

namespace wavecc::emu {

// Does jobs in order, each when its dependencies have ended.
class Engine {
 public:
  struct Job {
    std::vector<hsa_signal_t> dependencies;
    std::function<bool()> action;  // False leaves the signal as it is.
    hsa_signal_t completion = {};
    size_t bytes = 0;
  };

  ~Engine();

  void submit(Job job);

 private:
  static void run(const Job& job);
  void work();

  std::mutex mutex_;
  std::condition_variable has_job_;
  std::deque<Job> jobs_;  // The first may be under way.
  std::atomic<bool> is_closing_ = false;
  std::thread thread_;
};

// Does on the host what a dispatch of one of the runtime's transfer kernels would.
std::optional<Fault> perform_transfer(const Gpu& gpu, const Dispatch& dispatch);

}  // namespace wavecc::emu
