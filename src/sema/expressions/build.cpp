// Makers of expression nodes, and the conversions that need no choice.
#include "sema/expressions/build.h"

#include <algorithm>

#include "ir/ir.h"
#include "sema/classes/classes.h"
#include "sema/constants/constant.h"
#include "sema/expressions/overloads.h"
#include "sema/expressions/standard_library.h"
#include "sema/host_survey.h"
#include "sema/statements/statements.h"
#include "sema/templates/templates.h"
#include "support/error.h"

namespace wavecc::sema {

namespace {

// A scalar constant is its value, so that using it needs no storage on the device.
const Expression* folded(Context& context, const Expression& reference) {
  Variable& variable = *reference.variable;
  const Type* type = variable.type;
  if (!type->is_const() || type->is_volatile() || !variable.source || !variable.initializer) return nullptr;
  VariableSource& source = *variable.source;
  if (!std::exchange(source.is_folded, true)) {
    // A local's initializer need not be manifestly constant, which only reading the local takes into account.
    const Expression& value =
        variable.original ? *make_cast(context, CastKind::Load, &reference, type->unqualified) : *variable.initializer;
    if (type->is_floating()) {
      if (const std::optional<double> number = evaluate_floating(context.unit, value)) {
        Expression* literal = make_prvalue(context, ExpressionKind::Floating, type, variable.location);
        literal->floating = *number;
        source.folded = literal;
      }
    } else if (type->is_integer_or_enumeration() && type->integer_bits() <= 64) {
      if (const std::optional<int64_t> number = evaluate_integer(context.unit, value)) {
        source.folded = make_integer(context, type, *number, variable.location);
      }
    }
  }
  if (!source.folded) return nullptr;
  Expression* literal = copy_of(context, *source.folded);
  literal->location = reference.location;
  return literal;
}

int conversion_rank(TypeKind kind) { return (static_cast<int>(kind) - static_cast<int>(TypeKind::Int)) / 2; }

void check_execution_space(Context& context, const Function& function, SourceLocation where) {
  const Function& user = *context.user;
  if (function.space != ExecutionSpace::Host || function.is_constexpr || may_run_on_device(context, function)) return;
  const char* space = user.space == ExecutionSpace::Kernel   ? "__global__"
                      : user.space == ExecutionSpace::Device ? "__device__"
                                                             : "__host__ __device__";
  const bool is_runtime_api = context.is_built_in(function.location) && function.name.starts_with("cuda");
  add_host_use(context,
               Rejection(where, "reference to __host__ function '{}' in {} function{}", qualified_name(function), space,
                         is_runtime_api ? ": this part of the runtime API is not supported in device code" : "")
                   .note(function.location, "'{}' declared here without __device__", function.name));
}

}  // namespace

Expression* make_expression(Context& context, ExpressionKind kind, const Type* type, ValueCategory category,
                            SourceLocation location, Expressions operands) {
  Expression* expression = context.arena.make<Expression>();
  expression->kind = kind;
  expression->type = category == ValueCategory::Prvalue ? type->unqualified : type;
  expression->category = category;
  expression->location = location;
  expression->operands = context.arena.copy(operands);
  for (const Expression* operand : operands)
    expression->depth = std::max<unsigned>(expression->depth, operand->depth + 1);
  if (expression->depth > kMaxTreeDepth)
    throw Rejection(location, "expression is nested more than {} deep", kMaxTreeDepth).hard();
  context.limits.count_expression(location);
  return expression;
}

Expression* make_prvalue(Context& context, ExpressionKind kind, const Type* type, SourceLocation location,
                         std::initializer_list<const Expression*> operands) {
  return make_expression(context, kind, type, ValueCategory::Prvalue, location, {operands.begin(), operands.size()});
}

Expression* make_result(Context& context, ExpressionKind kind, const Type* type, SourceLocation location,
                        Expressions operands) {
  const Type* referee = type->without_reference();
  const ValueCategory category = !type->is_reference() ? ValueCategory::Prvalue
                                 : type->is(TypeKind::LvalueReference) || referee->is_function()
                                     ? ValueCategory::Lvalue
                                     : ValueCategory::Xvalue;
  return make_expression(context, kind, referee, category, location, operands);
}

const Expression* make_placeholder(Context& context, const Type* type, SourceLocation location) {
  return make_result(context, ExpressionKind::Uninitialized, type, location, {});
}

Expression* make_integer(Context& context, const Type* type, uint64_t value, SourceLocation location) {
  Expression* literal = make_prvalue(context, ExpressionKind::Integer, type, location);
  literal->integer = extend_to(type, value);
  return literal;
}

const Expression* make_literal_zero(Context& context, SourceLocation location) {
  Expression* zero = make_integer(context, context.builtin(TypeKind::Int), 0, location);
  zero->is_null_literal = true;
  return zero;
}

const Expression* make_bool(Context& context, bool value, SourceLocation location) {
  return make_integer(context, context.builtin(TypeKind::Bool), value, location);
}

const Expression* make_zero(Context& context, const Type* type, SourceLocation location) {
  if (type->is_integer_or_enumeration()) return make_integer(context, type, 0, location);
  return make_prvalue(context, type->is_floating() ? ExpressionKind::Floating : ExpressionKind::Zero, type, location);
}

Expression* make_cast(Context& context, CastKind kind, const Expression* operand, const Type* type,
                      ValueCategory category) {
  Expression* cast = make_expression(context, ExpressionKind::Cast, type, category, operand->location, {&operand, 1});
  cast->cast = kind;
  return cast;
}

const Expression* make_comma(Context& context, const Expression* first, const Expression* second) {
  const Expression* operands[] = {discard(context, first), second};
  return make_expression(context, ExpressionKind::Comma, second->type, second->category, second->location, operands);
}

const Expression* make_braced_list(Context& context, Expressions items, SourceLocation location) {
  return make_expression(context, ExpressionKind::BracedList, context.builtin(TypeKind::Unresolved),
                         ValueCategory::Prvalue, location, items);
}

const Expression* parenthesize(Context& context, const Expression* inner) {
  if (inner->is_parenthesized || inner->is_prvalue()) return inner;
  Expression* marked = copy_of(context, *inner);
  marked->is_parenthesized = true;
  return marked;
}

const Expression* make_field_address(Context& context, Field& field, SourceLocation location) {
  if (field.bit_width || field.type->is_reference())
    throw Rejection(location, "cannot form a pointer to member '{}'", field.name);
  if (field.owner().source->anonymous_field)
    reject_unsupported(location, "a pointer to a member of an anonymous union is");
  if (context.is_substituting()) check_access(context, field.owner(), field, location);
  Expression* pointer = make_prvalue(context, ExpressionKind::MemberAddress,
                                     context.types.member_pointer(field.owner().type, field.type), location);
  pointer->field = &field;
  return pointer;
}

const Expression* make_throw(Context& context, SourceLocation location) {
  const Type* nothing = context.builtin(TypeKind::Void);
  Expression* trap = make_prvalue(context, ExpressionKind::Call, nothing, location);
  trap->function = make_bare_function(context, context.names.intern("__trap"), context.types.function(nothing, {}),
                                      *context.global, location);
  trap->function->space = ExecutionSpace::Device;
  trap->function->builtin = {.name = ir::info(ir::Op::Trap).name, .op = ir::Op::Trap, .operand = {}};
  return make_prvalue(context, ExpressionKind::Throw, nothing, location, {trap});
}

Expression* copy_of(Context& context, const Expression& expression) {
  return context.arena.make<Expression>(expression);
}

Expression* make_variable_reference(Context& context, Variable& variable, SourceLocation location) {
  Expression* reference = make_expression(context, ExpressionKind::Variable, variable.type->without_reference(),
                                          ValueCategory::Lvalue, location);
  reference->variable = &variable;
  reference->declared_type = variable.type;
  return reference;
}

const Expression* make_function_reference(Context& context, Function& function, SourceLocation location) {
  note_use(context, function, location);
  const Type* type = type_with_noexcept(context, function);
  Expression* reference = make_expression(context, ExpressionKind::Function, type, ValueCategory::Lvalue, location);
  reference->function = &function;
  reference->declared_type = type;
  return reference;
}

const Expression* make_this_object(Context& context, const Function& function, SourceLocation location) {
  const Type* object = context.types.qualified(function.owner()->type, function.type->this_qualifiers);
  return make_dereference(context,
                          make_prvalue(context, ExpressionKind::This, context.types.pointer_to(object), location));
}

const Expression* make_dereference(Context& context, const Expression* pointer) {
  return make_expression(context, ExpressionKind::Dereference, pointer->type->element, ValueCategory::Lvalue,
                         pointer->location, {&pointer, 1});
}

const Expression* make_address(Context& context, const Expression* glvalue) {
  return make_prvalue(context, ExpressionKind::AddressOf, context.types.pointer_to(glvalue->type), glvalue->location,
                      {glvalue});
}

Expression* make_member(Context& context, const Expression* object, Field& field, SourceLocation location) {
  Class& owner = field.owner();
  object = materialize(context, object);
  Field* anonymous = owner.source->anonymous_field;
  if (anonymous && object->type->record != &owner) object = make_member(context, object, *anonymous, location);
  object = to_base(context, object, owner);
  if (!context.is_unevaluated) require_complete(context, owner, location);
  const Qualifiers inherited = object->type->qualifiers & (field.is_mutable ? kVolatile : kConst | kVolatile);
  const bool is_reference = field.type->is_reference();
  Expression* member =
      make_expression(context, ExpressionKind::Member,
                      is_reference ? field.type->element : context.types.qualified(field.type, inherited),
                      is_reference ? ValueCategory::Lvalue : object->category, location, {&object, 1});
  member->field = &field;
  member->declared_type = field.type;
  return member;
}

const Expression* make_element(Context& context, const Expression* array, uint64_t index) {
  const Expression* first = decay(context, array);
  Expression* pointer =
      make_prvalue(context, ExpressionKind::PointerOffset, first->type, array->location,
                   {first, make_integer(context, context.types.difference_type(), index, array->location)});
  pointer->op = Operator::Add;
  const Expression* element = make_dereference(context, pointer);
  return array->is_lvalue() ? element : as_xvalue(context, element);
}

Variable& make_static_constant(Context& context, std::string_view name, Declaration& parent, const Type* type,
                               const Expression& initializer) {
  auto* constant = context.make_declaration<Variable>(nullptr, initializer.location, &parent);
  constant->name = name;
  context.assign_discriminator(*constant);
  constant->type = type;
  constant->storage = Storage::Static;
  constant->space = MemorySpace::Host;
  constant->is_constexpr = constant->has_internal_linkage = true;
  constant->initializer = &initializer;
  constant->source = context.arena.make<VariableSource>();
  constant->source->progress = Progress::Done;
  return *constant;
}

const Expression* NamedValues::add(const Expression* value) {
  auto* variable = context_.make_declaration<Variable>(nullptr, where_, context_.scope->owner);
  variable->type = value->type;
  variable->initializer = value;
  named_.push_back(variable);
  return decay(context_, make_variable_reference(context_, *variable, where_));
}

const Expression* NamedValues::finish(const Expression* prvalue) {
  for (; !named_.empty(); named_.pop_back()) {
    Expression* let = make_prvalue(context_, ExpressionKind::Let, prvalue->type, where_, {prvalue});
    let->variable = named_.back();
    prvalue = let;
  }
  return prvalue;
}

const Expression* resolved(Context& context, const Expression* expression) {
  if (!expression->type->is(TypeKind::Unresolved)) return expression;
  if (!expression->is(ExpressionKind::Overloads)) {
    const bool is_list = !expression->is(ExpressionKind::BoundMemberPointer);
    throw Rejection(
        expression->location, "{}",
        is_list ? "an initializer list cannot be used here" : "reference to non-static member function must be called");
  }
  const OverloadSet& set = *expression->overloads;
  if (Function* only = select_by_type(context, set, nullptr)) return refer_to_selected(context, *expression, *only);
  if (set.declarations.empty())
    throw Rejection(expression->location, "use of undeclared identifier '{}'", set.identifier->text());
  throw Rejection(expression->location,
                  "reference to overloaded function '{}' could not be resolved; did you mean to call it?",
                  set.identifier->text());
}

const Expression* decay(Context& context, const Expression* expression) {
  expression = resolved(context, expression);
  const Type* type = expression->type;
  if (type->is_array())
    return make_cast(context, CastKind::ArrayToPointer, materialize(context, expression),
                     context.types.pointer_to(type->element));
  if (type->is_function()) return make_address(context, expression);
  if (expression->is_prvalue() || type->is_class()) return expression;
  if (type->is_void()) return discard(context, expression);
  const bool names_variable =
      expression->is(ExpressionKind::Variable) || (expression->is(ExpressionKind::Member) && expression->variable);
  if (const Expression* literal = names_variable ? folded(context, *expression) : nullptr) return literal;
  if (expression->is(ExpressionKind::Conditional)) {
    // Choosing between values is cheaper than choosing between addresses, and leaves variables in registers.
    return make_prvalue(
        context, ExpressionKind::Conditional, type, expression->location,
        {expression->operands[0], decay(context, expression->operands[1]), decay(context, expression->operands[2])});
  }
  return make_cast(context, CastKind::Load, expression, type);
}

const Type* bound_type(const Expression& expression) {
  const Type* declared = expression.declared_type;
  const bool is_qualified = expression.is_prvalue() && declared && declared->is_class();
  return is_qualified && declared->unqualified == expression.type ? declared : expression.type;
}

const Expression* materialize(Context& context, const Expression* expression) {
  if (expression->is_glvalue()) return expression;
  require_complete(context, expression->type, expression->location, "a temporary has");
  note_destruction(context, expression->type, expression->location);
  return make_expression(context, ExpressionKind::Temporary, bound_type(*expression), ValueCategory::Xvalue,
                         expression->location, {&expression, 1});
}

const Expression* as_xvalue(Context& context, const Expression* glvalue) {
  if (!glvalue->is_lvalue() || glvalue->type->is_function() || bit_field_of(*glvalue)) return glvalue;
  return make_cast(context, CastKind::NoOp, glvalue, glvalue->type, ValueCategory::Xvalue);
}

const Expression* discard(Context& context, const Expression* expression) {
  expression = resolved(context, expression);
  const Type* type = expression->type;
  if (type->is_void() && expression->is_prvalue()) return expression;
  const bool names_object = expression->is(ExpressionKind::Variable) || expression->is(ExpressionKind::Dereference) ||
                            expression->is(ExpressionKind::Member);
  if (type->is_class() || type->is_array()) {
    expression = materialize(context, expression);
  } else if (type->is_volatile() && !type->is_void() && names_object) {
    expression = decay(context, expression);
  }
  return make_cast(context, CastKind::ToVoid, expression, context.builtin(TypeKind::Void));
}

const Expression* to_base(Context& context, const Expression* expression, Class& base) {
  const bool is_pointer = expression->type->is_pointer();
  const Type* derived = is_pointer ? expression->type->element : expression->type;
  if (derived->record == &base) return expression;
  const Type* type = context.types.qualified(base.type, derived->qualifiers);
  Expression* cast = make_cast(context, CastKind::DerivedToBase, expression,
                               is_pointer ? context.types.pointer_to(type) : type, expression->category);
  cast->path = path_to_base(context, *derived->record, base, expression->location);
  return cast;
}

const Expression* to_accessible_base(Context& context, const Expression* expression, Class& base) {
  const Expression* converted = to_base(context, expression, base);
  if (converted == expression || !context.is_substituting()) return converted;
  Class& derived = *(expression->type->is_pointer() ? expression->type->element : expression->type)->record;
  if (!is_accessible_base(context, derived, base))
    throw Rejection(expression->location, "'{}' is not a public base of '{}'", base.name, derived.name);
  return converted;
}

const Expression* convert_arithmetic(Context& context, const Expression* prvalue, const Type* type) {
  if (prvalue->type == type->unqualified) return prvalue;
  const bool fits = type->is_integer_or_enumeration() && type->integer_bits() <= 64;
  if (prvalue->is(ExpressionKind::Integer) && fits)
    return make_integer(context, type, prvalue->integer, prvalue->location);
  const bool is_boolean = type->is_bool() || (type->is_enumeration() && type->enumeration->underlying->is_bool());
  if (!is_boolean) return make_cast(context, CastKind::Arithmetic, prvalue, type);
  const Expression* truth = prvalue->type->is_bool()
                                ? prvalue
                                : make_cast(context, CastKind::ToBool, prvalue, context.builtin(TypeKind::Bool));
  return type->is_bool() ? truth : make_cast(context, CastKind::Arithmetic, truth, type);
}

const Expression* promote(Context& context, const Expression* expression) {
  const Expression* value = decay(context, expression);
  return convert_arithmetic(context, value, promoted_type(context, value->type, bit_field_of(*expression)));
}

const Type* promoted_type(Context& context, const Type* type, const Field* bit_field) {
  type = type->unqualified;
  if (type->is_enumeration()) return type->enumeration->is_scoped ? type : type->enumeration->promoted;
  if (!type->is_integer()) return type;
  if (bit_field && *bit_field->bit_width <= 32) {
    return context.builtin(*bit_field->bit_width == 32 && !type->is_signed() ? TypeKind::UnsignedInt : TypeKind::Int);
  }
  if (type->is(TypeKind::Char32)) return context.builtin(TypeKind::UnsignedInt);
  return type->kind < TypeKind::Int ? context.builtin(TypeKind::Int) : type;
}

const Type* common_arithmetic_type(Context& context, const Type* a, const Type* b) {
  if (a->kind < b->kind) std::swap(a, b);
  if (a->is_floating() || !a->is_signed() || b->is_signed() || conversion_rank(a->kind) == conversion_rank(b->kind))
    return a;
  if (a->integer_bits() > b->integer_bits()) return a;
  return context.builtin(static_cast<TypeKind>(static_cast<int>(a->kind) + 1));  // long long and unsigned long
}

const Field* bit_field_of(const Expression& expression) {
  switch (expression.kind) {
    case ExpressionKind::Member:
      return expression.field->bit_width ? expression.field : nullptr;
    case ExpressionKind::Assign:
    case ExpressionKind::CompoundAssign:
      return bit_field_of(expression.operand(0));
    case ExpressionKind::Comma:
      return bit_field_of(expression.operand(1));
    default:
      return nullptr;
  }
}

bool is_null_constant(const Expression& expression) {
  return expression.is_null_literal || expression.type->is_null_pointer();
}

bool is_unscoped_or_integer(const Type* type) {
  return type->is_integer() || (type->is_enumeration() && !type->enumeration->is_scoped);
}

bool is_unscoped_or_arithmetic(const Type* type) { return type->is_floating() || is_unscoped_or_integer(type); }

uint64_t extend_to(const Type* type, uint64_t value) {
  const unsigned bits = type->integer_bits();
  if (bits == 1) return value != 0;
  if (bits >= 64) return value;
  const uint64_t shifted = value << (64 - bits);
  return type->is_signed() ? static_cast<uint64_t>(static_cast<int64_t>(shifted) >> (64 - bits))
                           : shifted >> (64 - bits);
}

void note_use(Context& context, Function& function, SourceLocation where, Class* named) {
  FunctionSource& source = *function.source;
  if (is_deleted(context, function)) {
    throw Rejection(where, "use of deleted function '{}'", qualified_name(function))
        .note(function.location, "'{}' is {} deleted here", function.name,
              source.is_defaulted ? "implicitly" : "explicitly");
  }
  if (Class* owner = function.owner()) check_access(context, named ? *named : *owner, function, where);
  if (context.user && !context.is_unevaluated) check_execution_space(context, function, where);
  if (context.host_survey && !context.is_unevaluated) context.host_survey->used.push_back(&function);
  if (!source.first_use.is_valid()) {
    source.first_use = where;
    source.first_user = context.user;
    source.instantiation_depth =
        context.user ? context.user->source->instantiation_depth + (function.primary || function.parent->primary) : 0;
  }
  if (!contains_auto(function.result_type())) return;
  define_function(context, function);
  if (source.progress == Progress::Failed) throw in_function(function, source.errors[0]).hard();
  if (contains_auto(function.result_type())) {
    throw Rejection(where, "function '{}' with deduced return type cannot be used before it is defined", function.name);
  }
}

}  // namespace wavecc::sema
