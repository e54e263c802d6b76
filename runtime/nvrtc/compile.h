// One compilation of a source string, inside the calling process.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lexer/preprocessor.h"
#include "nvrtc.h"

namespace wavecc::nvrtc {

struct Source {
  std::string installation_root;
  std::string name;
  std::string text;
  std::vector<MemoryHeader> headers = {};
  std::vector<std::string> name_expressions = {};
};

struct Compiled {
  nvrtcResult result = NVRTC_SUCCESS;
  std::string log = {};
  std::string code = {};  // A code object, or a bundle if there are several targets.
  std::map<std::string, std::string> lowered_names = {};
};

// Unless the options name gfx targets, it compiles for the GPUs that this process uses.
Compiled compile(const Source& source, const std::vector<std::string>& options);

}  // namespace wavecc::nvrtc
