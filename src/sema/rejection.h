// An error in the program being checked. It is thrown, because only whoever catches it knows whether it is to be
// reported, or merely rules out a template, or belongs to host code that the device does not need.
#pragma once

#include <exception>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "support/diagnostics.h"
#include "support/format.h"

namespace wavecc::sema {

class Rejection : public std::exception {
 public:
  // Stands for an error that has been reported already.
  Rejection() = default;

  template <typename... Arguments>
  Rejection(SourceRange where, fmt::format_string<Arguments...> pattern, Arguments&&... arguments) : is_hard_(false) {
    append(where, pattern, fmt::make_format_args(arguments...));
  }

  template <typename... Arguments>
  Rejection note(SourceRange where, fmt::format_string<Arguments...> pattern, Arguments&&... arguments) const {
    Rejection longer = *this;
    if (last_) longer.append(where, pattern, fmt::make_format_args(arguments...));
    return longer;
  }

  // A hard error is one even during template argument substitution.
  Rejection hard() const;
  bool is_hard() const { return is_hard_; }

  std::string text() const;
  SourceLocation location() const;
  void report(Diagnostics& diagnostics) const;

 private:
  struct Line {
    SourceRange where;
    std::string text;
    std::shared_ptr<const Line> previous;
  };

  void append(SourceRange where, fmt::string_view pattern, fmt::format_args arguments);
  std::vector<const Line*> lines() const;

  std::shared_ptr<const Line> last_;
  bool is_hard_ = true;
};

// "<what> not supported", for valid code that we cannot compile.
[[noreturn]] void reject_unsupported(SourceRange where, std::string_view what_is);

}  // namespace wavecc::sema
