// Redraws one line in place, a few times a second.
#include "runtime/emu/inspect/progress.h"

#include "runtime/emu/launch.h"
#include "support/demangle.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kRedrawEvery = std::chrono::milliseconds(250);
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

ProgressLine::ProgressLine(const Launch& launch)
    : launch_(launch),
      start_(Clock::now()),
      next_(start_ + std::chrono::milliseconds(launch.options.progress_milliseconds)) {}

ProgressLine::~ProgressLine() {
  if (is_shown_) std::fputs(kEraseLine, launch_.options.terminal);
}

void ProgressLine::update(uint64_t finished_groups) {
  if (launch_.options.terminal == nullptr || Clock::now() < next_) return;
  next_ = Clock::now() + kRedrawEvery;
  is_shown_ = true;
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start_).count();
  print_formatted(launch_.options.terminal, "{}emulating {:.32}: {} of {} blocks, {} s", kEraseLine,
                  readable_name(launch_.dispatch.kernel_name), finished_groups, launch_.group_count, seconds);
}

}  // namespace wavecc::emu
