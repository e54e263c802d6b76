// __PRETTY_FUNCTION__, as g++ words it: programs cut the names of types out of it. g++ gives a signature as it is
// written, with template parameters and typedefs, and then what those stand for. So a type that has either is worded
// from its tokens.
#include <algorithm>
#include <string>
#include <vector>

#include "sema/expressions/expressions.h"
#include "sema/spelling.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

void join(std::string& list, std::string_view separator, const std::string& item) {
  if (!list.empty()) list += separator;
  list += item;
}

class PrettyName {
 public:
  PrettyName(Context& context, const Function& function)
      : context_(context),
        function_(function),
        shown_([&](const Declaration& each) { return shown_arguments(each); }) {}

  std::string text() {
    std::string text = signature(function_);
    std::string bindings;
    for (const Declaration* each = &function_; each; each = each->parent) add_bindings(*each, bindings);
    if (bindings.empty()) return text;
    for (const Alias* alias : typedefs_)
      join(bindings, "; ", formatted("{} = {}", name_of(*alias), spell(alias->value)));
    return formatted("{} [with {}]", text, bindings);
  }

 private:
  std::string spell(const TemplateArgument& value) const { return gnu_spelling(value, shown_); }
  std::string spell(const Type* type) const { return spell(TemplateArgument::of_type(type)); }

  size_t shown_arguments(const Declaration& specialization) const {
    const std::vector<WrittenArgument> all = as_written(specialization.template_arguments, function_.location);
    size_t count = all.size();
    for (SubstitutionFailure failure; count > 0; --count) {
      std::optional<TemplateArguments> completed;
      substitution_failure([&] {
        completed = try_complete_arguments(context_, *specialization.primary, WrittenArguments(all).first(count - 1),
                                           function_.location, failure);
      });
      if (!completed || !std::ranges::equal(*completed, specialization.template_arguments)) break;
    }
    return count;
  }

  // The parameters that a specialization is defined with, and their arguments.
  static std::pair<std::span<const skim::TemplateParameter>, TemplateArguments> parameters_of(
      const Declaration& declaration) {
    if (const auto* record = declaration.as<Class>(); record && !record->source->bindings.empty())
      return {record->source->definition.item->headers.back().parameters, record->source->bindings};
    const auto* function = declaration.as<Function>();
    if (!function || !function->primary || !function->source->definition ||
        function->source->definition->item->headers.empty())
      return {};
    const auto written = function->source->definition->item->headers.back().parameters;
    return {written.empty() ? function->primary->source->parameters() : written, function->template_arguments};
  }

  void add_bindings(const Declaration& declaration, std::string& bindings) {
    const auto [parameters, arguments] = parameters_of(declaration);
    for (size_t index = 0; index < std::min(parameters.size(), arguments.size()); ++index) {
      const skim::TemplateParameter& parameter = parameters[index];
      const TemplateArgument& argument = arguments[index];
      std::string name(parameter.name ? parameter.name->text() : "<anonymous>");
      if (parameter.kind == skim::TemplateParameter::Kind::Value) {
        const Token* end = parameter.begin;
        while (!skim::is_barrier(end) && !end->is_any_of(ellipsis, comma, equal, greater) &&
               !(end->is(identifier) && end->identifier == parameter.name))
          end = end[1].is(less) && skim::skip_angles(end + 1) ? skim::skip_angles(end + 1) : skim::skip_one(end);
        name = formatted("{} {}{}", written_type(parameter.begin, end, argument.type), parameter.is_pack ? "..." : "",
                         name);
      }
      join(bindings, "; ", formatted("{} = {}", name, spell(argument)));
    }
  }

  // With the parameters of the templates around it in place of their arguments.
  std::string name_of(const Declaration& declaration) {
    if (const auto* function = declaration.as<Function>()) return declarator(*function);
    const Declaration& parent = *declaration.parent;
    std::string text = parent.parent ? name_of(parent) + "::" : "";
    const auto [parameters, arguments] = parameters_of(declaration);
    if (declaration.name.empty() || (declaration.primary && parameters.empty()))
      return gnu_spelling(declaration, shown_);
    text += declaration.name;
    if (parameters.empty()) return text;
    const Item& definition = *declaration.as<Class>()->source->definition.item;
    if (const Token* end = definition.arguments ? skim::skip_angles(definition.arguments) : nullptr)
      return text + tokens_of(definition.arguments, end);
    std::string names;
    for (const skim::TemplateParameter& each : parameters)
      join(names, ", ", std::string(each.name ? each.name->text() : "<anonymous>"));
    return formatted("{}<{}>", text, names);
  }

  // What the name at `token` means, if that has to be shown as it is written.
  const Alias* alias_at(const Token* token) const {
    if (!token->is(identifier) || token[-1].is(colon_colon)) return nullptr;
    return lookup_through_namespaces(context_, token, context_.scope).as<Alias>();
  }

  std::string tokens_of(const Token* first, const Token* end) {
    std::string text;
    for (const Token* token = first; token < end; ++token) {
      if (starts_hidden(token)) {
        token = std::max(token, skim::skip_attributes(token) - 1);
        continue;
      }
      const bool is_spaced =
          !text.empty() && (token->is(ellipsis) || token[-1].is(comma) || (token->is(greater) && text.back() == '>') ||
                            (token->is_word() && !token[-1].is_any_of(less, colon_colon, left_paren)));
      if (is_spaced) text += ' ';
      const Token* last = skim::skip_qualifier(token);
      const bool starts_name = token->is(identifier) && !token[-1].is(colon_colon);
      const Declaration* named =
          starts_name ? lookup_through_namespaces(context_, token, context_.scope).single() : nullptr;
      const auto* alias = named ? named->as<Alias>() : nullptr;
      if (!named || (alias && alias->is_template_parameter) || named->as<Variable>() || named->as<Binding>()) {
        text += token->text();
        continue;
      }
      if (alias && !typedefs_.contains(alias)) typedefs_.push_back(alias);
      text += name_of(*named);
      token = std::min(last, end - 1);
    }
    return text;
  }

  static bool starts_hidden(const Token* token) {
    return skim::keyword_of(token->kind) || skim::starts_attribute(token) || skim::is_class_key(token->kind) ||
           token->is(kw_restrict);
  }

  // `type` is what the tokens mean, if that is one type.
  std::string written_type(const Token* first, const Token* end, const Type* type) {
    const bool has_name = std::any_of(first, end, [&](const Token& token) {
      const bool is_own_name = token.is(identifier) && function_.owner() && function_.owner()->primary &&
                               token.text() == function_.owner()->name;
      return token.is(kw_auto) || is_own_name || alias_at(&token);
    });
    return has_name || !type ? tokens_of(first, end) : spell(type);
  }

  std::string parameter_list(const Function& function, const Item& item) {
    const Token* open = item.kind == ItemKind::Lambda ? skim::skip_attributes(item.declarator) : item.parameters;
    const std::vector<skim::Parameter> written =
        open && open->is(left_paren) ? context_.skimmer.skim_parameters(open) : std::vector<skim::Parameter>();
    const bool has_pack = std::ranges::any_of(written, &skim::Parameter::is_pack);
    std::string list;
    for (size_t index = 0; index < written.size(); ++index) {
      const skim::Parameter& parameter = written[index];
      // A parameter's own const is no part of the function's type.
      const bool is_plain = parameter.declarator == parameter.name_token || parameter.declarator->is(ellipsis);
      const Token* first = is_plain && parameter.first->is(kw_const) ? parameter.first + 1 : parameter.first;
      const Type* type =
          !has_pack && index < function.type->parameters.size() ? function.type->parameters[index] : nullptr;
      join(list, ", ", written_type(first, parameter.name_token, type));
    }
    if (function.type->is_variadic) join(list, ", ", "...");
    return list;
  }

  std::string declarator(const Function& function) {
    if (!function.source->definition) return gnu_spelling(function, shown_);
    const Item& item = *function.source->definition->item;
    const bool is_lambda = item.kind == ItemKind::Lambda;
    const Declaration& parent = is_lambda ? *function.parent->parent : *function.parent;
    const std::string scope = parent.parent ? name_of(parent) + "::" : "";
    const std::string parameters = parameter_list(function, item);
    if (is_lambda)
      return formatted("{}<lambda({})>{}", scope, parameters, function.type->this_qualifiers ? "" : " mutable");
    std::string text = formatted("{}{}({})", scope, function.name, parameters);
    if (function.type->this_qualifiers & kConst) text += " const";
    if (function.type->this_qualifiers & kVolatile) text += " volatile";
    if (function.type->this_reference != ReferenceQualifier::None)
      text += function.type->this_reference == ReferenceQualifier::Lvalue ? " &" : " &&";
    return text;
  }

  std::string signature(const Function& function) {
    const Item* item = function.source->definition ? function.source->definition->item : nullptr;
    if (!item || item->kind == ItemKind::Lambda) return declarator(function);
    std::string text;
    if (function.owner() && !function.has_this) text += "static ";
    if (function.is_virtual) text += "virtual ";
    if (function.is_constexpr) text += function.is_consteval ? "consteval " : "constexpr ";
    if (function.function_kind == FunctionKind::Ordinary) text += result(function, *item) + ' ';
    return text + declarator(function);
  }

  std::string result(const Function& function, const Item& item) {
    skim::DeclaratorOracle no_meanings;
    const skim::DeclaratorSyntax syntax = skim::read_declarator(item.declarator, skim::Naming::Required, no_meanings);
    const Type* type = function.source->declared_type->element;
    if (!syntax.ends_at_result())
      return written_type(item.begin, item.qualifier ? item.qualifier : item.name_token, type);
    const Token* end = syntax.end;
    while (!skim::is_barrier(end) && end != item.body && !end->is(kw_requires)) end = skim::skip_one(end);
    return written_type(syntax.end, end, type);
  }

  Context& context_;
  const Function& function_;
  const ShownArguments shown_;
  SmallVector<const Alias*, 4> typedefs_;
};

}  // namespace

std::string pretty_name(Context& context, const Function& function) {
  const Override inside(context.scope,
                        function.source->definition ? function.source->definition->scope : context.scope);
  return PrettyName(context, function).text();
}

}  // namespace wavecc::sema
