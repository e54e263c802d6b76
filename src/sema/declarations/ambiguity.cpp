// Tells declarations and types from expressions: whatever can be the former is.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/declarations/declarations.h"
#include "sema/names/lookup.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// The end of the type name at the cursor, or null if the name is something else.
const Token* end_of_type_name(Context& context) {
  const Token* token = context.token;
  if (token->is(colon_colon) && !token[1].is(identifier)) return nullptr;
  if (token->is_any_of(kw_decltype, kw_typeof) || skim::starts_type_transform(token)) {
    if (!token[1].is(left_paren)) return nullptr;
    if (!token->is(kw_decltype) || !skim::skip_one(token + 1)->is(colon_colon)) return skim::skip_one(token + 1);
  }
  // libstdc++ has class templates with the names of builtin traits.
  if (token->is(identifier) && token[1].is(left_paren) && is_type_trait(token->text())) return nullptr;
  const Name& name = peek_name(context);
  if (name.is_member_pointer) return nullptr;
  const Template* pattern =
      name.value.kind == ArgumentKind::Template ? name.value.declaration->as<Template>() : nullptr;
  const bool constrains = !name.declarations.empty() && name.end->is(kw_auto);
  return name.type || constrains || (pattern && pattern->source->kind == TemplateKind::Class) ? name.end : nullptr;
}

// The end of the specifiers at the cursor, or null if they hold no type. `is_simple` says that they could also start a
// functional cast.
const Token* end_of_specifiers(Context& context, bool& is_simple) {
  const Override position(context.token, context.token);
  bool has_type = false;
  unsigned count = 0;
  for (;; ++count) {
    const Token* token = context.token = skim::skip_attributes(context.token);
    if (skim::is_type_keyword(token->kind)) {
      has_type = true;
      ++context.token;
    } else if (skim::keyword_of(token->kind) || skim::is_qualifier_keyword(token->kind)) {
      ++count;
      ++context.token;
    } else if (skim::is_class_key(token->kind) || token->is(kw_enum)) {
      context.skimmer.skim_tag(token, context.token);
      has_type = true;
      ++count;
    } else if (token->is(kw_typename)) {
      ++context.token;
      context.token = peek_name(context).end;
      has_type = true;
    } else if (!has_type && token->is_any_of(identifier, colon_colon, kw_decltype, kw_typeof)) {
      const Token* end = end_of_type_name(context);
      if (!end) return nullptr;
      context.token = end;
      has_type = true;
    } else {
      is_simple = count == 1;
      return has_type ? token : nullptr;
    }
  }
}

using skim::Naming;

// The end of what could be a declarator, or null.
const Token* end_of_declarator(Context& context, const Token* token, Naming naming) {
  const Nested nested(context);
  Lookups oracle(context, Lookups::Parentheses::MayInitialize);
  const skim::DeclaratorSyntax syntax = skim::read_declarator(token, naming, oracle);
  const bool is_plain_name = syntax.is_named && syntax.name->is(identifier) && !syntax.qualifier && !syntax.arguments;
  if (syntax.error || syntax.ends_at_result() || (naming == Naming::Required && !is_plain_name)) return nullptr;
  // No function returns a function or an array, so T()() and T()[0] are expressions.
  const auto returns_suffixed = [](const skim::Derivation& result, const skim::Derivation& next) {
    using enum skim::Derivation::Kind;
    return next.kind == Function && (result.kind == Function || result.kind == Array);
  };
  const bool is_impossible =
      std::ranges::adjacent_find(syntax.derivations, returns_suffixed) != syntax.derivations.end();
  return naming == Naming::Forbidden && is_impossible ? nullptr : syntax.end;
}

// An unknown name that is followed by another was surely meant as a type, and is best reported as one.
bool at_unknown_type(Context& context) {
  if (!context.at(identifier) && !(context.at(colon_colon) && context.token[1].is(identifier))) return false;
  const Name& name = peek_name(context);
  if (!name.declarations.empty() || name.type || name.special_type) return false;
  if (name.end->is_any_of(identifier, kw_const)) return true;
  if (name.dependent) return false;  // without `typename` it is a value ([temp.res.general])
  skim::DeclaratorOracle no_meanings;
  const Token* declared = skim::read_declarator(name.end, Naming::PointersOnly, no_meanings).end;
  return declared != name.end && declared->is(identifier) &&
         declared[1].is_any_of(equal, semicolon, comma, right_paren);
}

bool at_type_id_before(Context& context, std::initializer_list<TokenKind> followers) {
  if (skim::is_qualifier_keyword(context.token->kind)) return true;
  bool is_simple = false;
  const Token* end = end_of_specifiers(context, is_simple);
  if (!end || !is_simple || !end->is_any_of(left_paren, left_brace)) return end != nullptr;
  end = end_of_declarator(context, end, Naming::Forbidden);
  return end && std::find(followers.begin(), followers.end(), end->kind) != followers.end();
}

// Whether the pattern that ends at `dots` is a type. If its packs are empty, only the place can tell.
bool names_type_pack(Context& context, const Token* dots) {
  const Override position(context.token, context.token);
  bool is_type = false;
  bool is_empty = true;
  expand_pattern(context, [&] {
    is_type = at_type_id(context);
    is_empty = false;
  });
  return is_empty ? dots[-1].is_any_of(star, amp, amp_amp) || !context.body || context.in_template_arguments : is_type;
}

}  // namespace

bool Lookups::names_type(const Token* name) {
  const Override position(context_.token, name);
  return at_type_specifier(context_);
}

bool Lookups::starts_parameters(const Token* open) {
  const Override position(context_.token, open);
  return parentheses_ == Parentheses::HoldParameters || at_parameters(context_);
}

bool at_type_specifier(Context& context) {
  bool is_simple = false;
  return end_of_specifiers(context, is_simple) != nullptr;
}

bool at_declaration(Context& context) {
  const Token* token = context.token;
  if (skim::keyword_of(token->kind) || skim::is_qualifier_keyword(token->kind) || token->is(kw_auto)) return true;
  if (token->is_any_of(kw_alignas, kw_align)) return true;
  bool is_simple = false;
  const Token* end = end_of_specifiers(context, is_simple);
  if (!end) return at_unknown_type(context);
  if (!is_simple || !end->is_any_of(left_paren, left_brace)) return true;
  end = end->is(left_paren) ? end_of_declarator(context, end, Naming::Required) : nullptr;
  return end && end->is_any_of(equal, semicolon, comma, left_brace, left_paren);
}

bool at_type_id(Context& context) { return at_type_id_before(context, {right_paren, comma, greater, ellipsis}); }
bool at_parenthesized_type(Context& context) {
  if (!context.at(left_paren) || fold_ellipsis(context)) return false;
  const Override position(context.token, context.token + 1);
  return at_type_id_before(context, {right_paren});
}

bool at_parameters(Context& context) {
  const Override position(context.token, context.token + 1);
  while (!context.at(right_paren) && !context.at(ellipsis)) {
    if (skim::is_qualifier_keyword(context.token->kind)) return true;
    // Names cannot be looked at outside the expansion that they belong to, so its form has to decide.
    const bool is_expanded_here = context.scope->has_packs && !context.scope->is_dependent;
    if (const Token* dots = is_expanded_here ? find_parameter_ellipsis(context, context.token) : nullptr) {
      return dots[1].is(identifier) || names_type_pack(context, dots);
    }
    bool is_simple = false;
    const Token* end = end_of_specifiers(context, is_simple);
    if (!end) return at_unknown_type(context);
    if (!is_simple || !end->is_any_of(left_paren, left_brace)) return true;
    end = end_of_declarator(context, end, Naming::Optional);
    if (!end || !end->is_any_of(comma, right_paren, equal, ellipsis)) return false;
    if (!end->is(comma)) return true;
    context.token = end + 1;
  }
  return true;
}

}  // namespace wavecc::sema
