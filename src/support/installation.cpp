#include "support/installation.h"

#include <dlfcn.h>

#include "support/file.h"
#include "support/process.h"

// include/wavecc/installation.h defines it, in a program that includes cuda.h or nvrtc.h.
extern "C" __attribute__((weak)) char __wavecc_installed_header[];

namespace wavecc {

std::string find_installation() {
  static const char kWithinUs = 0;
  Dl_info library = {};
  dladdr(&kWithinUs, &library);
  const auto folder_holding = [](const char* file) { return std::string(file ? folder_of(canonical_path(file)) : ""); };
  // Each of these is two levels down.
  const std::string places[] = {folder_holding(library.dli_fname), folder_holding(__wavecc_installed_header),
                                find_program("wavecc").value_or("")};
  for (const std::string& place : places) {
    std::string root(folder_of(folder_of(canonical_path(place))));
    if (!place.empty() && file_exists(root + "/include/wavecc/library.index")) return root;
  }
  return "";
}

}  // namespace wavecc
