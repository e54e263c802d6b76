// Reads each source file once.
#include "runtime/emu/inspect/source_text.h"

#include <sys/stat.h>

#include "support/file.h"

namespace wavecc::emu {
namespace {

std::vector<std::string> read_lines(const std::string& path) {
  // The path comes from the code object, and reading a pipe or a device might never end.
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  std::vector<std::string> lines(1);
  for (const char character : try_read_file(path).value_or("")) {
    const bool is_blank = static_cast<unsigned char>(character) <= ' ';
    if (character == '\n') {
      lines.emplace_back();
    } else if (!is_blank || !lines.back().empty()) {
      lines.back() += is_blank ? ' ' : character;
    }
  }
  return lines;
}

}  // namespace

std::string SourceText::line(const std::string& path, uint32_t number) {
  const auto [file, is_new] = files_.try_emplace(path);
  if (is_new) file->second = read_lines(path);
  return number >= 1 && number <= file->second.size() ? file->second[number - 1] : "";
}

}  // namespace wavecc::emu
