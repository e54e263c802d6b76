#include "lexer/macro_expander.h"

#include <algorithm>
#include <utility>

#include "lexer/lexer.h"
#include "support/error.h"

namespace wavecc {
namespace {

constexpr unsigned kMaxArgumentDepth = 2000;
constexpr uint8_t kSpacingFlags = Token::kStartsLine | Token::kFollowsSpace;

// The stack holds two kinds of end_of_file: this one ends an expansion, and a plain one ends expand_alone's input.
constexpr Token kMarker{
    .kind = TokenKind::end_of_file, .flags = Token::kNeverExpands, .location = {}, .identifier = {}};

bool is_marker(const Token& token) { return token.is(TokenKind::end_of_file) && token.has(Token::kNeverExpands); }

void copy_spacing(const Token& from, Token& to) {
  to.flags = (to.flags & ~kSpacingFlags) | (from.flags & kSpacingFlags);
}

}  // namespace

void mark_as_examined(std::span<const Token> tokens) {
  for (const Token& token : tokens)
    if (token.is_word()) token.identifier->is_examined = true;
}

std::span<const Token> MacroExpander::Invocation::tokens_in(Range range) const {
  return std::span(buffers.tokens).subspan(range.begin, range.end - range.begin);
}

MacroExpander::MacroExpander(TokenSource& source, SourceManager& sources, IdentifierTable& identifiers,
                             Diagnostics& diagnostics, size_t most_tokens)
    : source_(source),
      sources_(sources),
      identifiers_(identifiers),
      diagnostics_(diagnostics),
      most_tokens_(most_tokens) {}

void MacroExpander::push(std::span<const Token> tokens) { stack_.insert(stack_.end(), tokens.rbegin(), tokens.rend()); }

void MacroExpander::end_expansion() {
  stack_.pop_back();
  expanding_.back()->is_expanding = false;
  expanding_.pop_back();
}

inline Token MacroExpander::next_unexpanded() {
  while (!stack_.empty() && is_marker(stack_.back())) end_expansion();
  if (stack_.empty()) return source_.next_token();
  Token token = stack_.back();
  if (!token.is(TokenKind::end_of_file)) stack_.pop_back();
  if (token.is_word()) {
    const Macro* macro = macro_named(token.identifier);
    if (macro && macro->is_expanding) token.flags |= Token::kNeverExpands;
  }
  return token;
}

bool MacroExpander::next_is_left_paren() {
  while (!stack_.empty() && is_marker(stack_.back())) end_expansion();
  return stack_.empty() ? source_.next_is_left_paren() : stack_.back().is(TokenKind::left_paren);
}

Token MacroExpander::next() {
  for (;;) {
    Token token = next_unexpanded();
    token.flags |= std::exchange(inherited_flags_, 0);
    Macro* macro = token.is_word() ? macro_named(token.identifier) : nullptr;
    if (!macro || token.has(Token::kNeverExpands) || !try_expand(token, *macro)) return token;
    inherited_flags_ = token.flags & kSpacingFlags;
  }
}

// `tokens` may lie in `out`.
void MacroExpander::expand_into(std::span<const Token> tokens, std::vector<Token>& out) {
  stack_.emplace_back();
  push(tokens);
  for (Token token = next(); !token.is(TokenKind::end_of_file); token = next()) out.push_back(token);
  stack_.pop_back();
}

std::vector<Token> MacroExpander::expand_alone(std::span<const Token> tokens) {
  std::vector<Token> expanded;
  expand_into(tokens, expanded);
  return expanded;
}

std::vector<Token> MacroExpander::expand_condition(std::span<const Token> tokens) {
  stack_.emplace_back();
  push(tokens);
  std::vector<Token> expanded;
  expanded.reserve(tokens.size() + 1);
  auto copy_unexpanded = [&] { return expanded.emplace_back(next_unexpanded()).kind; };
  while (!expanded.emplace_back(next()).is(TokenKind::end_of_file)) {
    const std::string_view word = expanded.back().text();
    if (word == "defined") {
      if (copy_unexpanded() == TokenKind::left_paren) copy_unexpanded();
    } else if (word.starts_with("__has_include") && copy_unexpanded() == TokenKind::left_paren) {
      if (!stack_.back().is(TokenKind::less)) continue;
      while (copy_unexpanded() != TokenKind::greater && !expanded.back().is(TokenKind::end_of_file)) continue;
    }
  }
  stack_.pop_back();
  return expanded;
}

// Returns false if `name` stays, perhaps changed, as the next token.
bool MacroExpander::try_expand(Token& name, Macro& macro) {
  if (macro.kind == Macro::Kind::inert) return false;
  if (macro.kind != Macro::Kind::ordinary) {
    const std::string text = source_.dynamic_macro_text(macro.kind, name.location);
    name.kind = text[0] == '"' ? TokenKind::string : TokenKind::number;
    name.flags &= kSpacingFlags;
    name.identifier = identifiers_.intern(text);
    return false;
  }
  if (!macro.is_parsed) parse_macro(macro, identifiers_, arena_);
  if (macro.is_function_like && !next_is_left_paren()) return false;
  if (buffers_in_use_ == kMaxArgumentDepth)
    throw InputError(formatted("macro arguments are nested more than {} deep", kMaxArgumentDepth), name.location);
  if (buffers_in_use_ == buffers_.size()) buffers_.emplace_back();
  Buffers& buffers = buffers_[buffers_in_use_++];
  buffers.tokens.clear();
  buffers.arguments.clear();
  buffers.replacement.clear();
  Invocation invocation{macro, name, buffers};
  if (!macro.is_function_like || read_arguments(invocation)) replace(invocation);
  --buffers_in_use_;
  return true;
}

void MacroExpander::replace(Invocation& invocation) {
  Macro& macro = invocation.macro;
  const Token& name = invocation.name;
  spend(1, name.location);
  if (macro.body.empty()) return;

  const SourceLocation first = macro.body.front().token.location;
  const uint32_t bytes = macro.body.back().token.location.offset - first.offset;
  invocation.body_start = sources_.add_expansion(name.identifier->text(), first, bytes, name.location);
  std::vector<Token>& replacement = invocation.buffers.replacement;
  substitute(invocation, macro.body, replacement);
  if (!replacement.empty()) replacement[0].flags &= ~kSpacingFlags;

  macro.is_expanding = true;
  expanding_.push_back(&macro);
  stack_.push_back(kMarker);
  push(replacement);
}

bool MacroExpander::read_arguments(Invocation& invocation) {
  const Macro& macro = invocation.macro;
  std::vector<Token>& tokens = invocation.buffers.tokens;
  next_unexpanded();
  size_t begin = 0;
  for (int depth = 0; depth >= 0;) {
    Token token = next_unexpanded();
    if (token.is(TokenKind::end_of_file)) {
      throw InputError(formatted("unterminated use of macro '{}'", invocation.name.text()), invocation.name.location);
    }
    depth += token.is(TokenKind::left_paren) - token.is(TokenKind::right_paren);
    const bool takes_the_rest = macro.is_variadic && invocation.buffers.arguments.size() + 1 == macro.parameter_count;
    if (depth < 0 || (depth == 0 && token.is(TokenKind::comma) && !takes_the_rest)) {
      invocation.buffers.arguments.push_back({.written = {std::exchange(begin, tokens.size()), tokens.size()}});
    } else {
      token.flags &= ~Token::kStartsLine;
      tokens.push_back(token);
    }
  }
  spend(tokens.size(), invocation.name.location);
  return check_argument_count(invocation);
}

bool MacroExpander::check_argument_count(Invocation& invocation) {
  const Macro& macro = invocation.macro;
  std::vector<Argument>& arguments = invocation.buffers.arguments;
  if (macro.parameter_count == 0 && arguments.size() == 1 && invocation.buffers.tokens.empty()) return true;
  if (macro.is_variadic && arguments.size() + 1 == macro.parameter_count) arguments.emplace_back();
  if (arguments.size() == macro.parameter_count) return true;
  diagnostics_
      .error(invocation.name.location, "too {} arguments for macro '{}', which takes {}",
             arguments.size() > macro.parameter_count ? "many" : "few", invocation.name.text(),
             macro.parameter_count - macro.is_variadic)
      .note(macro.location, "the macro is defined here");
  return false;
}

std::span<const Token> MacroExpander::expanded_argument(Invocation& invocation, int parameter) {
  Argument& argument = invocation.buffers.arguments[parameter];
  if (!argument.expanded) {
    const std::span<const Token> written = invocation.tokens_in(argument.written);
    const auto names_macro = [&](const Token& token) { return token.is_word() && macro_named(token.identifier); };
    std::vector<Token>& tokens = invocation.buffers.tokens;
    const size_t begin = tokens.size();
    const bool may_change = std::ranges::any_of(written, names_macro);
    if (may_change) expand_into(written, tokens);
    argument.expanded = may_change ? Range{begin, tokens.size()} : argument.written;
  }
  return invocation.tokens_in(*argument.expanded);
}

SourceLocation MacroExpander::locate(const Invocation& invocation, const Token& body_token) const {
  if (!invocation.body_start.is_valid()) return invocation.name.location;
  return {invocation.body_start.offset + (body_token.location.offset - invocation.macro.body[0].token.location.offset)};
}

void MacroExpander::substitute(Invocation& invocation, std::span<const BodyToken> body, std::vector<Token>& out) {
  bool left_is_empty = true;
  for (size_t i = 0; i < body.size();) {
    const bool is_pasted = body[i].token.is(TokenKind::hash_hash);
    while (i < body.size() && body[i].token.is(TokenKind::hash_hash)) ++i;
    if (i == body.size()) return;

    const BodyToken& operand = body[i];
    const size_t start = out.size();
    i += substitute_operand(invocation, body.subspan(i), is_pasted, out);
    spend(out.size() - start, invocation.name.location);
    const bool is_empty = out.size() == start;
    if (!is_empty) copy_spacing(operand.token, out[start]);

    if (is_pasted && !left_is_empty) {
      // GNU's `, ## __VA_ARGS__` pastes nothing: it drops the comma when there are no arguments.
      const bool is_variadic =
          invocation.macro.is_variadic && operand.parameter + 1 == static_cast<int>(invocation.macro.parameter_count);
      if (is_variadic && out[start - 1].is(TokenKind::comma)) {
        if (is_empty) out.pop_back();
        left_is_empty = is_empty;
      } else if (!is_empty) {
        paste(out, start, locate(invocation, operand.token));
      }
    } else {
      left_is_empty = is_empty;
    }
  }
}

// Appends what the start of `rest` stands for, and returns how many body tokens that took.
size_t MacroExpander::substitute_operand(Invocation& invocation, std::span<const BodyToken> rest, bool is_pasted,
                                         std::vector<Token>& out) {
  const BodyToken& first = rest[0];
  if (first.token.is(TokenKind::hash) && invocation.macro.is_function_like) {
    std::vector<Token> operand;
    const size_t length = substitute_operand(invocation, rest.subspan(1), /*is_pasted=*/true, operand);
    out.push_back(stringize(operand, locate(invocation, first.token)));
    return 1 + length;
  }
  if (first.optional_length != 0) {
    if (!expanded_argument(invocation, invocation.macro.parameter_count - 1).empty()) {
      substitute(invocation, rest.subspan(2, first.optional_length - 2), out);
    }
    return first.optional_length + 1;
  }
  if (first.parameter == BodyToken::kNoParameter) {
    out.emplace_back(first.token).location = locate(invocation, first.token);
    return 1;
  }
  is_pasted |= rest.size() > 1 && rest[1].token.is(TokenKind::hash_hash);
  const std::span<const Token> argument =
      is_pasted ? invocation.tokens_in(invocation.buffers.arguments[first.parameter].written)
                : expanded_argument(invocation, first.parameter);
  out.insert(out.end(), argument.begin(), argument.end());
  return 1;
}

// Joins tokens[right] to the token before it.
void MacroExpander::paste(std::vector<Token>& tokens, size_t right, SourceLocation location) {
  mark_as_examined(std::span(tokens).subspan(right - 1, 2));
  Token& left = tokens[right - 1];
  const std::string text = std::string(left.text()).append(tokens[right].text());
  spend(text.size() / sizeof(Token), location);
  if (text != "/*") {
    Lexer lexer(text, {}, identifiers_);
    Token joined = lexer.next();
    if (lexer.offset() == text.size() && !joined.is(TokenKind::end_of_file)) {
      copy_spacing(left, joined);
      joined.location = location;
      left = joined;
      tokens.erase(tokens.begin() + right);
      return;
    }
  }
  diagnostics_.error(location, "pasting '{}' and '{}' does not give one token", left.text(), tokens[right].text());
}

Token MacroExpander::stringize(std::span<const Token> tokens, SourceLocation location) {
  mark_as_examined(tokens);
  std::string text = "\"";
  for (const Token& token : tokens) {
    if (token.has(Token::kFollowsSpace) && &token != tokens.data()) text += ' ';
    const bool is_quoted = token.is_any_of(TokenKind::string, TokenKind::character);
    spend(1 + token.text().size() / sizeof(Token), location);
    for (const char byte : token.text()) {
      if ((is_quoted && (byte == '\\' || byte == '\n')) || byte == '"') text += '\\';
      text += byte == '\n' ? 'n' : byte;
    }
  }
  // A last stray backslash would escape the closing quote.
  if ((text.size() - 1 - text.find_last_not_of('\\')) % 2 != 0) text.pop_back();
  return {.kind = TokenKind::string, .location = location, .identifier = identifiers_.intern(text + '"')};
}

// Bounds the time and memory that a runaway macro can take.
void MacroExpander::spend(size_t tokens, SourceLocation location) {
  tokens_spent_ += tokens;
  if (tokens_spent_ > most_tokens_) {
    throw InputError(formatted("macros expand to more than {} tokens", most_tokens_), location);
  }
}

}  // namespace wavecc
