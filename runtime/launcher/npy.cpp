// Reads and writes .npy files: a magic string, a Python dictionary that describes the array, and its bytes.
#include "runtime/launcher/npy.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "support/error.h"
#include "support/format.h"

namespace wavecc::launcher {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kDataAlignment = 64;

struct Header {
  std::string_view type;
  bool is_fortran_order = false;
  bool has_shape = false;
  std::vector<uint64_t> shape;
};

class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : rest_(text) {}

  Header parse() {
    Header header;
    expect("{");
    while (!accept("}")) {
      parse_entry(header);
      if (!accept(",") && !rest_.starts_with('}')) fail();
    }
    if (header.type.empty() || !header.has_shape) fail();
    return header;
  }

 private:
  [[noreturn]] static void fail() { throw InputError("its header is damaged"); }

  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\n")));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail();
  }

  std::string_view parse_string() {
    const bool has_double_quotes = accept("\"");
    if (!has_double_quotes) expect("'");
    const size_t end = rest_.find(has_double_quotes ? '"' : '\'');
    if (end == std::string_view::npos) fail();
    const std::string_view text = rest_.substr(0, end);
    if (!std::all_of(text.begin(), text.end(), [](char letter) { return letter >= ' ' && letter <= '~'; })) fail();
    rest_.remove_prefix(end + 1);
    return text;
  }

  std::vector<uint64_t> parse_shape() {
    std::vector<uint64_t> shape;
    expect("(");
    while (!accept(")")) {
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), shape.emplace_back());
      if (error != std::errc()) fail();
      rest_.remove_prefix(end - rest_.data());
      accept("L");
      if (!accept(",") && !rest_.starts_with(')')) fail();
    }
    return shape;
  }

  void parse_entry(Header& header) {
    const std::string_view key = parse_string();
    expect(":");
    if (key == "descr") {
      if (accept("[")) throw InputError("it holds records; save a view of plain numbers, such as a.view('u1')");
      header.type = parse_string();
    } else if (key == "fortran_order") {
      header.is_fortran_order = accept("True");
      if (!header.is_fortran_order) expect("False");
    } else if (key == "shape") {
      header.shape = parse_shape();
      header.has_shape = true;
    } else {
      fail();
    }
  }

  std::string_view rest_;
};

std::string_view take(std::string_view& file, size_t size) {
  if (size > file.size()) throw InputError("it is cut short");
  const std::string_view taken = file.substr(0, size);
  file.remove_prefix(size);
  return taken;
}

Header take_header(std::string_view& file) {
  if (!file.starts_with(kMagic)) throw InputError("it is not a .npy file");
  const int version = static_cast<uint8_t>(take(file, kMagic.size() + 2)[kMagic.size()]);
  if (version < 1 || version > 3) throw InputError(formatted("it is of the unknown .npy version {}", version));
  const std::string_view length_bytes = take(file, version == 1 ? 2 : 4);
  uint32_t length = 0;
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  return HeaderParser(take(file, length)).parse();
}

}  // namespace

Array parse_npy(std::string_view file) {
  const Header header = take_header(file);
  const char byte_order = header.type.front();
  Array array = {find_numpy_type(header.type.substr(1)), header.shape};
  if (array.type == nullptr || std::string_view("<>|=").find(byte_order) == std::string_view::npos)
    throw InputError(formatted("its type '{}' is not an integer, a float or a boolean", header.type));
  if (header.is_fortran_order && array.shape.size() > 1)
    throw InputError("it is in Fortran order; save numpy.ascontiguousarray(a)");
  const size_t size = byte_size(*array.type, array.shape);
  if (size != file.size())
    throw InputError(formatted("{} takes {} bytes, but the file has {}", describe_shape(array), size, file.size()));
  const auto* data = reinterpret_cast<const std::byte*>(file.data());
  array.bytes.assign(data, data + size);
  if (byte_order == '>')
    for (auto element = array.bytes.begin(); element != array.bytes.end(); element += array.type->size)
      std::reverse(element, element + array.type->size);
  return array;
}

std::string to_npy(const Array& array) {
  WAVECC_ASSERT(!array.type->numpy_name.empty());
  std::string header = formatted("{{'descr': '{}{}', 'fortran_order': False, 'shape': (",
                                 array.type->size == 1 ? '|' : '<', array.type->numpy_name);
  for (uint64_t length : array.shape) append_formatted(header, "{}, ", length);
  header += "), }";
  const size_t length_bytes = header.size() + kDataAlignment <= UINT16_MAX ? 2 : 4;
  header.append(-(kMagic.size() + 2 + length_bytes + header.size() + 1) % kDataAlignment, ' ').push_back('\n');

  std::string file(kMagic);
  file += {static_cast<char>(length_bytes / 2), '\0'};
  for (size_t index = 0; index < length_bytes; ++index) file += static_cast<char>(header.size() >> 8 * index);
  file += header;
  file.append(reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size());
  return file;
}

}  // namespace wavecc::launcher
