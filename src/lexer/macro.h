// A macro's definition. Most macros are never used, so the text is kept and parsed at the first expansion.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "lexer/token.h"
#include "support/arena.h"

namespace wavecc {

// Which of Identifier::macros is in force.
enum class MacroScope : uint8_t { user, library };

struct BodyToken {
  static constexpr int kNoParameter = -1;

  Token token;
  int parameter = kNoParameter;
  uint32_t optional_length = 0;  // on __VA_OPT__: the distance to its closing parenthesis
};

struct Macro {
  enum class Kind : uint8_t {
    ordinary,
    inert,  // counts as defined but is not replaced: __device__, __has_include
    file,
    file_name,
    base_file,
    line,
    counter,
    include_level,
    date,
    time,
  };

  Kind kind = Kind::ordinary;
  bool is_parsed = false;
  bool is_function_like = false;
  bool is_variadic = false;
  bool is_expanding = false;
  uint32_t parameter_count = 0;
  std::string_view definition = {};  // everything after the name; a line ending or zero byte follows it
  SourceLocation location = {};      // of `definition`
  std::span<const BodyToken> body = {};
};

// Fills in the parameters and the body. Throws InputError if they are malformed.
void parse_macro(Macro& macro, IdentifierTable& identifiers, Arena& arena);

}  // namespace wavecc
