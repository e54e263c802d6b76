// Checks a function's body when it is first needed, and its return statements.
#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"
#include "sema/host_survey.h"
#include "sema/statements/statements.h"
#include "sema/templates/templates.h"
#include "sema/unread_macros.h"
#include "support/error.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

constexpr size_t kMaxErrorsKept = 32;

void set_result_type(Context& context, Function& function, const Type* result) {
  Type shape = *function.type;
  shape.element = result;
  function.type = context.types.intern(shape);
}

void deduce_result(Context& context, Function& function, const Expression* value, SourceLocation where) {
  const Type* declared = function.source->declared_type->element;
  if (value && value->is(ExpressionKind::BracedList))
    throw Rejection(where, "cannot deduce return type from initializer list");
  const Type* result =
      deduce_auto(context, declared, value ? *value : *make_zero(context, context.builtin(TypeKind::Void), where));
  if (!result->is_class()) result = result->unqualified;
  if (!contains_auto(function.result_type()) && result != function.result_type()) {
    throw Rejection(where, "return type deduced as '{}' here but deduced as '{}' in earlier return statement",
                    to_string(result), to_string(function.result_type()));
  }
  set_result_type(context, function, result);
}

// A local variable that is returned is moved from, if that is possible. From C++20 on, so is what a local rvalue
// reference refers to ([class.copy.elision]).
const Expression* initialize_result(Context& context, const Function& function, const Expression* value) {
  const Type* type = function.result_type();
  const Variable* local = value->is(ExpressionKind::Variable) ? value->variable : nullptr;
  const bool is_twenty = context.preprocessor.standard() >= 20;
  const bool is_movable = local && local->storage != Storage::Static && value->type->is_class() &&
                          !value->type->is_volatile() &&
                          (!local->type->is_reference() || (is_twenty && local->type->is(TypeKind::RvalueReference)));
  if (is_movable && type->is_class()) {
    const Expression* result = nullptr;
    if (!substitution_failure([&] { result = copy_initialize(context, type, as_xvalue(context, value)); }))
      return result;
  }
  return copy_initialize(context, type, value);
}

void note_named_result(Context& context, Function& function, const Expression& value) {
  Variable* local = value.is(ExpressionKind::Variable) ? value.variable : nullptr;
  const bool may_be_result = local && local->storage == Storage::Automatic && local->parent == &function &&
                             local->type->is_class() && local->type->record == function.result_type()->record &&
                             !local->type->is_volatile() && !local->is_constexpr && local->alignment == 0;
  const bool agrees = !std::exchange(context.body->has_returned, true) || function.named_result == local;
  function.named_result = may_be_result && agrees ? local : nullptr;
}

void parse_launch_bounds(Context& context, Function& function) {
  auto parse_bound = [&] {
    const SourceLocation where = context.here();
    const int64_t value = parse_constant_integer(context, "launch bound");
    if (value < 0 || value > INT32_MAX) throw Rejection(where, "launch bound {} is out of range", value);
    return static_cast<uint32_t>(value);
  };
  for (const FunctionDeclaration& declaration : function.source->declarations) {
    if (declaration.launch_bounds) {
      const Detour detour(context, declaration.launch_bounds + 1, declaration.scope);
      function.launch_bounds.max_threads = parse_bound();
      if (context.accept(comma)) function.launch_bounds.min_blocks = parse_bound();
    }
    if (declaration.max_registers) {
      const Detour detour(context, declaration.max_registers + 1, declaration.scope);
      function.launch_bounds.max_registers = parse_bound();
    }
  }
}

void check_written_body(Context& context, Function& function, const FunctionDeclaration& definition) {
  if (context.at(kw_try)) reject_unsupported(context.here(), "exceptions are");
  if (function.type->is_variadic && function.space == ExecutionSpace::Kernel)
    throw Rejection(function.location, "a kernel cannot be variadic");
  parse_launch_bounds(context, function);
  for (const Parameter& parameter : definition.parameters) {
    Variable& variable = *parameter.variable;
    if (!variable.type->is_reference()) require_complete(context, variable.type, variable.location, "parameter has");
    function.parameters.push_back(&variable);
  }
  if (function.parameters.size() != function.type->parameters.size())
    throw Rejection(function.location, "a function definition must list its parameters");
  if (function.result_type()->is_class())
    require_complete(context, function.result_type(), function.location, "result has");
  if (function.function_kind == FunctionKind::Constructor) check_member_initializers(context, function);
  function.body = parse_compound(context);
  if (contains_auto(function.result_type()) && !context.body->has_errors())
    deduce_result(context, function, nullptr, function.location);
  for (const auto& [name, label] : context.body->labels) {
    if (!label.is_defined && !context.body->has_errors())
      throw Rejection(label.first_use, "use of undeclared label '{}'", name);
  }
}

// A declaration with a body that failed to parse is the reason why there is no definition.
void report_broken_definition(const Function& function) {
  const FunctionSource& source = *function.source;
  for (const Entry* entry = source.home ? source.home->find(source.identifier) : nullptr; entry; entry = entry->next) {
    if (entry->failure && entry->placed.item && entry->placed.item->body) throw Rejection(*entry->failure);
  }
}

// False if there is no definition.
bool check_function(Context& context, Function& function) {
  FunctionSource& source = *function.source;
  if (source.instantiation_depth > kMaxInstantiationDepth) {
    throw InputError(formatted("recursive template instantiation exceeded maximum depth of {}", kMaxInstantiationDepth),
                     source.first_use);
  }
  find_definition(context, function);
  const bool is_synthesized = source.forwards_to || source.deallocates ||
                              (source.definition ? source.definition->is_defaulted : source.is_defaulted);
  if (!is_synthesized && !source.definition) report_broken_definition(function);
  if ((!is_synthesized && !source.definition) || source.is_deleted) return false;
  Class* owner = function.owner();
  if (owner && function.has_this) require_complete(context, *owner, function.location);
  if (is_synthesized) {
    context.scope = make_scope(context, ScopeKind::Block,
                               source.definition ? source.definition->scope : owner->source->scope, &function);
    synthesize_function(context, function);
    return true;
  }
  context.token = source.definition->item->body;
  if (!slice_if_surveyed(context, function, context.token)) require_macros_of_body(context, *source.definition->item);
  context.scope = source.definition->scope;
  std::optional<Expansion> expansion = owner ? owner->source->expansion : std::nullopt;
  const Override around_lambda(context.expansion, expansion ? &*expansion : nullptr);
  check_written_body(context, function, *source.definition);
  return true;
}

}  // namespace

bool define_function(Context& context, Function& function) {
  FunctionSource& source = *function.source;
  if (source.progress != Progress::Pending) return source.progress == Progress::Done && function.body;
  const Instantiating instantiating(context, function.location);
  const Detour detour(context, nullptr, nullptr);
  context.point_of_instantiation = nullptr;
  BodyState body;
  body.function = context.user = &function;
  context.body = &body;
  source.progress = Progress::Running;
  bool is_defined = false;
  try {
    is_defined = check_function(context, function);
  } catch (const Rejection& rejection) {
    add_body_error(context, rejection);
  }
  source.progress = body.has_errors() ? Progress::Failed : Progress::Done;
  if (body.has_errors()) context.failed_functions.push_back(&function);
  return is_defined && !body.has_errors();
}

void add_body_error(Context& context, const Rejection& rejection) {
  std::vector<Rejection>& errors = context.body->function->source->errors;
  if (errors.size() < kMaxErrorsKept && (errors.empty() || rejection.location().is_valid()))
    errors.push_back(rejection);
}

void add_host_use(Context& context, const Rejection& rejection) {
  if (!context.user || context.is_unevaluated) return;
  std::vector<Rejection>& uses = context.user->source->host_uses;
  if (uses.size() < kMaxErrorsKept) uses.push_back(rejection);
}

Rejection in_function(const Function& innermost, Rejection rejection) {
  unsigned steps = 0;
  for (const Function* function = &innermost; function && steps++ < kMaxInstantiationDepth;
       function = function->source->first_user) {
    const FunctionSource& source = *function->source;
    const bool is_instance = source.definition && source.definition->scope->is_instantiation;
    if (!source.first_use.is_valid() || (!is_instance && !source.is_defaulted)) break;
    rejection = rejection.requested_at(source.first_use,
                                       formatted("in {} '{}' requested here",
                                                 function->primary ? "instantiation of function template specialization"
                                                 : is_instance     ? "instantiation of member function"
                                                                   : "implicit definition of",
                                                 qualified_name(*function)));
  }
  return rejection;
}

const Statement* check_return(Context& context, const Expression* value, SourceLocation where) {
  Function& function = *context.body->function;
  if (contains_auto(function.source->declared_type->element)) deduce_result(context, function, value, where);
  if (!function.result_type()->is_void()) {
    if (!value) throw Rejection(where, "non-void function '{}' should return a value", function.name);
    note_named_result(context, function, *value);
    value = initialize_result(context, function, value);
  } else if (value && !value->type->is_void()) {
    throw Rejection(value->location, "void function '{}' should not return a value", function.name);
  }
  return make_statement(context, StatementKind::Return, where, value);
}

}  // namespace wavecc::sema
