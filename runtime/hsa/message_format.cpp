// Formats one record of device printf, a conversion at a time, with the host's snprintf.
#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "runtime/hsa/services.h"

namespace wavecc::hsa {
namespace {

constexpr long kWidestField = 1 << 16;

// Past the end of the record there are zeros and empty strings.
class RecordReader {
 public:
  explicit RecordReader(std::span<const uint64_t> words) : words_(words) {}

  uint64_t word() {
    if (words_.empty()) return 0;
    const uint64_t value = words_.front();
    words_ = words_.subspan(1);
    return value;
  }

  std::string text() {
    if (words_.empty()) return "";
    const char* start = reinterpret_cast<const char*>(words_.data());
    std::string value(start, strnlen(start, words_.size_bytes()));
    words_ = words_.subspan(std::min(words_.size(), value.size() / sizeof(uint64_t) + 1));
    return value;
  }

 private:
  std::span<const uint64_t> words_;
};

std::string_view take_while(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

long take_number(std::string_view& format, RecordReader& record) {
  long number = 0;
  if (format.starts_with('*')) {
    format.remove_prefix(1);
    number = static_cast<int32_t>(record.word());
  } else {
    number = std::strtol(std::string(take_while(format, "0123456789")).c_str(), nullptr, 10);
  }
  return std::clamp(number, -kWidestField, kWidestField);
}

// The flags, width and precision after a '%', with each '*' replaced by its number.
std::string take_layout(std::string_view& format, RecordReader& record) {
  std::string layout = "%";
  layout += take_while(format, "-+ #0");
  if (const long width = take_number(format, record)) layout += std::to_string(width);
  if (format.starts_with('.')) {
    format.remove_prefix(1);
    const long precision = take_number(format, record);
    if (precision >= 0) layout.append(".").append(std::to_string(precision));
  }
  return layout;
}

template <typename Value>
void append_converted(std::string& out, const std::string& specification, Value value) {
  const size_t start = out.size();
  const size_t length = std::max(0, std::snprintf(nullptr, 0, specification.c_str(), value));
  out.resize(start + length);
  std::snprintf(out.data() + start, length + 1, specification.c_str(), value);
}

// False if `conversion` is not one.
bool append_argument(std::string& out, const std::string& layout, std::string_view length, char conversion,
                     RecordReader& record) {
  const auto is_one_of = [&](std::string_view set) { return set.find(conversion) != std::string_view::npos; };
  if (is_one_of("diouxX") && !length.empty() && length.front() != 'h') {
    append_converted(out, layout + "ll" + conversion, static_cast<unsigned long long>(record.word()));
  } else if (is_one_of("diouxX")) {
    append_converted(out, layout + std::string(length == "hh" || length == "h" ? length : "") + conversion,
                     static_cast<int>(record.word()));
  } else if (is_one_of("aAeEfFgG")) {
    append_converted(out, layout + conversion, std::bit_cast<double>(record.word()));
  } else if (conversion == 'c') {
    append_converted(out, layout + conversion, static_cast<int>(record.word()));
  } else if (conversion == 'p') {
    append_converted(out, layout + conversion, reinterpret_cast<void*>(record.word()));
  } else if (conversion == 's') {
    append_converted(out, layout + conversion, record.text().c_str());
  } else if (conversion == '%') {
    out += '%';
  } else {
    return false;
  }
  return true;
}

}  // namespace

std::string format_message(std::span<const uint64_t> words) {
  RecordReader record(words);
  const std::string whole_format = record.text();
  std::string_view format = whole_format;
  std::string out;
  while (true) {
    const size_t percent = format.find('%');
    out += format.substr(0, percent);
    if (percent == std::string_view::npos) return out;
    const std::string_view from_percent = format.substr(percent);
    format.remove_prefix(percent + 1);
    const std::string layout = take_layout(format, record);
    const std::string_view length = take_while(format, "hlLjzt");
    if (!format.empty() && append_argument(out, layout, length, format.front(), record)) {
      format.remove_prefix(1);
    } else {
      out += from_percent.substr(0, from_percent.size() - format.size());
    }
  }
}

}  // namespace wavecc::hsa
