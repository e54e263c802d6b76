// Template arguments: their grammar, and matching a list of them with a template's parameters.
#include "sema/expressions/expressions.h"
#include "sema/templates/binder.h"
#include "sema/templates/templates.h"
#include "sema/templates/terms.h"

namespace wavecc::sema {

using enum TokenKind;
using ParameterKind = skim::TemplateParameter::Kind;

namespace {

// A template's name, or a parameter's, with nothing else.
std::optional<TemplateArgument> parse_lone_name(Context& context) {
  if (!context.at(identifier) && !context.at(colon_colon)) return std::nullopt;
  const Name& name = peek_name(context);
  const bool is_value = name.value.kind == ArgumentKind::Template && !is_type_template(*name.value.declaration);
  if (name.value.kind == ArgumentKind::None || is_value || !name.end->is_any_of(comma, greater, ellipsis))
    return std::nullopt;
  return parse_name(context).value;
}

// __integer_pack(N)... is 0, 1, ..., N - 1.
void parse_integer_pack(Context& context, ArgumentList& arguments) {
  const Token* name = context.token++;
  if (!context.scope->is_dependent) {
    const uint64_t count = constant_integer(context, parse_parenthesized(context), "pack length");
    context.expect(ellipsis);
    return arguments.append(integer_pack(context, count, name->location));
  }
  const TemplateArgument count = TemplateArgument::of_term(parse_constant_term(context));
  const Term pack{.kind = TermKind::IntegerPack,
                  .operands = {&count, 1},
                  .name = name->identifier,
                  .token = name,
                  .first = name,
                  .end = context.expect(ellipsis),
                  .scope = count.term->scope};
  expand_parsed(context, TemplateArgument::of_term(keep_term(context.arena, context.types, pack)), arguments);
}

// One element of the list, which may be an expansion.
void parse_element(Context& context, std::vector<WrittenArgument>& arguments) {
  const SourceLocation where = context.here();
  ArgumentList expanded;
  if (context.at_word("__integer_pack") && context.token[1].is(left_paren)) {
    parse_integer_pack(context, expanded);
  } else if (!context.scope->is_dependent) {
    parse_list_element(context, ListKind::TemplateArguments,
                       [&] { arguments.push_back(parse_template_argument(context)); });
  } else {
    const WrittenArgument argument = parse_template_argument(context);
    context.accept(ellipsis) ? expand_parsed(context, argument.value, expanded) : arguments.push_back(argument);
  }
  for (const TemplateArgument& value : expanded) arguments.push_back({.value = value, .location = where});
}

}  // namespace

// What could be a type is one ([temp.arg.general]), unless a value is known to be wanted: then T() makes a T.
WrittenArgument parse_template_argument(Context& context, ParameterKind wanted) {
  WrittenArgument argument{.value = {}, .location = context.here()};
  const Token* first = context.token;
  if (const std::optional<TemplateArgument> named = parse_lone_name(context)) {
    argument.value = *named;
  } else if (wanted != ParameterKind::Value && at_type_id(context)) {
    const Type* type = parse_type_id(context);
    argument.value = TemplateArgument::of_type(type);
    // A class's own name may turn out to be meant as its template ([temp.local]).
    if (context.token == first + 1 && type->is_class() && type->record->name == first->text())
      argument.injected = type->record->primary;
  } else if (context.scope->is_dependent) {
    argument.value = as_argument(parse_constant_term(context));
  } else {
    argument.expression = context.at(left_brace) ? parse_braced_list(context) : parse_conditional(context);
  }
  return argument;
}

WrittenArguments parse_template_arguments(Context& context) {
  const Nested nested(context);
  const Override angles(context.in_template_arguments, true);
  std::vector<WrittenArgument> arguments;
  context.expect(less);
  while (!context.at(greater)) {
    parse_element(context, arguments);
    if (!context.accept(comma)) break;
  }
  context.expect(greater);
  return context.arena.copy(arguments);
}

std::vector<TemplateArgument> integer_pack(Context& context, uint64_t count, SourceLocation where) {
  if (count > kMaxPackLength) throw Rejection(where, "a pack may have at most {} elements", kMaxPackLength).hard();
  std::vector<TemplateArgument> integers;
  integers.reserve(count);
  for (uint64_t index = 0; index < count; ++index)
    integers.push_back(TemplateArgument::of_integer(context.types.size_type(), index));
  return integers;
}

std::vector<TemplateArgument> settle_arguments(Context& context, WrittenArguments written) {
  std::vector<TemplateArgument> arguments;
  for (const WrittenArgument& each : written) {
    const bool is_unchecked = !each.expression && each.value.term && !each.value.is_dependent();
    const Expression* value =
        is_unchecked ? check_term(context, *each.value.term, Evaluation::Constant) : each.expression;
    arguments.push_back(value ? evaluate_argument(context, value, context.builtin(TypeKind::Auto), each.location)
                              : each.value);
  }
  return arguments;
}

std::optional<TemplateArguments> try_complete_arguments(Context& context, const Template& pattern,
                                                        WrittenArguments written, SourceLocation where,
                                                        SubstitutionFailure& failure) {
  auto refuse = [&](const char* message) {
    failure = {where, message, nullptr, pattern.source->identifier};
    return std::nullopt;
  };
  Binder binder(context, pattern);
  // How many arguments an expansion gives is not known, so neither is which parameters take them.
  auto flat_list = [&] {
    std::vector<TemplateArgument> flat = flatten(binder.arguments());
    for (const TemplateArgument& rest : settle_arguments(context, written)) flat.push_back(rest);
    return context.types.keep(flat);
  };
  while (!binder.is_done()) {
    bool is_bound = false;
    if (binder.parameter().is_pack) {
      is_bound = binder.bind_pack(std::exchange(written, {}));
    } else if (written.empty()) {
      if (!binder.has_default()) return refuse("too few template arguments for template '{1}'");
      is_bound = binder.bind_default();
    } else if (written[0].value.is_expansion) {
      return flat_list();
    } else {
      is_bound = binder.bind(written[0]);
      written = written.subspan(1);
    }
    if (is_bound) continue;
    failure = binder.failure;
    return std::nullopt;
  }
  if (written.empty()) return context.arena.copy(binder.arguments());
  if (!written[0].value.is_expansion) return refuse("too many template arguments for template '{1}'");
  return flat_list();
}

TemplateArguments complete_arguments(Context& context, const Template& pattern, WrittenArguments written,
                                     SourceLocation where) {
  SubstitutionFailure failure;
  if (const std::optional<TemplateArguments> all = try_complete_arguments(context, pattern, written, where, failure))
    return *all;
  throw failure.worded().note(pattern.location, "template is declared here");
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
