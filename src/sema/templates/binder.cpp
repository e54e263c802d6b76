#include "sema/templates/binder.h"

#include "sema/constants/constant.h"
#include "sema/expressions/expressions.h"
#include "sema/templates/templates.h"
#include "sema/templates/terms.h"

namespace wavecc::sema {

using ParameterKind = skim::TemplateParameter::Kind;

namespace {

void declare_parameter(Context& context, Scope& scope, size_t index, const TemplateArgument& argument) {
  const skim::TemplateParameter& parameter = scope.parameters[index];
  Alias* alias = scope.bound[index] = make_alias(context, parameter.name, parameter.begin->location, argument);
  alias->is_template_parameter = true;
  alias->is_pack_of_types = parameter.kind == ParameterKind::Type;
  if (parameter.name) declare(context, scope, parameter.name, nullptr, alias);
  scope.has_packs |= parameter.is_pack;
}

ParameterPatterns& patterns_of(TemplateSource& source, size_t index) {
  source.parameter_patterns.resize(source.parameters().size());
  return source.parameter_patterns[index];
}

TemplateArguments generic_prefix(Context& context, TemplateSource& source, size_t count);

// One of the template's declarations, up to the parameter at `index`.
Scope* scope_before(Context& context, TemplateSource& source, const Placed& declaration, size_t index) {
  Scope* scope = bind_parameters(context, declaration.item->headers.back(), declaration.scope,
                                 generic_prefix(context, source, index));
  scope->is_dependent = true;
  scope->declared = source.self;
  return scope;
}

const Type* parse_parameter_type(Context& context, ParameterPatterns& patterns) {
  const SourceLocation where = context.here();
  const Specifiers specifiers = parse_specifiers(context);
  if (!specifiers.type) throw Rejection(where, "expected template parameter");
  patterns.deduced_template = specifiers.deduced_template;
  const Type* type = parse_declarator(context, specifiers, DeclaratorKind::Parameter).type;
  if (type->is_void()) throw Rejection(where, "a non-type template parameter cannot have type 'void'");
  // In `template <T... values>` each value keeps the type that it has.
  if (type->has_unexpanded_pack) return context.builtin(TypeKind::Auto);
  return type->is_reference() ? type : context.types.decayed(type);
}

const Pattern& type_pattern(Context& context, TemplateSource& source, size_t index) {
  ParameterPatterns& patterns = patterns_of(source, index);
  if (patterns.type) return *patterns.type;
  const Token* begin = source.parameters()[index].begin;
  const Instantiating may_recurse(context, begin->location);
  patterns.type = parse_pattern_at(context, begin, scope_before(context, source, source.declarations[0], index),
                                   [&] { return TemplateArgument::of_type(parse_parameter_type(context, patterns)); });
  return *patterns.type;
}

TemplateArgument generic_argument(Context& context, TemplateSource& source, uint32_t index) {
  const skim::TemplateParameter& parameter = source.parameters()[index];
  TemplateArgument argument{.kind = ArgumentKind::TemplateParameter, .is_pack = parameter.is_pack, .value = index};
  if (parameter.kind == ParameterKind::Type) {
    argument = TemplateArgument::of_type(
        context.types.intern({.kind = TypeKind::Parameter, .has_unexpanded_pack = parameter.is_pack, .index = index}));
  } else if (parameter.kind == ParameterKind::Value) {
    argument.kind = ArgumentKind::ValueParameter;
    argument.type = type_pattern(context, source, index).value.type;
  }
  if (!parameter.is_pack) return argument;
  argument.is_expansion = true;
  return {.kind = ArgumentKind::Pack, .elements = context.types.keep({&argument, 1})};
}

TemplateArguments generic_prefix(Context& context, TemplateSource& source, size_t count) {
  std::vector<TemplateArgument>& known = source.generic_arguments;
  while (known.size() < count) {
    const size_t index = known.size();
    const TemplateArgument argument = generic_argument(context, source, index);
    if (known.size() == index) known.push_back(argument);
  }
  return TemplateArguments(known).first(count);
}

bool has_default_argument(const TemplateSource& source, size_t index) {
  return std::ranges::any_of(source.declarations, [&](const Placed& declaration) {
    return declaration.item->headers.back().parameters[index].default_argument != nullptr;
  });
}

bool is_template(const TemplateArgument& argument) {
  return argument.kind == ArgumentKind::Template || argument.kind == ArgumentKind::TemplateParameter;
}

// [temp.arg.template], as far as the kinds and the number of parameters go: whatever arguments `parameter` may be
// given, the template must be able to take. A pack stands for any number of its kind.
bool takes_arguments_of(const Template& argument, const skim::TemplateHeader& parameter) {
  const std::span<const skim::TemplateParameter> given = parameter.parameters;
  const std::span<const skim::TemplateParameter> taken = argument.source->parameters();
  const size_t common = std::min(given.size(), taken.size());
  for (size_t index = 0; index < common; ++index) {
    const auto is_alike = [&](const skim::TemplateParameter& each) { return each.kind == given[index].kind; };
    if (!is_alike(taken[index])) return false;
    if (taken[index].is_pack) return std::ranges::all_of(given.subspan(index), is_alike);
    if (given[index].is_pack) return std::ranges::all_of(taken.subspan(index), is_alike);
  }
  if (common < given.size()) return given[common].is_pack;
  return common == taken.size() || taken[common].is_pack || has_default_argument(*argument.source, common);
}

}  // namespace

std::nullopt_t Binder::fail(SourceLocation where, const char* message) {
  failure = {where, message, nullptr, parameter().name};
  return std::nullopt;
}

const Type* Binder::parameter_type() {
  const Pattern& pattern = type_pattern(context_, source_, index());
  if (!pattern.value.type->is_dependent && pattern.obligations.empty()) return pattern.value.type;
  Substitution substitution(context_, arguments_, parameter().begin, source_.access_scope);
  const Type* type = substitution.meet(pattern.obligations) ? substitution.type(pattern.value.type) : nullptr;
  if (type) type = substitution.adjusted_parameter(type);
  if (!type) failure = substitution.failure;
  return type ? type->unqualified : nullptr;
}

std::optional<TemplateArgument> Binder::convert_value(const WrittenArgument& written) {
  const Type* type = parameter_type();
  if (!type) return std::nullopt;
  // A class's arguments are converted again when they are known, but an alias is gone by then.
  if (source_.kind == TemplateKind::Alias) add_obligation(context_, TemplateArgument::of_type(type));
  const TemplateArgument& value = written.value;
  if (!written.expression && value.is_dependent()) return value;
  if (type->is_dependent) type = context_.builtin(TypeKind::Auto);
  const Expression* expression = written.expression;
  if (!expression && value.term) {
    expression = check_term(context_, *value.term, Evaluation::Constant, failure);
    if (!expression) return std::nullopt;
  }
  if (!expression) {
    if (value.type == type || type->is(TypeKind::Auto)) return value;
    if (value.kind == ArgumentKind::Integer && type->is_integer() && is_unscoped_or_integer(value.type))
      return TemplateArgument::of_integer(type, extend_to(type, value.value));
    expression = refer_to_argument(context_, value, written.location);
  }
  // Overflow makes it no constant ([expr.const]), by which a signature may rule out a template.
  const bool may_overflow = value.term && expression->is_prvalue() && !expression->operands.empty() &&
                            expression->type->is_integer() && !expression->type->is_bool();
  if (may_overflow && overflows(context_.unit, *expression))
    return fail(written.location, "overflow in the constant expression for '{1}'");
  if (Template* deduced = patterns_of(source_, index()).deduced_template)
    type = deduce_class(context_, *deduced, copy_initializer(context_, expression));
  return evaluate_argument(context_, expression, type, written.location);
}

std::optional<TemplateArgument> Binder::convert_template(const TemplateArgument& value, SourceLocation where) {
  // T::template X is read as an expression, until T is known.
  if (value.kind != ArgumentKind::Type && value.is_dependent()) return value;
  if (!is_template(value)) return fail(where, "template argument for template template parameter must be a template");
  const Template* known = value.declaration ? value.declaration->as<Template>() : nullptr;
  if (known && parameter().header && !takes_arguments_of(*known, *parameter().header))
    return fail(where, "template template argument has other parameters than '{1}'");
  return value;
}

std::optional<TemplateArgument> Binder::convert(const WrittenArgument& written) {
  const TemplateArgument& value = written.value;
  switch (parameter().kind) {
    case ParameterKind::Type:
      if (value.kind == ArgumentKind::Type) return value;
      return fail(written.location, "template argument for template type parameter must be a type");
    case ParameterKind::Template:
      return convert_template(written.injected ? TemplateArgument::of_template(written.injected) : value,
                              written.location);
    default:
      if (value.kind != ArgumentKind::Type && !is_template(value)) return convert_value(written);
      return fail(written.location, "template argument for non-type template parameter must be an expression");
  }
}

bool Binder::bind(const WrittenArgument& written) {
  const std::optional<TemplateArgument> argument = convert(written);
  if (argument) arguments_.push_back(*argument);
  return argument.has_value();
}

bool Binder::bind_pack(WrittenArguments elements, TemplateArguments converted) {
  if (elements.size() + converted.size() > kMaxPackLength)
    throw Rejection(parameter().begin->location, "a pack may have at most {} elements", kMaxPackLength).hard();
  ArgumentList all(converted);
  for (const WrittenArgument& element : elements) {
    const std::optional<TemplateArgument> argument = convert(element);
    if (!argument) return false;
    all.push_back(*argument);
  }
  // Even a pack with no elements must have a type, as in `enable_if_t<condition, int>...`.
  if (all.empty() && parameter().kind == ParameterKind::Value && !parameter_type()) return false;
  arguments_.push_back({.kind = ArgumentKind::Pack, .elements = context_.types.keep(all)});
  return true;
}

bool Binder::has_default() const { return has_default_argument(source_, index()); }

// The defaults of all declarations are merged ([temp.param]).
const Pattern& Binder::default_pattern() {
  std::optional<Pattern>& known = patterns_of(source_, index()).default_argument;
  for (size_t other = 0; !known; ++other) {
    const Placed declaration = source_.declarations[other];
    const Token* token = declaration.item->headers.back().parameters[index()].default_argument;
    if (!token) continue;
    known = parse_pattern_at(context_, token, scope_before(context_, source_, declaration, index()), [&] {
      context_.in_template_arguments = true;
      const WrittenArgument written = parse_template_argument(context_, parameter().kind);
      if (!context_.at(TokenKind::comma)) context_.expect(TokenKind::greater);
      const bool is_injected = written.injected && parameter().kind == ParameterKind::Template;
      return is_injected ? TemplateArgument::of_template(written.injected) : written.value;
    });
  }
  return *known;
}

bool Binder::bind_default() {
  const Instantiating may_recurse(context_, parameter().begin->location);
  // Lexical order: `enable_if_t<condition, int> = expression` must fail before the expression is looked at.
  if (parameter().kind == ParameterKind::Value && !parameter_type()) return false;
  const Pattern& pattern = default_pattern();
  std::vector<WrittenArgument> written;
  Substitution substitution(context_, arguments_, parameter().begin, source_.access_scope);
  // An alias's arguments come before its result, which may be a hard error without them.
  if (substitution.meet(pattern.obligations) && substitution.append_written({&pattern.value, 1}, written))
    return bind(written[0]);
  failure = substitution.failure;
  return false;
}

bool Binder::bind_deduced(const TemplateArgument& deduced, TemplateArguments written) {
  const SourceLocation where = parameter().begin->location;
  if (parameter().is_pack) return bind_pack(as_written(deduced.elements, where), written);
  if (deduced.kind != ArgumentKind::None) return bind({.value = deduced, .location = where});
  if (has_default()) return bind_default();
  fail(where, "couldn't infer template argument '{1}'");
  return false;
}

Scope* bind_parameters(Context& context, const skim::TemplateHeader& header, Scope* parent,
                       TemplateArguments arguments) {
  Scope* scope = make_scope(context, ScopeKind::TemplateParameters, parent);
  scope->is_instantiation = true;
  scope->parameters = header.parameters;
  scope->bound = context.arena.make_array<Alias*>(header.parameters.size());
  for (size_t index = 0; index < arguments.size(); ++index) declare_parameter(context, *scope, index, arguments[index]);
  return scope;
}

Scope* generic_scope(Context& context, const Template& pattern) {
  TemplateSource& source = *pattern.source;
  return scope_before(context, source, source.declarations[0], source.parameters().size());
}

}  // namespace wavecc::sema
