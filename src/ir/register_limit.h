// How many VGPRs a kernel's threads may have.
#pragma once

#include "ir/ir.h"
#include "isa/target.h"

namespace wavecc::ir {

inline constexpr unsigned kFewestRegisters = 24;  // nvcc too raises a smaller limit to this

struct RegisterLimit {
  unsigned most = 0;      // with more, the largest block would not fit, or -maxrregcount would be passed
  unsigned wanted = 0;    // what the kernel's own attributes ask for. Code that cannot do with so few gets the most
  unsigned combined = 0;  // of VGPRs and AGPRs, as isa::combined_vgprs counts them

  void keep_within(const RegisterLimit& other);
};

// `max_registers` is that of -maxrregcount, or 0.
RegisterLimit register_limit(const Function& kernel, const isa::Target& target, unsigned max_registers);

}  // namespace wavecc::ir
