// How each opcode is translated. The tables are by subject.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ptx/instruction.h"

namespace wavecc::ptx {

struct Rule {
  std::string_view opcode;
  void (*translate)(Instruction&);
};

std::span<const Rule> floating_rules();  // these come first for an instruction with a floating type
std::span<const Rule> integer_rules();
std::span<const Rule> video_rules();
std::span<const Rule> bit_rules();
std::span<const Rule> conversion_rules();
std::span<const Rule> comparison_rules();
std::span<const Rule> memory_rules();
std::span<const Rule> asynchronous_rules();
std::span<const Rule> warp_rules();
std::span<const Rule> matrix_rules();
std::span<const Rule> image_rules();
std::span<const Rule> call_rules();
std::span<const Rule> stack_rules();

// "fma", "add" and the like, rounded towards zero, down or up.
ir::Value directed(Emitter& ir, std::string_view operation, Rounding rounding, std::span<const ir::Value> operands);

// An I32 or I64. Fails if there is no such register.
ir::Value read_special_register(Instruction& in, const Operand& source);

// Takes the hints that change no result. Gives whether a last operand holds a policy for the cache.
bool take_cache_hints(Instruction& in);

// AMDGPU assembly, which has a statement on each line, in PTX's syntax. Null if the text is not AMDGPU assembly.
std::optional<std::string> native_statements(std::string_view text);
// False if the instruction is not one of AMD's.
bool translate_native(Instruction& in);

}  // namespace wavecc::ptx
