// Kernels and lambdas, named so that the host's and the device's readings of a file can be paired. The two passes
// preprocess separately, so they share no tokens, and may even put a macro's arguments on different lines.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/host_text.h"
#include "lexer/token.h"
#include "sema/classes/extended_lambdas.h"
#include "support/source_manager.h"

namespace wavecc::host {

struct Site {
  std::string path;
  uint32_t line = 0;
};

struct KernelSite : Site {
  std::string name = {};
  std::string qualified_name = {};
  bool is_template = false;
};

// Something that a lambda takes from its surroundings. Its closure's type has a __wavecc::Name for each.
struct LambdaName {
  sema::HostBinding::Kind kind = sema::HostBinding::Kind::Variable;
  std::string name;
};

struct LambdaSite : Site {
  std::string holder = {};  // the name of the function around it
  std::vector<LambdaName> names = {};
};

class SitePairing {
 public:
  // `host_lines` covers the files in which the host has sites.
  SitePairing(const LinesByFile& host_lines, std::span<const Token> device_tokens, const SourceManager& sources)
      : host_lines_(host_lines), device_tokens_(device_tokens), sources_(sources) {}

  // Which of `on_device` is the counterpart of `wanted`, which is one of `on_host`. Both lists are in the order of
  // their tokens. Nothing if there is none, or if that is in doubt.
  std::optional<size_t> find(const Site& wanted, std::span<const Site* const> on_host,
                             std::span<const SourceLocation> on_device);

 private:
  const std::string& file_at(std::string_view path);
  const std::vector<uint32_t>& lines_in_both(const std::string& file);

  const LinesByFile& host_lines_;
  std::span<const Token> device_tokens_;
  const SourceManager& sources_;
  std::map<std::string, std::string, std::less<>> files_;  // the passes may spell a path differently
  std::map<std::string, std::vector<uint32_t>> lines_in_both_;
};

}  // namespace wavecc::host
