// The files of one run: the inputs, which must survive it, and the intermediates, which vanish with this object unless
// -keep was given.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "driver/options.h"
#include "support/file.h"
#include "support/input_files.h"

namespace wavecc::driver {

class Workspace {
 public:
  explicit Workspace(const Options& options);

  // It starts with the files that the command line names. Whoever reads a header adds it.
  InputFiles& inputs() { return inputs_; }

  // A path, not given out before and not an input's, that is named after `source`.
  std::string path_for(std::string_view source, std::string_view extension);
  std::string write(std::string_view source, std::string_view extension, std::string_view contents);
  // The path of a file that is never kept. `name` must be one that path_for does not give.
  std::string scratch_path(std::string_view name);

 private:
  const Options& options_;
  InputFiles inputs_;
  std::optional<TemporaryFolder> folder_;  // made on first use
  std::set<std::string> paths_;
};

}  // namespace wavecc::driver
