// Errors and warnings for people, collected during a compilation and printed in clang's format:
//
//   diagnostics.error(call, "'{}' is a host function", name).note(declaration, "declared here").help("...");
#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "support/format.h"
#include "support/source_manager.h"

namespace wavecc {

enum class Severity : uint8_t { error, warning, note, help };

struct Message {
  Severity severity = Severity::error;
  SourceLocation caret;  // may be invalid: the message then stands alone
  SourceRange range;     // underlined where it shares the caret's line
  std::string text;
};

// An error or warning, followed by its notes.
class Diagnostic {
 public:
  explicit Diagnostic(Message first) { messages_.push_back(std::move(first)); }

  template <typename... Arguments>
  Diagnostic& note(SourceRange where, fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    return append(Severity::note, where, pattern, fmt::make_format_args(arguments...));
  }
  // What to do about it.
  template <typename... Arguments>
  Diagnostic& help(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    return append(Severity::help, {}, pattern, fmt::make_format_args(arguments...));
  }

  const std::vector<Message>& messages() const { return messages_; }

 private:
  Diagnostic& append(Severity severity, SourceRange where, fmt::string_view pattern, fmt::format_args arguments);

  std::vector<Message> messages_;
};

// Thrown to leave a compilation whose errors have all been reported already.
struct CompilationStopped : std::runtime_error {
  CompilationStopped() : std::runtime_error("compilation stopped after errors") {}
};

struct DiagnosticOptions {
  unsigned error_limit = 20;  // one more throws CompilationStopped
  bool ignore_warnings = false;
  bool warnings_are_errors = false;
  bool use_colour = false;
};

class Diagnostics {
 public:
  explicit Diagnostics(const SourceManager& sources, DiagnosticOptions options = {})
      : sources_(sources), options_(options) {}

  // The result is valid until the next error or warning. One that repeats an earlier one's place and text is dropped.
  template <typename... Arguments>
  Diagnostic& error(SourceRange where, fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    return report(Severity::error, where, pattern, fmt::make_format_args(arguments...));
  }
  // Warnings about our own headers are dropped.
  template <typename... Arguments>
  Diagnostic& warning(SourceRange where, fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    return report(Severity::warning, where, pattern, fmt::make_format_args(arguments...));
  }

  const SourceManager& sources() const { return sources_; }
  const std::vector<Diagnostic>& all() const { return diagnostics_; }
  unsigned error_count() const { return error_count_; }
  bool has_errors() const { return error_count_ != 0; }
  void stop_if_errors() const {
    if (has_errors()) throw CompilationStopped();
  }

  // Everything so far, as it is shown on stderr.
  std::string render() const;

 private:
  Diagnostic& report(Severity severity, SourceRange where, fmt::string_view pattern, fmt::format_args arguments);
  bool should_drop(const Message& message) const;

  const SourceManager& sources_;
  DiagnosticOptions options_;
  std::vector<Diagnostic> diagnostics_;
  Diagnostic dropped_{Message{}};  // takes the notes of a diagnostic that is not shown
  unsigned error_count_ = 0;
  bool reached_limit_ = false;
};

}  // namespace wavecc
