// From legal IR to a code object.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "driver/target_kin.h"
#include "elf/metadata.h"
#include "ir/ir.h"
#include "ir/pass_runner.h"
#include "isa/target.h"
#include "simt/stage.h"
#include "support/source_manager.h"

namespace wavecc::driver {

struct BackEndOptions {
  unsigned max_registers = 0;  // VGPRs a thread may have; 0 leaves it to the launch bounds
  bool wants_listing = false;
  bool waits_after_each_access = false;
  const SourceManager* line_info = nullptr;  // if set, the code object gets line tables
  unsigned threads = 1;                      // functions to work on at once
};

struct BackEndResult {
  const isa::Target* target = nullptr;
  std::vector<uint8_t> code_object;
  std::string listing;
  std::vector<elf::KernelMetadata> kernels;  // with each one's registers, spills, LDS and scratch
  simt::GeneralForms general_forms;
  std::string stop;  // PassRunner::describe_stop
};

// `module` is what opt::optimise left. Gives a result for each member of `kin`. Throws InputError for what they cannot
// hold.
std::vector<BackEndResult> run_back_end(ir::Module& module, const TargetKin& kin, ir::PassRunner& passes,
                                        const BackEndOptions& options);

}  // namespace wavecc::driver
