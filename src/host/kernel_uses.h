// Kernels, and the plainest uses of kernel templates, as the device pass's tokens show them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lexer/token.h"

namespace wavecc::host {

struct KernelDefinition {
  Token name;
  std::string qualified_name;
};

// A use such as kernel<float, 4>, whose every argument is written out as one literal or type keyword.
struct SpelledUse {
  Token definition;  // the template's name
  std::vector<Token> arguments = {};
};

std::vector<KernelDefinition> find_kernel_definitions(std::span<const Token> tokens);
// All uses of kernel templates; nothing if there is one whose arguments only the host compiler can tell.
std::optional<std::vector<SpelledUse>> find_spelled_uses(std::span<const Token> tokens);

}  // namespace wavecc::host
