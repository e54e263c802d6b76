#include "support/diagnostics.h"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace wavecc {
namespace {

constexpr size_t kMaxWarnings = 200;
constexpr size_t kMaxMacroNotes = 6;
constexpr size_t kMaxIncludeNotes = 10;
constexpr size_t kWidestExcerpt = 160;

constexpr std::string_view kBold = "\x1b[1m";
constexpr std::string_view kGreen = "\x1b[1;32m";
constexpr struct {
  std::string_view label;
  std::string_view colour;
} kSeverities[] = {{"error", "\x1b[1;31m"}, {"warning", "\x1b[1;35m"}, {"note", "\x1b[1;36m"}, {"help", kGreen}};

Message make_message(Severity severity, SourceRange where, fmt::string_view pattern, fmt::format_args arguments) {
  Message message{severity, where.first, where, {}};
  append_format_arguments(message.text, pattern, arguments);
  return message;
}

bool is_word_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) || byte == '_' || byte & 0x80; }
bool is_continuation_byte(char byte) { return (byte & 0xc0) == 0x80; }

// Good enough for underlining: a word, a quoted literal, or else one character.
size_t token_end(std::string_view line, size_t start) {
  if (start >= line.size()) return start + 1;
  size_t end = start + 1;
  if (line[start] == '"' || line[start] == '\'') {
    while (end < line.size() && line[end] != line[start]) end += line[end] == '\\' ? 2 : 1;
    return std::min(end + 1, line.size());
  }
  while (is_word_byte(line[start]) && end < line.size() && is_word_byte(line[end])) ++end;
  return end;
}

class Renderer {
 public:
  Renderer(const SourceManager& sources, bool use_colour) : sources_(sources), use_colour_(use_colour) {}

  void render(const Message& message) {
    render_include_stack(message);
    render_located(message);
    render_macro_notes(message.caret);
  }
  std::string take() { return std::move(out_); }

 private:
  void append_coloured(std::string_view colour, std::string_view text) {
    append_formatted(out_, "{}{}{}", use_colour_ ? colour : "", text, use_colour_ ? "\x1b[0m" : "");
  }

  void render_include_stack(const Message& message) {
    const SourceFile* file = sources_.file_of(message.caret);
    if (message.severity > Severity::warning || file == last_file_) return;
    last_file_ = file;
    std::vector<SourcePosition> stack;
    for (; file && file->included_at.is_valid(); file = sources_.file_of(file->included_at)) {
      stack.push_back(sources_.position(file->included_at));
    }
    for (size_t shown = 0; !stack.empty() && shown < kMaxIncludeNotes; ++shown, stack.pop_back()) {
      append_formatted(out_, "In file included from {}:{}:\n", stack.back().path, stack.back().line);
    }
    if (!stack.empty()) append_formatted(out_, "(and through {} more files)\n", stack.size());
  }

  void render_macro_notes(SourceLocation location) {
    std::vector<Message> notes;
    while (const MacroExpansion* expansion = sources_.expansion_of(location)) {
      const SourceLocation spelled = sources_.spelled_location(location);
      notes.push_back({Severity::note, spelled, spelled, formatted("expanded from macro '{}'", expansion->macro_name)});
      location = expansion->used_at;
    }
    for (size_t shown = 0; !notes.empty() && shown < kMaxMacroNotes; ++shown, notes.pop_back()) {
      render_located(notes.back());
    }
  }

  void render_located(const Message& message) {
    const SourcePosition position = sources_.position(message.caret);
    const auto& [label, colour] = kSeverities[static_cast<size_t>(message.severity)];
    if (position.line != 0) {
      append_coloured(kBold, formatted("{}:{}:{}: ", position.path, position.line, position.column));
    } else if (message.severity <= Severity::warning) {
      append_coloured(kBold, "wavecc: ");
    }
    append_coloured(colour, formatted("{}: ", label));
    out_ += message.text + '\n';
    if (position.line != 0) render_excerpt(position, message.range);
  }

  void render_excerpt(const SourcePosition& caret, SourceRange range) {
    const std::string_view line = caret.line_text;
    const size_t caret_byte = caret.column - 1;
    const SourcePosition first = sources_.position(range.first);
    const SourcePosition last = sources_.position(range.last);
    const size_t mark_begin = first.line_text.data() == line.data() ? first.column - 1 : caret_byte;
    const size_t mark_end = token_end(line, last.line_text.data() == line.data() ? last.column - 1 : caret_byte);

    const size_t begin =
        caret_byte > kWidestExcerpt * 3 / 4 && line.size() > kWidestExcerpt ? caret_byte - kWidestExcerpt / 2 : 0;
    const size_t end = std::min(std::max(line.size(), caret_byte + 1), begin + kWidestExcerpt);
    std::string shown = begin > 0 ? "..." : "";
    std::string marks(shown.size(), ' ');
    for (size_t i = begin; i < end; ++i) {
      const char byte = i < line.size() ? line[i] : ' ';
      const bool is_control = static_cast<unsigned char>(byte) < ' ' || byte == '\x7f';
      const size_t width = byte == '\t' ? 8 - marks.size() % 8 : 1;
      shown.append(width, is_control ? ' ' : byte);
      if (is_continuation_byte(byte) && i != caret_byte) continue;
      marks.append(width, i >= mark_begin && i < mark_end ? '~' : ' ');
      if (i == caret_byte) marks[marks.size() - width] = '^';
    }
    marks.erase(marks.find_last_not_of(' ') + 1);
    const std::string gutter = formatted("{:5}", caret.line);
    append_formatted(out_, "{} | {}{}\n{:{}} | ", gutter, shown, end < line.size() ? "..." : "", "", gutter.size());
    append_coloured(kGreen, marks);
    out_ += '\n';
  }

  const SourceManager& sources_;
  bool use_colour_;
  const SourceFile* last_file_ = nullptr;
  std::string out_;
};

}  // namespace

Diagnostic& Diagnostic::append(Severity severity, SourceRange where, fmt::string_view pattern,
                               fmt::format_args arguments) {
  messages_.push_back(make_message(severity, where, pattern, arguments));
  return *this;
}

bool Diagnostics::should_drop(const Message& message) const {
  if (message.severity == Severity::warning) {
    const SourceFile* file = sources_.file_of(message.caret);
    if (options_.ignore_warnings || (file && file->origin != FileOrigin::user) || diagnostics_.size() >= kMaxWarnings)
      return true;
  }
  return std::any_of(diagnostics_.begin(), diagnostics_.end(), [&](const Diagnostic& earlier) {
    return earlier.messages()[0].caret == message.caret && earlier.messages()[0].text == message.text;
  });
}

Diagnostic& Diagnostics::report(Severity severity, SourceRange where, fmt::string_view pattern,
                                fmt::format_args arguments) {
  Message message = make_message(severity, where, pattern, arguments);
  if (should_drop(message)) return dropped_ = Diagnostic(std::move(message));
  if (options_.warnings_are_errors) message.severity = Severity::error;
  if (message.severity == Severity::error) {
    reached_limit_ = error_count_ == options_.error_limit;
    if (reached_limit_) throw CompilationStopped();
    ++error_count_;
  }
  return diagnostics_.emplace_back(std::move(message));
}

std::string Diagnostics::render() const {
  Renderer renderer(sources_, options_.use_colour);
  for (const Diagnostic& diagnostic : diagnostics_) {
    for (const Message& message : diagnostic.messages()) renderer.render(message);
  }
  std::string text = renderer.take();
  if (reached_limit_) text += "wavecc: error: too many errors; stopping now\n";
  return text;
}

}  // namespace wavecc
