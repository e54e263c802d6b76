// The files that a tool reads, so that it can refuse to write over them.
#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <utility>

namespace wavecc {

// A file is known by its device and inode, so no spelling of its path and no link to it escapes. Only regular files
// count: /dev/null may well be both read and written.
class InputFiles {
 public:
  void add(const std::string& path);
  bool contains(const std::string& path) const;
  // Throws InputError if writing `output` would replace one of them. "-" is the standard output.
  void refuse_as_output(const std::string& output) const;

 private:
  std::map<std::pair<dev_t, ino_t>, std::string> paths_;
};

}  // namespace wavecc
