// The options of the driver API's loaders. Only the logs and the wall time have any effect.
#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

#include "cuda.h"
#include "runtime/hsa/error.h"

namespace wavecc::driver_api {

class JitOptions {
 public:
  // Empties the logs. The arrays must stay where they are.
  JitOptions(unsigned count, const CUjit_option* options, void** values);

  // Puts what goes wrong in `load` into the log of errors as well.
  template <typename Load>
  auto logging(const Load& load) const {
    const Stopwatch stopwatch = {wall_time_};
    try {
      return load();
    } catch (const hsa::Error& error) {
      write(errors_, error.what());
      throw;
    }
  }

 private:
  struct Log {
    char* text = nullptr;
    size_t room = 0;
    void** size = nullptr;  // The option that gave the room, and is told how much of it was used.
  };

  // Adds the milliseconds of its life to an option's value, which holds a float.
  struct Stopwatch {
    void** total;
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
    ~Stopwatch();
  };

  static void write(const Log& log, std::string_view text);

  Log information_;
  Log errors_;
  void** wall_time_ = nullptr;
};

}  // namespace wavecc::driver_api
