// Everything after register allocation: from allocated instructions to a code object and its listing.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isa/target.h"
#include "machine/allocated_program.h"
#include "support/source_manager.h"

namespace wavecc::machine {

struct FinishOptions {
  bool wants_listing = false;
  bool pairs_instructions = true;  // VOPD
  bool adds_issue_hints = true;    // s_clause and s_delay_alu
  // If set, the code object gets DWARF line tables and the listing gets .loc directives.
  const SourceManager* line_info = nullptr;
};

struct FinishedProgram {
  std::vector<uint8_t> code_object;
  std::string listing;  // in LLVM's syntax; empty unless asked for
};

FinishedProgram finish(AllocatedProgram program, const isa::Target& target, const FinishOptions& options = {});

}  // namespace wavecc::machine
