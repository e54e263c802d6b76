// The device code of one unit, for all its targets. It is read once, unless it turns out to depend on the target: then
// it is read again for each, and is not portable.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "driver/device_compilation.h"
#include "elf/bundle.h"

namespace wavecc::driver {

class DeviceBuild {
 public:
  using Step = std::function<void(DeviceCompilation&)>;

  DeviceBuild(const Job& job, std::vector<const isa::Target*> targets,
              DeviceCompilation::HostHeaders host_headers = DeviceCompilation::HostHeaders::used);

  // Takes each compilation a step towards its IR, perhaps on several threads at once. The step is kept, and is taken
  // again if a later one throws NeedsTarget.
  void advance(Step step);
  // Takes all the steps so far afresh, after one has thrown.
  void start_again();
  // For input that may have been made for one target without saying so.
  void forgo_portability() { may_be_portable_ = false; }

  // One for all the targets, or one for each.
  std::deque<DeviceCompilation>& compilations() { return compilations_; }
  const std::deque<DeviceCompilation>& compilations() const { return compilations_; }
  bool is_portable() const { return may_be_portable_ && compilations_[0].suits_every_target(); }

  // Call one of these. The second gives IR text under each target's name, and if it is portable under
  // elf::kAnyTargetEntry first; its entries last as long as this object.
  std::string finished_bundle();
  std::vector<elf::BundleEntry> relocatable_code();

  // Warnings, and what the options asked to be told.
  std::string messages() const;

 private:
  void take(std::span<const Step> steps);

  const Job& job_;
  const std::vector<const isa::Target*> targets_;
  const DeviceCompilation::HostHeaders host_headers_;
  bool may_be_portable_;
  std::deque<DeviceCompilation> compilations_;
  std::vector<Step> steps_;
  std::deque<std::string> texts_;
};

}  // namespace wavecc::driver
