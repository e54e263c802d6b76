// Counts executed instructions by unit, and writes them as JSON.
#include "runtime/emu/statistics.h"

#include "support/format.h"
#include "support/json.h"

namespace wavecc::emu {
namespace {

class Counter final : public Observer {
 public:
  explicit Counter(std::array<std::atomic<uint64_t>, kUnitCount>& totals) : totals_(totals) {}

  void before_step(const Wave&, const Step& step) override { ++executed_[static_cast<unsigned>(step.unit)]; }

  void on_group_end() override {
    for (unsigned unit = 0; unit < kUnitCount; ++unit) totals_[unit] += executed_[unit];
  }

 private:
  std::array<std::atomic<uint64_t>, kUnitCount>& totals_;
  std::array<uint64_t, kUnitCount> executed_ = {};
};

}  // namespace

void Statistics::attach(Group& group) { group.observers.push_back(std::make_unique<Counter>(executed_)); }

std::string Statistics::line(uint64_t cycles) const {
  constexpr const char* kUnitNames[] = {"valu", "salu", "vmem", "smem", "lds"};
  uint64_t instructions = 0;
  std::string by_unit;
  for (unsigned unit = 0; unit < std::size(kUnitNames); ++unit) {
    instructions += executed_[unit];
    append_formatted(by_unit, "\"{}\": {}, ", kUnitNames[unit], executed_[unit].load());
  }
  return formatted(
      "{{\"kernel\": {}, \"instructions\": {}, {}\"cycles\": {}, \"vgprs\": {}, \"sgprs\": {}, \"scratch_bytes\": "
      "{}, "
      "\"waves_per_simd\": {}}}\n",
      json_string(launch_.dispatch.kernel_name), instructions, by_unit, cycles, launch_.vgprs, launch_.sgprs,
      launch_.kernel->descriptor().private_segment_size, launch_.waves_per_simd);
}

}  // namespace wavecc::emu
