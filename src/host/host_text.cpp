#include "host/host_text.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <optional>
#include <unordered_set>
#include <utility>

#include "lexer/brackets.h"
#include "lexer/literal.h"
#include "skim/tokens.h"
#include "support/format.h"

namespace wavecc::host {
namespace {

// # 12 "path" 1 3
struct LineMarker {
  uint32_t line = 0;
  std::string path;
  bool is_system = false;
};

bool starts_line_marker(std::string_view line) {
  return line.size() > 2 && line.starts_with("# ") && std::isdigit(static_cast<unsigned char>(line[2]));
}

bool starts_lasting_pragma(std::string_view line) {
  return line.starts_with("#pragma GCC diagnostic") || line.starts_with("#pragma clang diagnostic") ||
         line.starts_with("#pragma pack");
}

std::optional<LineMarker> parse_line_marker(std::string_view line) {
  const size_t open = line.find('"');
  const size_t close = line.rfind('"');
  if (!starts_line_marker(line) || open == close) return std::nullopt;
  return LineMarker{static_cast<uint32_t>(std::strtoul(line.data() + 2, nullptr, 10)),
                    unescape(line.substr(open + 1, close - open - 1)), line.find('3', close) != line.npos};
}

}  // namespace

std::vector<IncludedFile> files_named_in(std::string_view preprocessed) {
  std::vector<IncludedFile> files;
  std::unordered_set<std::string> seen;
  while (!preprocessed.empty()) {
    const std::string_view line = preprocessed.substr(0, preprocessed.find('\n'));
    preprocessed.remove_prefix(std::min(line.size() + 1, preprocessed.size()));
    // Flag 1 marks the start of an included file; a #line directive gives no flag.
    if (!starts_line_marker(line) || line.find("\" 1") == line.npos) continue;
    const std::optional<LineMarker> marker = parse_line_marker(line);
    if (marker && !marker->path.starts_with('<') && seen.insert(marker->path).second) {
      files.push_back({marker->path, marker->is_system});
    }
  }
  return files;
}

HostText::HostText(std::string preprocessed, int standard)
    : special_names_(identifiers_), skimmer_(special_names_, arena_), text_(preprocessed) {
  register_keywords(identifiers_, standard);
  const SourceFile& file = sources_.add_file("<host>", sources_.keep(std::move(preprocessed)));
  start_ = file.start;
  regions_.emplace_back();

  Lexer lexer(file.text, file.start, identifiers_);
  std::vector<Token> tokens;
  do {
    const Token token = lexer.next();
    if (token.is(TokenKind::hash) && token.has(Token::kStartsLine)) {
      read_directive(lexer, token);
    } else {
      tokens.push_back(token);
    }
  } while (tokens.empty() || !tokens.back().is(TokenKind::end_of_file));
  if (match_brackets(tokens)) return;
  tokens_ = skim::prepare_tokens(tokens, /*is_library=*/false, arena_);
  erased_.resize(tokens_.size());
  silenced_.resize(tokens_.size());
}

void HostText::read_directive(Lexer& lexer, const Token& hash) {
  const size_t begin = hash.location.offset - start_.offset;
  lexer.skip_rest_of_line();
  const std::string_view line = std::string_view(text_).substr(begin, lexer.offset() - begin);
  if (std::optional<LineMarker> marker = parse_line_marker(line)) {
    regions_.push_back({begin, marker->is_system, arena_.copy_string(marker->path)});
    if (lexer.offset() == text_.size()) return;
    sources_.add_line_directive({lexer.location().offset + 1}, marker->line, regions_.back().path);
    return;
  }
  disables_space_checks_ |=
      line.starts_with("#pragma nv_exec_check_disable") || line.starts_with("#pragma hd_warning_disable");
  // The host compiler would warn that it does not know these.
  for (const std::string_view name : {"unroll", "nounroll", "nv_", "diag_", "hd_warning_disable"}) {
    if (line.starts_with("#pragma ") && line.substr(sizeof("#pragma")).starts_with(name)) blank(begin, lexer.offset());
  }
}

// Both halves of a `>>` have its location.
size_t HostText::offset_of(const Token* token) const {
  return token->location.offset - start_.offset + skim::starts_right_shift(token - 1);
}

const HostText::Region& HostText::region_of(const Token* token) const {
  auto starts_earlier = [&](const Region& region) { return region.offset <= offset_of(token); };
  return std::partition_point(regions_.begin(), regions_.end(), starts_earlier)[-1];
}

bool HostText::is_in_system_header(const Token* token) const { return region_of(token).is_system; }

LinesByFile HostText::lines_of(const std::set<std::string_view>& paths) const {
  LinesByFile files;
  if (paths.empty()) return files;
  for (const Token& token : tokens_) {
    if (!token.has(Token::kStartsLine) || token.is(TokenKind::end_of_file)) continue;
    const std::string_view path = region_of(&token).path;
    if (paths.contains(path)) files[std::string(path)].push_back(position(&token).line);
  }
  for (auto& [path, lines] : files) std::sort(lines.begin(), lines.end());
  return files;
}

// Line markers stay, and so does a pragma whose effect outlasts the erased text.
void HostText::blank(size_t begin, size_t end) {
  for (size_t at = begin; at < end; ++at) {
    const std::string_view rest = std::string_view(text_).substr(at);
    if (at > begin && text_[at - 1] == '\n' && (starts_line_marker(rest) || starts_lasting_pragma(rest))) {
      at += rest.find('\n');
    } else if (text_[at] != '\n') {
      text_[at] = ' ';
    }
  }
}

void HostText::erase(const Token* first, const Token* last) {
  if (first > last) return;
  std::fill(erased_.begin() + (first - tokens_.data()), erased_.begin() + (last + 1 - tokens_.data()), true);
  blank(offset_of(first), offset_of(last) + last->text().size());
}

void HostText::erase_inside(const Token* bracket) {
  erase(bracket + 1, bracket->closer() - 1);
  blank(offset_of(bracket) + bracket->text().size(), offset_of(bracket->closer()));
}

void HostText::insert_before(const Token* token, std::string text) {
  insertions_.push_back({.offset = offset_of(token), .precedes_token = true, .text = std::move(text)});
}

void HostText::insert_after(const Token* token, std::string text) {
  insertions_.push_back({.offset = offset_of(token) + token->text().size(), .text = std::move(text)});
}

void HostText::replace(const Token* first, const Token* last, std::string text) {
  erase(first, last);
  insert_before(first, std::move(text));
}

// Starts a line that continues the token's own. Flag 3 in a line marker starts a system header.
std::string HostText::return_to(const Token* token, size_t bytes_on, bool is_system) const {
  constexpr size_t kWidestIndent = 200;  // one line may hold all that a large macro expands to
  const SourcePosition place = position(token);
  return formatted("\n# {} {}{}\n{}", place.line, quote_string(place.path), is_system ? " 3" : "",
                   std::string(std::min(place.column - 1 + bytes_on, kWidestIndent), ' '));
}

void HostText::insert_lines_before(const Token* token, std::string_view lines) {
  insert_before(token, formatted("\n{}{}", lines, return_to(token, 0, is_in_system_header(token))));
}

void HostText::insert_lines_after(const Token* token, std::string_view lines) {
  insert_after(token, formatted("\n{}{}", lines, return_to(token, token->text().size(), is_in_system_header(token))));
}

void HostText::silence(const Token* first, const Token* last) {
  if (is_in_system_header(last) || silenced_[last - tokens_.data()]) return;
  std::fill(silenced_.begin() + (first - tokens_.data()), silenced_.begin() + (last + 1 - tokens_.data()), true);
  insert_before(first, return_to(first, 0, /*is_system=*/true));
  // A macro from a system header is followed by a marker that returns to the user's file.
  for (const Region* region = &region_of(first) + 1; region <= &region_of(last); ++region) {
    if (!region->is_system) insertions_.push_back({.offset = text_.find('\n', region->offset), .text = " 3"});
  }
  insert_after(last, return_to(last, last->text().size(), /*is_system=*/false));
}

std::string HostText::edited_text() {
  std::stable_sort(insertions_.begin(), insertions_.end(), [](const Insertion& left, const Insertion& right) {
    return std::pair(left.offset, left.precedes_token) < std::pair(right.offset, right.precedes_token);
  });
  std::string edited;
  size_t copied = 0;
  for (const Insertion& insertion : insertions_) {
    edited.append(text_, copied, insertion.offset - copied).append(insertion.text);
    copied = insertion.offset;
  }
  return edited.append(text_, copied);
}

std::string spell(const Token* first, const Token* end) {
  std::string text;
  for (const Token* token = first; token < end; ++token) {
    if (token != first && !skim::starts_right_shift(token - 1)) text += ' ';
    text += token->text();
  }
  return text;
}

}  // namespace wavecc::host
