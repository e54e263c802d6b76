// The asm statements of one C++ function, which may hold PTX or AMDGPU assembly.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "ptx/instruction.h"

namespace wavecc::ptx {

// One of a statement's operands, outputs first.
struct Binding {
  std::string_view name;  // [name], or empty
  Symbol home = {};
  std::optional<int64_t> constant = {};  // in place of a register
};

// For AMDGPU assembly: whether it is only s_barrier, and vector arithmetic with one result on plain operands.
bool has_ir_for_each_instruction(std::string_view text);

class InlineAssembly {
 public:
  // Throws InputError, at the emitter's location.
  void translate(Emitter& ir, std::string_view text, std::span<const Binding> operands, Volatility volatility);

 private:
  Names names_;  // what one statement declares, the next may use
};

}  // namespace wavecc::ptx
