#include "lexer/directive_reader.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "lexer/literal.h"
#include "lexer/predefined.h"
#include "support/error.h"
#include "support/file.h"
#include "support/trim.h"

namespace wavecc {
namespace {

constexpr size_t kMaxIncludeDepth = 200;
constexpr unsigned kMaxInclusions = 200'000;
constexpr size_t kMaxTokens = 30'000'000;

constexpr struct {
  std::string_view name;
  Macro::Kind kind;
} kSpecialMacros[] = {
    {"__FILE__", Macro::Kind::file},           {"__FILE_NAME__", Macro::Kind::file_name},
    {"__BASE_FILE__", Macro::Kind::base_file}, {"__LINE__", Macro::Kind::line},
    {"__COUNTER__", Macro::Kind::counter},     {"__INCLUDE_LEVEL__", Macro::Kind::include_level},
    {"__DATE__", Macro::Kind::date},           {"__TIME__", Macro::Kind::time},
    {"__has_include", Macro::Kind::inert},     {"__has_include_next", Macro::Kind::inert},
    {"__has_attribute", Macro::Kind::inert},   {"__has_cpp_attribute", Macro::Kind::inert},
    {"__has_builtin", Macro::Kind::inert},
#define CUDA_KEYWORD(name, spelling) {spelling, Macro::Kind::inert},
#include "lexer/token_kinds.def"
};

bool opens_conditional(std::string_view name) { return name == "if" || name == "ifdef" || name == "ifndef"; }

bool is_alternative(std::string_view name) {
  return name == "endif" || name == "else" || name == "elif" || name == "elifdef" || name == "elifndef";
}

// SOURCE_DATE_EPOCH is how reproducible builds fix the time.
std::string format_build_time(const char* pattern) {
  const char* fixed = std::getenv("SOURCE_DATE_EPOCH");
  const std::time_t now = fixed ? std::strtoll(fixed, nullptr, 10) : std::time(nullptr);
  std::tm parts{};
  fixed ? ::gmtime_r(&now, &parts) : ::localtime_r(&now, &parts);
  char text[32];
  return {text, std::strftime(text, sizeof(text), pattern, &parts)};
}

}  // namespace

DirectiveReader::DirectiveReader(const PreprocessorOptions& options, HeaderSearch& headers, SourceManager& sources,
                                 IdentifierTable& identifiers, Diagnostics& diagnostics)
    : options_(options),
      headers_(headers),
      sources_(sources),
      identifiers_(identifiers),
      diagnostics_(diagnostics),
      expander_(*this, sources, identifiers, diagnostics, options.most_macro_tokens),
      pragma_operator_(identifiers.intern("_Pragma")) {}

void DirectiveReader::predefine(std::string text) {
  auto define = [](Identifier* name, Macro* macro) {
    std::fill(std::begin(name->macros), std::end(name->macros), macro);
  };
  for (const auto& [name, kind] : kSpecialMacros) {
    define(identifiers_.intern(name), arena_.make<Macro>(Macro{.kind = kind}));
  }
  if (options_.host) {
    for (const std::string& name : options_.host->questions)
      define(identifiers_.intern(name), arena_.make<Macro>(Macro{.kind = Macro::Kind::inert}));
  }
  const SourceFile& file = sources_.add_file("<built-in>", sources_.keep(std::move(text)), {}, FileOrigin::built_in);
  Lexer lexer(file.text, file.start, identifiers_);
  for (Token name = lexer.next(); name.is_word(); name = lexer.next()) define(name.identifier, read_definition(lexer));
}

SourceLocation DirectiveReader::read(LoadedFile& file, MacroScope scope, std::vector<Token>& out) {
  expander_.set_scope(scope);
  pack_ = 0;
  files_.clear();
  open({.file = &file}, {});
  for (;;) {
    Token token = expander_.next();
    if (token.is(TokenKind::end_of_file)) return token.location;
    if (token.is(TokenKind::identifier) && token.identifier == pragma_operator_) {
      obey_pragma_operator(token.location);
      continue;
    }
    if (token.is(TokenKind::hash) && obey_expanded_pragma(token)) continue;
    if (pack_ != 0 && token.is_any_of(TokenKind::kw_struct, TokenKind::kw_class, TokenKind::kw_union)) {
      token.pragma_pack = pack_;
    }
    if (out.size() == kMaxTokens) {
      throw InputError(formatted("the source has more than {} million tokens", kMaxTokens / 1'000'000), token.location);
    }
    out.push_back(token);
  }
}

void DirectiveReader::open(const FoundHeader& header, SourceLocation included_at) {
  LoadedFile& file = *header.file;
  // A part of the library may be reached both through its names and by #include.
  file.is_included_once |= file.is_built_in() && file.path.find("wavecc/device/") != std::string::npos;
  const SourceFile& source = sources_.add_file(file.path, file.text, included_at, file.origin);
  const Lexer lexer(file.text, source.start, identifiers_);
  files_.push_back({header, lexer, Lexer(lexer).next().location});
}

Token DirectiveReader::next_token() {
  while (pragma_tokens_.empty()) {
    const Token token = lexer().next();
    if (token.is(TokenKind::hash) && token.has(Token::kStartsLine)) {
      obey_directive(token.location);
      continue;
    }
    if (!token.is(TokenKind::end_of_file)) return token;
    const std::vector<Conditional>& unclosed = files_.back().conditionals;
    if (!unclosed.empty()) throw InputError("unterminated conditional directive", unclosed.back().location);
    if (files_.size() == 1) return token;
    files_.pop_back();
  }
  const Token token = pragma_tokens_.back();
  pragma_tokens_.pop_back();
  return token;
}

bool DirectiveReader::next_is_left_paren() {
  return (pragma_tokens_.empty() ? Lexer(lexer()).next() : pragma_tokens_.back()).is(TokenKind::left_paren);
}

std::string DirectiveReader::dynamic_macro_text(Macro::Kind kind, SourceLocation location) {
  // clang-format off
  switch (kind) {
    case Macro::Kind::file: return quote_string(sources_.position(location).path);
    case Macro::Kind::file_name: return quote_string(file_name_of(sources_.position(location).path));
    case Macro::Kind::base_file: return quote_string(files_.front().header.file->path);
    case Macro::Kind::line: return std::to_string(sources_.position(location).line);
    case Macro::Kind::counter: return std::to_string(counter_++);
    case Macro::Kind::include_level: return std::to_string(files_.size() - 1);
    case Macro::Kind::date: return quote_string(format_build_time("%b %e %Y"));
    case Macro::Kind::time: return quote_string(format_build_time("%H:%M:%S"));
    default: WAVECC_UNREACHABLE("not a computed macro");
  }
  // clang-format on
}

bool DirectiveReader::test_macro(Identifier* name) {
  name->is_examined = true;
  const bool is_defined = expander_.macro_named(name) != nullptr;
  has_tested_unknown_name_ |= !is_defined && !files_.back().header.file->is_built_in();
  return is_defined;
}

bool DirectiveReader::has_header(std::string_view header, Inclusion inclusion) {
  return headers_.find(header, files_.back().header, inclusion).has_value();
}

int64_t DirectiveReader::answer(std::string_view question, std::string_view operand) {
  if (options_.headers == HeaderSet::brief) throw NeedsFullHeaders();
  return options_.host ? options_.host->answer(formatted("{}({})", question, operand)) : own_answer(question, operand);
}

std::vector<Token> DirectiveReader::read_line() {
  constexpr size_t kTokensOfUsualLine = 16;
  std::vector<Token> tokens;
  tokens.reserve(kTokensOfUsualLine);
  for (Token token = lexer().next_on_line(); !token.is(TokenKind::end_of_file); token = lexer().next_on_line()) {
    tokens.push_back(token);
  }
  return tokens;
}

Identifier* DirectiveReader::read_macro_name() {
  const Token name = lexer().next_on_line();
  if (!name.is_word()) throw InputError("expected a macro's name", name.location);
  return name.identifier;
}

Macro* DirectiveReader::read_definition(Lexer& lexer) {
  const SourceLocation location = lexer.location();
  return arena_.make<Macro>(Macro{.definition = lexer.skip_rest_of_line(), .location = location});
}

// The library sees what our own headers define, and the reserved names among the command line's macros.
void DirectiveReader::bind(Identifier* name, Macro* macro) {
  const LoadedFile& file = *files_.back().header.file;
  name->macros[static_cast<size_t>(expander_.scope())] = macro;
  name->is_examined = true;
  name->is_our_macro |= file.is_built_in();
  if (!file.is_built_in()) users_macros_.push_back(name);
  if (file.is_built_in() || (file.path == kCommandLinePath && name->text().starts_with("__"))) {
    name->macros[static_cast<size_t>(MacroScope::library)] = macro;
  }
}

void DirectiveReader::obey_directive(SourceLocation hash) {
  const Token directive = lexer().next_on_line();
  const std::string_view name = directive.text();
  if (directive.is(TokenKind::end_of_file)) return;
  if (name == "include" || name == "include_next") return obey_include(directive);
  if (name == "define") {
    Identifier* macro_name = read_macro_name();
    bind(macro_name, read_definition(lexer()));
  } else if (name == "undef") {
    bind(read_macro_name(), nullptr);
  } else if (opens_conditional(name)) {
    obey_if(directive, hash);
  } else if (is_alternative(name)) {
    if (!obey_alternative(directive)) skip_group();
  } else if (name == "pragma") {
    const std::vector<Token> tokens = obey_pragma(read_line(), directive.location);
    pragma_tokens_.assign(tokens.rbegin(), tokens.rend());
  } else if (name == "line") {
    obey_line(expander_.expand_alone(read_line()), directive.location);
  } else if (directive.is(TokenKind::number)) {
    std::vector<Token> operands = read_line();
    operands.insert(operands.begin(), directive);
    obey_line(operands, directive.location);
  } else if (name == "error") {
    diagnostics_.error(directive.location, "#error {}", trim(lexer().skip_rest_of_line()));
  } else if (name == "warning") {
    diagnostics_.warning(directive.location, "#warning {}", trim(lexer().skip_rest_of_line()));
  } else if (name != "ident" && name != "sccs") {
    diagnostics_.error(directive.location, "invalid preprocessing directive '#{}'", name);
  }
  lexer().skip_rest_of_line();
}

void DirectiveReader::obey_include(const Token& directive) {
  const SourceLocation location = Lexer(lexer()).next_on_line().location;
  std::string name(lexer().read_header_name().value_or(""));
  if (name.empty()) {
    std::vector<Token> tokens = expander_.expand_alone(read_line());
    tokens.emplace_back();
    const Token* first = tokens.data();
    name = read_header_name(first);
  }
  if (name.size() <= 2) throw InputError("expected \"FILE\" or <FILE>", location);
  lexer().skip_rest_of_line();

  const Inclusion inclusion = directive.text() == "include" ? Inclusion::first : Inclusion::next;
  const std::optional<FoundHeader> header = headers_.find(name, files_.back().header, inclusion);
  if (!header) throw InputError(headers_.describe_missing(name), location);
  const LoadedFile* file = header->file;
  if (!file || file->origin != FileOrigin::user) macros_before_system_header_ = users_macros_.size();
  if (!file || file->is_included_once || (file->guard && expander_.macro_named(file->guard))) return;
  if (files_.size() == kMaxIncludeDepth) {
    throw InputError(formatted("#include is nested more than {} deep", kMaxIncludeDepth), location);
  }
  if (++inclusions_ > kMaxInclusions) {
    throw InputError(formatted("more than {} files are included", kMaxInclusions), location);
  }
  open(*header, location);
}

void DirectiveReader::obey_line(std::span<const Token> operands, SourceLocation directive) {
  const std::string_view digits = operands.empty() ? "" : operands[0].text();
  uint32_t line = 0;
  const auto [stop, problem] = std::from_chars(digits.begin(), digits.end(), line);
  if (problem != std::errc() || stop != digits.end()) throw InputError("expected a line number", directive);
  std::string_view path = sources_.position(directive).path;
  if (operands.size() > 1) {
    if (!operands[1].is(TokenKind::string)) throw InputError("expected a file name in quotes", operands[1].location);
    path = sources_.keep(decode_string(operands.subspan(1, 1)).bytes);
  }
  const bool has_next_line = lexer().offset() < files_.back().header.file->text.size();
  if (has_next_line) sources_.add_line_directive({lexer().location().offset + 1}, std::max(line, 1u), path);
}

// `tested_macro` is set by #ifdef and #ifndef.
bool DirectiveReader::evaluate(const Token& directive, const Identifier** tested_macro) {
  const std::string_view name = directive.text();
  if (!name.ends_with("def")) {
    return evaluate_condition(expander_.expand_condition(read_line()), directive.location, *this);
  }
  Identifier* macro = read_macro_name();
  if (tested_macro) *tested_macro = macro;
  return test_macro(macro) != name.ends_with("ndef");
}

void DirectiveReader::obey_if(const Token& directive, SourceLocation hash) {
  Conditional conditional{.location = directive.location};
  const bool may_be_guard = hash == files_.back().first_token && directive.text() == "ifndef";
  conditional.has_taken_branch = evaluate(directive, may_be_guard ? &conditional.guard : nullptr);
  files_.back().conditionals.push_back(conditional);
  if (!conditional.has_taken_branch) skip_group();
}

// #elif, #else or #endif. Returns whether the lines after it are to be read.
bool DirectiveReader::obey_alternative(const Token& directive) {
  OpenFile& file = files_.back();
  const std::string_view name = directive.text();
  if (file.conditionals.empty()) throw InputError(formatted("#{} without #if", name), directive.location);
  Conditional& conditional = file.conditionals.back();
  if (name == "endif") {
    if (conditional.guard && Lexer(file.lexer).next().is(TokenKind::end_of_file)) {
      file.header.file->guard = conditional.guard;
    }
    file.conditionals.pop_back();
    return true;
  }
  if (conditional.has_else) throw InputError(formatted("#{} after #else", name), directive.location);
  conditional.has_else = name == "else";
  conditional.guard = nullptr;
  if (conditional.has_taken_branch) return false;
  return conditional.has_taken_branch = conditional.has_else || evaluate(directive);
}

void DirectiveReader::skip_group() {
  for (size_t depth = 0; lexer().skip_to_directive();) {
    const Token directive = lexer().next_on_line();
    const std::string_view name = directive.text();
    if (opens_conditional(name)) {
      ++depth;
    } else if (depth > 0) {
      depth -= name == "endif";
    } else if (is_alternative(name) && obey_alternative(directive)) {
      return;
    }
  }
}

}  // namespace wavecc
