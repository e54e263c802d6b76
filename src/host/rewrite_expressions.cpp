#include "host/rewrite_expressions.h"

#include <algorithm>
#include <optional>
#include <string>

#include "skim/tokens.h"
#include "support/format.h"

namespace wavecc::host {
namespace {

using enum TokenKind;
using namespace skim;

const Token* opener_of(const Token* closer) {
  const Token* token = closer - 1;
  while (!token->is_opening_bracket() || token->closer() != closer) --token;
  return token;
}

// From a `>`; null if nothing in this expression opens it.
const Token* opening_angle_of(const Token* token) {
  for (int depth = 0; !token->is_opening_bracket() && !token->is_any_of(semicolon, end_of_file); --token) {
    if (token->is_closing_bracket()) token = opener_of(token);
    depth += token->is(greater) - token->is(less);
    if (depth == 0) return token;
  }
  return nullptr;
}

// The first token of the postfix expression that ends at `last`: ns::kernel<T>, table[i].entry, (*pointer).
const Token* start_of_callee(const Token* last) {
  for (;;) {
    const Token* first = last->is(greater)            ? opening_angle_of(last)
                         : last->is_closing_bracket() ? opener_of(last)
                                                      : last;
    if (!first || !first->is_any_of(less, left_paren, left_bracket, identifier, kw_this)) return nullptr;
    if (first->is(less) && first[-1].is_any_of(kw_static_cast, kw_reinterpret_cast)) return first - 1;
    if (first->is_any_of(less, left_bracket) ||
        (first->is(left_paren) && first[-1].is_any_of(identifier, greater, right_bracket))) {
      last = first - 1;
      continue;
    }
    if (first[-1].is(kw_template)) --first;
    if (!first[-1].is_any_of(colon_colon, dot, arrow)) return first;
    if (first[-1].is(colon_colon) && !first[-2].is_any_of(identifier, greater)) return first - 1;
    last = first - 2;
  }
}

// The parenthesis after `>>>`. A template argument list in the configuration may look the same, so one that ends the
// expression is preferred.
const Token* arguments_of_launch(const Token* chevrons) {
  const Token* first_seen = nullptr;
  for (const Token* token = chevrons + 2; !is_barrier(token) && !starts_launch(token); token = skip_one(token)) {
    if (!token->is(left_paren) || !token[-1].is(greater) || !token[-2].is(greater) || !token[-3].is(greater)) continue;
    if (is_barrier(skip_one(token))) return token;
    if (!first_seen) first_seen = token;
  }
  return first_seen;
}

struct Capture {
  std::string name;
  std::string value;
};

bool has_capture(const std::vector<Capture>& captures, std::string_view name) {
  return std::any_of(captures.begin(), captures.end(), [&](const Capture& capture) { return capture.name == name; });
}

void add_implicit_captures(std::vector<Capture>& captures, const Token* introducer, const LocalNames& locals) {
  const Token* body = lambda_body(introducer);
  for (const Token* token = body; token < body->closer(); ++token) {
    const LocalName* local = is_unqualified_use(token) ? locals.find(token) : nullptr;
    if (!local || !local->needs_capturing || local->name_token > introducer) continue;
    const std::string name(token->text());
    if (!has_capture(captures, name)) captures.push_back({name, local->is_pack ? name + "..." : name});
  }
}

// Nothing if the lambda captures by reference, which ties it to the host.
std::optional<std::vector<Capture>> find_captures(const Token* introducer, const LocalNames& locals) {
  std::vector<Capture> captures;
  for (const Token* token = introducer + 1; token < introducer->closer(); token = skip_initializer(token) + 1) {
    const std::string name(token->text());
    if (token->is(amp)) return std::nullopt;
    if (token->is(star)) captures.push_back({"this", "*this"});
    if (!token->is(identifier)) continue;
    const Token* value = token[1].is(equal) ? token + 2 : token[1].is_opening_bracket() ? token + 1 : token;
    captures.push_back({name, spell(value, skip_initializer(value))});
  }
  if (introducer[1].is(equal)) add_implicit_captures(captures, introducer, locals);
  return captures;
}

bool mentions(const Token* first, const Token* end, const Identifier* name) {
  return std::any_of(first, end, [&](const Token& token) { return token.is(identifier) && token.identifier == name; });
}

// A parameter that the lambda cannot depend on may well be a type that the device knows nothing of.
bool may_depend_on(const Identifier* name, const Token* introducer, const LocalNames& locals) {
  if (mentions(introducer, lambda_body(introducer)->closer(), name)) return true;
  return std::any_of(locals.all().begin(), locals.all().end(), [&](const LocalName& local) {
    return !local.needs_capturing && local.name_token < introducer && introducer < local.scope_end &&
           mentions(local.declaration, skip_statement(local.declaration), name);
  });
}

// Each template parameter becomes a List of its one or many arguments.
std::string list_constants(const Token* introducer, const LambdaContext& context, LambdaSite& site) {
  std::string lists;
  for (const TemplateParameter* parameter : context.template_parameters) {
    if (!parameter->name || parameter->kind == TemplateParameter::Kind::Template) continue;
    if (!may_depend_on(parameter->name, introducer, context.locals)) continue;
    const std::string name(parameter->name->text());
    const bool is_type = parameter->kind == TemplateParameter::Kind::Type;
    append_formatted(lists, "{}::__wavecc::List<{}{}>", lists.empty() ? "" : ", ",
                     is_type ? name : formatted("::__wavecc::Value<decltype({0}), {0}>", name),
                     parameter->is_pack ? "..." : "");
    site.constants.push_back({name, parameter->is_pack});
  }
  return "::__wavecc::List<" + lists + ">";
}

// Keeps the host compiler from calling unused the local types and constants that only the erased body mentions.
std::string mention_constants(const Token* introducer, const LocalNames& locals) {
  std::string text;
  const Token* body = lambda_body(introducer);
  for (const Token* token = introducer->closer(); token < body->closer(); ++token) {
    const LocalName* local = is_unqualified_use(token) ? locals.find(token) : nullptr;
    if (!local || local->needs_capturing || local->name_token > introducer) continue;
    append_formatted(text, "(void)sizeof(__typeof__({})*), ", token->text());
  }
  return text;
}

}  // namespace

bool starts_launch(const Token* token) {
  return token->is(less_less) && token[1].is(less) && !token[-1].is(kw_operator);
}

void rewrite_launch(HostText& text, const Token* chevrons) {
  const Token* callee = start_of_callee(chevrons - 1);
  const Token* arguments = arguments_of_launch(chevrons);
  if (!callee || !arguments) return;
  text.replace(callee, chevrons + 1, "(::__wavecc_configure(");
  text.replace(arguments - 3, arguments - 1, ") ? (void)0 : " + spell(callee, chevrons));
  text.insert_after(arguments->closer(), ")");
}

void rewrite_lambda(HostText& text, const Token* introducer, const LambdaContext& context, size_t number,
                    LambdaSite& site) {
  const Token* body = lambda_body(introducer);
  const std::optional<std::vector<Capture>> captures = body ? find_captures(introducer, context.locals) : std::nullopt;
  if (!captures) return;
  auto head_has = [&](auto... kinds) {
    return std::any_of(introducer->closer(), body, [&](const Token& token) { return token.is_any_of(kinds...); });
  };
  const bool runs_on_host = head_has(kw_host) && !has_capture(*captures, "this");
  // The host's copy is rebuilt for each call and reached through one pointer, so it can have no state and one
  // signature.
  if (runs_on_host && head_has(kw_auto, kw_mutable)) return;

  std::string values;
  std::string parameters;
  for (const Capture& capture : *captures) {
    site.captures.push_back(capture.name);
    append_formatted(values, "{}{}", values.empty() && !runs_on_host ? "" : ", ", capture.value);
    append_formatted(parameters, "{}::__wavecc::Stored<decltype(::__wavecc::stored_type_of({}))> {}",
                     parameters.empty() ? "" : ", ", capture.value, capture.name);
  }
  const std::string arguments = formatted("<{}, {}>", number, list_constants(introducer, context, site));
  if (!runs_on_host) {
    return text.replace(introducer, body->closer(),
                        formatted("({}::__wavecc::device_lambda{}({}))", mention_constants(introducer, context.locals),
                                  arguments, values));
  }
  text.replace(introducer, introducer->closer(),
               formatted("::__wavecc::host_device_lambda{}([]({}) {{ return [=]", arguments, parameters));
  text.insert_after(body->closer(), "; }" + values + ')');
}

}  // namespace wavecc::host
