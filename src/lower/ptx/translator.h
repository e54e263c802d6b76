// Translates inline PTX to IR. Whatever it does not know, an instruction or a modifier, is an error that names it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "lower/emitter.h"
#include "lower/ptx/instruction.h"

namespace wavecc::lower::ptx {

// One of the statement's operands, outputs first.
struct Binding {
  std::string_view name;  // [name], or empty
  Register home;
};

// Throws InputError, with no position.
void translate(Emitter& ir, Registers& registers, std::string_view text, std::span<const Binding> operands,
               bool is_volatile);

// How one opcode is translated. The tables are by subject.
struct Rule {
  std::string_view opcode;
  void (*translate)(Instruction&);
};
std::span<const Rule> integer_rules();
std::span<const Rule> bit_rules();
std::span<const Rule> floating_rules();  // tried first if the instruction has a floating type
std::span<const Rule> conversion_rules();
std::span<const Rule> memory_rules();
std::span<const Rule> warp_rules();

// AMDGPU assembly, which has a statement on each line, in PTX's syntax. Null if the text is not AMDGPU assembly.
std::optional<std::string> native_statements(std::string_view text);
// False if the instruction is not one of AMD's.
bool translate_native(Instruction& instruction);

// What .ftz and .sat do to a floating value.
ir::Value flush_denormal(Emitter& ir, ir::Value value);
ir::Value saturate(Emitter& ir, ir::Value value);

}  // namespace wavecc::lower::ptx
