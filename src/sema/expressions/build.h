// Makers of expression nodes, and the conversions that need no choice.
#pragma once

#include <initializer_list>

#include "sema/context.h"

namespace wavecc::sema {

Expression* make_expression(Context& context, ExpressionKind kind, const Type* type, ValueCategory category,
                            SourceLocation location, Expressions operands = {});
Expression* make_prvalue(Context& context, ExpressionKind kind, const Type* type, SourceLocation location,
                         std::initializer_list<const Expression*> operands = {});
// An expression such as a call that returns `type`, which may be a reference.
Expression* make_result(Context& context, ExpressionKind kind, const Type* type, SourceLocation location,
                        Expressions operands);
// Stands for any expression of that type, as std::declval does, except that a non-reference gives a prvalue.
const Expression* make_placeholder(Context& context, const Type* type, SourceLocation location);
Expression* make_integer(Context& context, const Type* type, uint64_t value, SourceLocation location);
// The literal 0, which is also a null pointer constant.
const Expression* make_literal_zero(Context& context, SourceLocation location);
const Expression* make_bool(Context& context, bool value, SourceLocation location);
const Expression* make_zero(Context& context, const Type* type, SourceLocation location);
Expression* make_cast(Context& context, CastKind kind, const Expression* operand, const Type* type,
                      ValueCategory category = ValueCategory::Prvalue);
const Expression* make_comma(Context& context, const Expression* first, const Expression* second);
const Expression* make_braced_list(Context& context, Expressions items, SourceLocation location);
const Expression* parenthesize(Context& context, const Expression* inner);
// &C::field
const Expression* make_field_address(Context& context, Field& field, SourceLocation location);
// Ends the kernel, where C++ would throw.
const Expression* make_throw(Context& context, SourceLocation location);
Expression* copy_of(Context& context, const Expression& expression);

// The variable itself, whatever function it belongs to.
Expression* make_variable_reference(Context& context, Variable& variable, SourceLocation location);
const Expression* make_function_reference(Context& context, Function& function, SourceLocation location);
// The object of the function being checked: inside a lambda, the closure.
const Expression* make_this_object(Context& context, const Function& function, SourceLocation location);
Variable& make_static_constant(Context& context, std::string_view name, Declaration& parent, const Type* type,
                               const Expression& initializer);
const Expression* make_dereference(Context& context, const Expression* pointer);
const Expression* make_address(Context& context, const Expression* glvalue);
// `object` may be a prvalue, and of a derived class.
Expression* make_member(Context& context, const Expression* object, Field& field, SourceLocation location);
const Expression* make_element(Context& context, const Expression* array, uint64_t index);

// Values that are evaluated once, in order, before the expression that uses them.
class NamedValues {
 public:
  NamedValues(Context& context, SourceLocation where) : context_(context), where_(where) {}

  // Takes a prvalue that needs no destructor. Gives one that reads it, or for a class an lvalue.
  const Expression* add(const Expression* value);
  const Expression* finish(const Expression* prvalue);

 private:
  Context& context_;
  SourceLocation where_;
  std::vector<Variable*> named_;
};

// Throws unless the expression has a type: a braced list or an unresolved overload set has none.
const Expression* resolved(Context& context, const Expression* expression);
// A prvalue: arrays and functions decay and scalars are loaded. A class is left alone.
const Expression* decay(Context& context, const Expression* expression);
// The type that a reference sees: a call that returns a const class gives a const object.
const Type* bound_type(const Expression& expression);
// A glvalue: a prvalue becomes a temporary.
const Expression* materialize(Context& context, const Expression* expression);
const Expression* as_xvalue(Context& context, const Expression* glvalue);
// A void expression with the same effects.
const Expression* discard(Context& context, const Expression* expression);
// Of a class glvalue or a pointer to a class; qualifiers are kept.
const Expression* to_base(Context& context, const Expression* expression, Class& base);
// The same for a conversion that the program asks for, which a template may be testing the access to.
const Expression* to_accessible_base(Context& context, const Expression* expression, Class& base);
// Between arithmetic and enumeration types, or from any scalar to bool.
const Expression* convert_arithmetic(Context& context, const Expression* prvalue, const Type* type);
const Expression* promote(Context& context, const Expression* expression);

const Type* promoted_type(Context& context, const Type* type, const Field* bit_field = nullptr);
// The usual arithmetic conversions, of promoted types.
const Type* common_arithmetic_type(Context& context, const Type* a, const Type* b);
// The bit-field that a glvalue denotes, or null.
const Field* bit_field_of(const Expression& expression);
bool is_null_constant(const Expression& expression);
bool is_unscoped_or_integer(const Type* type);
bool is_unscoped_or_arithmetic(const Type* type);
uint64_t extend_to(const Type* type, uint64_t value);

// Checks that device code may use the function here, and deduces its result type. A member is named as one of `named`.
void note_use(Context& context, Function& function, SourceLocation where, Class* named = nullptr);

}  // namespace wavecc::sema
