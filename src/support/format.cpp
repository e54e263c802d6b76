#define FMT_HEADER_ONLY
#include "support/format.h"

#include <fmt/format.h>

namespace wavecc {

void append_format_arguments(std::string& out, fmt::string_view pattern, fmt::format_args arguments) {
  fmt::memory_buffer buffer;
  fmt::vformat_to(fmt::appender(buffer), pattern, arguments);
  out.append(buffer.data(), buffer.size());
}

}  // namespace wavecc
