// Runs bench/peer/clang-cuda.
#include "tests/common/peer_compiler.h"

#include <stdexcept>

#include "support/file.h"
#include "support/process.h"

namespace wavecc::testing {

std::string compile_with_clang(const std::string& source, const std::string& target,
                               const std::vector<std::string>& flags) {
  const TemporaryFolder folder;
  const std::string output = folder.file("kernels.hsaco");
  std::vector<std::string> arguments = {"bench/peer/clang-cuda", target, source, output, "-idirafter", "include"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  const CommandResult result = run_command({.arguments = arguments, .capture_errors = true});
  if (result.status != 0) throw std::runtime_error("clang-cuda failed: " + result.errors);
  return read_file(output);
}

}  // namespace wavecc::testing
