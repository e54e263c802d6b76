// Function templates: deduction from a call or a type, and partial ordering.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/expressions/build.h"
#include "sema/expressions/overloads.h"
#include "sema/templates/binder.h"
#include "sema/templates/deduction.h"
#include "sema/templates/signatures.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

namespace {

bool is_expansion(const Type* type) { return type->is(TypeKind::Expansion); }

// One attempt to find a specialization: the written arguments, then deduction, then defaults and substitution.
class Attempt {
 public:
  Attempt(Context& context, Template& pattern, DeductionFailure* why)
      : deduction(context, pattern.source->parameters()),
        context_(context),
        pattern_(pattern),
        why_(why),
        type_(pattern.pattern) {}

  // The pattern with the written arguments put in; null if they do not fit.
  const Type* substitute_written(const std::optional<WrittenArguments>& written) {
    if (!written || written->empty()) return type_;
    type_ = guarded([&] { return bind_written(*written); });
    if (type_) return type_;
    if (why_) explain("invalid explicitly-specified argument: {}", failure_.worded().text());
    return nullptr;
  }

  Function* finish() {
    Binder binder(context_, pattern_);
    binder.bind_converted(written_);
    Function* function = guarded([&] { return bind_rest(binder); });
    if (function || !why_) return function;
    const bool is_undeduced = !binder.is_done() && !binder.parameter().is_pack && !binder.has_default() &&
                              deduction[binder.index()].kind == ArgumentKind::None;
    const std::string reason = failure_.worded().text();
    why_->reason =
        is_undeduced ? reason : formatted("substitution failure [with {}]: {}", to_string(binder.arguments()), reason);
    return nullptr;
  }

  template <typename... Arguments>
  void explain(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    if (why_) why_->reason = formatted(pattern, std::forward<Arguments>(arguments)...);
  }

  void explain_mismatch(const Type* pattern, const Type* type) {
    if (!why_) return;
    why_->reason = deduction.conflict();
    if (why_->reason.empty()) explain("could not match '{}' against '{}'", to_string(pattern), to_string(type));
  }

  void explain_conversion(const Type* from, const Type* to) {
    if (why_) explain("no known conversion from '{}' to '{}'", to_string(from), to_string(to));
  }

  Deduction deduction;

 private:
  // What the checking of an expression throws is a failure like any other.
  template <typename Step>
  auto guarded(const Step& step) -> decltype(step()) {
    decltype(step()) result = nullptr;
    if (auto rejection = substitution_failure([&] { result = step(); })) failure_.rejection = std::move(rejection);
    return result;
  }

  std::nullptr_t fail(const SubstitutionFailure& failure) {
    failure_ = failure;
    return nullptr;
  }

  const Type* bind_written(WrittenArguments written) {
    Binder binder(context_, pattern_);
    for (const WrittenArgument& argument : written) {
      if (binder.is_done()) return fail({argument.location, "too many template arguments"});
      const std::optional<TemplateArgument> converted = binder.convert(argument);
      if (!converted) return fail(binder.failure);
      binder.parameter().is_pack ? written_elements_.push_back(*converted) : binder.bind_converted({&*converted, 1});
    }
    written_ = context_.arena.copy(binder.arguments());
    if (binder.is_done()) {
      const Function* whole = try_specialize_function(context_, pattern_, written_, failure_);
      return whole ? whole->source->declared_type : nullptr;
    }
    // Deduction may add to a pack that is partly written ([temp.arg.explicit]).
    const TemplateSource& source = *pattern_.source;
    ArgumentList known(written_);
    ArgumentList elements(written_elements_);
    if (!elements.empty()) {
      elements.append(source.generic_arguments[known.size()].elements);
      known.push_back({.kind = ArgumentKind::Pack, .elements = elements});
    }
    const Override not_in_pattern(context_.obligations, nullptr);
    Substitution substitution(context_, known, source.item().name_token, source.access_scope);
    const Type* type = substitution.type(pattern_.pattern);
    return type ? type : fail(substitution.failure);
  }

  Function* bind_rest(Binder& binder) {
    while (!binder.is_done()) {
      const bool is_written_pack = binder.index() == written_.size();
      if (!binder.bind_deduced(deduction[binder.index()], is_written_pack ? written_elements_ : TemplateArguments()))
        return fail(binder.failure);
    }
    return try_specialize_function(context_, pattern_, binder.arguments(), failure_);
  }

  Context& context_;
  Template& pattern_;
  DeductionFailure* why_;
  const Type* type_;
  TemplateArguments written_;
  std::vector<TemplateArgument> written_elements_;
  SubstitutionFailure failure_;
};

bool has_right_arity(const Template& pattern, size_t count, Attempt& attempt) {
  const std::span<const Type* const> parameters = pattern.pattern->parameters;
  const bool is_open = pattern.pattern->is_variadic || std::any_of(parameters.begin(), parameters.end(), is_expansion);
  if (count >= pattern.source->required_arguments && (is_open || count <= parameters.size())) return true;
  const bool is_short = count < pattern.source->required_arguments;
  attempt.explain("requires at {} {} arguments, but {} were provided", is_short ? "least" : "most",
                  is_short ? pattern.source->required_arguments : parameters.size(), count);
  return false;
}

// An argument that does not convert to a parameter of fixed type rules the template out before anything is substituted
// into it ([temp.deduct.call]).
bool converts_to_known_parameters(Context& context, const Template& pattern, const CallShape& call, Attempt& attempt) {
  const std::span<const Type* const> parameters = pattern.pattern->parameters;
  for (size_t index = 0; index < std::min(parameters.size(), call.arguments.size()); ++index) {
    if (is_expansion(parameters[index])) break;
    if (parameters[index]->is_dependent) continue;
    const Expression& argument = *call.arguments[index];
    if (classify(context, argument, parameters[index], call.conversions_for(index)).is_possible()) continue;
    attempt.explain_conversion(argument.type, parameters[index]);
    return false;
  }
  return true;
}

// The parameter types that take part in partial ordering. A member operator's object makes up for the first parameter
// of a non-member, so that one is left out.
std::vector<const Type*> ordered_parameters(const Function& function, const Function& other, size_t argument_count) {
  const Type& pattern = *function.primary->pattern;
  if (function.function_kind == FunctionKind::Conversion) return {pattern.element};
  std::span<const Type* const> parameters = pattern.parameters;
  if (!function.owner() && other.has_this && !parameters.empty()) parameters = parameters.subspan(1);
  if (parameters.size() > argument_count && !is_expansion(parameters[argument_count]))
    parameters = parameters.first(argument_count);
  return {parameters.begin(), parameters.end()};
}

// Those of a binary operator, with its object first if it is a member ([temp.func.order]).
std::vector<const Type*> operand_types(Context& context, const Function& function) {
  const Type& pattern = *function.primary->pattern;
  std::vector<const Type*> types(pattern.parameters.begin(), pattern.parameters.end());
  if (function.has_this)
    types.insert(types.begin(), context.types.lvalue_reference_to(
                                    context.types.qualified(function.owner()->type, pattern.this_qualifiers)));
  return types;
}

const Type* without_expansion(const Type* type) { return is_expansion(type) ? type->element : type; }

bool is_at_least_as_specialized(Context& context, std::vector<const Type*> types, const Function& other,
                                std::vector<const Type*> patterns, bool is_strict = false) {
  for (std::vector<const Type*>* list : {&types, &patterns}) {
    for (const Type*& type : *list) {
      const Type* bare = without_expansion(type)->without_reference()->unqualified;
      type = is_expansion(type) ? expansion_of(context.types, bare) : bare;
    }
  }
  if (types.size() == patterns.size() + 1 && is_expansion(types.back())) types.pop_back();
  Deduction deduction(context, other.primary->source->parameters());
  deduction.is_strict = is_strict;
  return deduction.match_parameters(patterns, types);
}

// Positive if `a` has the more specialized references, where the types referred to do not decide.
int compare_references(std::span<const Type* const> a, std::span<const Type* const> b) {
  bool a_wins = false;
  bool b_wins = false;
  for (size_t index = 0; index < std::min(a.size(), b.size()); ++index) {
    const Type* x = without_expansion(a[index]);
    const Type* y = without_expansion(b[index]);
    if (!x->is_reference() || !y->is_reference()) continue;
    if (x->kind != y->kind) {
      (x->is(TypeKind::LvalueReference) ? a_wins : b_wins) = true;
    } else {
      a_wins |= (x->element->qualifiers & ~y->element->qualifiers) != 0;
      b_wins |= (y->element->qualifiers & ~x->element->qualifiers) != 0;
    }
  }
  return static_cast<int>(a_wins) - static_cast<int>(b_wins);
}

}  // namespace

Template* declare_function_template(Context& context, const Placed& placed, Scope& home) {
  const Item& item = *placed.item;
  Template* pattern = make_template(context, TemplateKind::Function, placed, home);
  parse_signature(context, *pattern);
  for (const Entry* other = home.kind == ScopeKind::Namespace ? home.find(item.name) : nullptr; other;
       other = other->next) {
    if (other->declarations.empty() || !other->placed.item || other->placed.item->kind != ItemKind::Declarator)
      continue;
    auto* earlier = other->declarations[0]->as<Template>();
    if (!earlier || !have_same_signature(context, *earlier, *pattern)) continue;
    // Two definitions are the user's and the library's, or the host's and the device's.
    if (context.is_built_in(earlier->location) != context.is_built_in(pattern->location) ||
        (earlier->source->definition && item.body))
      continue;
    earlier->source->declarations.push_back(placed);
    if (item.body) earlier->source->definition = placed;
    return earlier;
  }
  return pattern;
}

Function* deduce_for_call(Context& context, Template& pattern, const CallShape& call, DeductionFailure* why) {
  const Expressions arguments = call.arguments;
  Attempt attempt(context, pattern, why);
  const Type* type = has_right_arity(pattern, arguments.size(), attempt)
                         ? attempt.substitute_written(call.template_arguments)
                         : nullptr;
  if (!type) return nullptr;
  size_t next = 0;
  for (size_t index = 0; index < type->parameters.size() && next < arguments.size(); ++index) {
    const Type* parameter = type->parameters[index];
    const Expressions rest = arguments.subspan(next);
    auto match = [&](size_t offset) {
      if (attempt.deduction.match_call_argument(without_expansion(parameter), *rest[offset])) return true;
      attempt.explain_mismatch(parameter, rest[offset]->type);
      return false;
    };
    if (is_expansion(parameter)) {
      if (index + 1 == type->parameters.size() && !attempt.deduction.match_expansion(rest.size(), match))
        return nullptr;
      continue;
    }
    if (!match(0)) return nullptr;
    ++next;
  }
  return converts_to_known_parameters(context, pattern, call, attempt) ? attempt.finish() : nullptr;
}

Function* deduce_for_type(Context& context, Template& pattern, const std::optional<WrittenArguments>& written,
                          const Type* type) {
  Attempt attempt(context, pattern, nullptr);
  const Type* signature = attempt.substitute_written(written);
  if (!signature) return nullptr;
  const bool deduces_result = contains_auto(signature->element);
  if (type && !(attempt.deduction.match_parameters(signature->parameters, type->parameters) &&
                (deduces_result || attempt.deduction.match(signature->element, type->element)))) {
    return nullptr;
  }
  Function* function = attempt.finish();
  if (!function || !type || function->source->declared_type == type) return function;
  if (!deduces_result || contains_auto(type->element)) return nullptr;
  const Override unevaluated(context.is_unevaluated, true);
  note_use(context, *function, function->location);
  return function->type == type ? function : nullptr;
}

Function* deduce_for_conversion(Context& context, Template& pattern, const Type* target) {
  Attempt attempt(context, pattern, nullptr);
  const Type* result = pattern.pattern->element;
  const Type* wanted = target->without_reference();
  if (!result->is_reference() || !target->is_reference()) wanted = wanted->unqualified;
  result = result->without_reference();
  if (!attempt.deduction.match(result->qualifiers & ~wanted->qualifiers ? result->unqualified : result, wanted))
    return nullptr;
  return attempt.finish();
}

bool is_more_specialized(Context& context, const Function& a, const Function& b, size_t argument_count,
                         Pairing pairing) {
  const bool is_mirrored = pairing == Pairing::Mirrored;
  std::vector<const Type*> of_a = is_mirrored ? operand_types(context, a) : ordered_parameters(a, b, argument_count);
  const std::vector<const Type*> of_b =
      is_mirrored ? operand_types(context, b) : ordered_parameters(b, a, argument_count);
  if (is_mirrored) std::ranges::reverse(of_a);
  if (!is_at_least_as_specialized(context, of_a, b, of_b)) return false;
  if (!is_at_least_as_specialized(context, of_b, a, of_a)) return true;
  if (const int order = compare_references(of_a, of_b)) return order > 0;
  const bool a_is_narrower = is_at_least_as_specialized(context, of_a, b, of_b, /*is_strict=*/true);
  if (a_is_narrower != is_at_least_as_specialized(context, of_b, a, of_a, /*is_strict=*/true)) return a_is_narrower;
  auto has_pack = [](const Function& function) {
    const std::span<const Type* const> parameters = function.primary->pattern->parameters;
    return !parameters.empty() && is_expansion(parameters.back());
  };
  if (has_pack(a) != has_pack(b)) return has_pack(b);
  return !is_mirrored && is_more_constrained(context, a, b);
}

}  // namespace wavecc::sema
