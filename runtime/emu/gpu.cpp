// A dispatch from end to end: find the kernel, check the packet, run the work-groups, report.
#include "runtime/emu/gpu.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "runtime/emu/check/checker.h"
#include "runtime/emu/kernel.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/memory/memory_map.h"
#include "runtime/emu/scheduler.h"
#include "runtime/emu/statistics.h"
#include "runtime/emu/timing/cycle_model.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

elf::DescriptorBytes read_descriptor(MemoryMap& memory, uint64_t address) {
  MemoryView view(memory);
  const std::scoped_lock lock(view);
  elf::DescriptorBytes bytes;
  if (view.find(address, bytes.size()) == nullptr)
    throw FaultError(FaultKind::Memory, formatted("there is no kernel descriptor at {:#x}", address), address);
  std::memcpy(bytes.data(), reinterpret_cast<const void*>(address), bytes.size());
  return bytes;
}

// One write to a file opened for appending, so that lines from several threads or processes do not mix.
void append_line(const std::string& path, const std::string& line) {
  std::FILE* file = std::fopen(path.c_str(), "a");
  const bool is_written = file != nullptr && std::fputs(line.c_str(), file) >= 0;
  if ((file != nullptr && std::fclose(file) != 0) || !is_written)
    print_formatted(stderr, "wavecc: cannot write statistics to {}: {}\n", path, std::strerror(errno));
}

}  // namespace

struct Gpu::State {
  const isa::Target& target;
  Options options;
  MemoryMap memory = {};
  std::mutex mutex = {};
  std::map<uint64_t, std::shared_ptr<Kernel>> kernels = {};  // by the descriptor's address

  std::shared_ptr<Kernel> kernel_at(uint64_t address) {
    const elf::DescriptorBytes bytes = read_descriptor(memory, address);
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Kernel>& kernel = kernels[address];
    if (kernel == nullptr || kernel->descriptor_bytes() != bytes)
      kernel = std::make_shared<Kernel>(target, address, bytes, options.check);
    return kernel;
  }

  std::optional<Fault> run(const Launch& launch) {
    std::optional<Statistics> statistics;
    if (!options.stats_path.empty()) statistics.emplace(launch);
    std::optional<CycleModel> model;
    if (statistics) model.emplace(launch, false);
    std::optional<Checker> checker;
    if (options.check) checker.emplace();
    std::optional<Fault> fault = run_work_groups(launch, memory, [&](Group& group) {
      if (checker) checker->attach(group);
      if (statistics) statistics->attach(group);
      if (model) model->attach(group);
    });
    if (statistics && !fault) append_line(options.stats_path, statistics->line(model->cycles()));
    const std::string findings = checker ? checker->report() : "";
    if (findings.empty()) return fault;
    // What was found on the way may be the fault's cause.
    if (fault) fault->message += "\n" + findings;
    return fault.value_or(Fault{FaultKind::Check, findings});
  }
};

Gpu::Gpu(const isa::Target& target, Options options) : state_(new State{target, std::move(options)}) {}

Gpu::~Gpu() = default;

const isa::Target& Gpu::target() const { return state_->target; }

void Gpu::add_memory(const void* start, size_t size, Access access) {
  state_->memory.add({reinterpret_cast<uint64_t>(start), size, access});
}

void Gpu::remove_memory(const void* start) {
  if (state_->memory.remove(reinterpret_cast<uint64_t>(start)).access != Access::Code) return;
  // Other code may come to the same addresses.
  const std::scoped_lock lock(state_->mutex);
  state_->kernels.clear();
}

std::optional<Fault> Gpu::dispatch(const Dispatch& dispatch) {
  try {
    return state_->run(Launch(dispatch, state_->options, state_->kernel_at(dispatch.kernel_object)));
  } catch (const FaultError& error) {
    return Fault{error.kind, formatted("{}\n  in kernel {}", error.what(), dispatch.kernel_name), error.address};
  }
}

}  // namespace wavecc::emu
