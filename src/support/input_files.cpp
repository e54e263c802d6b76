#include "support/input_files.h"

#include <sys/stat.h>

#include <optional>

#include "support/error.h"
#include "support/format.h"

namespace wavecc {
namespace {

std::optional<std::pair<dev_t, ino_t>> identity_of(const std::string& path) {
  struct stat status;
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

void InputFiles::add(const std::string& path) {
  if (const auto identity = identity_of(path)) paths_.emplace(*identity, path);
}

bool InputFiles::contains(const std::string& path) const {
  const auto identity = identity_of(path);
  return identity && paths_.contains(*identity);
}

void InputFiles::refuse_as_output(const std::string& output) const {
  const auto identity = output == "-" ? std::nullopt : identity_of(output);
  const auto input = identity ? paths_.find(*identity) : paths_.end();
  if (input == paths_.end()) return;
  throw InputError(formatted("the output '{}' would overwrite the input '{}'", output, input->second));
}

}  // namespace wavecc
