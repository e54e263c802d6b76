#include "driver/workspace.h"

#include <sys/stat.h>

#include "support/format.h"

namespace wavecc::driver {

Workspace::Workspace(const Options& options) : options_(options) {
  for (const std::string& path : options.option_files) inputs_.add(path);
  for (const Input& input : options.inputs) {
    if (input.kind != InputKind::library) {
      inputs_.add(input.path == "-" ? "/dev/stdin" : input.path);
      continue;
    }
    for (const std::string& folder : options.library_folders) {
      // -l:NAME gives the whole of the file's name.
      if (input.path.starts_with(':')) inputs_.add(join_path(folder, input.path.substr(1)));
      for (const char* extension : {".a", ".so"}) inputs_.add(join_path(folder, "lib" + input.path + extension));
    }
  }
}

std::string Workspace::scratch_path(std::string_view name) {
  if (!folder_) folder_.emplace();
  return folder_->file(name);
}

std::string Workspace::path_for(std::string_view source, std::string_view extension) {
  const std::string& kept_in = options_.intermediates_folder;
  if (options_.keeps_intermediates && !kept_in.empty()) ::mkdir(kept_in.c_str(), 0777);
  for (int copy = 1;; ++copy) {
    const std::string name = formatted("{}{}{}", stem_of(source), copy == 1 ? "" : formatted("-{}", copy), extension);
    std::string path =
        options_.keeps_intermediates ? join_path(kept_in.empty() ? "." : kept_in, name) : scratch_path(name);
    if (!inputs_.contains(path) && paths_.insert(path).second) return path;
  }
}

std::string Workspace::write(std::string_view source, std::string_view extension, std::string_view contents) {
  std::string path = path_for(source, extension);
  write_file(path, contents);
  return path;
}

}  // namespace wavecc::driver
