// Template arguments: their grammar, their conversion to what each parameter wants, and binding them in a scope.
#include <algorithm>

#include "sema/constants/constant.h"
#include "sema/expressions/expressions.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;
using ParameterKind = skim::TemplateParameter::Kind;

namespace {

bool ends_argument(const Token* token) { return token->is_any_of(comma, greater, ellipsis); }

// A template's name, or a parameter's, with nothing else.
std::optional<TemplateArgument> parse_lone_name(Context& context) {
  if (!context.at(identifier) && !context.at(colon_colon)) return std::nullopt;
  if (context.scope->is_dependent && !ends_argument(context.token + 1)) {
    // Looking at a longer name could evaluate arguments that are not known yet.
    const Token* last = skim::skip_qualifier(context.token);
    if (last->is(kw_template)) ++last;
    if (!last->is(identifier) || !ends_argument(last + 1)) return std::nullopt;
  }
  const Name& name = peek_name(context);
  const auto* pattern = name.value.kind == ArgumentKind::Template ? name.value.declaration->as<Template>() : nullptr;
  const bool is_value =
      pattern && (pattern->source->kind == TemplateKind::Variable || pattern->source->kind == TemplateKind::Concept);
  if (name.value.kind == ArgumentKind::None || is_value || !ends_argument(name.end)) return std::nullopt;
  return parse_name(context).value;
}

// With `is_value`, `T()` is not a function type.
WrittenArgument parse_argument(Context& context, bool is_value = false) {
  WrittenArgument argument{.value = {}, .location = context.here()};
  const Token* first = context.token;
  if (const std::optional<TemplateArgument> named = parse_lone_name(context)) {
    argument.value = *named;
  } else if (!is_value && at_type_id(context)) {
    argument.value = TemplateArgument::of_type(parse_type_id(context));
    // A class's own name may turn out to be meant as its template.
    if (context.token == first + 1 && argument.value.type->is_class() &&
        argument.value.type->record->name == first->text()) {
      argument.injected = argument.value.type->record->primary;
    }
  } else if (const Token* end = context.scope->is_dependent ? end_of_element(context, first, true) : first;
             const Type* opaque =
                 opaque_if_dependent(context, first, end != first && end[-1].is(ellipsis) ? end - 1 : end)) {
    argument.value = {.kind = ArgumentKind::Opaque, .type = opaque};
    context.token = end;
  } else {
    argument.expression = parse_conditional(context);
  }
  return argument;
}

// __integer_pack(N)... is 0, 1, ..., N - 1.
void parse_integer_pack(Context& context, std::vector<WrittenArgument>& arguments) {
  const Token* open = ++context.token;
  if (const Type* opaque = opaque_if_dependent(context, open, open->closer())) {
    arguments.push_back(
        {{.kind = ArgumentKind::Opaque, .is_expansion = true, .type = opaque}, nullptr, open->location});
    context.token = open->closer() + 1;
  } else {
    const uint64_t count = constant_integer(context, parse_parenthesized(context), "pack length");
    if (count > kMaxPackLength)
      throw Rejection(open->location, "a pack may have at most {} elements", kMaxPackLength).hard();
    for (uint64_t index = 0; index < count; ++index) {
      arguments.push_back({TemplateArgument::of_integer(context.types.size_type(), index), nullptr, open->location});
    }
  }
  context.expect(ellipsis);
}

TemplateArgument evaluate_argument(Context& context, const Expression* value, const Type* type, SourceLocation where) {
  if (contains_auto(type)) type = deduce_auto(context, type, *value);
  type = type->is_reference() ? type : context.types.decayed(type);
  if (type->is_class() || type->is_floating())
    reject_unsupported(where, formatted("a template argument of type '{}' is", to_string(type)));
  const bool is_pointer = type->is_pointer() || type->is_member_pointer();
  if ((type->is_integer() && value->type->is_floating()) || (is_pointer && value->type->is(TypeKind::Int))) {
    throw Rejection(where, "conversion from '{}' to '{}' is not allowed in a template argument", to_string(value->type),
                    to_string(type));
  }
  const Expression* converted = copy_initialize(context, type, value);
  if (converted != value && converted->is(ExpressionKind::Cast) && converted->cast == CastKind::MemberToDerived)
    throw Rejection(where, "a member of a base is not a template argument of type '{}'", to_string(type));
  if (type->is_integer_or_enumeration())
    return TemplateArgument::of_integer(type, constant_integer(context, converted, "non-type template argument"));
  NotConstant why;
  const std::optional<Declaration*> address = evaluate_address(context.unit, *converted, &why);
  if (!address)
    throw Rejection(where, "non-type template argument is not a constant expression")
        .note(why.location, "{}", why.reason);
  if (!*address) return TemplateArgument::of_integer(type, 0);
  return {.kind = ArgumentKind::Address, .type = type, .declaration = *address};
}

bool is_value(const TemplateArgument& argument) {
  return argument.kind != ArgumentKind::Type && argument.kind != ArgumentKind::Template &&
         argument.kind != ArgumentKind::TemplateParameter;
}

}  // namespace

Binder::Binder(Context& context, const skim::TemplateHeader& header, Scope* parent)
    : context_(context), parameters_(header.parameters), parent_(parent) {}

Binder::Binder(Context& context, const TemplateSource& source)
    : Binder(context, source.header(), source.declarations[0].scope) {
  source_ = &source;
}

// Made only when something has to be parsed in it, which a class with only type arguments never needs.
Scope* Binder::scope() {
  if (!scope_) {
    scope_ = make_scope(context_, ScopeKind::TemplateParameters, parent_);
    scope_->is_instantiation = true;
    scope_->parameters = parameters_;
    scope_->bound = context_.arena.make_array<Alias*>(parameters_.size());
  }
  for (; declared_ < arguments_.size(); ++declared_) {
    const skim::TemplateParameter& parameter = parameters_[declared_];
    const TemplateArgument& argument = arguments_[declared_];
    Alias* alias = scope_->bound[declared_] = make_alias(context_, parameter.name, parameter.begin->location, argument);
    if (parameter.name) declare(context_, *scope_, parameter.name, nullptr, alias);
    scope_->has_packs |= parameter.is_pack;
    scope_->is_dependent |= argument.is_dependent();
  }
  return scope_;
}

const Type* Binder::parameter_type() {
  const Detour detour(context_, parameter().begin, scope());
  // The parameter's own `...` expands nothing, unless its type names a pack, as in `template <T... values>`.
  const Type* type = nullptr;
  if (expand_pattern(context_, [&] { type = parse_parameter_type(); })) return context_.builtin(TypeKind::Auto);
  return type->is_reference() ? type : context_.types.decayed(type);
}

const Type* Binder::parse_parameter_type() {
  const Specifiers specifiers = parse_specifiers(context_);
  if (!specifiers.type) throw Rejection(context_.here(), "expected template parameter").hard();
  if (specifiers.deduced_template)
    reject_unsupported(parameter().begin->location, "a template parameter of class type is");
  const Type* type = parse_declarator(context_, specifiers, DeclaratorKind::Parameter).type;
  if (type->is_void())
    throw Rejection(parameter().begin->location, "a non-type template parameter cannot have type 'void'");
  return type;
}

TemplateArgument Binder::convert_value(const WrittenArgument& written) {
  if (!written.expression && written.value.is_dependent()) return written.value;
  const Type* type = parameter_type();
  if (type->is_dependent) type = context_.builtin(TypeKind::Auto);
  if (written.expression) return evaluate_argument(context_, written.expression, type, written.location);
  const TemplateArgument& value = written.value;
  if (value.type == type || type->is(TypeKind::Auto)) return value;
  if (value.kind == ArgumentKind::Integer && type->is_integer() && is_unscoped_or_integer(value.type)) {
    return TemplateArgument::of_integer(type, extend_to(type, value.value));
  }
  return evaluate_argument(context_, refer_to_argument(context_, value, written.location), type, written.location);
}

TemplateArgument Binder::convert(const WrittenArgument& written) {
  const TemplateArgument& value = written.value;
  const bool is_written_value = written.expression || is_value(value);
  switch (parameter().kind) {
    case ParameterKind::Type:
      if (value.kind == ArgumentKind::Type) return value;
      throw Rejection(written.location, "template argument for template type parameter must be a type");
    case ParameterKind::Template:
      if (written.injected) return {.kind = ArgumentKind::Template, .declaration = written.injected};
      if (value.kind != ArgumentKind::Type && (!is_written_value || value.kind == ArgumentKind::Opaque)) return value;
      throw Rejection(written.location, "template argument for template template parameter must be a template");
    default:
      if (is_written_value) return convert_value(written);
      throw Rejection(written.location, "template argument for non-type template parameter must be an expression");
  }
}

std::optional<TemplateArgument> Binder::default_argument() {
  const Token* token = parameter().default_argument;
  Scope* written_in = token ? scope() : nullptr;
  for (size_t other = 1; !token && source_ && other < source_->declarations.size(); ++other) {
    const Placed& placed = source_->declarations[other];
    token = placed.item->headers.back().parameters[index()].default_argument;
    if (token) written_in = bind_parameters(context_, placed.item->headers.back(), placed.scope, arguments_);
  }
  if (!token) return std::nullopt;
  const Detour detour(context_, token, written_in);
  context_.in_template_arguments = true;
  const Instantiating may_recurse(context_, token->location);
  return convert(parse_argument(context_, parameter().kind == ParameterKind::Value));
}

TemplateArgument Binder::generic() {
  const auto position = static_cast<uint32_t>(index());
  TemplateArgument argument{.kind = ArgumentKind::TemplateParameter, .value = position};
  if (parameter().kind == ParameterKind::Type) {
    argument = TemplateArgument::of_type(context_.types.intern({.kind = TypeKind::Parameter, .index = position}));
  } else if (parameter().kind == ParameterKind::Value) {
    argument = {.kind = ArgumentKind::ValueParameter, .type = parameter_type(), .value = position};
  }
  argument.is_expansion = parameter().is_pack;
  return argument;
}

void Binder::bind(const TemplateArgument& argument) { arguments_.push_back(argument); }

void Binder::bind_pack(TemplateArguments elements) {
  if (elements.size() > kMaxPackLength) {
    throw Rejection(parameter().begin->location, "a pack may have at most {} elements", kMaxPackLength).hard();
  }
  bind({.kind = ArgumentKind::Pack, .elements = context_.types.keep(elements)});
}

bool Binder::bind_deduced(const TemplateArgument& deduced, TemplateArguments written) {
  const SourceLocation where = parameter().begin->location;
  if (parameter().is_pack) {
    std::vector<TemplateArgument> elements(written.begin(), written.end());
    for (const TemplateArgument& element : deduced.elements)
      elements.push_back(convert({.value = element, .location = where}));
    bind_pack(elements);
    return true;
  }
  const std::optional<TemplateArgument> argument =
      deduced.kind == ArgumentKind::None ? default_argument() : convert({.value = deduced, .location = where});
  if (argument) bind(*argument);
  return argument.has_value();
}

void Binder::bind_all(TemplateArguments arguments) { arguments_.append(arguments); }

void Binder::bind_rest_generically() {
  while (!is_done()) {
    const TemplateArgument argument = generic();
    if (parameter().is_pack) {
      bind_pack({&argument, 1});
    } else {
      bind(argument);
    }
  }
}

Scope* bind_parameters(Context& context, const skim::TemplateHeader& header, Scope* parent,
                       TemplateArguments arguments) {
  Binder binder(context, header, parent);
  binder.bind_all(arguments);
  return binder.scope();
}

WrittenArguments parse_template_arguments(Context& context) {
  const Nested nested(context);
  const Override angles(context.in_template_arguments, true);
  std::vector<WrittenArgument> arguments;
  context.expect(less);
  while (!context.at(greater)) {
    if (context.at_word("__integer_pack") && context.token[1].is(left_paren)) {
      parse_integer_pack(context, arguments);
    } else {
      const Expansion* enclosing = context.expansion;
      parse_list_element(context, true, [&] {
        arguments.push_back(parse_argument(context));
        arguments.back().value.is_expansion = context.expansion != enclosing && is_unexpanded(context);
      });
    }
    if (!context.accept(comma)) break;
  }
  context.expect(greater);
  return context.arena.copy(arguments);
}

std::vector<TemplateArgument> settle_arguments(Context& context, WrittenArguments written) {
  std::vector<TemplateArgument> arguments;
  for (const WrittenArgument& each : written) {
    arguments.push_back(
        each.expression ? evaluate_argument(context, each.expression, context.builtin(TypeKind::Auto), each.location)
                        : each.value);
  }
  return arguments;
}

TemplateArguments complete_arguments(Context& context, const Template& pattern, WrittenArguments written,
                                     SourceLocation where) {
  Binder binder(context, *pattern.source);
  size_t next = 0;
  while (!binder.is_done()) {
    if (binder.parameter().is_pack) {
      std::vector<TemplateArgument> elements;
      for (; next < written.size(); ++next) elements.push_back(binder.convert(written[next]));
      binder.bind_pack(elements);
    } else if (next < written.size() && written[next].value.is_expansion) {
      std::vector<TemplateArgument> flat = flatten(binder.arguments());
      for (const TemplateArgument& rest : settle_arguments(context, written.subspan(next))) flat.push_back(rest);
      return context.types.keep(flat);
    } else if (next < written.size()) {
      binder.bind(binder.convert(written[next++]));
    } else if (const std::optional<TemplateArgument> fallback = binder.default_argument()) {
      binder.bind(*fallback);
    } else {
      throw Rejection(where, "too few template arguments for template '{}'", pattern.name)
          .note(pattern.location, "template is declared here");
    }
  }
  if (next < written.size() && !written[next].value.is_expansion) {
    throw Rejection(where, "too many template arguments for template '{}'", pattern.name)
        .note(pattern.location, "template is declared here");
  }
  return context.arena.copy(binder.arguments());
}

std::vector<TemplateArgument> flatten(TemplateArguments arguments) {
  std::vector<TemplateArgument> flat;
  for (const TemplateArgument& argument : arguments) {
    if (argument.kind == ArgumentKind::Pack) {
      flat.insert(flat.end(), argument.elements.begin(), argument.elements.end());
    } else {
      flat.push_back(argument);
    }
  }
  return flat;
}

std::vector<WrittenArgument> as_written(TemplateArguments arguments, SourceLocation where) {
  std::vector<WrittenArgument> written;
  for (const TemplateArgument& argument : flatten(arguments)) written.push_back({.value = argument, .location = where});
  return written;
}

Template* template_of_injected_name(const Name& name) {
  const Type* type = name.type;
  Declaration* pattern = type->is_class()                     ? type->record->primary
                         : type->is(TypeKind::Specialization) ? type->arguments[0].declaration
                                                              : nullptr;
  return pattern && name.identifier && pattern->name == name.identifier->text() ? pattern->as<Template>() : nullptr;
}

}  // namespace wavecc::sema
