// Writes and runs DWARF's line-number programs.
#include "elf/line_table.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "support/error.h"
#include "support/file.h"

namespace wavecc::elf {
namespace {

using Bytes = std::span<const uint8_t>;

enum LineOpcode : uint8_t {
  kExtended = 0,
  kCopy = 1,
  kAdvancePc = 2,
  kAdvanceLine = 3,
  kSetFile = 4,
  kSetColumn = 5,
  kAddConstantToPc = 8,
  kAddFixedToPc = 9
};
enum ExtendedOpcode : uint8_t { kEndSequence = 1, kSetAddress = 2 };
enum Form : uint8_t {
  kFormAddress = 0x01,
  kFormData2 = 0x05,
  kFormData8 = 0x07,
  kFormString = 0x08,
  kFormData1 = 0x0b,
  kFormUnsigned = 0x0f,
  kFormSectionOffset = 0x17,
  kFormData16 = 0x1e,
  kFormLineString = 0x1f
};
enum Attribute : uint8_t { kName = 0x03, kStatementList = 0x10, kLowPc = 0x11, kHighPc = 0x12 };
enum Content : uint8_t { kContentPath = 1, kContentDirectory = 2 };
constexpr uint8_t kCompileUnit = 0x11;
constexpr unsigned kWrittenVersion = 4;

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
  void start_of_text() {
    section_.text_addresses.push_back(section_.bytes.size());
    fixed(0, 8);
  }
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

// Tools find a line table through a compilation unit, so there is one, with nothing in it.
ExtraSection unit_section(std::string_view name, uint64_t code_size) {
  SectionWriter out(".debug_info");
  const size_t unit = out.begin_length();
  out.fixed(kWrittenVersion, 2);
  out.fixed(0, 4);    // its abbreviations
  out.bytes({8, 1});  // the size of an address; the one abbreviation
  out.string(name);
  out.fixed(0, 4);  // its line table
  out.start_of_text();
  out.fixed(code_size, 8);
  out.end_length(unit);
  return out.take();
}

[[noreturn]] void fail() { throw InputError("the code object is damaged: its line table cannot be read"); }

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

// One line-number program.
class UnitReader {
 public:
  UnitReader(Bytes unit, Bytes strings) : in_(unit), strings_(strings) {
    const uint64_t version = in_.fixed(2);
    if (version < 2 || version > 5) fail();
    if (version == 5) in_.take(2);
    SectionReader header(in_.take(in_.fixed(4)));
    instruction_size_ = header.fixed(1);
    header.take(version >= 4 ? 2 : 1);
    line_base_ = static_cast<int8_t>(header.fixed(1));  // NOLINT(bugprone-signed-char-misuse)
    line_range_ = header.fixed(1);
    argument_counts_ = header.take(header.fixed(1) - 1);
    if (line_range_ == 0) fail();
    if (version == 5) {
      read_entries(header, directories_);
      read_entries(header, files_);
    } else {
      read_old_entries(header);
    }
  }

  const std::vector<std::string>& files() const { return files_; }

  // Rows' files are indexes into files().
  std::vector<LineTable::Row> run() {
    while (!in_.at_end()) step(in_.fixed(1));
    return std::move(rows_);
  }

 private:
  std::string in_directory(uint64_t directory, std::string_view name) const {
    // Directory 0 is where the compiler ran, and people know their files relative to that.
    if (directory == 0 || directory >= directories_.size() || name.starts_with('/')) return std::string(name);
    return join_path(directories_[directory], name);
  }

  void read_old_entries(SectionReader& header) {
    directories_.emplace_back();
    files_.emplace_back();
    for (std::string_view name = header.string(); !name.empty(); name = header.string())
      directories_.emplace_back(name);
    for (std::string_view name = header.string(); !name.empty(); name = header.string()) {
      files_.push_back(in_directory(header.variable(), name));
      header.variable();  // its time
      header.variable();  // its size
    }
  }

  void read_entries(SectionReader& header, std::vector<std::string>& entries) const {
    constexpr size_t kLongestPath = 4096;
    std::vector<std::pair<uint64_t, uint64_t>> columns(header.fixed(1));
    for (auto& [content, form] : columns) {
      content = header.variable();
      form = header.variable();
    }
    for (uint64_t count = header.variable(); count != 0; --count) {
      if (columns.empty()) fail();
      std::string_view name;
      uint64_t directory = 0;
      for (const auto& [content, form] : columns) {
        const auto [text, number] = read_value(header, form);
        if (content == kContentPath) name = text.substr(0, kLongestPath);
        if (content == kContentDirectory && &entries == &files_) directory = number;
      }
      entries.push_back(in_directory(directory, name));
    }
  }

  std::pair<std::string_view, uint64_t> read_value(SectionReader& header, uint64_t form) const {
    switch (form) {
      case kFormString:
        return {header.string(), 0};
      case kFormLineString: {
        SectionReader strings(strings_);
        strings.take(header.fixed(4));
        return {strings.string(), 0};
      }
      case kFormUnsigned:
        return {{}, header.variable()};
      case kFormData1:
        return {{}, header.fixed(1)};
      case kFormData2:
        return {{}, header.fixed(2)};
      case kFormData16:
        return {{}, header.take(16).size()};
      default:
        fail();
    }
  }

  void add_row() {
    if (row_.file >= files_.size()) fail();
    rows_.push_back(row_);
  }

  void step(uint64_t opcode) {
    const uint64_t first_special = argument_counts_.size() + 1;
    if (opcode >= first_special) {
      row_.address += (opcode - first_special) / line_range_ * instruction_size_;
      row_.line += static_cast<uint32_t>(line_base_) + static_cast<uint32_t>((opcode - first_special) % line_range_);
      return add_row();
    }
    switch (opcode) {
      case kExtended:
        return step_extended(SectionReader(in_.take(in_.variable())));
      case kCopy:
        return add_row();
      case kAdvancePc:
        row_.address += in_.variable() * instruction_size_;
        break;
      case kAdvanceLine:
        row_.line += static_cast<uint32_t>(in_.variable(true));
        break;
      case kSetFile:
        row_.file = static_cast<uint32_t>(in_.variable());
        break;
      case kSetColumn:
        row_.column = static_cast<uint32_t>(in_.variable());
        break;
      case kAddConstantToPc:
        row_.address += (255 - first_special) / line_range_ * instruction_size_;
        break;
      case kAddFixedToPc:
        row_.address += in_.fixed(2);
        break;
      default:
        for (unsigned index = 0; index < argument_counts_[opcode - 1]; ++index) in_.variable();
    }
  }

  void step_extended(SectionReader operation) {
    const uint64_t opcode = operation.fixed(1);
    if (opcode == kSetAddress) row_.address = operation.fixed(8);
    if (opcode != kEndSequence) return;
    if (!rows_.empty()) rows_.push_back({.address = row_.address, .file = rows_.back().file});
    row_ = kFirstRow;
  }

  static constexpr LineTable::Row kFirstRow = {.file = 1, .line = 1};

  SectionReader in_;
  Bytes strings_;
  uint64_t instruction_size_ = 1;
  int line_base_ = 0;
  uint64_t line_range_ = 1;
  Bytes argument_counts_;
  std::vector<std::string> directories_;
  std::vector<std::string> files_;
  LineTable::Row row_ = kFirstRow;
  std::vector<LineTable::Row> rows_;
};

Bytes section_or_nothing(const CodeObject& object, std::string_view name) {
  const Section* section = object.find_section(name);
  return section == nullptr ? Bytes() : object.contents(*section);
}

}  // namespace

LineTable LineTable::read(const CodeObject& object) {
  LineTable table;
  for (SectionReader section(section_or_nothing(object, ".debug_line")); !section.at_end();) {
    UnitReader unit(section.take(section.fixed(4)), section_or_nothing(object, ".debug_line_str"));
    for (Row row : unit.run()) {
      row.file = table.file_index(unit.files()[row.file]);
      if (!table.rows_.empty() && table.rows_.back().address == row.address) table.rows_.pop_back();
      table.rows_.push_back(row);
    }
  }
  // Where one sequence ends and another starts, the start comes last.
  std::sort(table.rows_.begin(), table.rows_.end(),
            [](const Row& a, const Row& b) { return std::pair(a.address, a.line) < std::pair(b.address, b.line); });
  return table;
}

uint32_t LineTable::file_index(std::string_view path) {
  if (!rows_.empty() && files_[rows_.back().file] == path) return rows_.back().file;
  const auto index = static_cast<uint32_t>(std::find(files_.begin(), files_.end(), path) - files_.begin());
  if (index == files_.size()) files_.emplace_back(path);
  return index;
}

bool LineTable::add(uint64_t address, std::string_view path, uint32_t line, uint32_t column) {
  WAVECC_ASSERT(rows_.empty() || rows_.back().address <= address);
  const uint32_t file = file_index(path.empty() ? "<unknown>" : path);
  if (!rows_.empty() && rows_.back().file == file && rows_.back().line == line && rows_.back().column == column)
    return false;
  rows_.push_back({address, file, line, column});
  return true;
}

const LineTable::Row* LineTable::find(uint64_t address) const {
  const auto after = std::upper_bound(rows_.begin(), rows_.end(), address,
                                      [](uint64_t wanted, const Row& row) { return wanted < row.address; });
  return after == rows_.begin() || (after - 1)->line == 0 ? nullptr : &*(after - 1);
}

std::vector<ExtraSection> LineTable::sections(uint64_t code_size) const {
  if (rows_.empty()) return {};
  SectionWriter out(".debug_line");
  const size_t unit = out.begin_length();
  out.fixed(kWrittenVersion, 2);
  const size_t header = out.begin_length();
  out.bytes({1, 1, 1, 0, 1, 13});                   // addresses count bytes; special opcodes are not used
  out.bytes({0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1});  // how many arguments each standard opcode has
  out.fixed(0, 1);                                  // no directories
  for (const std::string& file : files_) {
    out.string(file);
    out.bytes({0, 0, 0});
  }
  out.fixed(0, 1);
  out.end_length(header);

  out.bytes({kExtended, 9, kSetAddress});
  out.start_of_text();
  Row last = {.line = 1};
  const auto change = [&](LineOpcode opcode, bool is_different, int64_t operand) {
    if (!is_different) return;
    out.fixed(opcode, 1);
    out.variable(operand);
  };
  for (const Row& row : rows_) {
    change(kAdvancePc, row.address != last.address, static_cast<int64_t>(row.address - last.address));
    change(kSetFile, row.file != last.file, row.file + 1);
    change(kAdvanceLine, row.line != last.line, int64_t{row.line} - last.line);
    change(kSetColumn, row.column != last.column, row.column);
    out.fixed(kCopy, 1);
    last = row;
  }
  change(kAdvancePc, true, static_cast<int64_t>(code_size - last.address));
  out.bytes({kExtended, 1, kEndSequence});
  out.end_length(unit);

  ExtraSection abbreviations = {.name = ".debug_abbrev",
                                .bytes = {1, kCompileUnit, 0, kName, kFormString, kStatementList, kFormSectionOffset,
                                          kLowPc, kFormAddress, kHighPc, kFormData8, 0, 0, 0}};
  return {out.take(), unit_section(files_[0], code_size), std::move(abbreviations)};
}

}  // namespace wavecc::elf
