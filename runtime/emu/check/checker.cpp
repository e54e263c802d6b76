// Feeds what a work-group does to each of the checks.
#include "runtime/emu/check/checker.h"

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/emu/check/barriers.h"
#include "runtime/emu/check/bus_atomics.h"
#include "runtime/emu/check/coherence.h"
#include "runtime/emu/check/global_races.h"
#include "runtime/emu/check/hazards.h"
#include "runtime/emu/check/lds_races.h"
#include "runtime/emu/check/unwritten.h"
#include "runtime/emu/check/waits.h"
#include "runtime/emu/launch.h"

namespace wavecc::emu {
namespace {

using HazardChecks = std::vector<std::unique_ptr<HazardCheck>>;

HazardChecks hazard_checks_of(const isa::Target& target, Findings& findings) {
  HazardChecks checks;
  checks.push_back(target.hazards.wait_states ? make_wait_state_check(target, findings)
                                              : make_rdna_hazard_check(target, findings));
  if (target.features.xnack) checks.push_back(make_replay_check(target, findings));
  if (target.hazards.scalar_write_after_access) checks.push_back(make_rdna1_hazard_check(findings));
  if (target.hazards.sgpr_read_by_valu) checks.push_back(make_sgpr_hazard_check(findings));
  return checks;
}

class GroupChecker final : public Observer {
 public:
  GroupChecker(const Group& group, WriteLog& writes, AccessTable& accesses, uint64_t start_time, Findings& findings)
      : group_(group),
        findings_(findings),
        waits_(group.waves.size()),
        coherence_(group, writes, findings),
        global_races_(group, accesses, start_time, findings),
        barriers_(group) {
    if (group.waves.size() > 1) lds_races_.emplace(group, findings);
    for (const Wave& wave : group.waves) {
      unwritten_.emplace_back(findings);
      const isa::Target& target = wave.launch->target;
      hazards_.push_back(hazard_checks_of(target, findings));
    }
  }

  void before_step(const Wave& wave, const Step& step) override {
    waits_[wave.index].check(wave, step, findings_);
    for (const auto& hazard : hazards_[wave.index]) hazard->check(wave, step);
    unwritten_[wave.index].before_step(wave, step);
    if (lds_races_ && step.instruction.op == isa::Op::s_sleep && step.instruction.immediate == 0)
      lds_races_->expect_flag(wave.index);
    if (step.unit == Unit::Vmem) coherence_.before_step(wave, step, waits_[wave.index]);
  }

  // A step that cannot run at all has ended the dispatch before this.
  void after_step(const Wave& wave, const Step& step) override {
    if (!step.broken_rule.empty()) findings_.add(wave, step, [&] { return "illegal operands: " + step.broken_rule; });
    if (step.info->has(isa::kLoad)) unwritten_[wave.index].after_load(wave, step);
  }

  void before_global_write(const Wave& wave, const Step& step, const MemoryAccess& access) override {
    global_races_.before_write(wave, step, access);
  }

  void on_access(const Wave& wave, const Step& step, const MemoryAccess& access) override {
    const WaitCheck& waits = waits_[wave.index];
    if (access.space == Space::Global || access.space == Space::Constant) {
      // An instruction keeps its first finding, and a race is the cause of the stale data that goes with it.
      global_races_.after_access(wave, step, access);
      coherence_.check(wave, step, access, waits);
    }
    if (access.space == Space::Global && access.transfer == Transfer::Atomic)
      check_bus_atomic(wave, step, access, findings_);
    if (access.space == Space::Lds && lds_races_) {
      lds_races_->check(wave, step, access, waits.issued(kLgkm));
      if (lds_races_->take_acquisition()) global_races_.order_within_group();
    }
    if (access.space == Space::Global && lds_races_)
      lds_races_->note_global_access(wave, step, access, waits.finished(kLgkm));
  }

  void on_barrier_release() override {
    global_races_.order_within_group();
    barriers_.note_arrivals();
    for (const Wave& wave : group_.waves) {
      const WaitCheck& waits = waits_[wave.index];
      coherence_.pass_barrier(wave, waits);
      if (lds_races_)
        lds_races_->publish(wave.index, wave.state == WaveState::Ended ? waits.issued(kLgkm) : waits.finished(kLgkm));
    }
  }

  void on_group_end() override {
    const uint32_t racing = global_races_.racing_waves() | (lds_races_ ? lds_races_->racing_waves() : 0);
    barriers_.report(group_.waves.front().launch->options.is_strict ? kEveryWave : racing, findings_);
  }

 private:
  static constexpr uint32_t kEveryWave = ~0U;

  const Group& group_;
  Findings& findings_;
  std::vector<WaitCheck> waits_;
  std::vector<HazardChecks> hazards_;
  std::vector<UnwrittenDataCheck> unwritten_;
  CoherenceCheck coherence_;
  GlobalRaceCheck global_races_;
  BarrierCheck barriers_;
  std::optional<LdsRaceCheck> lds_races_;
};

}  // namespace

Checker::Checker(SpareAccessTables& spare_tables)
    : spare_tables_(spare_tables), accesses_(spare_tables.take()), start_time_(accesses_->tick()) {}

Checker::~Checker() { spare_tables_.give_back(std::move(accesses_)); }

void Checker::attach(Group& group) {
  group.observers.push_back(std::make_unique<GroupChecker>(group, writes_, *accesses_, start_time_, findings_));
}

}  // namespace wavecc::emu
