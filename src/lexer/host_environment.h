// What the host compiler brings to a source file before its first line. The device pass takes all of it over, so that
// both passes open the same files and take the same branches in them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wavecc {

class HostEnvironment {
 public:
  virtual ~HostEnvironment() = default;

  // The value of a question such as `__has_builtin(__is_same)` in an #if. It may be asked from several threads.
  virtual int64_t answer(const std::string& question) = 0;

  std::string macros;                       // the predefined ones, as lines of NAME VALUE
  std::vector<std::string> questions;       // the names, such as __has_feature, that can be asked
  std::vector<std::string> quoted_folders;  // searched only for "name", before the others
  std::vector<std::string> folders;         // in order; ours is among them, and those after it are the system's
};

}  // namespace wavecc
