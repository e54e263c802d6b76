// PTX's operands, and the constant expressions in them.
#pragma once

#include <cstdint>

#include "ptx/scanner.h"
#include "ptx/syntax.h"

namespace wavecc::ptx {

Operand parse_operand(Scanner& in);
// Here a parenthesis starts a list, and not an expression.
Operand parse_call_operand(Scanner& in);
// A constant expression, or a name with any selector, offset or index.
Operand parse_scalar(Scanner& in);
uint64_t parse_integer(Scanner& in);

}  // namespace wavecc::ptx
