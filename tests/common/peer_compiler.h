// clang as a source of code objects, so that the runtime is tested apart from our own compiler.
#pragma once

#include <string>
#include <vector>

namespace wavecc::testing {

// The bytes of the code object. `source` is relative to the repository's root, and may include our ABI headers.
std::string compile_with_clang(const std::string& source, const std::string& target,
                               const std::vector<std::string>& flags = {});

}  // namespace wavecc::testing
