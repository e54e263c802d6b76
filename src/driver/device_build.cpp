#include "driver/device_build.h"

#include <utility>

#include "ir/print.h"
#include "support/file.h"
#include "support/threads.h"

namespace wavecc::driver {

DeviceBuild::DeviceBuild(const Job& job, std::vector<const isa::Target*> targets,
                         DeviceCompilation::HostHeaders host_headers)
    : job_(job),
      targets_(std::move(targets)),
      host_headers_(host_headers),
      may_be_portable_(!job.options.omits_portable_ir) {
  compilations_.emplace_back(job_, targets_, host_headers_);
}

void DeviceBuild::advance(Step step) {
  steps_.push_back(std::move(step));
  take(std::span(steps_).last(1));
}

void DeviceBuild::start_again() {
  compilations_.clear();
  compilations_.emplace_back(job_, targets_, host_headers_);
  take(steps_);
}

void DeviceBuild::take(std::span<const Step> steps) {
  auto take_in_each = [&](std::span<const Step> some) {
    for_each_in_parallel(compilations_.size(), job_.options.threads, [&](size_t index) {
      for (const Step& each : some) each(compilations_[index]);
    });
  };
  try {
    take_in_each(steps);
  } catch (const NeedsTarget&) {
    compilations_.clear();
    for (const isa::Target* target : targets_) compilations_.emplace_back(job_, *target, host_headers_);
    take_in_each(steps_);
  }
}

std::string DeviceBuild::finished_bundle() {
  const std::string portable = is_portable() ? compilations_[0].portable_code() : "";
  std::vector<std::vector<BackEndResult>> results(compilations_.size());
  for_each_in_parallel(results.size(), job_.options.threads,
                       [&](size_t index) { results[index] = compilations_[index].generate_code(); });
  std::vector<elf::BundleEntry> entries;
  for (const std::vector<BackEndResult>& of_compilation : results) {
    for (const BackEndResult& result : of_compilation)
      entries.push_back({result.target->name, as_text(result.code_object)});
  }
  if (is_portable()) entries.push_back({elf::kPortableEntry, portable});
  return elf::write_bundle(entries);
}

std::vector<elf::BundleEntry> DeviceBuild::relocatable_code() {
  std::vector<elf::BundleEntry> entries;
  for (DeviceCompilation& compilation : compilations_) {
    const std::string& text = texts_.emplace_back(ir::print(compilation.module()));
    if (is_portable()) entries.push_back({elf::kAnyTargetEntry, text});
    for (const isa::Target* target : compilation.targets()) entries.push_back({target->name, text});
  }
  return entries;
}

std::string DeviceBuild::messages() const {
  std::string text = compilations_[0].warnings();
  for (const DeviceCompilation& compilation : compilations_) text += compilation.report();
  return text;
}

}  // namespace wavecc::driver
