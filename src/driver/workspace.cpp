#include "driver/workspace.h"

#include <sys/stat.h>

#include "support/format.h"

namespace wavecc::driver {

std::string Workspace::path_for(std::string_view source, std::string_view extension) {
  std::string name = formatted("{}{}", stem_of(source), extension);
  for (int copy = 2; !names_.insert(name).second; ++copy) name = formatted("{}-{}{}", stem_of(source), copy, extension);
  if (options_.keeps_intermediates) {
    if (!options_.intermediates_folder.empty()) ::mkdir(options_.intermediates_folder.c_str(), 0777);
    return join_path(options_.intermediates_folder.empty() ? "." : options_.intermediates_folder, name);
  }
  if (!folder_) folder_.emplace();
  return folder_->file(name);
}

std::string Workspace::write(std::string_view source, std::string_view extension, std::string_view contents) {
  std::string path = path_for(source, extension);
  write_file(path, contents);
  return path;
}

}  // namespace wavecc::driver
