// Which source line each instruction came from, stored as DWARF.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "elf/code_object_reader.h"
#include "elf/code_object_writer.h"
#include "elf/scope_table.h"

namespace wavecc::elf {

class LineTable {
 public:
  // A row holds from its address up to the next row's. Line 0 marks code that no line accounts for.
  struct Row {
    uint64_t address = 0;
    uint32_t file = 0;  // an index into files()
    uint32_t line = 0;
    uint32_t column = 0;
  };

  // A call that was inlined.
  struct Call {
    std::string_view callee;  // its symbol
    std::string_view path;
    uint32_t line = 0;
  };

  // Reads .debug_line, of DWARF version 2 to 5. The table is empty if there is none. Throws InputError if it is
  // damaged.
  static LineTable read(const CodeObject& object);

  // Addresses must not go down. Returns false, and adds nothing, if the last row already says the same.
  bool add(uint64_t address, std::string_view path, uint32_t line, uint32_t column);
  // Between the first two, the third says through which calls the code from `address` on came, outermost first.
  void begin_function(uint64_t address, std::string_view symbol) { scopes_.begin_function(address, symbol); }
  void end_function(uint64_t address) { scopes_.end_function(address); }
  void add_calls(uint64_t address, std::span<const Call> calls);
  // The DWARF sections, for a table whose addresses are offsets into `code_size` bytes at the start of .text.
  std::vector<ExtraSection> sections(uint64_t code_size) const;

  // Null if no line is known for the address.
  const Row* find(uint64_t address) const;
  // Outermost first. Those of other compilers' code are not known.
  std::vector<Call> calls_at(uint64_t address) const;
  const std::vector<Row>& rows() const { return rows_; }
  const std::vector<std::string>& files() const { return files_; }

 private:
  uint32_t file_index(std::string_view path);

  std::vector<Row> rows_;
  std::vector<std::string> files_;
  ScopeTable scopes_;
};

}  // namespace wavecc::elf
