#include "sema/templates/signatures.h"

#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/templates/binder.h"
#include "sema/templates/equivalence.h"
#include "sema/templates/templates.h"
#include "sema/templates/terms.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// Makes a specialization's declarator. The parts are substituted in the order in which they are written, so that an
// early failure keeps a later part from being instantiated ([temp.deduct.general]).
class SignatureSubstitution {
 public:
  SignatureSubstitution(Context& context, const Template& pattern, TemplateArguments arguments)
      : substitution(context, arguments, pattern.source->item().name_token, pattern.source->access_scope),
        context_(context),
        signature_(*pattern.source->signature),
        result_(signature_.declarator) {}

  bool substitute() {
    const Declarator& pattern = signature_.declarator;
    if (!pattern.parameter_scope) return (result_.type = substitution.type(pattern.type)) && finish();  // a typedef
    const size_t all = signature_.obligations.size();
    const size_t before_parameters = pattern.written.empty() ? all : pattern.written[0].first_obligation;
    const Type* result = pattern.has_trailing_result ? nullptr : result_type(before_parameters);
    if (!pattern.has_trailing_result && !result) return false;
    if (!std::ranges::all_of(pattern.written, [&](const WrittenParameter& each) { return add_parameter(each); }))
      return false;
    if (!result) result = result_type(all);
    if (!result) return false;
    Type shape = *pattern.type;
    shape.element = result;
    SmallVector<const Type*, 8> passed;
    for (const TemplateArgument& parameter : types_) passed.push_back(parameter.type->unqualified);
    shape.parameters = passed;
    result_.type = context_.types.intern(shape);
    if (!result->is_array() && !result->is_function()) return finish();
    substitution.failure = {context_.here(), "function cannot return type '{0}'", result};
    return false;
  }

  // Declares the parameters inside the scope at the cursor.
  const Declarator& declarator() {
    if (!result_.parameter_scope) return result_;
    const Override inside(context_.scope, make_scope(context_, ScopeKind::Parameters, context_.scope));
    ParameterList list(context_);
    size_t first = 0;
    for (size_t index = 0; index < ends_.size(); first = ends_[index++])
      list.declare(result_.written[index], TemplateArguments(types_).subspan(first, ends_[index] - first));
    result_.parameter_scope = context_.scope;
    result_.parameters = context_.arena.copy(list.parameters);
    return result_;
  }

  Substitution substitution;

 private:
  bool meet_obligations_before(size_t end) {
    const size_t first = std::exchange(obligations_met_, end);
    return substitution.meet(signature_.obligations.subspan(first, end - first));
  }

  const Type* result_type(size_t obligations_end) {
    return meet_obligations_before(obligations_end) ? substitution.type(signature_.declarator.type->element) : nullptr;
  }

  bool add_parameter(const WrittenParameter& written) {
    const size_t first = types_.size();
    const TemplateArgument pattern{.kind = ArgumentKind::Type, .is_expansion = written.is_pack, .type = written.type};
    if (!meet_obligations_before(written.first_obligation) || !substitution.append(pattern, types_)) return false;
    for (size_t index = first; index < types_.size(); ++index) {
      types_[index].type = substitution.adjusted_parameter(types_[index].type);
      if (!types_[index].type) return false;
    }
    ends_.push_back(types_.size());
    return true;
  }

  std::optional<int64_t> value_of(const Term* term, TypeKind type) {
    const auto value = substitution.constant(TemplateArgument::of_term(term), context_.builtin(type));
    return value ? std::optional(value->value) : std::nullopt;
  }

  bool finish() {
    if (!meet_obligations_before(signature_.obligations.size())) return false;
    Attributes& attributes = result_.attributes;
    if (attributes.builtin_operand) {
      attributes.builtin.operand = value_of(attributes.builtin_operand, TypeKind::Long);
      if (!attributes.builtin.operand) return false;
    }
    if (!attributes.explicit_condition) return true;
    const std::optional<int64_t> is_explicit = value_of(attributes.explicit_condition, TypeKind::Bool);
    if (is_explicit == 0) attributes.keywords &= ~skim::kExplicit;
    return is_explicit.has_value();
  }

  Context& context_;
  const Signature& signature_;
  Declarator result_;
  ArgumentList types_;
  SmallVector<size_t, 8> ends_;  // in types_, of each written parameter
  size_t obligations_met_ = 0;
};

Scope* scope_of_specialization(Context& context, const Template& pattern, TemplateArguments arguments) {
  const TemplateSource& source = *pattern.source;
  const bool is_implicit_guide = source.kind == TemplateKind::Guide && source.item().kind != ItemKind::DeductionGuide;
  Scope* parent = is_implicit_guide ? enter_guide(context, *source.guided, arguments) : source.declarations[0].scope;
  Scope* scope = bind_parameters(context, source.header(), parent, arguments);
  scope->declared = source.self;
  return scope;
}

Function* make_specialization(Context& context, Template& pattern, TemplateArguments arguments,
                              SubstitutionFailure& failure) {
  const TemplateSource& source = *pattern.source;
  const Override not_in_pattern(context.obligations, nullptr);
  SignatureSubstitution signature(context, pattern, arguments);
  Scope* scope = is_constrained(source.header()) ? scope_of_specialization(context, pattern, arguments) : nullptr;
  if (scope && !satisfies_header(context, source.header(), scope)) {
    failure = {pattern.location, "constraints not satisfied"};
    return nullptr;
  }
  if (!signature.substitute()) {
    failure = signature.substitution.failure;
    return nullptr;
  }
  context.scope = scope ? scope : scope_of_specialization(context, pattern, arguments);
  context.token = source.signature->end;
  Function* function = make_function(context, source.item(), signature.declarator(), *source.home);
  function->primary = &pattern;
  function->template_arguments = arguments;
  function->has_internal_linkage |= has_internal_linkage(*function);
  return function;
}

}  // namespace

void parse_signature(Context& context, Template& pattern) {
  TemplateSource& source = *pattern.source;
  const Item& item = source.item();
  auto* signature = context.arena.make<Signature>();
  signature->scope = generic_scope(context, pattern);
  Declarator& declarator = signature->declarator;
  signature->obligations = parse_pattern_at(context, item.begin, signature->scope, [&] {
                             declarator = parse_item(context, item);
                             signature->end = context.token;
                             return TemplateArgument();
                           }).obligations;
  if (!declarator.type->is_function())
    throw Rejection(item.name_token->location, "'{}' is not a function", item.name->text());
  if (source.kind == TemplateKind::Guide && item.kind != ItemKind::DeductionGuide) {
    const size_t count = source.guided->source->parameters().size();
    const Type* result =
        specialize_class(context, *source.guided, TemplateArguments(source.generic_arguments).first(count));
    declarator.type = context.types.function(result, declarator.type->parameters, declarator.type->is_variadic);
    declarator.has_trailing_result = true;
  }
  source.signature = signature;
  pattern.pattern = declarator.type;
  for (const Parameter& parameter : declarator.parameters)
    source.required_arguments += !parameter.default_argument && !parameter.variable->type->is(TypeKind::Expansion);
}

bool have_same_signature(Context& context, const Template& a, const Template& b) {
  const TemplateSource& x = *a.source;
  const TemplateSource& y = *b.source;
  if (!x.signature || !y.signature || !are_equivalent(a.pattern, b.pattern) ||
      !are_equivalent(x.generic_arguments, y.generic_arguments) ||
      !are_equivalent(x.signature->obligations, y.signature->obligations)) {
    return false;
  }
  return have_same_constraints(context, constraints_of(context, a), constraints_of(context, b));
}

Function* try_specialize_function(Context& context, Template& pattern, TemplateArguments arguments,
                                  SubstitutionFailure& failure) {
  bool is_new = false;
  Specialized& known = find_specialization(context, pattern, arguments, is_new);
  if (is_new || std::exchange(known.is_premature, false)) {
    const Instantiating instantiating(context, pattern.location);
    const uint32_t premature_before = context.premature_uses;
    known.failure = nullptr;
    try {
      known.declaration = make_specialization(context, pattern, known.arguments, failure);
    } catch (const Rejection& rejection) {
      failure.rejection = rejection;
    }
    if (!known.declaration) known.failure = context.arena.make<SubstitutionFailure>(failure);
    known.is_premature = !known.declaration && context.premature_uses != premature_before;
  }
  if (known.declaration) return known.declaration->as<Function>();
  const SubstitutionFailure recursion{pattern.location, "the signature of '{1}' depends on itself", nullptr,
                                      pattern.source->identifier};
  failure = known.failure ? *known.failure : recursion;
  if (failure.rejection && failure.rejection->is_hard()) throw Rejection(*failure.rejection);
  return nullptr;
}

Function* specialize_function(Context& context, Template& pattern, TemplateArguments arguments) {
  SubstitutionFailure failure;
  if (Function* function = try_specialize_function(context, pattern, arguments, failure)) return function;
  throw failure.worded();
}

}  // namespace wavecc::sema
