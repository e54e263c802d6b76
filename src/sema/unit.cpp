// The front end's entry points. Rejections end here, as diagnostics.
#include "sema/unit.h"

#include <algorithm>
#include <unordered_set>

#include "sema/classes/classes.h"
#include "sema/classes/extended_lambdas.h"
#include "sema/context.h"
#include "sema/host_survey.h"
#include "sema/names/lookup.h"
#include "sema/roots.h"
#include "sema/statements/statements.h"
#include "sema/templates/binder.h"
#include "sema/templates/signatures.h"
#include "sema/templates/templates.h"
#include "support/error.h"

namespace wavecc::sema {

namespace {

void report_in(Context& context, const Function& function, const Rejection& error) {
  Rejection chained = in_function(function, error);
  if (context.unit.find_launch_origin && chained.lacks_users_line(context.diagnostics.sources())) {
    const Function* outermost = &function;
    for (unsigned steps = 0; outermost->source->first_user && steps < kMaxInstantiationDepth; ++steps)
      outermost = outermost->source->first_user;
    if (const SourceLocation origin = context.unit.find_launch_origin(*outermost); origin.is_valid())
      chained = chained.requested_at(origin, formatted("kernel '{}' is launched for this line", outermost->name));
  }
  chained.report(context.diagnostics);
}

// Errors in a body may not matter, if it was checked only for the sake of host code, so they wait until one does.
void report_failed_functions(Context& context) {
  for (const Function* function : std::exchange(context.failed_functions, {})) {
    for (const Rejection& error : function->source->errors) report_in(context, *function, error);
  }
}

// Runs `action` from the global scope; after an error, reports it and gives null or false.
template <typename Action>
auto reporting(Context& context, const Action& action) -> decltype(action()) {
  try {
    const Detour detour(context, nullptr, context.global->scope);
    return action();
  } catch (const Rejection& rejection) {
    report_failed_functions(context);
    rejection.report(context.diagnostics);
    return {};
  }
}

// The same for questions that have no way to say that they failed.
template <typename Action>
auto or_input_error(Context& context, const Action& action) -> decltype(action()) {
  try {
    const Detour detour(context, nullptr, context.global->scope);
    return action();
  } catch (const Rejection& rejection) {
    throw InputError(rejection.text(), rejection.location());
  }
}

// The roots that `is_wanted` picks by their syntax and that prove to be a T, each once.
template <typename T, typename Predicate>
std::vector<T*> collect_roots(Context& context, const Predicate& is_wanted) {
  std::vector<T*> all;
  std::unordered_set<const T*> seen;
  for (const Root& root : context.roots) {
    if (is_template(*root.placed.item) || !is_wanted(*root.placed.item)) continue;
    Declaration* declaration = reporting(context, [&] { return resolve_root(context, root); });
    T* found = declaration ? declaration->as<T>() : nullptr;
    if (found && seen.insert(found).second) all.push_back(found);
  }
  return all;
}

void check_assertions(Context& context) {
  for (const Placed& placed : std::exchange(context.assertions, {})) {
    const std::optional<Rejection> failure = try_static_assertion(context, placed);
    if (!failure) continue;
    report_failed_functions(context);
    failure->report(context.diagnostics);
  }
}

// `T x(1, 2);` rather than a prototype.
bool has_parenthesized_initializer(const Item& item) {
  return item.name_token[2].is_any_of(TokenKind::number, TokenKind::string, TokenKind::character, TokenKind::minus,
                                      TokenKind::kw_true, TokenKind::kw_false);
}

Template* find_kernel_template(Context& context, std::string_view name, SourceLocation where) {
  const Identifier* identifier = context.names.intern(name);
  Template* found = nullptr;
  for (const Root& root : context.roots) {
    const Item& item = *root.placed.item;
    if (item.name != identifier || !item.has(skim::kGlobal) || !is_template(item)) continue;
    if (where.is_valid() && item.name_token->location != where) continue;
    if (root.entry) {
      found = resolve_root(context, root)->as<Template>();
      continue;
    }
    const Detour detour(context, item.qualifier, root.placed.scope);
    for (Declaration* declaration :
         lookup_qualified(context, parse_qualifier(context, item.name_token), query_for(item.name_token))
             .declarations) {
      auto* pattern = declaration->as<Template>();
      if (pattern) find_template_definition(context, *pattern);
      if (pattern && pattern->source->definition && pattern->source->definition->item->name_token == item.name_token)
        found = pattern;
    }
  }
  if (!found)
    throw Rejection(where, "the host launches kernel template '{}', which the device pass does not see", name);
  return found;
}

// The host knows a value but not always its parameter's type, and does not say which arguments are packs.
TemplateArguments adopt_arguments(Context& context, const Template& pattern, TemplateArguments arguments,
                                  SourceLocation where) {
  if (arguments.size() != pattern.source->parameters().size())
    return complete_arguments(context, pattern, as_written(arguments, where), where);
  Binder binder(context, pattern);
  for (const TemplateArgument& argument : arguments) {
    if (binder.parameter().is_pack != (argument.kind == ArgumentKind::Pack))
      return complete_arguments(context, pattern, as_written(arguments, where), where);
    if (!binder.bind_deduced(argument)) throw binder.failure.worded();
  }
  return context.arena.copy(binder.arguments());
}

}  // namespace

Unit::Unit(std::span<const Token> tokens, Preprocessor& preprocessor, Diagnostics& diagnostics, EvaluationBudget budget,
           ExecutionSpace default_space)
    : evaluation_budget_(budget), context_(std::make_unique<Context>(*this, preprocessor, diagnostics)) {
  context_->default_space = default_space;
  index_unit(*context_, tokens);
}

Unit::~Unit() = default;

TypeTable& Unit::types() { return context_->types; }

Arena& Unit::arena() { return context_->arena; }

Diagnostics& Unit::diagnostics() { return context_->diagnostics; }

std::vector<Function*> Unit::kernels() {
  check_assertions(*context_);
  return collect_roots<Function>(*context_, [](const Item& item) {
    if (!item.has(skim::kGlobal)) return false;
    // What is neither a definition nor a prototype is broken, and resolving it says how.
    const Token* end = item.name_token;
    while (!skim::is_barrier(end) && !end->is(TokenKind::left_brace)) end = skim::skip_one(end);
    const bool is_prototype = item.is_function && end->is(TokenKind::semicolon);
    return item.is_explicit_instantiation ? !item.has(skim::kExtern) : item.body || !is_prototype;
  });
}

std::optional<std::vector<Function*>> Unit::kernels_used_by_host() { return survey_host_code(*context_); }

std::vector<Variable*> Unit::device_variables() {
  std::vector<Variable*> variables = collect_roots<Variable>(*context_, [](const Item& item) {
    if (item.has(skim::kGlobal | skim::kHost | skim::kShared) || item.is_explicit_instantiation) return false;
    return !item.is_function || (!item.body && has_parenthesized_initializer(item));
  });
  std::erase_if(variables, [](const Variable* variable) { return variable->space == MemorySpace::Host; });
  variables.insert(variables.end(), specialized_variables_.begin(), specialized_variables_.end());
  return variables;
}

std::vector<Function*> Unit::exported_functions() {
  std::vector<Function*> functions = collect_roots<Function>(*context_, [](const Item& item) {
    const bool is_private =
        item.has(skim::kGlobal | skim::kStatic | skim::kInline | skim::kForceInline | skim::kConstexpr);
    return !is_private && (item.is_explicit_instantiation ? !item.has(skim::kExtern) : item.body != nullptr);
  });
  std::erase_if(functions, [](const Function* function) { return function->has_internal_linkage; });
  return functions;
}

bool Unit::require_definition(Function& function) {
  Context& context = *context_;
  const bool is_defined = define_function(context, function);
  if (!has_errors(function)) return is_defined;
  if (!function.source->errors.empty()) context.failed_functions.push_back(&function);
  report_failed_functions(context);
  for (const Rejection& use : function.source->host_uses) report_in(context, function, use);
  WAVECC_ASSERT(context.diagnostics.has_errors());
  return false;
}

bool Unit::require_body(Function& function) {
  const bool is_defined = define_function(*context_, function);
  const bool is_asked_by_later_stage = context_->scope == nullptr && context_->user == nullptr;
  if (function.source->progress != Progress::Failed) return is_defined;
  // To say only that the call is not constant would turn the error into a substitution failure.
  if (!is_asked_by_later_stage) throw in_function(function, function.source->errors[0]).hard();
  return require_definition(function);
}

const Type* Unit::type_with_noexcept(Function& function) {
  return or_input_error(*context_, [&] { return sema::type_with_noexcept(*context_, function); });
}

bool Unit::has_errors(const Function& function) const {
  return !function.source->errors.empty() || !function.source->host_uses.empty();
}

bool Unit::require_definition(Variable& variable) {
  if (context_->scope) {  // an expression is being checked, and its error is this one
    define_variable(*context_, variable);
    return true;
  }
  return reporting(*context_, [&] {
    define_variable(*context_, variable);
    return true;
  });
}

void Unit::require_complete(Class& record) {
  if (!record.is_complete)
    or_input_error(*context_, [&] { sema::require_complete(*context_, record, record.location); });
}

Function* Unit::destructor_of(const Type* type) {
  if (!type->without_arrays()->is_class()) return nullptr;
  return or_input_error(*context_, [&] { return nontrivial_destructor(*context_, type); });
}

bool Unit::is_trivial_for_calls(const Type* type) {
  return or_input_error(*context_, [&] { return sema::is_trivial_for_calls(*context_, type); });
}

Namespace& Unit::global_namespace() { return *context_->global; }

Declaration* Unit::find_member(Declaration& scope, std::string_view name, SourceLocation where) {
  Context& context = *context_;
  return reporting(context, [&]() -> Declaration* {
    Query query{context.names.intern(name), nullptr, where, Wanted::TypeOrNamespace};
    Found found = lookup_qualified(context, scope, query);
    query.wanted = Wanted::Anything;
    if (found.empty()) found = lookup_qualified(context, scope, query);
    if (!found.single())
      throw Rejection(
          where, "the host uses '{}' in a kernel's template arguments, but device code has no one such thing", name);
    const Type* type = type_named_by(*found.single());
    return !type                    ? found.single()
           : type->is_class()       ? static_cast<Declaration*>(type->record)
           : type->is_enumeration() ? type->enumeration
                                    : found.single();
  });
}

Function* Unit::find_function(Declaration& scope, std::string_view name, TemplateArguments arguments,
                              std::span<const Type* const> parameters, SourceLocation where) {
  Context& context = *context_;
  return reporting(context, [&] {
    std::vector<Function*> matches;
    for (Declaration* declaration :
         lookup_qualified(context, scope, {context.names.intern(name), nullptr, where, Wanted::Anything})
             .declarations) {
      Function* function = arguments.empty() ? declaration->as<Function>() : nullptr;
      if (function && std::equal(parameters.begin(), parameters.end(), function->type->parameters.begin(),
                                 function->type->parameters.end())) {
        matches.push_back(function);
      }
      Template* pattern = arguments.empty() ? nullptr : declaration->as<Template>();
      if (!pattern || pattern->source->kind != TemplateKind::Function) continue;
      substitution_failure([&] {
        matches.push_back(specialize_function(context, *pattern, adopt_arguments(context, *pattern, arguments, where)));
      });
    }
    if (matches.size() != 1)
      throw Rejection(where, "cannot tell which '{}' the host gives the kernel as a template argument", name);
    return matches[0];
  });
}

Class* Unit::specialize_class(Template& primary, TemplateArguments arguments, SourceLocation where) {
  Context& context = *context_;
  return reporting(context, [&] {
    return sema::specialize_class(context, primary, adopt_arguments(context, primary, arguments, where))->record;
  });
}

Function* Unit::specialize_kernel(std::string_view name, SourceLocation name_location, TemplateArguments arguments) {
  Context& context = *context_;
  return reporting(context, [&] {
    Template& pattern = *find_kernel_template(context, name, name_location);
    return specialize_function(context, pattern, adopt_arguments(context, pattern, arguments, pattern.location));
  });
}

Variable* Unit::specialize_variable(Template& primary, TemplateArguments arguments, SourceLocation where) {
  Context& context = *context_;
  return reporting(context, [&] {
    Variable* variable = sema::specialize_variable(context, primary, as_written(arguments, where), where);
    const bool is_new = std::count(specialized_variables_.begin(), specialized_variables_.end(), variable) == 0;
    if (is_new && variable->space != MemorySpace::Host) specialized_variables_.push_back(variable);
    return variable;
  });
}

Class* Unit::extended_lambda(const HostLambda& lambda) {
  return reporting(*context_, [&] { return make_extended_lambda(*context_, lambda); });
}

}  // namespace wavecc::sema
