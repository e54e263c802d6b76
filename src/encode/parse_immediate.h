// The spellings of packed immediates, such as vmcnt(0) and hwreg(HW_REG_MODE, 4, 2).
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "encode/cursor.h"
#include "encode/syntax.h"

namespace wavecc::encode {

// Reads a word that must be one of `names`.
unsigned parse_named(Cursor& cursor, std::span<const NamedValue> names, std::string_view what);
uint16_t parse_immediate(Cursor& cursor, ImmediateSyntax syntax, const isa::Target& target);
// The pattern of ds_swizzle_b32, after the word "swizzle".
uint16_t parse_swizzle(Cursor& cursor);

}  // namespace wavecc::encode
