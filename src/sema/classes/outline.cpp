#include "sema/classes/outline.h"

#include <algorithm>

#include "skim/tokens.h"

namespace wavecc::sema::outline {
namespace {

using enum TokenKind;
using namespace skim;

// [expr.prim.lambda.capture]
void read_captures(Lambda& lambda) {
  const Token* const end = lambda.introducer->closer();
  const Token* token = lambda.introducer + 1;
  if (token->is_any_of(equal, amp) && token[1].is_any_of(comma, right_bracket)) {
    lambda.capture_default = token;
    token += 2;
  }
  for (; token < end; token = skip_initializer(token) + 1) {
    Capture capture{.first = token, .name = token, .end = skip_initializer(token)};
    while (capture.name->is_any_of(amp, star, ellipsis)) ++capture.name;
    if (!capture.name->is_any_of(identifier, kw_this)) continue;
    capture.has_initializer = capture.name[1].is_any_of(equal, left_paren, left_brace);
    capture.is_pack = capture.name[-1].is(ellipsis) || capture.name[1].is(ellipsis);
    lambda.captures.push_back(capture);
  }
}

// CUDA's keywords may stand on either side of the template header.
const Token* skip_to_parameters(Lambda& lambda) {
  const Token* token = skip_one(lambda.introducer);
  while (token) {
    token = skip_attributes(token);
    if (token->is(less) && !lambda.template_header) {
      token = skip_angles(lambda.template_header = token);
    } else if (keyword_of(token->kind)) {
      lambda.keywords |= keyword_of((token++)->kind);
    } else {
      break;
    }
  }
  return token;
}

}  // namespace

bool is_certainly_function(const Item& item) {
  const Token* list = item.parameters;
  if (!list) return false;
  const bool starts_with_type = is_type_keyword(list[1].kind) && !list[2].is_any_of(left_paren, left_brace);
  const bool starts_with_two_names = list[1].is(identifier) && list[2].is(identifier);
  return item.body || list[1].is(right_paren) || is_qualifier_keyword(list[1].kind) || starts_with_type ||
         starts_with_two_names;
}

bool Lambda::captures_by_reference() const {
  return (capture_default && capture_default->is(amp)) ||
         std::any_of(captures.begin(), captures.end(), [](const Capture& each) { return each.first->is(amp); });
}

bool starts_device_lambda(const Token* token) {
  if (!token->is(left_bracket) || token[1].is(left_bracket)) return false;
  Lambda lambda{token};
  const Token* parameters = skip_to_parameters(lambda);
  if (!parameters || lambda.has(kDevice)) return parameters != nullptr;
  // clang takes the execution space after the parameters too.
  if (!parameters->is(left_paren) || !skip_one(parameters)->is_any_of(kw_host, kw_device)) return false;
  const std::optional<Lambda> whole = read_lambda(token);
  return whole && whole->has(kDevice);
}

std::optional<Lambda> read_lambda(const Token* introducer) {
  if (!introducer->is(left_bracket) || starts_attribute(introducer)) return std::nullopt;
  Lambda lambda{introducer};
  const Token* token = skip_to_parameters(lambda);
  const bool follows_operand =
      introducer[-1].is_any_of(identifier, right_bracket, string, kw_operator, kw_delete, kw_new) ||
      is_type_keyword(introducer[-1].kind);
  if (!token || (follows_operand && !lambda.has(kDevice))) return std::nullopt;
  if (token->is(left_paren)) token = skip_one(lambda.parameters = token);
  for (; !token->is_any_of(left_brace, arrow, kw_requires); token = skip_one(token)) {
    lambda.keywords |= keyword_of(token->kind);
    const bool belongs =
        keyword_of(token->kind) || starts_attribute(token) || token->is_any_of(left_paren, kw_noexcept, kw_throw);
    if (!belongs) return std::nullopt;
  }
  if (token->is(arrow)) lambda.result = token + 1;
  while (!is_barrier(token) && !token->is_any_of(left_brace, kw_requires)) token = skip_one(token);
  lambda.end_of_result = token;
  while (!is_barrier(token) && !token->is(left_brace)) token = skip_one(token);
  if (!token->is(left_brace)) return std::nullopt;
  lambda.body = token;
  read_captures(lambda);
  return lambda;
}

bool shows_result_type(const Lambda& lambda, Skimmer& skimmer) {
  if (!lambda.result) return false;
  std::vector<const Identifier*> own_names;
  if (lambda.parameters) {
    for (const skim::Parameter& parameter : skimmer.skim_parameters(lambda.parameters)) {
      if (parameter.is_named()) own_names.push_back(parameter.name_token->identifier);
    }
  }
  if (const Token* header = lambda.template_header) {
    for (const TemplateParameter& parameter : skimmer.skim_template_header(header).parameters)
      own_names.push_back(parameter.name);
  }
  return std::none_of(lambda.result, lambda.end_of_result, [&](const Token& token) {
    const bool is_member = &token != lambda.result && (&token)[-1].is_any_of(dot, arrow, colon_colon);
    if (!token.is(identifier) || is_member) return token.is(kw_auto);
    return std::find(own_names.begin(), own_names.end(), token.identifier) != own_names.end();
  });
}

}  // namespace wavecc::sema::outline
