#include "lexer/lexer.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>

#include "support/error.h"

namespace wavecc {
namespace {

enum ByteClass : uint8_t { kLetter = 1, kDigit = 2, kBlank = 4 };

constexpr std::array<uint8_t, 256> kByteClasses = [] {
  std::array<uint8_t, 256> classes{};
  for (int byte = 0; byte < 256; ++byte) {
    const bool is_alphabetic = (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
    if (is_alphabetic || byte == '_' || byte == '$' || byte >= 0x80) classes[byte] = kLetter;
    if (byte >= '0' && byte <= '9') classes[byte] = kDigit;
    // 0x1a is the end-of-file mark that DOS editors leave.
    if (byte == ' ' || byte == '\t' || byte == '\r' || byte == '\v' || byte == '\f' || byte == 0x1a) {
      classes[byte] = kBlank;
    }
  }
  return classes;
}();

bool is(char byte, unsigned classes) { return (kByteClasses[static_cast<unsigned char>(byte)] & classes) != 0; }

// What follows the line splice at `at`, or null if there is none. As in gcc, blanks may trail the backslash.
const char* after_splice(const char* at) {
  if (*at++ != '\\') return nullptr;
  while (is(*at, kBlank)) ++at;
  return *at == '\n' ? at + 1 : nullptr;
}

const char* skip_splices(const char* at) {
  while (const char* after = after_splice(at)) at = after;
  return at;
}

bool is_encoding_prefix(std::string_view word) { return word == "L" || word == "u" || word == "U" || word == "u8"; }

bool is_raw_prefix(std::string_view word) {
  return word.ends_with('R') && (word.size() == 1 || is_encoding_prefix(word.substr(0, word.size() - 1)));
}

bool is_utf16(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) return true;
  // Without a mark: two ASCII characters, each with a zero byte on the same side.
  return bytes.size() >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3];
}

// The `s` of a std::string or the `sv` of a std::string_view. The text ends with a zero byte.
bool at_standard_suffix(const char* text) {
  if (text[0] != 's') return false;
  const char after = text[text[1] == 'v' ? 2 : 1];
  return !std::isalnum(static_cast<unsigned char>(after)) && after != '_';
}

}  // namespace

void register_keywords(IdentifierTable& identifiers, int standard) {
  static constexpr struct {
    std::string_view spelling;
    TokenKind kind;
    uint8_t since;
  } kKeywords[] = {
#define KEYWORD(name, spelling) {spelling, TokenKind::name, 0},
#define CXX20_KEYWORD(name, spelling) {spelling, TokenKind::name, 20},
#define ALIAS KEYWORD
#include "lexer/token_kinds.def"
  };
  for (const auto& keyword : kKeywords) {
    if (standard >= keyword.since) identifiers.intern(keyword.spelling)->kind = keyword.kind;
  }
}

std::string normalise_source_text(std::string bytes) {
  if (is_utf16(bytes)) throw InputError("the file is UTF-16, which compilers cannot read; save it as UTF-8");
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  for (size_t at = bytes.find('\r'); at != bytes.npos; at = bytes.find('\r', at + 1)) {
    if (bytes[at + 1] != '\n') bytes[at] = '\n';
  }
  return bytes;
}

inline char Lexer::peek() {
  if (*cursor_ == '\\') [[unlikely]] {
    cursor_ = skip_splices(cursor_);
    token_has_splice_ = true;
  }
  return *cursor_;
}

inline bool Lexer::accept(char wanted) {
  if (peek() != wanted) return false;
  ++cursor_;
  return true;
}

// At a slash. A line comment's line ending is left.
bool Lexer::skip_comment() {
  const char* at = skip_splices(cursor_ + 1);
  if (*at == '/') {
    for (;; ++at) {
      at = static_cast<const char*>(std::memchr(at, '\n', end_ - at));
      cursor_ = at ? at : end_;
      if (!at) return true;
      const char* last = at - 1;
      while (is(*last, kBlank)) --last;
      if (*last != '\\') return true;
    }
  }
  if (*at != '*') return false;
  do {
    at = static_cast<const char*>(std::memchr(at + 1, '*', end_ - at - 1));
    if (!at) throw InputError("unterminated /* comment", location());
  } while (*skip_splices(at + 1) != '/');
  cursor_ = skip_splices(at + 1) + 1;
  return true;
}

// Returns whether there was any.
inline bool Lexer::skip_space(bool stays_on_line) {
  for (bool skipped = false;; skipped = true) {
    const char byte = peek();
    if (is(byte, kBlank)) {
      const char* at = cursor_ + 1;
      while (*at == ' ') ++at;
      cursor_ = at;
    } else if (byte == '\n' && !stays_on_line) {
      at_line_start_ = true;
      ++cursor_;
    } else if (byte != '/' || !skip_comment()) {
      return skipped;
    }
  }
}

inline void Lexer::skip_word() {
  do {
    const char* at = cursor_;
    while (is(*at, kLetter | kDigit)) ++at;
    cursor_ = at;
  } while (*cursor_ == '\\' && is(peek(), kLetter | kDigit));
}

void Lexer::skip_number() {
  for (char previous = 0;; previous = *cursor_++) {
    const char byte = peek();
    const bool is_exponent_sign = (byte == '+' || byte == '-') && ((previous | 32) == 'e' || (previous | 32) == 'p');
    const bool is_separator = byte == '\'' && is(*skip_splices(cursor_ + 1), kLetter | kDigit);
    if (!is(byte, kLetter | kDigit) && byte != '.' && !is_exponent_sign && !is_separator) return;
  }
}

// From the opening quote. If the line ends first, passes only that quote and returns false.
bool Lexer::skip_quoted(char quote) {
  const char* const after_quote = ++cursor_;
  for (bool is_escaped = false; peek() != '\n' && cursor_ != end_;) {
    const char byte = *cursor_++;
    if (byte == quote && !is_escaped) return true;
    is_escaped = byte == '\\' && !is_escaped;
  }
  cursor_ = after_quote;
  return false;
}

void Lexer::skip_raw_string(const char* start) {
  constexpr size_t kLongestDelimiter = 16;
  const std::string_view rest(cursor_ + 1, end_);
  const size_t open = rest.substr(0, kLongestDelimiter + 1).find('(');
  if (open == rest.npos) throw InputError("invalid delimiter in a raw string", location_of(start));
  const std::string terminator = ')' + std::string(rest.substr(0, open)) + '"';
  const size_t close = rest.find(terminator, open);
  if (close == rest.npos) throw InputError("unterminated raw string", location_of(start));
  cursor_ = rest.data() + close + terminator.size();
}

inline Identifier* Lexer::intern_from(const char* start) {
  if (!token_has_splice_) [[likely]]
    return identifiers_->intern({start, cursor_});
  std::string joined;
  for (const char* at = skip_splices(start); at < cursor_; at = skip_splices(at + 1)) joined += *at;
  return identifiers_->intern(joined);
}

// Names with two underscores are reserved ([usrlit.suffix]), so `extern "C"__global__` is three tokens.
bool Lexer::at_user_suffix() { return peek() == '_' && cursor_[1] != '_'; }

void Lexer::lex_quoted(Token& token, const char* start) {
  const char quote = *cursor_;
  token.kind = !skip_quoted(quote) ? TokenKind::unknown : quote == '"' ? TokenKind::string : TokenKind::character;
  // Any other word is no suffix, so that "%"PRIu64 still uses the macro.
  if (!token.is(TokenKind::unknown) && (at_user_suffix() || (quote == '"' && at_standard_suffix(cursor_)))) skip_word();
  token.identifier = intern_from(start);
}

inline void Lexer::lex_word(Token& token, const char* start) {
  skip_word();
  Identifier* word = intern_from(start);
  if (*cursor_ == '"' || *cursor_ == '\'') [[unlikely]] {
    if (is_encoding_prefix(word->text())) return lex_quoted(token, start);
    if (*cursor_ == '"' && is_raw_prefix(word->text())) {
      const char* quote = cursor_;
      skip_raw_string(start);
      if (at_user_suffix() || at_standard_suffix(cursor_)) skip_word();
      std::string text = std::string(word->text()).append(quote, cursor_);
      std::erase(text, '\r');
      token.kind = TokenKind::string;
      token.identifier = identifiers_->intern(text);
      return;
    }
  }
  token.kind = word->kind;
  token.flags |= Token::kIsWord;
  token.identifier = word;
}

TokenKind Lexer::lex_after_less(Token& token) {
  using enum TokenKind;
  if (accept('<')) return accept('=') ? less_less_equal : less_less;
  if (accept('=')) return accept('>') ? spaceship : less_equal;
  const bool opens_global_name = *cursor_ == ':' && cursor_[1] == ':' && cursor_[2] != ':' && cursor_[2] != '>';
  if (opens_global_name || (*cursor_ != ':' && *cursor_ != '%')) return less;
  token.flags |= Token::kIsDigraph;
  return *cursor_++ == ':' ? left_bracket : left_brace;
}

TokenKind Lexer::lex_after_percent(Token& token) {
  using enum TokenKind;
  if (accept('=')) return percent_equal;
  if (*cursor_ != '>' && *cursor_ != ':') return percent;
  token.flags |= Token::kIsDigraph;
  if (*cursor_++ == '>') return right_brace;
  if (*cursor_ != '%' || cursor_[1] != ':') return hash;
  cursor_ += 2;
  return hash_hash;
}

inline TokenKind Lexer::lex_punctuator(char first, Token& token) {
  using enum TokenKind;
  // clang-format off
  switch (first) {
    case '(': return left_paren;
    case ')': return right_paren;
    case '[': return left_bracket;
    case ']': return right_bracket;
    case '{': return left_brace;
    case '}': return right_brace;
    case ';': return semicolon;
    case ',': return comma;
    case '?': return question;
    case '~': return tilde;
    case '+': return accept('+') ? plus_plus : accept('=') ? plus_equal : plus;
    case '*': return accept('=') ? star_equal : star;
    case '/': return accept('=') ? slash_equal : slash;
    case '&': return accept('&') ? amp_amp : accept('=') ? amp_equal : amp;
    case '|': return accept('|') ? pipe_pipe : accept('=') ? pipe_equal : pipe;
    case '^': return accept('=') ? caret_equal : caret;
    case '!': return accept('=') ? exclaim_equal : exclaim;
    case '=': return accept('=') ? equal_equal : equal;
    case '#': return accept('#') ? hash_hash : hash;
    case '<': return lex_after_less(token);
    case '%': return lex_after_percent(token);
    // clang-format on
    case '-':
      if (accept('>')) return accept('*') ? arrow_star : arrow;
      return accept('-') ? minus_minus : accept('=') ? minus_equal : minus;
    case '>':
      if (accept('>')) return accept('=') ? greater_greater_equal : greater_greater;
      return accept('=') ? greater_equal : greater;
    case ':':
      if (!accept('>')) return accept(':') ? colon_colon : colon;
      token.flags |= Token::kIsDigraph;
      return right_bracket;
    case '.':
      if (peek() != '.' || *skip_splices(cursor_ + 1) != '.') return accept('*') ? dot_star : dot;
      cursor_ = skip_splices(cursor_ + 1) + 1;
      return ellipsis;
    default:
      return unknown;
  }
}

Token Lexer::lex(bool stays_on_line) {
  Token token;
  if (skip_space(stays_on_line)) token.flags |= Token::kFollowsSpace;
  const char* const start = cursor_;
  const char first = *start;
  token.location = location_of(start);
  if (start == end_ || first == '\n') return token;
  if (at_line_start_) token.flags |= Token::kStartsLine;
  at_line_start_ = false;
  token_has_splice_ = false;

  if (is(first, kLetter)) {
    lex_word(token, start);
  } else if (is(first, kDigit) || (first == '.' && is(*skip_splices(start + 1), kDigit))) {
    skip_number();
    token.kind = TokenKind::number;
    token.identifier = intern_from(start);
  } else if (first == '"' || first == '\'') {
    lex_quoted(token, start);
  } else {
    ++cursor_;
    token.kind = lex_punctuator(first, token);
    if (token.is(TokenKind::unknown)) token.identifier = intern_from(start);
  }
  return token;
}

Token Lexer::next() { return lex(/*stays_on_line=*/false); }
Token Lexer::next_on_line() { return lex(/*stays_on_line=*/true); }

std::string_view Lexer::skip_rest_of_line() {
  const char* const start = cursor_;
  for (;;) {
    const char* const plain_start = cursor_;
    cursor_ += std::strcspn(cursor_, "\n\\/\"'");
    if (*cursor_ == '\n' || cursor_ == end_) return {start, cursor_};
    if (*cursor_ == '"' || *cursor_ == '\'') {
      // What a quote means depends on the word that it touches: R"(...)" and 1'000.
      const char* const quote = cursor_;
      while (cursor_ > plain_start && is(cursor_[-1], kLetter | kDigit)) --cursor_;
      while (cursor_ <= quote) lex(/*stays_on_line=*/true);
    } else if (const char* after = after_splice(cursor_)) {
      cursor_ = after;
    } else if (*cursor_ != '/' || !skip_comment()) {
      ++cursor_;
    }
  }
}

bool Lexer::skip_to_directive() {
  for (;;) {
    skip_rest_of_line();
    skip_space(/*stays_on_line=*/false);
    if (cursor_ == end_) return false;
    if ((*cursor_ == '#' || *cursor_ == '%') && lex(/*stays_on_line=*/true).is(TokenKind::hash)) return true;
  }
}

std::optional<std::string_view> Lexer::read_header_name() {
  skip_space(/*stays_on_line=*/true);
  if (*cursor_ != '<' && *cursor_ != '"') return std::nullopt;
  const char* const last = cursor_ + 1 + std::strcspn(cursor_ + 1, *cursor_ == '<' ? ">\n" : "\"\n");
  if (*last != '>' && *last != '"') return std::nullopt;
  const std::string_view name(cursor_, last + 1);
  cursor_ = last + 1;
  return name;
}

}  // namespace wavecc
