#include "host/special_functions.h"

#include <cctype>
#include <string_view>

namespace wavecc::host {
namespace {

bool mentions(std::string_view text, std::string_view name) {
  auto continues_name = [&](size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) || text[at] == '_');
  };
  for (size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
    if (!continues_name(at - 1) && !continues_name(at + name.size())) return true;
  }
  return false;
}

}  // namespace

// In a line marker, the flag 1 enters a file and the flag 2 returns to one.
std::string without_unreachable_special_functions(std::string preprocessed) {
  const std::string_view text = preprocessed;
  const size_t entry = text.find("/bits/specfun.h\" 1");
  const size_t exit = text.find("/cmath\" 2", entry);
  const size_t end_of_our_headers = text.rfind("/wavecc/host_launch.h\"");
  if (end_of_our_headers == text.npos || exit > end_of_our_headers) return preprocessed;
  const std::string_view rest = text.substr(end_of_our_headers);
  if (mentions(rest, "std") || mentions(rest, "__gnu_cxx")) return preprocessed;
  const size_t begin = text.find('\n', entry);
  preprocessed.erase(begin, text.rfind('\n', exit) - begin);
  return preprocessed;
}

}  // namespace wavecc::host
