// The numbers and strings of which DWARF's sections are made (DWARF 4, chapter 7).
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "elf/code_object_reader.h"
#include "elf/code_object_writer.h"
#include "support/error.h"
#include "support/file.h"

namespace wavecc::elf::dwarf {

using Bytes = std::span<const uint8_t>;

inline constexpr unsigned kWrittenVersion = 4;

enum Form : uint8_t {
  kFormAddress = 0x01,
  kFormData2 = 0x05,
  kFormData8 = 0x07,
  kFormString = 0x08,
  kFormData1 = 0x0b,
  kFormUnsigned = 0x0f,
  kFormReference4 = 0x13,
  kFormSectionOffset = 0x17,
  kFormData16 = 0x1e,
  kFormLineString = 0x1f
};

class SectionWriter {
 public:
  explicit SectionWriter(std::string name) : section_{.name = std::move(name)} {}

  void bytes(std::initializer_list<uint8_t> values) { section_.bytes.insert(section_.bytes.end(), values); }
  void fixed(uint64_t value, unsigned width) {
    for (unsigned index = 0; index < width; ++index)
      section_.bytes.push_back(static_cast<uint8_t>(value >> (8 * index)));
  }
  // Signed LEB128, which is also valid unsigned LEB128 for a value that is not negative.
  void variable(int64_t value) {
    for (; value < -64 || value >= 64; value >>= 7) fixed(static_cast<uint64_t>(value) | 0x80, 1);
    fixed(static_cast<uint64_t>(value) & 0x7f, 1);
  }
  void string(std::string_view text) {
    section_.bytes.insert(section_.bytes.end(), text.begin(), text.end());
    fixed(0, 1);
  }
  void place_in_text(uint64_t offset) {
    section_.text_addresses.push_back(section_.bytes.size());
    fixed(offset, 8);
  }
  size_t size() const { return section_.bytes.size(); }
  // A 32-bit count of the bytes that follow it, up to end_length.
  size_t begin_length() {
    fixed(0, 4);
    return section_.bytes.size();
  }
  void end_length(size_t start) {
    const auto length = static_cast<uint32_t>(section_.bytes.size() - start);
    std::memcpy(&section_.bytes[start - sizeof length], &length, sizeof length);
  }
  ExtraSection take() { return std::move(section_); }

 private:
  ExtraSection section_;
};

[[noreturn]] inline void fail() { throw InputError("the code object is damaged: its line table cannot be read"); }

class SectionReader {
 public:
  explicit SectionReader(Bytes bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }
  Bytes take(uint64_t size) {
    if (size > rest_.size()) fail();
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }
  uint64_t fixed(unsigned width) {
    uint64_t value = 0;
    std::memcpy(&value, take(width).data(), width);
    return value;
  }
  uint64_t variable(bool is_signed = false) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 63; shift += 7) {
      const uint64_t byte = fixed(1);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return is_signed && byte >= 0x40 ? value | ~uint64_t{0} << (shift + 7) : value;
    }
    fail();
  }
  std::string_view string() {
    const size_t length = as_text(rest_).find('\0');
    if (length == std::string_view::npos) fail();
    return as_text(take(length + 1).first(length));
  }

 private:
  Bytes rest_;
};

inline Bytes section_or_nothing(const CodeObject& object, std::string_view name) {
  const Section* section = object.find_section(name);
  return section == nullptr ? Bytes() : object.contents(*section);
}

}  // namespace wavecc::elf::dwarf
