// Function templates: their patterns, deduction from a call or a type, substitution, and partial ordering.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/expressions/build.h"
#include "sema/templates/deduction.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

namespace {

bool is_expansion(const Type* type) { return type->is(TypeKind::Expansion); }

// The declaration of `pattern` with its parameters bound as in `binder`; leaves the cursor after the declarator.
Declarator parse_signature(Context& context, const Template* pattern, const Item& item, Binder& binder) {
  context.scope = binder.scope();
  const bool is_guide = pattern && pattern->source->kind == TemplateKind::Guide;
  const Type* result = nullptr;
  if (is_guide && item.kind != ItemKind::DeductionGuide)
    context.scope = enter_guide(context, *pattern, context.scope, binder.arguments(), result);
  Declarator declarator = parse_item(context, item);
  if (!declarator.type->is_function())
    throw Rejection(item.name_token->location, "'{}' is not a function", item.name->text());
  if (result)
    declarator.type = context.types.function(result, declarator.type->parameters, declarator.type->is_variadic);
  return declarator;
}

// The tokens of a declaration's constraints, which tell apart templates that are otherwise the same.
std::string constraints_of(const Item& item) {
  std::string text;
  const skim::TemplateHeader& header = item.headers.back();
  for (const skim::TemplateParameter& parameter : header.parameters) {
    const Token* token = parameter.constraint ? skim::skip_qualifier(parameter.constraint) : nullptr;
    const Token* end = token && token[1].is(TokenKind::less) ? skim::skip_angles(token + 1) : nullptr;
    if (token) text += token->text();
    while (end && ++token < end) text += token->text();
  }
  for (const Token* token = header.constraint; token && token < item.begin; ++token) text += token->text();
  return text + trailing_constraint_of(item);
}

bool is_same_template(const Template& a, const Type* pattern, TemplateArguments generic, const Item& item) {
  const TemplateArguments known = a.source->generic_arguments;
  return a.pattern == pattern && std::equal(known.begin(), known.end(), generic.begin(), generic.end()) &&
         constraints_of(a.source->item()) == constraints_of(item);
}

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
    const std::optional<Rejection> failure = substitution_failure([&] { bind_written(*written); });
    if (failure) explain("invalid explicitly-specified argument: {}", failure->text());
    return failure ? nullptr : type_;
  }

  Function* finish() {
    Binder binder(context_, *pattern_.source);
    binder.bind_all(written_);
    Function* function = nullptr;
    const std::optional<Rejection> failure = substitution_failure([&] {
      while (!binder.is_done()) {
        const bool is_written_pack = binder.index() == written_.size();
        if (binder.bind_deduced(deduction[binder.index()], is_written_pack ? written_elements_ : TemplateArguments()))
          continue;
        const Identifier* name = binder.parameter().name;
        return explain("couldn't infer template argument '{}'", name ? name->text() : "");
      }
      function = specialize_function(context_, pattern_, binder.arguments());
    });
    if (failure) explain("substitution failure [with {}]: {}", to_string(binder.arguments()), failure->text());
    return function;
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

  Deduction deduction;

 private:
  void bind_written(WrittenArguments written) {
    Binder binder(context_, *pattern_.source);
    for (const WrittenArgument& argument : written) {
      if (binder.is_done()) throw Rejection(argument.location, "too many template arguments");
      if (binder.parameter().is_pack) {
        written_elements_.push_back(binder.convert(argument));
      } else {
        binder.bind(binder.convert(argument));
      }
    }
    written_ = context_.arena.copy(binder.arguments());
    if (binder.is_done()) {
      Function* whole = specialize_function(context_, pattern_, written_);
      type_ = whole->source->declared_type;
      return;
    }
    // Deduction may add to a pack that is partly written.
    if (!written_elements_.empty()) {
      std::vector<TemplateArgument> elements = written_elements_;
      elements.push_back(binder.generic());
      binder.bind_pack(elements);
    }
    binder.bind_rest_generically();
    const Detour detour(context_, nullptr, nullptr);
    type_ = parse_signature(context_, &pattern_, pattern_.source->item(), binder).type;
  }

  Context& context_;
  Template& pattern_;
  DeductionFailure* why_;
  const Type* type_;
  TemplateArguments written_;
  std::vector<TemplateArgument> written_elements_;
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

const Type* without_expansion(const Type* type) { return is_expansion(type) ? type->element : type; }

bool is_at_least_as_specialized(Context& context, std::vector<const Type*> types, const Function& other,
                                std::vector<const Type*> patterns, bool is_strict = false) {
  for (std::vector<const Type*>* list : {&types, &patterns}) {
    for (const Type*& type : *list) {
      const Type* bare = without_expansion(type)->without_reference()->unqualified;
      type = is_expansion(type) ? context.types.intern({.kind = TypeKind::Expansion, .element = bare}) : bare;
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

void parse_pattern(Context& context, Template& pattern) {
  TemplateSource& source = *pattern.source;
  const Detour detour(context, nullptr, nullptr);
  Binder binder(context, source);
  binder.bind_rest_generically();
  const Declarator declarator = parse_signature(context, &pattern, source.item(), binder);
  pattern.pattern = declarator.type;
  source.generic_arguments = context.arena.copy(binder.arguments());
  for (const Parameter& parameter : declarator.parameters) {
    source.required_arguments += !parameter.default_argument && !is_expansion(parameter.variable->type);
  }
}

bool has_same_pattern(Context& context, const Template& pattern, const Item& item, Scope* scope) {
  const Detour detour(context, nullptr, nullptr);
  Binder binder(context, item.headers.back(), scope);
  binder.bind_rest_generically();
  const Type* type = parse_signature(context, nullptr, item, binder).type;
  return is_same_template(pattern, type, binder.arguments(), item);
}

Template* declare_function_template(Context& context, const Placed& placed, Scope& home) {
  const Item& item = *placed.item;
  Template* pattern = make_template(context, TemplateKind::Function, placed, home);
  parse_pattern(context, *pattern);
  for (const Entry* other = home.kind == ScopeKind::Namespace ? home.find(item.name) : nullptr; other;
       other = other->next) {
    if (other->declarations.empty() || !other->placed.item || other->placed.item->kind != ItemKind::Declarator)
      continue;
    auto* earlier = other->declarations[0]->as<Template>();
    if (!earlier || !is_same_template(*earlier, pattern->pattern, pattern->source->generic_arguments, item)) continue;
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

Function* specialize_function(Context& context, Template& pattern, TemplateArguments arguments) {
  const TemplateSource& source = *pattern.source;
  bool is_new = false;
  Specialized& known = find_specialization(context, pattern, arguments, is_new);
  if (is_new) {
    const Instantiating instantiating(context, pattern.location);
    const Detour detour(context, nullptr, nullptr);
    Binder binder(context, source);
    binder.bind_all(known.arguments);
    try {
      if (!satisfies_header(context, source.header(), binder.scope()))
        throw Rejection(pattern.location, "constraints not satisfied");
      const Declarator declarator = parse_signature(context, &pattern, source.item(), binder);
      Function* function = make_function(context, source.item(), declarator, *source.home);
      function->primary = &pattern;
      function->template_arguments = known.arguments;
      function->has_internal_linkage |= has_internal_linkage(*function);
      known.declaration = function;
    } catch (const Rejection& rejection) {
      known.failure = rejection;
    }
  }
  if (known.failure) throw Rejection(*known.failure);
  if (!known.declaration) throw Rejection(pattern.location, "the signature of '{}' depends on itself", pattern.name);
  return known.declaration->as<Function>();
}

Function* deduce_for_call(Context& context, Template& pattern, const std::optional<WrittenArguments>& written,
                          Expressions arguments, DeductionFailure* why) {
  Attempt attempt(context, pattern, why);
  const Type* type =
      has_right_arity(pattern, arguments.size(), attempt) ? attempt.substitute_written(written) : nullptr;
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
  return attempt.finish();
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

bool is_more_specialized(Context& context, const Function& a, const Function& b, size_t argument_count) {
  const std::vector<const Type*> of_a = ordered_parameters(a, b, argument_count);
  const std::vector<const Type*> of_b = ordered_parameters(b, a, argument_count);
  if (!is_at_least_as_specialized(context, of_a, b, of_b)) return false;
  if (!is_at_least_as_specialized(context, of_b, a, of_a)) return true;
  if (const int order = compare_references(of_a, of_b)) return order > 0;
  const bool a_is_narrower = is_at_least_as_specialized(context, of_a, b, of_b, true);
  if (a_is_narrower != is_at_least_as_specialized(context, of_b, a, of_a, true)) return a_is_narrower;
  auto has_pack = [](const Function& function) {
    const std::span<const Type* const> parameters = function.primary->pattern->parameters;
    return !parameters.empty() && is_expansion(parameters.back());
  };
  if (has_pack(a) != has_pack(b)) return has_pack(b);
  return is_more_constrained(context, a, b);
}

}  // namespace wavecc::sema
