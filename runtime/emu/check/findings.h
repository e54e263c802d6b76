// What the checks of one dispatch have found. A finding does not stop the kernel, so that one run shows them all.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace wavecc::emu {

struct Step;
struct Wave;

class Findings {
 public:
  // Keeps the first finding at each instruction. `message` is called only for that one.
  template <typename Message>
  void add(const Wave& wave, const Step& step, Message message) {
    const std::scoped_lock lock(mutex_);
    if (is_new(step)) record(wave, step, message());
  }

  // Empty if there are none.
  std::string report() const;

 private:
  bool is_new(const Step& step) const;
  void record(const Wave& wave, const Step& step, const std::string& message);

  mutable std::mutex mutex_;
  std::map<uint64_t, std::string> by_address_;
};

// "s4", "vcc_lo", "v7" or "a0", from the numbering of RegisterUse.
std::string register_name(const Wave& wave, unsigned number);
// An earlier instruction that a message refers to.
std::string describe_step(const Wave& wave, const Step& step);

}  // namespace wavecc::emu
