// An error in the program being checked. It is thrown, because only whoever catches it knows whether it is to be
// reported or merely rules out a template.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sema/type.h"
#include "support/diagnostics.h"
#include "support/format.h"

namespace wavecc::sema {

// "<what> not supported", for valid code that we cannot compile.
[[noreturn]] void reject_unsupported(SourceRange where, std::string_view what_is);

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

  // A note that is one step outwards in the chain of instantiations.
  Rejection requested_at(SourceRange where, std::string step) const;

  // A hard error is one even during template argument substitution.
  Rejection hard() const;
  bool is_hard() const { return is_hard_; }
  // Whether the code is valid, but beyond what device code can do.
  bool is_unsupported() const { return is_unsupported_; }

  std::string text() const;
  SourceLocation location() const;
  // Whether it lies in a library, and so does all of its chain.
  bool lacks_users_line(const SourceManager& sources) const;
  // An error in a library's template is reported at the user's line that asked for it.
  void report(Diagnostics& diagnostics) const;

 private:
  friend void reject_unsupported(SourceRange where, std::string_view what_is);

  struct Line {
    SourceRange where;
    std::string text;
    std::shared_ptr<const Line> previous;
    bool is_step = false;
  };

  void append(SourceRange where, fmt::string_view pattern, fmt::format_args arguments);
  std::vector<const Line*> lines() const;
  const Line* innermost_step_of_user(const SourceManager& sources) const;

  std::shared_ptr<const Line> last_;
  bool is_hard_ = true;
  bool is_unsupported_ = false;
};

// Runs `action`, and returns the substitution failure if there was one.
template <typename Action>
std::optional<Rejection> substitution_failure(const Action& action) {
  try {
    action();
    return std::nullopt;
  } catch (const Rejection& rejection) {
    if (rejection.is_hard()) throw;
    return rejection;
  }
}

// Runs `action`, in which any error is the program's whoever asked: it is outside the immediate context of a
// substitution ([temp.deduct.general]).
template <typename Action>
auto without_sfinae(const Action& action) -> decltype(action()) {
  try {
    return action();
  } catch (const Rejection& rejection) {
    throw rejection.hard();
  }
}

// Why substituting into a pattern gave nothing. Most are never shown, so one is a value that is worded on demand.
struct SubstitutionFailure {
  Rejection worded() const;

  SourceLocation where;
  const char* message = nullptr;  // with {0} for the type, {1} for the name and {2} for the other type
  const Type* type = nullptr;
  const Identifier* name = nullptr;
  const Type* other_type = nullptr;
  std::optional<Rejection> rejection = {};  // in place of the above, from the checking of an expression
};

}  // namespace wavecc::sema
