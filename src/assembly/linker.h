// The assembler's second half: it keeps sections and symbols, and at the end gives every expression its value.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assembly/expression.h"
#include "elf/code_object_writer.h"

namespace wavecc::assembly {

// Sections of one kind (.text and .text.NAME, say) are joined in the order of their first mention.
struct InputSection {
  std::string name;
  elf::SectionId kind = elf::SectionId::Text;
  elf::SectionContents contents = {};
  uint64_t start = 0;  // in the joined section, once all are complete

  uint64_t size() const { return contents.bytes.size() + contents.zero_bytes; }
};

struct Place {
  size_t section = 0;
  uint64_t offset = 0;
};

// An expression, and where it was written.
struct Deferred {
  std::string_view text;
  Place place;  // the value of "."
  unsigned line = 0;
};

struct ListingSymbol {
  std::optional<Place> label;
  std::optional<Deferred> definition;  // from .set
  std::optional<Deferred> size;
  std::optional<Value> value;  // once known
  bool is_global = false;
  bool is_function = false;
};

// Bytes that an expression fills in. A branch's are the low half of its instruction.
struct Patch {
  Deferred expression;
  unsigned width = 4;
  bool is_branch = false;
};

struct DescriptorText {
  std::string kernel;
  Deferred start;
  std::vector<std::pair<std::string_view, Deferred>> directives = {};
};

struct LocationText {
  Place place;
  std::string path;
  uint32_t line = 0;
  uint32_t column = 0;
};

// Failures throw InputError. `line` then says which line of the listing they are about.
class Linker {
 public:
  const isa::Target* target = nullptr;
  uint32_t elf_flags = 0;
  unsigned line = 0;
  std::vector<InputSection> sections;
  std::map<std::string, ListingSymbol, std::less<>> symbols;
  std::vector<Patch> patches;
  std::vector<DescriptorText> descriptors;
  std::vector<LocationText> locations;
  std::vector<uint8_t> metadata_note;

  // Before link(), labels have no value.
  Value value_of(const Deferred& expression, unsigned depth = 0);
  elf::CodeObjectContents link();

 private:
  Value address_of(Place place) const;
  Value symbol_value(const std::string& name, unsigned depth);
  void join_sections();
  void write(Place place, const void* bytes, size_t size);
  void apply(const Patch& patch);
  void apply_address(const Patch& patch, Value value);
  void write_descriptor(const DescriptorText& text);
  void add_symbols();
  void add_line_table();

  elf::CodeObjectContents contents_;
  std::map<std::pair<elf::SectionId, int64_t>, int64_t> table_slots_;  // of the global offset table
  bool is_laid_out_ = false;
};

}  // namespace wavecc::assembly
