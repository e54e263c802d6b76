#include "sema/classes/surroundings.h"

#include <algorithm>
#include <utility>

#include "skim/tokens.h"

namespace wavecc::sema::outline {
namespace {

using enum TokenKind;
using namespace skim;
using Kind = LocalName::Kind;

const Token* end_of_statement(const Token* token) {
  while (!is_barrier(token)) token = skip_one(token);
  return token;
}

// The colon of the label at the start of this statement, or null.
const Token* end_of_label(const Token* token) {
  if (token->is_any_of(identifier, kw_default)) return token[1].is(colon) ? token + 1 : nullptr;
  if (!token->is(kw_case)) return nullptr;
  while (!is_barrier(token) && !token->is(colon)) token = skip_one(token);
  return token;
}

// The end of the operand, if this token starts one that is not evaluated ([expr.context]).
const Token* end_of_unevaluated_operand(const Token* token) {
  if (!token->is_any_of(kw_sizeof, kw_alignof, kw_decltype, kw_typeof, kw_noexcept)) return nullptr;
  const Token* operand = token[1].is(ellipsis) ? token + 2 : token + 1;
  return operand->is_any_of(left_paren, identifier) ? skip_one(operand) : nullptr;
}

bool continues_declarator(const Token* token) {
  return token->is_any_of(equal, semicolon, comma, colon, left_paren, right_paren, left_brace, left_bracket, kw_asm);
}

bool has_among_specifiers(const Item& item, TokenKind kind) {
  return std::any_of(item.begin, item.declarator, [&](const Token& token) { return token.is(kind); });
}

}  // namespace

bool LocalName::is_declared_const() const { return item && has_among_specifiers(*item, kw_const); }

Surroundings::Surroundings(const Item& holder, const Lambda& lambda, Skimmer& skimmer,
                           std::function<bool(const Identifier*)> names_type)
    : holder_(holder), lambda_(lambda), skimmer_(skimmer), names_type_(std::move(names_type)) {
  const Token* end = lambda.body->closer();
  for (const TemplateHeader& header : holder.headers) add_template_parameters(header, end);
  const bool is_in_body = holder.body && holder.body <= lambda.introducer;
  if (const Token* parameters = is_in_body ? holder.parameters : nullptr) add_parameters(parameters, end);
  read(is_in_body ? holder.body : holder.name_token);
}

bool Surroundings::holds_lambda(const Token* bracket) const {
  return bracket <= lambda_.introducer && lambda_.introducer < bracket->closer();
}

// A bracket that closes before the lambda declares nothing for it, and is passed whole.
void Surroundings::read(const Token* first) {
  std::vector<const Token*> open;  // the brackets around `token`
  const Token* after_label = nullptr;
  for (const Token* token = first; token < lambda_.body->closer(); ++token) {
    const bool is_in_block = !open.empty() && open.back()->is(left_brace);
    if (is_in_block && (token == after_label || token[-1].is_any_of(semicolon, left_brace, right_brace, pragma_end))) {
      if (const Token* label = end_of_label(token)) {
        after_label = label + 1;
      } else if (end_of_statement(token)->is(semicolon)) {
        add_declaration(token, open.back()->closer());
      }
    }
    if (token->is_any_of(kw_for, kw_if, kw_while, kw_switch, kw_catch)) read_control_header(token);
    if (const std::optional<Lambda> lambda = read_lambda(token)) add_lambda(*lambda);
    if (token->is_closing_bracket() && !open.empty()) open.pop_back();
    if (!token->is_opening_bracket()) continue;
    if (token->closer() < lambda_.introducer) {
      token = token->closer();
    } else {
      open.push_back(token);
    }
  }
}

// An init-statement is any declaration, but one in a condition has an initializer ([stmt.pre]).
void Surroundings::read_control_header(const Token* keyword) {
  const Token* header = keyword + (keyword[1].is(kw_constexpr) ? 2 : 1);
  if (!header->is(left_paren)) return;
  if (keyword->is(kw_catch)) {
    if (skip_one(header)->is(left_brace)) add_parameters(header, skip_one(header)->closer());
    return;
  }
  const Token* scope_end = skip_statement(keyword);
  if (scope_end <= lambda_.introducer) return;
  const Token* condition = header + 1;
  if (end_of_statement(condition)->is(semicolon)) {
    add_declaration(condition, scope_end);
    condition = end_of_statement(condition) + 1;
  }
  const Token* initializer = condition;
  while (!is_barrier(initializer) && !initializer->is_any_of(equal, left_brace, colon))
    initializer = skip_one(initializer);
  if (!is_barrier(initializer)) add_declaration(condition, scope_end);
}

void Surroundings::add_template_parameters(const TemplateHeader& header, const Token* scope_end) {
  for (const TemplateParameter& parameter : header.parameters) {
    if (!parameter.name) continue;
    names_.push_back(
        {Kind::TemplateParameter, parameter.name, parameter.begin, scope_end, nullptr, &parameter, parameter.is_pack});
  }
}

void Surroundings::add_parameters(const Token* parenthesis, const Token* scope_end) {
  for (const skim::Parameter& parameter : skimmer_.skim_parameters(parenthesis)) {
    const Token* name = parameter.name_token;
    // `int (x)` names x unless that is a type ([dcl.ambig.res]).
    if (name->is(left_paren) && name[1].is(identifier) && name[2].is(right_paren) && !has_known_type(name + 1)) ++name;
    if (!name->is(identifier)) continue;
    names_.push_back(
        {.name = name->identifier, .visible_from = name, .scope_end = scope_end, .is_pack = parameter.is_pack});
  }
}

void Surroundings::add_lambda(const Lambda& lambda) {
  const Token* scope_end = lambda.body->closer();
  if (scope_end < lambda_.introducer) return;
  bool captures_this = lambda.capture_default != nullptr;
  for (const Capture& capture : lambda.captures) {
    captures_this |= capture.name->is(kw_this);
    if (!capture.has_initializer || !capture.name->is(identifier)) continue;
    names_.push_back({.name = capture.name->identifier,
                      .visible_from = lambda.introducer->closer(),
                      .scope_end = scope_end,
                      .is_pack = capture.is_pack});
  }
  if (const Token* header = lambda.template_header)
    add_template_parameters(skimmer_.skim_template_header(header), scope_end);
  if (lambda.parameters) add_parameters(lambda.parameters, scope_end);
  if (!holds_lambda(lambda.body)) return;
  is_in_lambda_ = true;
  is_shut_in_ |= lambda.has(kDevice);
  can_reach_this_ &= captures_this;
}

bool Surroundings::has_known_type(const Token* first) const {
  const Token* name = skip_qualifier(first);
  if (!name->is(identifier)) return false;
  const LocalName* local = find_at(name);
  if (!local) return names_type_(name->identifier);
  if (local->template_parameter) return local->template_parameter->kind != TemplateParameter::Kind::Value;
  return local->item && (local->item->has(kTypedef) || local->item->kind == ItemKind::Alias ||
                         local->item->kind == ItemKind::Class || local->item->kind == ItemKind::Enumeration);
}

// The skimmer takes any statement for a declaration. One that could be either is a declaration if it starts with a type
// ([stmt.ambig]). Where that is not known, it is an expression if it would declare something absurd.
bool Surroundings::declares(const Item& item) const {
  if (item.kind == ItemKind::Namespace || item.kind == ItemKind::LinkageBlock) return false;
  if (item.kind != ItemKind::Declarator) return item.kind != ItemKind::Malformed && item.kind != ItemKind::StaticAssert;
  const Token* name = item.name_token;
  if (!item.name || !name->is(identifier) || item.qualifier || item.arguments || item.declarator == item.begin)
    return false;
  const Token* after = skip_attributes(name + 1);
  if (!continues_declarator(after)) return false;
  // `T(*p).f()` and `int(x) + 1` go on as only an expression can.
  const Token* group = std::find_if(item.declarator, name, [](const Token& token) { return token.is(left_paren); });
  if (group != name &&
      !(after->is_any_of(right_paren, left_bracket, left_paren) && continues_declarator(skip_one(group))))
    return false;
  if (!item.begin->is_any_of(identifier, colon_colon) || has_known_type(item.begin)) return true;
  const LocalName* first = find_at(item.begin);
  if (first && first->kind == Kind::Variable) return false;
  // `ready && p[0]++` and `ready && run(p)`.
  if (name[-1].is_any_of(amp, amp_amp) && after->is(left_bracket)) return false;
  if (name[-1].is(amp_amp) && after->is(left_paren)) return false;
  // `T (*p)[2]` and `T (*p)(int)` declare, but `f(*p)` calls, and so does `f(*p)[2]` if there is a `p` already.
  if (group == name) return true;
  return !name[-1].is(left_paren) && group->closer()[1].is_any_of(left_bracket, left_paren) && !find_at(name);
}

void Surroundings::add_declaration(const Token* first, const Token* scope_end) {
  for (const Item& item : skimmer_.skim_declaration(first)) {
    const Token* bindings = item.name_token;  // [dcl.struct.bind]
    if (item.kind == ItemKind::Malformed && bindings->is(left_bracket) && has_among_specifiers(item, kw_auto)) {
      for (const Token* name = bindings + 1; name < bindings->closer(); ++name) {
        if (name->is(identifier)) names_.push_back({Kind::Variable, name->identifier, name, scope_end});
      }
    }
    // The skimmer reads `T (x) = 1;` as it would a constructor.
    const Token* group = item.declarator == first ? item.parameters : nullptr;
    if (group && group[1].is(identifier) && group[2].is(right_paren) && has_known_type(first) &&
        group[3].is_any_of(equal, semicolon, comma, left_brace)) {
      names_.push_back({Kind::Variable, group[1].identifier, group + 1, scope_end});
      continue;
    }
    if (!declares(item)) return;
    add_item(item, scope_end);
  }
}

void Surroundings::add_item(const Item& item, const Token* scope_end) {
  const bool is_class = item.kind == ItemKind::Class || item.kind == ItemKind::AnonymousMember;
  if (is_class && item.body && holds_lambda(item.body)) is_shut_in_ = true;
  if (item.kind == ItemKind::AnonymousMember) {
    for (const Item& member : skimmer_.skim_class(item)) {
      if (member.name) names_.push_back({Kind::Variable, member.name, member.name_token, scope_end});
    }
    return;
  }
  LocalName local{Kind::Declaration, item.name, item.name_token, scope_end, &item};
  // An alias is declared only after its type ([basic.scope.pdecl]).
  if (item.kind == ItemKind::Alias) local.visible_from = end_of_statement(item.declarator);
  if (item.kind == ItemKind::Declarator && !item.has(kTypedef)) {
    // These name something in the enclosing namespace ([basic.link]), where lookup will go on to find it.
    if (item.has(kExtern | kDevice) || is_certainly_function(item)) return;
    if (!item.has(kStatic | kThreadLocal | kConstexpr)) local.kind = Kind::Variable;
  }
  names_.push_back(local);
}

const LocalName* Surroundings::find_at(const Token* use) const {
  if (!use->is(identifier) || use[-1].is_any_of(dot, colon_colon)) return nullptr;
  // No variable is found before `::` ([basic.lookup.qual]). After an arrow stands a member or a result type.
  const bool finds_variables = !use[1].is(colon_colon) && !use[-1].is(arrow);
  const auto found = std::find_if(names_.rbegin(), names_.rend(), [&](const LocalName& local) {
    return local.name == use->identifier && local.visible_from <= use && use < local.scope_end &&
           (finds_variables || local.kind != Kind::Variable);
  });
  return found == names_.rend() ? nullptr : &*found;
}

bool Surroundings::is_in_scope(const LocalName& local) const {
  return local.visible_from <= lambda_.introducer->closer() && lambda_.body < local.scope_end;
}

std::vector<const LocalName*> Surroundings::in_scope() const {
  std::vector<const LocalName*> locals;
  for (const LocalName& local : names_) {
    if (is_in_scope(local)) locals.push_back(&local);
  }
  return locals;
}

const LocalName* Surroundings::find(const Identifier* name) const {
  const auto found = std::find_if(names_.rbegin(), names_.rend(),
                                  [&](const LocalName& local) { return local.name == name && is_in_scope(local); });
  return found == names_.rend() ? nullptr : &*found;
}

std::vector<Use> Surroundings::uses(const std::function<bool(const LocalName&)>& follows) const {
  std::vector<Use> uses;
  auto add_mentions = [&](const Token* first, const Token* end, const Token* evaluated_from) {
    for (const Token* token = first; token < end; ++token) {
      if (const Token* operand_end = end_of_unevaluated_operand(token))
        evaluated_from = std::max(evaluated_from, operand_end);
      const LocalName* local = find_at(token);
      if (!local || !is_in_scope(*local)) continue;
      auto use = std::find_if(uses.begin(), uses.end(), [&](const Use& each) { return each.local == local; });
      if (use == uses.end()) use = uses.insert(use, {local});
      use->is_evaluated |= token >= evaluated_from;
    }
  };
  auto add_declaration_of = [&](const LocalName& local) {
    const Token* end = end_of_statement(local.item->begin);
    add_mentions(local.item->begin, end, end);
  };
  add_mentions(lambda_.introducer->closer(), lambda_.body->closer(), lambda_.body);
  if (holder_.qualifier) add_mentions(holder_.qualifier, holder_.name_token, holder_.name_token);
  for (const LocalName* local : in_scope()) {
    if (!local->name) add_declaration_of(*local);
  }
  for (size_t index = 0; index < uses.size(); ++index) {  // NOLINT(modernize-loop-convert): it grows
    const LocalName& local = *uses[index].local;
    if (local.item && follows(local)) add_declaration_of(local);
  }
  return uses;
}

}  // namespace wavecc::sema::outline
