// Writes and runs DWARF's line-number programs.
#include "elf/line_table.h"

#include <algorithm>
#include <utility>

#include "elf/dwarf_sections.h"
#include "support/error.h"
#include "support/file.h"

namespace wavecc::elf {
namespace {

using namespace dwarf;

constexpr std::string_view kUnknownFile = "<unknown>";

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
enum Content : uint8_t { kContentPath = 1, kContentDirectory = 2 };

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
        row_.line += static_cast<uint32_t>(in_.variable(/*is_signed=*/true));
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

}  // namespace

LineTable LineTable::read(const CodeObject& object) {
  LineTable table;
  for (SectionReader section(section_or_nothing(object, ".debug_line")); !section.at_end();) {
    UnitReader unit(section.take(section.fixed(4)), section_or_nothing(object, ".debug_line_str"));
    // Only our own objects, which have one unit, have scopes that we can read.
    if (table.files_.empty() && !unit.files().empty() && ScopeTable::can_read(object)) {
      table.files_.assign(unit.files().begin() + 1, unit.files().end());
      table.scopes_ = ScopeTable::read(object, table.files_.size());
    }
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
  const uint32_t file = file_index(path.empty() ? kUnknownFile : path);
  if (!rows_.empty() && rows_.back().file == file && rows_.back().line == line && rows_.back().column == column)
    return false;
  rows_.push_back({address, file, line, column});
  return true;
}

void LineTable::add_calls(uint64_t address, std::span<const Call> calls) {
  std::vector<ScopeTable::Call> numbered;
  for (const Call& call : calls)
    numbered.push_back({std::string(call.callee), file_index(call.path.empty() ? kUnknownFile : call.path), call.line});
  scopes_.enter(address, numbered);
}

std::vector<LineTable::Call> LineTable::calls_at(uint64_t address) const {
  std::vector<Call> calls;
  for (const ScopeTable::Call* call : scopes_.calls_at(address))
    calls.push_back({call->callee, files_[call->file], call->line});
  return calls;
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
  out.place_in_text(0);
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
  change(kAdvancePc, /*is_different=*/true, static_cast<int64_t>(code_size - last.address));
  out.bytes({kExtended, 1, kEndSequence});
  out.end_length(unit);

  return {out.take(), scopes_.entries(files_[0], code_size), ScopeTable::abbreviations()};
}

}  // namespace wavecc::elf
