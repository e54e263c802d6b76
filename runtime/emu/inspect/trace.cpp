// Prints each instruction with the lanes that ran it, and the new value of every register that it changed.
#include "runtime/emu/inspect/trace.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "encode/printer.h"
#include "runtime/emu/check/findings.h"
#include "runtime/emu/inspect/register_watch.h"
#include "runtime/emu/inspect/source_text.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/numerics.h"
#include "support/demangle.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

constexpr size_t kLanesShown = 4;

// Registers have no types, so a float is what the instruction says is one, or what looks like one.
std::string value_text(uint32_t bits, bool is_float) {
  if (bits == kPoison) return "poison";
  const float magnitude = std::fabs(as_float(bits));
  if (is_float || (magnitude >= 0x1p-10F && magnitude <= 0x1p16F && (bits & 0xff) == 0))
    return formatted("{:#}", as_float(bits));
  const auto number = static_cast<int32_t>(bits);
  return number > -65536 && number < 65536 ? formatted("{}", number) : formatted("{:#010x}", bits);
}

std::string lanes_text(const std::vector<uint32_t>& values, bool is_float) {
  if (std::count(values.begin(), values.end(), values.front()) == std::ssize(values))
    return value_text(values.front(), is_float);
  std::string text = "[";
  for (size_t index = 0; index + 1 < values.size() && index < kLanesShown; ++index)
    text += value_text(values[index], is_float) + " ";
  return text + (values.size() > kLanesShown + 1 ? "... " : "") + value_text(values.back(), is_float) + "]";
}

class Tracer final : public Observer {
 public:
  explicit Tracer(const Launch& launch) : launch_(launch), inspection_(launch.options.inspection) {}

  // The instruction is printed before it runs, so that a trace ends with the one that faulted.
  void before_step(const Wave& wave, const Step& step) override {
    if (wave.index != inspection_.traced_wave) return;
    std::string text;
    const SourceLine source = launch_.source_of(step);
    if (source.line != 0 && source != source_)
      text = formatted("; {}:{}  {}\n", source.path, source.line, sources_.line(source.path, source.line));
    source_ = source;
    append_formatted(text, "{:+#7x}  {:0{}x}  {}\n", static_cast<int64_t>(step.address - launch_.kernel->entry()),
                     wave.exec(), wave.lane_count() / 4, encode::to_text(step.instruction, launch_.target));
    inspection_.print(text);
    registers_.remember(wave);
  }

  void after_step(const Wave& wave, const Step& step) override {
    if (wave.index != inspection_.traced_wave) return;
    const bool is_float = step.info->dst[0] == isa::Type::F32 || step.info->dst[0] == isa::Type::PkF32;
    std::string changes;
    for (unsigned number = 0; number < isa::kScalarRegisterCount; ++number) {
      const uint32_t value = wave.sgpr[number];
      const bool is_mask = number >= isa::kVcc || step.info->dst[0] == isa::Type::Mask;
      if (registers_.has_new_sgpr(wave, number))
        append_formatted(changes, "  {} = {}", register_name(wave, number),
                         is_mask ? formatted("{:#010x}", value) : value_text(value, is_float));
    }
    if (registers_.has_new_scc(wave)) append_formatted(changes, "  scc = {}", wave.scc ? 1 : 0);
    const Kernel& kernel = *launch_.kernel;
    for (unsigned row = 0; row < kernel.row_count(); ++row) {
      const std::vector<uint32_t> values = changed_lanes(wave, row);
      if (!values.empty())
        append_formatted(changes, "  {} = {}", register_name(wave, number_of_row(kernel, row)),
                         lanes_text(values, is_float));
    }
    if (!changes.empty()) inspection_.print(std::string(11 + wave.lane_count() / 4, ' ') + changes + "\n");
  }

 private:
  // Empty if no lane changed. Otherwise the active lanes, and any other that changed.
  std::vector<uint32_t> changed_lanes(const Wave& wave, unsigned row) const {
    const uint64_t changed = registers_.changed_lanes(wave, row);
    std::vector<uint32_t> values;
    if (changed != 0)
      for_each_lane(changed | wave.exec(), [&](unsigned lane) { values.push_back(wave.lane(row, lane)); });
    return values;
  }

  const Launch& launch_;
  const Inspection& inspection_;
  SourceText sources_;
  SourceLine source_;
  RegisterWatch registers_;
};

}  // namespace

void validate_trace(const Launch& launch) {
  const Inspection& inspection = launch.options.inspection;
  if (inspection.traced_block < launch.group_count && inspection.traced_wave < launch.waves_per_group) return;
  throw FaultError(
      FaultKind::InvalidDispatch,
      formatted("cannot trace wave {} of block {}: the launch has {} blocks of {} waves", inspection.traced_wave,
                inspection.traced_block, launch.group_count, launch.waves_per_group));
}

void attach_trace(Group& group, const Launch& launch) {
  const Inspection& inspection = launch.options.inspection;
  if (group.number != inspection.traced_block) return;
  inspection.print(formatted(
      "trace of {}, block ({}, {}, {}), wave {}\n offset  {:{}}  instruction, and the registers that it changed\n",
      readable_name(launch.dispatch.kernel_name), group.id[0], group.id[1], group.id[2], inspection.traced_wave, "exec",
      launch.target.wave_size / 4));
  group.observers.push_back(std::make_unique<Tracer>(launch));
}

}  // namespace wavecc::emu
