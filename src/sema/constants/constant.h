// The constant evaluator.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sema/declaration.h"
#include "sema/expression.h"
#include "support/source_location.h"

namespace wavecc::sema {

class Unit;

// Why an expression is not constant, worded as a note.
struct NotConstant {
  SourceLocation location;
  std::string reason;
};

// These report nothing themselves, and may be re-entered through Unit::require_definition.

// A prvalue of integer or enumeration type, extended to 64 bits as its type is.
std::optional<int64_t> evaluate_integer(Unit& unit, const Expression& expression, NotConstant* why = nullptr);
// Whether signed arithmetic overflows in a scalar prvalue. Like nvcc, the others let it wrap.
bool overflows(Unit& unit, const Expression& expression);
std::optional<double> evaluate_floating(Unit& unit, const Expression& expression, NotConstant* why = nullptr);
// The whole function, static variable or member that a glvalue denotes or a prvalue (member) pointer points to; a null
// pointer gives nullptr. For template arguments.
std::optional<Declaration*> evaluate_address(Unit& unit, const Expression& expression, NotConstant* why = nullptr);
// Whether the initializer of a variable, automatic or static, is a constant expression.
bool has_constant_initializer(Unit& unit, Variable& variable, NotConstant* why = nullptr);
// The object that such an initializer makes (see sema/constants/object.h), or null. A reference's holds its address.
const Constant* constant_value(Unit& unit, Variable& variable, NotConstant* why = nullptr);

}  // namespace wavecc::sema
