// Kernels and lambdas, named so that the host's and the device's readings of a file can be paired. The two passes
// preprocess separately, so they share no tokens, and may even put a macro's arguments on different lines.
#pragma once

#include <cstdint>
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
  bool is_template = false;
  bool is_definition = false;
};

// These read the device pass's tokens.
std::vector<KernelDeclaration> find_kernel_declarations(std::span<const Token> tokens);
// Whether a kernel template may be used, in which case only the host compiler can tell with which arguments.
bool uses_kernel_templates(std::span<const Token> tokens);

// The token among `candidates` that corresponds to `wanted`, which is one of `sites`. Null if there is none.
const Token* find_counterpart(const Site& wanted, std::span<const Site* const> sites,
                              std::span<const Token* const> candidates, const SourceManager& sources);

}  // namespace wavecc::host
