// Everything after register allocation: from allocated instructions to a code object and its listing.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/pass_runner.h"
#include "isa/target.h"
#include "machine/allocated_program.h"
#include "support/source_manager.h"

namespace wavecc::machine {

struct FinishOptions {
  bool wants_listing = false;
  bool waits_after_each_access = false;  // slow, but it rules the counted waits out as the cause of a wrong result
  // If set, the code object gets DWARF line tables and the listing gets .loc directives.
  const SourceManager* line_info = nullptr;
};

struct FinishedProgram {
  std::vector<uint8_t> code_object;
  std::string listing;  // in LLVM's syntax; empty unless asked for
};

FinishedProgram finish(AllocatedProgram program, const isa::Target& target, ir::PassRunner& passes,
                       const FinishOptions& options = {});

}  // namespace wavecc::machine
