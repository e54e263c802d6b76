// From IR in which each thread runs by itself, to IR that means the same when a wave runs it in lockstep.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "ir/ir.h"
#include "isa/target.h"
#include "simt/lockstep_proof.h"

namespace wavecc::simt {

// How a kernel came to be in the general form (general_form.h).
struct GeneralForm {
  Conflict cause;
  std::optional<uint32_t> thread_stack_bytes;
};
using GeneralForms = std::unordered_map<std::string, GeneralForm>;  // by the kernel's name

// Takes legal IR. It leaves every function structured (structure.h), with calls prepared (prepare_calls.h) and no
// sync but the hardware's barrier. It adds the kernels' variants (elf/launch_protocol.h), and renumbers symbols.
GeneralForms bring_into_lockstep(ir::Module& module, const isa::Target& target, unsigned threads);

}  // namespace wavecc::simt
