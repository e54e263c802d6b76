// Names for intermediate files. They vanish with this object, unless -keep was given.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "driver/options.h"
#include "support/file.h"

namespace wavecc::driver {

class Workspace {
 public:
  explicit Workspace(const Options& options) : options_(options) {}

  // A path, not given out before, that is named after `source`.
  std::string path_for(std::string_view source, std::string_view extension);
  std::string write(std::string_view source, std::string_view extension, std::string_view contents);

 private:
  const Options& options_;
  std::optional<TemporaryFolder> folder_;  // made on first use
  std::set<std::string> names_;
};

}  // namespace wavecc::driver
