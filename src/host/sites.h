// Kernels and lambdas, named so that the host's and the device's readings of a file can be paired. The two passes
// preprocess separately, so they share no tokens, and may even put a macro's arguments on different lines.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lexer/token.h"
#include "support/source_manager.h"

namespace wavecc::host {

struct Site {
  std::string name;  // empty for a lambda
  std::string path;
  uint32_t line = 0;
};

struct KernelSite : Site {
  bool is_template = false;
};

// A template parameter of the functions and classes around a lambda.
struct LambdaConstant {
  std::string name;
  bool is_pack = false;
};

struct LambdaSite : Site {
  std::vector<std::string> captures = {};
  std::vector<LambdaConstant> constants = {};
};

// Whether this is the `[` of a lambda that is marked __device__.
bool starts_device_lambda(const Token* token);

struct KernelDeclaration {
  const Token* name = nullptr;
  const Token* template_header = nullptr;  // its `<`; null unless this is a template
  bool is_definition = false;
};

// A use such as kernel<float, 4>, whose every argument is written out as one literal or type keyword.
struct SpelledUse {
  const Token* definition = nullptr;  // the template's name
  std::vector<const Token*> arguments = {};
};

// These read the device pass's tokens.
std::vector<KernelDeclaration> find_kernel_declarations(std::span<const Token> tokens);
// All uses of kernel templates; nothing if there is one whose arguments only the host compiler can tell.
std::optional<std::vector<SpelledUse>> find_spelled_uses(std::span<const Token> tokens);

// The token among `candidates` that corresponds to `wanted`, which is one of `sites`. Null if there is none.
const Token* find_counterpart(const Site& wanted, std::span<const Site* const> sites,
                              std::span<const Token* const> candidates, const SourceManager& sources);

}  // namespace wavecc::host
