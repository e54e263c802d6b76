// The user's source lines, for showing beside instructions.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace wavecc::emu {

class SourceText {
 public:
  // Without indentation or control characters. Empty if the file cannot be read or is shorter.
  std::string line(const std::string& path, uint32_t number);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace wavecc::emu
