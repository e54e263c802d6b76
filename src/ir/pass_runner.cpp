#include "ir/pass_runner.h"

#include <algorithm>
#include <utility>

#include "ir/print.h"
#include "ir/verify.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::ir {
namespace {

constexpr PassInfo kPasses[] = {
#define WAVECC_PASS(enumerator, name, level, need, keeps, purpose) \
  {Pass::enumerator, name, PassInfo::Level::level, PassInfo::Need::need, PassInfo::Keeps::keeps, purpose},
#include "ir/passes.def"
#undef WAVECC_PASS
};

}  // namespace

std::span<const PassInfo> all_passes() { return kPasses; }

std::optional<Pass> find_pass(std::string_view name) {
  const PassInfo* found = std::ranges::find(kPasses, name, &PassInfo::name);
  return found != std::end(kPasses) ? std::optional(found->pass) : std::nullopt;
}

std::string IrSubject::text() const { return function != nullptr ? print(module, *function) : print(module); }

void IrSubject::verify() const { function != nullptr ? ir::verify(module, *function) : ir::verify(module); }

PassRunner::PassRunner(PassControl control)
    : control_(std::move(control)),
      is_watching_(!control_.skipped.empty() || control_.stop_after || control_.verifies || control_.after_pass) {}

bool PassRunner::admits(Pass pass, const PassSubject& subject) {
  if (info(pass).need == PassInfo::Need::Required) return true;
  if (std::ranges::count(control_.skipped, pass) != 0) return false;
  if (!control_.stop_after) return true;
  if (++optional_runs_ == *control_.stop_after) last_run_ = formatted("{} on {}", info(pass).name, subject.name());
  return optional_runs_ <= *control_.stop_after;
}

void PassRunner::conclude(Pass pass, const PassSubject& subject) const {
  if (control_.after_pass) control_.after_pass(pass, subject);
  if (!control_.verifies) return;
  try {
    subject.verify();
  } catch (const InternalError& error) {
    throw InternalError(formatted("after {}: {}", info(pass).name, error.what()));
  }
}

std::string PassRunner::describe_stop() const {
  if (!control_.stop_after) return "";
  if (optional_runs_ <= *control_.stop_after) return formatted("all {} optional passes ran\n", optional_runs_);
  if (last_run_.empty()) return "no optional pass ran\n";
  return formatted("optional pass {}, the last to run, was {}\n", *control_.stop_after, last_run_);
}

}  // namespace wavecc::ir
