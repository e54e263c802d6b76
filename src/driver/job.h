// What every step of one run of the driver works from: the options, resolved against this machine.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "driver/options.h"
#include "isa/target.h"

namespace wavecc::driver {

struct Job {
  // `root` holds our bin, include and lib. Throws InputError for an unknown target.
  Job(Options given, std::string installation_root);

  std::string include_folder() const;
  std::string library_folder() const;
  // The compute capabilities that the program is told it is compiled for, ascending. The device pass is for the last.
  std::vector<int> capabilities() const;
  // The macros of both passes, then the user's.
  std::vector<MacroOption> macros() const;

  Options options;  // less the include folders of NVIDIA's toolkit, which must not win over ours
  std::string root;
  std::vector<const isa::Target*> targets;
};

// A step has failed, and what() is all that there is to print; it may be empty.
struct StepFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The folders that an environment variable such as CPATH lists, less those of NVIDIA's toolkit.
std::vector<std::string> folders_in_variable(const char* name);

}  // namespace wavecc::driver
