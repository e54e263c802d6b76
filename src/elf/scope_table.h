// Which function each instruction is in, and through which inlined calls it got there: DWARF's .debug_info.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "elf/code_object_reader.h"
#include "elf/code_object_writer.h"

namespace wavecc::elf {

class ScopeTable {
 public:
  struct Call {
    std::string callee;
    uint32_t file = 0;  // of the line table, from 0
    uint32_t line = 0;

    bool operator==(const Call&) const = default;
  };

  // Whether the entries have the forms that entries() writes.
  static bool can_read(const CodeObject& object);
  // Throws InputError if they are damaged.
  static ScopeTable read(const CodeObject& object, size_t file_count);

  // Addresses must not go down.
  void begin_function(uint64_t address, std::string_view symbol);
  void enter(uint64_t address, std::span<const Call> calls);
  void end_function(uint64_t address);

  // For addresses that are offsets into `code_size` bytes at the start of .text.
  ExtraSection entries(std::string_view unit_name, uint64_t code_size) const;
  static ExtraSection abbreviations();

  // Outermost first.
  std::vector<const Call*> calls_at(uint64_t address) const;

 private:
  static constexpr uint32_t kNoParent = UINT32_MAX;

  // A function, or an unbroken run of the code of one call. Scheduling may leave a call several runs.
  struct Scope {
    uint64_t first = 0;
    uint64_t end = 0;
    uint32_t parent = kNoParent;
    Call call;  // of a function, only the name
  };

  void open(uint64_t address, Call call);
  void close_down_to(size_t depth, uint64_t address);

  std::vector<Scope> scopes_;  // each before those within it
  std::vector<uint32_t> open_;
};

}  // namespace wavecc::elf
