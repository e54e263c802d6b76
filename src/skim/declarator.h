// The grammar of declarators ([dcl.decl]). The skimmer, the checker, its look-ahead and the host rewriter all read
// declarators with this. Where the syntax depends on what a name means, each answers as well as it can.
#pragma once

#include <algorithm>
#include <cstdint>

#include "lexer/token.h"
#include "skim/tokens.h"
#include "support/small_vector.h"

namespace wavecc::skim {

enum class Naming : uint8_t {
  Required,
  Optional,      // a parameter's
  Forbidden,     // a type-id's
  PointersOnly,  // nor any suffix, as in `operator T*` and `new T*`
};

// The answers here are for those who know no meanings: whatever can be a declaration is one ([dcl.ambig.res]).
class DeclaratorOracle {
 public:
  virtual ~DeclaratorOracle() = default;

  // In a parameter's `(name`, whether the name starts a parameter of its own.
  virtual bool names_type(const Token*) { return true; }
  // Whether a parenthesis after the name holds parameters, and not an initializer's arguments.
  virtual bool starts_parameters(const Token*) { return true; }
};

// One of the things that a declarator does to a type.
struct Derivation {
  enum class Kind : uint8_t { Pointer, LvalueReference, RvalueReference, MemberPointer, Array, Function };

  Kind kind = Kind::Pointer;
  const Token* first = nullptr;       // the `*`, `&`, bracket or class name; a lambda may have no parenthesis there
  const Token* qualifiers = nullptr;  // where those of a pointer or function would start
  // Only of a function.
  const Token* reference = nullptr;
  const Token* exception_specification = nullptr;
  const Token* trailing_result = nullptr;  // after the arrow
};

struct DeclaratorSyntax {
  bool ends_at_result() const {
    return std::any_of(derivations.begin(), derivations.end(), [&](auto& each) { return each.trailing_result == end; });
  }
  // The parameters of the function that it declares, if it does.
  const Token* parameters() const {
    const bool is_function = !derivations.empty() && derivations.back().kind == Derivation::Kind::Function;
    return is_function ? derivations.back().first : nullptr;
  }

  SmallVector<Derivation, 4> derivations;   // in the order in which they apply to the specifiers' type
  SmallVector<const Token*, 2> attributes;  // where each run of them starts
  Keywords keywords = 0;                    // CUDA's may stand among the qualifiers
  bool has_ellipsis = false;
  bool is_named = false;
  const Token* qualifier = nullptr;  // the A:: of A::name
  const Token* name = nullptr;       // an identifier, `~` or `operator`; or where one would be
  const Token* arguments = nullptr;  // the < of name<...>
  // After it, or at its trailing result if that comes last: only the reader can tell where a type ends.
  const Token* end = nullptr;
  const Token* error = nullptr;  // a parenthesis should have closed here
};

DeclaratorSyntax read_declarator(const Token* first, Naming naming, DeclaratorOracle& oracle);
// What follows a lambda's introducer and template header. All of it may be missing.
DeclaratorSyntax read_lambda_declarator(const Token* first);

}  // namespace wavecc::skim
