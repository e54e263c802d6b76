// Token classes, and the heuristics that find where a construct ends without looking any name up.
#include "skim/tokens.h"

#include <algorithm>
#include <string>
#include <vector>

#include "support/format.h"

namespace wavecc::skim {

using enum TokenKind;

namespace {

// Beyond the lexer's Token::Flag bits.
constexpr uint8_t kIsComparison = 32;
constexpr uint8_t kStartsRightShift = 64;
constexpr uint8_t kIsLibrary = 128;

bool opens_angles(const Token* token) {
  return token->is(less) && may_open_angles(token) && !is_marked_as_comparison(token);
}

const Token* skip_to_semicolon(const Token* token) {
  while (!is_barrier(token)) token = skip_one(token);
  return token->is(semicolon) ? token + 1 : token;
}

// The labels, pragmas and headers such as `while (x)` that come before a statement's body. Pushes each `if` and `do`.
const Token* skip_statement_heads(const Token* token, std::vector<TokenKind>& open) {
  while (true) {
    token = skip_attributes(token);
    if (token->is_any_of(kw_if, kw_for, kw_while, kw_switch)) {
      if (token->is(kw_if)) open.push_back(kw_if);
      token += token[1].is(kw_constexpr) ? 2 : 1;
      if (token->is(left_paren)) token = skip_one(token);
    } else if (token->is(kw_do)) {
      open.push_back((token++)->kind);
    } else if (token->is_any_of(kw_case, kw_default, pragma_unroll) || (token->is(identifier) && token[1].is(colon))) {
      while (!is_barrier(token) && !token->is_any_of(colon, pragma_end)) token = skip_one(token);
      if (!is_barrier(token)) ++token;
    } else {
      return token;
    }
  }
}

const Token* skip_simple_statement(const Token* token) {
  if (token->is(left_brace)) return skip_one(token);
  if (!token->is(kw_try) || !token[1].is(left_brace)) return skip_to_semicolon(token);
  token = skip_one(token + 1);
  while (token->is(kw_catch) && token[1].is(left_paren) && skip_one(token + 1)->is(left_brace)) {
    token = skip_one(skip_one(token + 1));
  }
  return token;
}

}  // namespace

std::span<const Token> prepare_tokens(std::span<const Token> tokens, bool is_library, Arena& arena) {
  // Ends of file on both sides let any scan look a few tokens ahead or back without a check.
  constexpr size_t kMargin = 4;
  const size_t splits =
      std::count_if(tokens.begin(), tokens.end(), [](auto& token) { return token.is(greater_greater); });
  const std::span<Token> storage = arena.make_array<Token>(tokens.size() + splits + 2 * kMargin);
  Token* const first = storage.data() + kMargin;
  Token* next = first;
  std::vector<Token*> open;
  for (const Token& token : tokens) {
    if (token.is(kw_extension)) continue;
    Token& copy = *next++ = token;
    if (is_library) copy.flags |= kIsLibrary;
    if (token.is(greater_greater)) {
      copy.kind = greater;
      *next++ = copy;
      copy.flags |= kStartsRightShift;
    } else if (token.is_opening_bracket()) {
      open.push_back(&copy);
    } else if (token.is_closing_bracket() && !open.empty()) {
      open.back()->distance_to_closer = &copy - open.back();
      open.pop_back();
    }
  }
  return {first, next};
}

bool starts_right_shift(const Token* token) { return (token->flags & kStartsRightShift) != 0; }

// The tokens are prepare_tokens's own copy, and constant only to those who read them.
void mark_as_comparison(const Token* less_than, bool compares) {
  uint8_t& flags = const_cast<Token*>(less_than)->flags;
  flags = compares ? flags | kIsComparison : flags & ~kIsComparison;
}

bool is_marked_as_comparison(const Token* less_than) { return (less_than->flags & kIsComparison) != 0; }

bool is_library_token(const Token* token) { return (token->flags & kIsLibrary) != 0; }

Keywords keyword_of(TokenKind kind) {
  switch (kind) {
    case kw_typedef:
      return kTypedef;
    case kw_static:
      return kStatic;
    case kw_extern:
      return kExtern;
    case kw_friend:
      return kFriend;
    case kw_inline:
      return kInline;
    case kw_constexpr:
      return kConstexpr;
    case kw_consteval:
      return kConstexpr | kConsteval;
    case kw_virtual:
      return kVirtual;
    case kw_explicit:
      return kExplicit;
    case kw_mutable:
      return kMutable;
    case kw_thread_local:
      return kThreadLocal;
    case kw_register:
    case kw_constinit:
      return kWithoutEffect;
    case kw_global:
      return kGlobal;
    case kw_device:
      return kDevice;
    case kw_host:
      return kHost;
    case kw_shared:
      return kShared;
    case kw_constant:
      return kConstant;
    case kw_managed:
      return kManaged;
    case kw_forceinline:
      return kForceInline;
    case kw_noinline:
      return kNoInline;
    case kw_grid_constant:
      return kGridConstant;
    default:
      return 0;
  }
}

bool is_type_keyword(TokenKind kind) {
  switch (kind) {
    case kw_void:
    case kw_bool:
    case kw_char:
    case kw_char8_t:
    case kw_char16_t:
    case kw_char32_t:
    case kw_wchar_t:
    case kw_short:
    case kw_int:
    case kw_long:
    case kw_int128:
    case kw_signed:
    case kw_unsigned:
    case kw_float16:
    case kw_float:
    case kw_double:
    case kw_auto:
    case kw_complex:
      return true;
    default:
      return false;
  }
}

bool is_qualifier_keyword(TokenKind kind) { return kind == kw_const || kind == kw_volatile || kind == kw_restrict; }

bool is_class_key(TokenKind kind) { return kind == kw_struct || kind == kw_class || kind == kw_union; }

Access access_of(TokenKind specifier) {
  if (specifier == kw_public) return Access::Public;
  return specifier == kw_protected ? Access::Protected : Access::Private;
}

bool starts_type_transform(const Token* token) {
  static constexpr std::string_view kNames[] = {
      "__add_lvalue_reference", "__add_pointer",      "__add_rvalue_reference", "__decay",
      "__remove_all_extents",   "__remove_cv",        "__remove_cvref",         "__remove_extent",
      "__remove_pointer",       "__remove_reference", "__underlying_type"};
  return token->is(identifier) && token[1].is(left_paren) &&
         std::ranges::binary_search(kNames, token->identifier->text());
}

bool may_open_angles(const Token* less_than) {
  return less_than[-1].is_any_of(identifier, kw_template, kw_static_cast, kw_const_cast, kw_reinterpret_cast,
                                 kw_dynamic_cast);
}

bool starts_attribute(const Token* token) {
  if (token->is(left_bracket)) return token[1].is(left_bracket);
  return token->is_any_of(kw_attribute, kw_alignas, kw_align, kw_launch_bounds) && token[1].is(left_paren);
}

bool is_barrier(const Token* token) { return token->is_any_of(semicolon, end_of_file) || token->is_closing_bracket(); }

const Token* skip_attributes(const Token* token) {
  while (starts_attribute(token)) token = skip_one(token->is(left_bracket) ? token : token + 1);
  return token;
}

const Token* skip_statement(const Token* token) {
  std::vector<TokenKind> open;
  token = skip_simple_statement(skip_statement_heads(token, open));
  while (!open.empty()) {
    const TokenKind innermost = open.back();
    open.pop_back();
    if (innermost == kw_do) {
      token = skip_to_semicolon(token);
    } else if (token->is(kw_else)) {
      token = skip_simple_statement(skip_statement_heads(token + 1, open));
    }
  }
  return token;
}

const Token* skip_angles(const Token* token) {
  unsigned depth = 1;
  for (++token; !is_barrier(token); token = skip_one(token)) {
    if (token[-1].is(kw_operator)) continue;
    if (opens_angles(token)) ++depth;
    if (token->is(greater) && --depth == 0) return token + 1;
    if (token->is(equal)) break;
  }
  return nullptr;
}

const Token* skip_qualifier(const Token* token) {
  if (token->is(colon_colon)) ++token;
  while (true) {
    const Token* next = token->is(kw_template) ? token + 1 : token;
    if (next->is(kw_decltype) && next[1].is(left_paren)) {
      next = skip_one(next + 1);
    } else if (next->is(identifier)) {
      next = opens_angles(next + 1) ? skip_angles(next + 1) : next + 1;
    } else {
      return token;
    }
    if (!next || !next->is(colon_colon)) return token;
    token = next + 1;
  }
}

const Token* skip_operator(const Token* token) {
  if (token->is_any_of(kw_new, kw_delete))
    return token[1].is(left_bracket) && token[2].is(right_bracket) ? token + 3 : token + 1;
  if (token->is(string)) return token->text() == "\"\"" && token[1].is_word() ? token + 2 : token + 1;
  if (starts_right_shift(token)) return token + 2;
  const bool is_punctuator = token->kind >= left_paren && token->kind <= hash_hash && !token->is(colon_colon);
  return is_punctuator && !is_barrier(token) ? skip_one(token) : nullptr;
}

const Token* skip_initializer(const Token* token) {
  bool angles_may_close = true;  // keeps a long run of comparisons linear
  while (!is_barrier(token) && !token->is(comma)) {
    const Token* after_angles = nullptr;
    if (angles_may_close && opens_angles(token)) {
      after_angles = skip_angles(token);
      angles_may_close = after_angles != nullptr;
    }
    token = after_angles ? after_angles : skip_one(token);
  }
  return token;
}

SpecialNames::SpecialNames(IdentifierTable& identifiers)
    : constructor(identifiers.intern("(constructor)")),
      destructor(identifiers.intern("(destructor)")),
      conversion(identifiers.intern("(conversion)")),
      identifiers_(identifiers) {}

const Identifier* SpecialNames::of_operator(TokenKind kind) {
  const Identifier*& name = operators_[static_cast<uint8_t>(kind)];
  if (name) return name;
  std::string text = kind == kw_new || kind == kw_delete ? "operator " : "operator";
  text += spelling(kind);
  if (kind == left_paren) text += ')';
  if (kind == left_bracket) text += ']';
  return name = intern(text);
}

const Identifier* SpecialNames::read_operator(const Token*& token) {
  const Token* first = token;
  if (!skip_operator(first)) return conversion;
  token = skip_operator(first);
  const bool is_one_token = token == first + 1;
  if (first->is(string)) return intern(formatted("operator{}{}", first->text(), is_one_token ? "" : first[1].text()));
  if (first->is_any_of(kw_new, kw_delete) && !is_one_token) return intern(formatted("operator {}[]", first->text()));
  return of_operator(starts_right_shift(first) ? greater_greater : first->kind);
}

}  // namespace wavecc::skim
