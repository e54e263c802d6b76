// From legal IR to a code object.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "elf/metadata.h"
#include "ir/ir.h"
#include "isa/target.h"
#include "simt/stage.h"
#include "support/source_manager.h"

namespace wavecc::driver {

struct BackEndOptions {
  unsigned max_registers = 0;  // VGPRs a thread may have; 0 leaves it to the launch bounds
  bool wants_listing = false;
  bool verifies_ir = false;
  const SourceManager* line_info = nullptr;  // if set, the code object gets line tables
  unsigned threads = 1;                      // functions to work on at once; it must be 1 with `after_pass`
  // Called after each pass, with its name and a way to get the code as text. May be empty.
  std::function<void(std::string_view pass, const std::function<std::string()>& text)> after_pass = {};
};

struct BackEndResult {
  std::vector<uint8_t> code_object;
  std::string listing;
  std::vector<elf::KernelMetadata> kernels;  // with each one's registers, spills, LDS and scratch
  simt::GeneralForms general_forms;
};

// `module` is what opt::optimise left. Throws InputError for what the target cannot hold.
BackEndResult run_back_end(ir::Module& module, const isa::Target& target, const BackEndOptions& options);

// The names that `after_pass` may be given.
std::span<const std::string_view> back_end_pass_names();

}  // namespace wavecc::driver
