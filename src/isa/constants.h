// Which constants fit in an operand field, which need a literal, and which fit neither.
#pragma once

#include <cstdint>
#include <optional>

#include "isa/instruction.h"

namespace wavecc::isa {

inline constexpr unsigned kLiteralCode = 255;

// The operand code (128 to 208, or 240 to 248) that gives these bits in an operand of this type.
std::optional<unsigned> inline_constant_code(uint64_t bits, Type type);
std::optional<uint64_t> inline_constant_bits(unsigned code, Type type);
inline bool is_inline_constant(uint64_t bits, Type type) { return inline_constant_code(bits, type).has_value(); }

// The literal dword that gives these bits. An F64 takes it as its high half, an I64 extends its sign, a B64 adds zeros.
std::optional<uint32_t> literal_dword(uint64_t bits, Type type);
uint64_t literal_bits(uint32_t dword, Type type);

// The type of src[slot], with Mask resolved to B32 or B64 and the *_mix sources to F16 or F32.
Type source_type(const Instruction& instruction, unsigned slot, const Target& target);
// Whether src[slot] is encoded as a literal.
bool is_literal_source(const Instruction& instruction, unsigned slot, const Target& target);

}  // namespace wavecc::isa
