#include "runtime/emu/inspect/recording.h"

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "runtime/emu/check/findings.h"
#include "runtime/emu/inspect/register_watch.h"
#include "runtime/emu/timing/cycle_model.h"
#include "support/json.h"

namespace wavecc::emu {
namespace {

constexpr unsigned kVersion = 1;
constexpr size_t kMaxBytes = 8 << 20;

// A JSON object of the registers that the predicates choose. A VGPR whose lanes agree is a list of one.
template <typename ChoosesSgpr, typename ChoosesRow>
std::string registers_json(const Wave& wave, ChoosesSgpr chooses_sgpr, ChoosesRow chooses_row) {
  const Kernel& kernel = *wave.launch->kernel;
  std::string json = formatted(R"({{"scc":{})", wave.scc ? 1 : 0);
  for (unsigned number = 0; number < isa::kScalarRegisterCount; ++number)
    if (chooses_sgpr(number))
      append_formatted(json, ",{}:{}", json_string(register_name(wave, number)), wave.sgpr[number]);
  for (unsigned row = 0; row < kernel.row_count(); ++row) {
    if (!chooses_row(row)) continue;
    std::vector<uint32_t> lanes(wave.lane_count());
    for (unsigned lane = 0; lane < lanes.size(); ++lane) lanes[lane] = wave.lane(row, lane);
    if (std::ranges::count(lanes, lanes.front()) == std::ssize(lanes)) lanes.resize(1);
    append_formatted(json, ",{}:{}", json_string(register_name(wave, number_of_row(kernel, row))), json_list(lanes));
  }
  return json + '}';
}

}  // namespace

class Recording::Recorder final : public Observer {
 public:
  explicit Recorder(Recording& recording) : recording_(recording) {}

  void before_step(const Wave& wave, const Step& step) override {
    if (!is_wanted(wave)) return;
    if (recording_.start_.empty()) {
      const auto is_set = [&](unsigned number) { return wave.sgpr[number] != kPoison && number != isa::kNull; };
      recording_.start_ = registers_json(wave, is_set, [&](unsigned row) { return wave.lane(row, 0) != kPoison; });
    }
    recording_.is_cut_short_ = recording_.steps_.size() > kMaxBytes;
    registers_.remember(wave);
    address_ = step.address - wave.launch->dispatch.image_address;
    exec_ = wave.exec();
  }

  void after_step(const Wave& wave, const Step& /*step*/) override {
    if (!is_wanted(wave)) return;
    const std::string changes = registers_json(
        wave, [&](unsigned number) { return registers_.has_new_sgpr(wave, number); },
        [&](unsigned row) { return registers_.changed_lanes(wave, row) != 0; });
    std::string& steps = recording_.steps_;
    append_formatted(steps, R"({}[{},"{:x}",{}])", steps.empty() ? "" : ",\n", address_, exec_, changes);
  }

 private:
  bool is_wanted(const Wave& wave) const {
    return wave.index == wave.launch->options.inspection.traced_wave && !recording_.is_cut_short_;
  }

  Recording& recording_;
  RegisterWatch registers_;
  uint64_t address_ = 0;
  uint64_t exec_ = 0;
};

void Recording::attach(Group& group) {
  if (group.number == launch_.options.inspection.traced_block)
    group.observers.push_back(std::make_unique<Recorder>(*this));
}

std::string Recording::json(const CycleModel& model) const {
  std::map<uint64_t, InstructionProfile> by_address;
  for (const auto& [step, counts] : model.profile())
    by_address[step->address - launch_.dispatch.image_address] = counts;
  const std::string profile = json_list(by_address, [](const auto& entry) {
    return formatted("[{},{},{}]", entry.first, entry.second.executions, entry.second.clocks);
  });
  const Inspection& inspection = launch_.options.inspection;
  return formatted(R"({{"version":{},"target":{},"lanes":{},"block":{},"wave":{},"poison":{},"cycles":{},"profile":{},)"
                   R"("is_cut_short":{},"start":{},"steps":[{}]}})",
                   kVersion, json_string(launch_.target.name), launch_.target.wave_size, inspection.traced_block,
                   inspection.traced_wave, kPoison, model.cycles(), profile, is_cut_short_, start_, steps_);
}

}  // namespace wavecc::emu
