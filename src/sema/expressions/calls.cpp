// Calls: of overload sets, function pointers, member pointers and objects.
#include <vector>

#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/constants/constant.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/launches.h"
#include "sema/expressions/overloads.h"
#include "sema/expressions/standard_library.h"
#include "sema/statements/statements.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

namespace {

// Where g++ says that the call before the cursor is: at its opening parenthesis, or a constructor's closing bracket.
SourceLocation place_of_call(const Cursor& caller, const Function& function, SourceLocation where) {
  if (!caller.token || caller.tests_validity) return where;
  const Token* close = caller.token - 1;
  if (function.function_kind == FunctionKind::Constructor)
    return close->is_any_of(TokenKind::right_paren, TokenKind::right_brace) ? close->location : where;
  if (!close->is(TokenKind::right_paren)) return where;
  const Token* open = close;
  while (!open->is_opening_bracket() || open->closer() != close) --open;
  return open->location;
}

const Expression* default_argument(Context& context, const Function& function, size_t index, SourceLocation where) {
  for (const FunctionDeclaration& declaration : function.source->declarations) {
    const Token* token =
        index < declaration.parameters.size() ? declaration.parameters[index].default_argument : nullptr;
    if (!token) continue;
    Scope* scope = make_scope(context, ScopeKind::Block, declaration.scope);
    scope->this_type = nullptr;
    const Cursor caller = context;
    Detour detour(context, token, scope);
    detour.keep_user();
    context.call_site = caller.calling_scope ? caller.call_site : place_of_call(caller, function, where);
    context.calling_scope = caller.calling_scope ? caller.calling_scope : caller.scope;
    const Instantiating may_recurse(context, where);
    return copy_initialize(context, function.type->parameters[index], parse_initializer_clause(context));
  }
  throw Rejection(where, "too few arguments to function call, expected {}, have {}", function.type->parameters.size(),
                  index);
}

const Expression* promote_variadic(Context& context, const Expression* argument) {
  argument = resolved(context, argument);
  if (argument->type->is_void())
    throw Rejection(argument->location, "cannot pass expression of type 'void' to a variadic function");
  if (argument->type->is_class())
    return context.is_unevaluated ? argument : copy_initialize(context, argument->type, argument);
  const Expression* value = promote(context, argument);
  return value->type->is_floating() && value->type->kind < TypeKind::Double
             ? convert_arithmetic(context, value, context.builtin(TypeKind::Double))
             : value;
}

Expression* make_call(Context& context, ExpressionKind kind, const Type* result, SourceLocation where,
                      Expressions operands) {
  if (result->is_class() && !context.is_unevaluated) require_complete(context, result, where, "call returns");
  Expression* call = make_result(context, kind, result, where, operands);
  if (result->is_class()) call->declared_type = result;
  return call;
}

const Expression* call_indirectly(Context& context, ExpressionKind kind, const Type* type, Expressions callee,
                                  Expressions arguments, SourceLocation where) {
  std::vector<const Expression*> operands = convert_arguments(context, type, nullptr, arguments, where);
  operands.insert(operands.begin(), callee.begin(), callee.end());
  return make_call(context, kind, type->element, where, operands);
}

// The object that an unqualified member function is called on: *this, if there is one of the right class.
const Expression* implied_object(Context& context, const OverloadSet& set, SourceLocation where) {
  const Type* pointer = context.scope->this_type;
  Class* owner = set.declarations.empty() ? nullptr : set.declarations[0]->parent->as<Class>();
  if (!pointer || !owner || !is_reference_related(context, pointer->element, owner->type)) return nullptr;
  // It is only a stand-in, because a lambda need not have captured `this` to call a static member.
  const Override unevaluated(context.is_unevaluated, true);
  return make_placeholder(context, context.types.lvalue_reference_to(refer_to_this(context, where)->type->element),
                          where);
}

bool is_overloaded(const Expression& callee) {
  return callee.is(ExpressionKind::Overloads) && !(callee.overloads->is_address && callee.overloads->qualifier);
}

const Expression* call_overloads(Context& context, const Expression& callee, Expressions arguments,
                                 SourceLocation where, IfNoneFits outcome) {
  const OverloadSet& set = *callee.overloads;
  Found found;
  found.declarations.append(set.declarations);
  if (set.wants_argument_lookup && !callee.is_parenthesized && !set.is_address) {
    lookup_by_arguments(context, {set.identifier, set.name_token, callee.location}, arguments, found);
  }
  if (found.declarations.empty()) {
    context.preprocessor.require_full_headers();
    if (outcome == IfNoneFits::GiveNull) return nullptr;
    const std::string_view name = set.identifier->text();
    // The host compiler declares these itself, so that no header does.
    if (name.starts_with("__builtin_") || name.starts_with("__atomic_") || name.starts_with("__sync_"))
      reject_unsupported(callee.location, formatted("'{}' is", name));
    throw Rejection(callee.location, "use of undeclared identifier '{}'", name);
  }
  const Expression* object = set.object ? set.object : implied_object(context, set, callee.location);
  Candidates candidates(context, callee.location);
  candidates.add_all(found.declarations,
                     {.object = object, .arguments = arguments, .template_arguments = set.arguments});
  const Candidate* best = candidates.best();
  if (!best && outcome == IfNoneFits::GiveNull) return nullptr;
  if (!best) throw candidates.failure(set.object ? "member function" : "function", found.declarations[0]->name);
  Function& function = *best->function;
  // The host's sized operator delete only calls the plain one ([new.delete.single]), which the device has.
  const bool is_sized_delete = function.space == ExecutionSpace::Host && function.parent == context.global &&
                               function.name.starts_with("operator delete") && arguments.size() > 1 &&
                               function.type->parameters[1] == context.types.size_type();
  if (is_sized_delete && context.origin_of(function.location) == FileOrigin::system) {
    SmallVector<const Expression*, 2> unsized{arguments[0]};
    unsized.append(arguments.subspan(2));
    const Expression* call = call_overloads(context, callee, unsized, where, outcome);
    return call ? make_comma(context, arguments[1], call) : nullptr;
  }
  if (!set.object)
    object = object && function.has_this ? make_dereference(context, refer_to_this(context, callee.location)) : nullptr;
  if (function.has_this && !object)
    throw Rejection(callee.location, "call to non-static member function without an object argument");
  // x.Base::f() goes through Base, which may matter if f's class is a base more than once.
  Class* through = set.qualifier && function.has_this ? set.qualifier->as<Class>() : nullptr;
  if (through) object = to_base(context, materialize(context, object), *through);
  return build_call(context, function, object, arguments, where, set.qualifier != nullptr);
}

const Expression* call_object(Context& context, const Expression* object, Expressions arguments, SourceLocation where,
                              IfNoneFits outcome) {
  Class& record = *object->type->record;
  const Found found =
      lookup_member(context, record, {context.names.of_operator(TokenKind::left_paren), nullptr, where});
  Candidates candidates(context, where);
  candidates.add_all(found.declarations, {.object = object, .arguments = arguments});
  if (const Candidate* best = candidates.best()) return build_call(context, *best->function, object, arguments, where);
  for (const Declaration* declaration : conversion_functions(context, record)) {
    const Type* result = declaration->as<Function>() ? declaration->as<Function>()->result_type() : nullptr;
    if (result && result->element && result->element->is_function() && !candidates.any_viable()) {
      return check_call(context, copy_initialize(context, result, object), arguments, where);
    }
  }
  if (outcome == IfNoneFits::GiveNull) return nullptr;
  if (found.empty()) throw Rejection(where, "type '{}' does not provide a call operator", to_string(object->type));
  throw candidates.with_notes(Rejection(where, "{} call to object of type '{}'",
                                        candidates.any_viable() ? "ambiguous" : "no matching function for",
                                        to_string(object->type)));
}

bool needs_virtual_dispatch(const Function& function, const Expression& object) {
  if (!function.is_virtual || function.is_final) return false;
  // A using-declaration can make lookup find a function that has been overridden.
  if (object.type->record->is_final) return is_overridden_in(*object.type->record, function);
  const bool is_whole_object =
      object.is_prvalue() || (object.is(ExpressionKind::Variable) && !object.variable->type->is_reference());
  return !is_whole_object || object.type->record != function.owner();
}

}  // namespace

// [expr.const]. The exception is a call in another consteval function, whose arguments may be unknown.
const Expression* evaluate_now(Context& context, const Expression* call) {
  const Type* type = call->type;
  if (context.is_unevaluated || !context.user || context.user->is_consteval || type->is_void()) return call;
  TypeTable& types = context.types;
  const Type* held = call->is_prvalue() ? types.qualified(type, kConst) : types.lvalue_reference_to(type);
  Variable& result = make_static_constant(context, "consteval", *context.user, held, *call);
  NotConstant why;
  if (has_constant_initializer(context.unit, result, &why)) {
    const Expression* value = make_variable_reference(context, result, call->location);
    if (call->is_glvalue()) return call->is_lvalue() ? value : as_xvalue(context, value);
    return make_cast(context, CastKind::Load, value, type);
  }
  // The function around it may itself be called only while compiling.
  add_host_use(context, Rejection(call->location, "call to consteval function '{}' is not a constant expression",
                                  qualified_name(*call->function))
                            .note(why.location, "{}", why.reason));
  return call;
}

std::vector<const Expression*> convert_arguments(Context& context, const Type* type, const Function* function,
                                                 Expressions arguments, SourceLocation where) {
  const std::span<const Type* const> parameters = type->parameters;
  if (arguments.size() > parameters.size() ? !type->is_variadic : arguments.size() < parameters.size() && !function) {
    throw Rejection(where, "too {} arguments to function call, expected {}, have {}",
                    arguments.size() > parameters.size() ? "many" : "few", parameters.size(), arguments.size());
  }
  std::vector<const Expression*> converted;
  for (size_t index = 0; index < parameters.size(); ++index) {
    converted.push_back(index < arguments.size() ? copy_initialize(context, parameters[index], arguments[index])
                                                 : default_argument(context, *function, index, where));
    note_destruction(context, parameters[index], where);
    if (Class* record = parameters[index]->record; record && is_abstract(*record))
      throw Rejection(where, "parameter type '{}' is an abstract class", qualified_name(*record));
  }
  for (size_t index = parameters.size(); index < arguments.size(); ++index)
    converted.push_back(promote_variadic(context, arguments[index]));
  return converted;
}

const Expression* build_call(Context& context, Function& function, const Expression* object, Expressions arguments,
                             SourceLocation where, bool is_qualified) {
  if (function.space == ExecutionSpace::Kernel && !context.is_unevaluated) {
    throw Rejection(where, "call to __global__ function '{}' from device code", function.name)
        .note(function.location, "'{}' declared here", function.name);
  }
  if (function.space == ExecutionSpace::Host && function.is_noreturn && function.result_type()->is_void() &&
      !context.is_unevaluated && is_in_standard_library(context)) {
    return make_throw(context, where);
  }
  if (const Expression* call = call_device_runtime(context, function, arguments, where)) return call;
  note_use(context, function, where, object ? object->type->record : nullptr);
  std::vector<const Expression*> operands = convert_arguments(context, function.type, &function, arguments, where);
  bool is_virtual = false;
  if (function.has_this) {
    if (!context.is_unevaluated) require_complete(context, *object->type->record, where);
    is_virtual = !is_qualified && needs_virtual_dispatch(function, *object);
    operands.insert(operands.begin(), to_base(context, materialize(context, object), *function.owner()));
    if (function.function_kind == FunctionKind::Destructor && is_trivial(context, function))
      return discard(context, operands[0]);
    if (function.source->is_defaulted && operands.size() == 2 && is_trivial(context, function)) {
      operands[1] = make_cast(context, CastKind::Load, operands[1], function.owner()->type);
      return make_expression(context, ExpressionKind::Assign, function.owner()->type, ValueCategory::Lvalue, where,
                             operands);
    }
  }
  Expression* call = make_call(context, ExpressionKind::Call, function.result_type(), where, operands);
  call->function = &function;
  call->is_virtual = is_virtual;
  const bool has_effects = object && !function.has_this && !object->is(ExpressionKind::Variable);
  const Expression* result = function.is_consteval ? evaluate_now(context, call) : call;
  return has_effects ? make_comma(context, object, result) : result;
}

const Expression* try_call(Context& context, const Expression* callee, Expressions arguments, SourceLocation where) {
  if (callee->type->is_class()) return call_object(context, callee, arguments, where, IfNoneFits::GiveNull);
  if (!is_overloaded(*callee)) return check_call(context, callee, arguments, where);
  return call_overloads(context, *callee, arguments, where, IfNoneFits::GiveNull);
}

const Expression* check_call(Context& context, const Expression* callee, Expressions arguments, SourceLocation where) {
  if (is_overloaded(*callee)) return call_overloads(context, *callee, arguments, where, IfNoneFits::Throw);
  if (callee->is(ExpressionKind::BoundMemberPointer)) {
    return call_indirectly(context, ExpressionKind::MemberPointerCall, callee->operand(1).type->element,
                           callee->operands, arguments, where);
  }
  callee = resolved(context, callee);
  if (callee->type->is_class()) return call_object(context, callee, arguments, where, IfNoneFits::Throw);
  const Expression* named = callee->is(ExpressionKind::AddressOf) ? callee->operands[0] : callee;
  if (named->is(ExpressionKind::Function)) return build_call(context, *named->function, nullptr, arguments, where);
  const Expression* pointer = decay(context, callee);
  if (!pointer->type->is_pointer() || !pointer->type->element->is_function()) {
    throw Rejection(where, "called object type '{}' is not a function or function pointer", to_string(callee->type));
  }
  return call_indirectly(context, ExpressionKind::IndirectCall, pointer->type->element, {&pointer, 1}, arguments,
                         where);
}

const Expression* call_member_or_free(Context& context, const Expression* object, std::string_view name, bool as_member,
                                      std::optional<WrittenArguments> template_arguments) {
  const SourceLocation where = object->location;
  OverloadSet set{.identifier = context.names.intern(name),
                  .declarations = {},
                  .arguments = template_arguments,
                  .wants_argument_lookup = !as_member};
  if (as_member) {
    const Found found = lookup_member(context, *object->type->record, {set.identifier, nullptr, where});
    if (found.declarations.empty() || !is_function_or_template(*found.declarations[0])) {
      throw Rejection(where, "'{}' is not a member function of '{}'", name, to_string(object->type));
    }
    set.declarations = context.arena.copy(found.declarations);
    set.object = object;
  }
  return check_call(context, make_overloads(context, set, where), {&object, as_member ? 0u : 1u}, where);
}

}  // namespace wavecc::sema
