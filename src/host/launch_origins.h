// Finds the line of the user's host code that led a library to instantiate a kernel. The device pass never parses host
// code, so this follows references backwards through the host compiler's assembly.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lexer/token.h"
#include "support/source_manager.h"

namespace wavecc::host {

class LaunchOrigins {
 public:
  // `assembly` is the host half, unoptimised and with line directives.
  LaunchOrigins(std::string_view assembly, std::span<const Token> device_tokens, const SourceManager& sources);

  // The user's line from which the fewest calls lead to the stub; invalid if there is none.
  SourceLocation nearest_to(const std::string& stub_symbol) const;

 private:
  struct Reference {
    std::string from;
    SourceLocation line;  // invalid within a library
  };

  std::map<std::string, std::vector<Reference>, std::less<>> references_;  // by the symbol that is referred to
};

}  // namespace wavecc::host
