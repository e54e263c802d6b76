// The grammar of expressions and the checking of each kind.
#pragma once

#include <optional>
#include <vector>

#include "sema/context.h"
#include "sema/declarations/declarations.h"
#include "sema/expressions/allocation_functions.h"
#include "sema/expressions/build.h"
#include "sema/names/lookup.h"

namespace wavecc::sema {

// grammar.cpp

const Expression* parse_expression(Context& context);
const Expression* parse_assignment(Context& context);
const Expression* parse_conditional(Context& context);
const Expression* parse_operand_of_logical_and(Context& context);
const Expression* parse_cast_expression(Context& context);
const Expression* parse_unary_expression(Context& context);
// An assignment-expression or a braced list.
const Expression* parse_initializer_clause(Context& context);
const Expression* parse_braced_list(Context& context);
// From `(` through `)`.
Expressions parse_arguments(Context& context);
// From `(` through `)`: an expression, a fold or a statement expression.
const Expression* parse_parenthesized(Context& context);
// `what` names it in the error: "array size", "case value".
int64_t constant_integer(Context& context, const Expression* expression, std::string_view what);
int64_t parse_constant_integer(Context& context, std::string_view what);
bool constant_condition(Context& context, const Expression* expression, std::string_view what);

// primary.cpp

const Expression* parse_primary(Context& context);
// Adjacent string literals, concatenated, without the terminator.
std::string_view parse_narrow_string(Context& context);

// pretty_function.cpp

std::string pretty_name(Context& context, const Function& function);

// references.cpp

// What a name means as an expression; `object` is what precedes `.` or `->`.
const Expression* refer_to_name(Context& context, const Name& name, const Expression* object);
// A static member's `value`, once the object that it was named through, which may be null, has been evaluated.
const Expression* after_object(Context& context, const Expression* object, const Expression* value);
// As the code at the cursor sees it: inside a lambda, the capture.
const Expression* refer_to_variable(Context& context, Variable& variable, SourceLocation where);
const Expression* refer_to_this(Context& context, SourceLocation where);
// Whether a lambda can use a local variable without capturing it.
bool is_local_constant(Context& context, Variable& variable);
// After `.` or `->`.
const Expression* parse_member_access(Context& context, const Expression* object, bool is_arrow);
// object.~T(), which is not virtual if `qualifier` is written before it.
const Expression* check_destructor_call(Context& context, const Expression* object, const Type* type,
                                        const Declaration* qualifier, SourceLocation where);
const Expression* make_overloads(Context& context, const OverloadSet& set, SourceLocation where);

// calls.cpp

const Expression* check_call(Context& context, const Expression* callee, Expressions arguments, SourceLocation where);
// The same, but null if neither an overload set nor an object can be called so.
const Expression* try_call(Context& context, const Expression* callee, Expressions arguments, SourceLocation where);
// A call of a function that has been chosen; `object` is null unless it is called as a member.
const Expression* build_call(Context& context, Function& function, const Expression* object, Expressions arguments,
                             SourceLocation where, bool is_qualified = false);
// The result of a call or construction whose function is consteval.
const Expression* evaluate_now(Context& context, const Expression* call);
// Converts the arguments and adds the default ones.
std::vector<const Expression*> convert_arguments(Context& context, const Type* type, const Function* function,
                                                 Expressions arguments, SourceLocation where);
// object.name(arguments), or name(object) found by its argument if the class has no such member.
const Expression* call_member_or_free(Context& context, const Expression* object, std::string_view name, bool as_member,
                                      std::optional<WrittenArguments> template_arguments = {});

// operators.cpp: overloaded ones where an operand calls for it, built-in ones otherwise.

const Expression* check_unary(Context& context, TokenKind op, const Expression* operand, const Token* where);
const Expression* check_postfix(Context& context, TokenKind op, const Expression* operand, const Token* where);
// Assignments, the comma, `.*`, `->*`, and `[` for a subscript are among them.
const Expression* check_binary(Context& context, TokenKind op, const Expression* left, const Expression* right,
                               const Token* where);
// The same three, but null if no operator takes operands of these types.
const Expression* try_unary(Context& context, TokenKind op, const Expression* operand, const Token* where);
const Expression* try_postfix(Context& context, TokenKind op, const Expression* operand, const Token* where);
const Expression* try_binary(Context& context, TokenKind op, const Expression* left, const Expression* right,
                             const Token* where);
enum class Associativity : uint8_t { Left, Right };
const Expression* check_fold(Context& context, const Token* op, Expressions operands, Associativity order);
// Applies operator-> until there is a pointer.
const Expression* check_arrow(Context& context, const Expression* operand, const Token* where);

// built_in_operators.cpp

const Expression* built_in_unary(Context& context, TokenKind op, const Expression* operand, SourceLocation where);
const Expression* built_in_increment(Context& context, TokenKind op, const Expression* operand, bool is_postfix,
                                     SourceLocation where);
const Expression* built_in_binary(Context& context, TokenKind op, const Expression* left, const Expression* right,
                                  SourceLocation where);
// The same, but null if the operator does not take operands of these types.
const Expression* try_built_in_unary(Context& context, TokenKind op, const Expression* operand, SourceLocation where);
const Expression* try_built_in_binary(Context& context, TokenKind op, const Expression* left, const Expression* right,
                                      SourceLocation where);
Operator operator_of(TokenKind op);
// `+` for `+=`; end_of_file for a token that is no compound assignment.
TokenKind without_assignment(TokenKind op);
// The type that two pointers, member pointers or null constants both convert to, or null.
const Type* composite_pointer_type(Context& context, const Expression& a, const Expression& b);

// conditional.cpp

// `if_true` is null for `a ?: b`.
const Expression* check_conditional(Context& context, const Expression* condition, const Expression* if_true,
                                    const Expression* if_false, SourceLocation where);

// initialization.cpp: each returns a prvalue of `type`, or a glvalue if that is a reference.

const Expression* copy_initialize(Context& context, const Type* type, const Expression* from);
const Expression* direct_initialize(Context& context, const Type* type, Expressions arguments, SourceLocation where);
const Expression* value_initialize(Context& context, const Type* type, SourceLocation where);
// Null if there is nothing to do.
const Expression* default_initialize(Context& context, const Type* type, SourceLocation where);
// A constructor call, or what a trivial constructor amounts to; null for a trivial default constructor.
const Expression* build_construction(Context& context, Class& record, Function& constructor, Expressions arguments,
                                     SourceLocation where);
// Copies or moves a glvalue of any type, arrays too.
const Expression* copy_object(Context& context, const Expression* source, bool may_be_explicit = true);
const Expression* to_condition(Context& context, const Expression* expression);
// An integer or enumeration prvalue, through a conversion function if need be.
const Expression* to_integer(Context& context, const Expression* expression, std::string_view what);

// lists.cpp

const Expression* list_initialize(Context& context, const Type* type, const Expression& list, bool is_direct);
// C++20's T(a, b) for an aggregate.
const Expression* initialize_aggregate(Context& context, const Type* type, Expressions arguments, SourceLocation where);
// Whether a character array can be initialised by this string literal.
bool is_string_for(const Type* array, const Expression& expression);
const Expression* initialize_from_string(Context& context, const Type* array, const Expression& literal);
// The constructor that list-initialisation of a class chooses, and what it is passed. Null if there is none.
Function* select_list_constructor(Context& context, Class& record, const Expression& list, bool& takes_whole_list,
                                  Rejection* why);

// casts.cpp

// `keyword` is kw_static_cast and so on, or left_paren for a C-style or functional cast.
const Expression* check_cast(Context& context, TokenKind keyword, const Type* type, const Expression* operand,
                             SourceLocation where);
// T(...) or T{...}, at the bracket.
const Expression* parse_functional_cast(Context& context, const Type* type, Template* deduced, SourceLocation where);

const Expression* check_functional_cast(Context& context, const Type* type, const Initializer& initializer);

// allocation.cpp

const Expression* parse_new(Context& context);
const Expression* parse_delete(Context& context);
// The type of `wanted` is the one that is written, which may be an array's or hold `auto`.
const Expression* check_new(Context& context, const Allocation& wanted, Expressions placement,
                            const Initializer& initializer);
// The type of `wanted` is taken from the operand.
const Expression* check_delete(Context& context, Allocation wanted, const Expression* operand);

// builtins.cpp

// sizeof, alignof and noexcept.
const Expression* parse_type_query(Context& context);
const Expression* query_type(Context& context, const Token* keyword, const Type* type, uint32_t declared_alignment = 0);
const Expression* query_expression(Context& context, const Token* keyword, const Expression* operand);
bool is_builtin(std::string_view name);
// Null, with the cursor unmoved, unless it is at a builtin that no ordinary function could stand for.
const Expression* parse_builtin(Context& context);

}  // namespace wavecc::sema
