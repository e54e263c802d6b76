// Collects and words the findings of the checks.
#include "runtime/emu/check/findings.h"

#include "encode/printer.h"
#include "runtime/emu/launch.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

constexpr size_t kMaxShown = 10;

}  // namespace

bool Findings::is_new(const Step& step) const { return !by_address_.contains(step.address); }

void Findings::record(const Wave& wave, const Step& step, const std::string& message) {
  by_address_.emplace(step.address, message + "\n" + describe_place(wave, step));
}

std::string Findings::report() const {
  const std::scoped_lock lock(mutex_);
  std::string text;
  size_t shown = 0;
  for (const auto& [address, finding] : by_address_) {
    if (shown != 0) text += '\n';
    if (shown++ == kMaxShown) return text + formatted("and {} more", by_address_.size() - kMaxShown);
    text += finding;
  }
  return text;
}

std::string register_name(const Wave& wave, unsigned number) {
  if (number >= kFirstAgpr) return formatted("a{}", number - kFirstAgpr);
  if (number >= kFirstVgpr) return formatted("v{}", number - kFirstVgpr);
  return encode::to_text(isa::sgpr(number), isa::Type::B32, wave.launch->target);
}

std::string describe_step(const Wave& wave, const Step& step) { return "[" + wave.launch->describe(step) + "]"; }

}  // namespace wavecc::emu
