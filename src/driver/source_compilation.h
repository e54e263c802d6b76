// One .cu or .ir file: its device code for every target, and its host half.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/device_build.h"
#include "driver/host_compiler.h"
#include "driver/job.h"
#include "driver/workspace.h"
#include "host/hand_over.h"

namespace wavecc::driver {

class SourceCompilation {
 public:
  // Preprocesses for the device. Our limits are met before the host compiler, which has none, sees the file.
  SourceCompilation(const Job& job, Workspace& workspace, Input source);

  // Call one of these. The first is for the goals from a code object to IR.
  std::string compile_device_code();
  // Calls `use` once the source is lowered, and then prints the messages.
  std::string use_lowered_code(const std::function<std::string(DeviceBuild&)>& use);
  void compile_object(const std::string& output);
  std::string preprocessed_text();
  // Only tells the workspace of the headers that the others would read.
  void read_headers();

  // The source, then the headers of both passes.
  std::vector<host::IncludedFile> dependencies();

 private:
  const std::string& host_text();
  bool may_need_host_half() const;
  void lower();
  void compile_host_half();
  DeviceCompilation& first_device() { return device_.compilations()[0]; }
  const DeviceCompilation& first_device() const { return device_.compilations()[0]; }
  std::string unpack_module_text() const;
  std::string unit_name() const;
  void embed_finished_code();
  void embed_relocatable_code();

  const Job& job_;
  const Options& options_;
  Workspace& workspace_;
  Input source_;
  std::string text_;
  DeviceBuild device_;
  PassTimer host_timer_;
  std::optional<std::string> host_text_;  // preprocessed
  std::optional<host::HostHalf> host_half_;
  std::optional<host::ObjectFile> host_object_;
};

}  // namespace wavecc::driver
