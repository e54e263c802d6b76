// The pipeline after register allocation.
#include "machine/finish/finish.h"

#include "elf/code_object_writer.h"
#include "machine/finish/passes.h"

namespace wavecc::machine {

// Each pass only adds instructions to what the one before it left, apart from pairing, which therefore comes first.
// Adding instructions can break no wait and bring no hazard closer.
FinishedProgram finish(AllocatedProgram program, const isa::Target& target, const FinishOptions& options) {
  for (AllocatedFunction& function : program.functions) {
    if (target.features.dual_issue && options.pairs_instructions) pair_instructions(function, target);
    if (target.is_gfx11()) release_vgprs_early(function, target);
    insert_waits(function, target);
    resolve_hazards(function, target);
    if (target.is_gfx11() && options.adds_issue_hints) insert_issue_hints(function);
  }
  FinishedProgram result;
  result.code_object = elf::write_code_object(emit_program(program, target, options.line_info));
  if (options.wants_listing) result.listing = print_listing(program, target, options.line_info);
  return result;
}

}  // namespace wavecc::machine
