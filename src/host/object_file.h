// A relocatable ELF file that the host compiler wrote: its symbols, and the few edits that put device code into it.
// No section or symbol changes its index, so nothing that refers to one needs rewriting.
#pragma once

#include <elf.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavecc::host {

class ObjectFile {
 public:
  struct Symbol {
    unsigned type() const { return ELF64_ST_TYPE(entry.st_info); }
    unsigned binding() const { return ELF64_ST_BIND(entry.st_info); }
    bool is_defined() const { return entry.st_shndx != SHN_UNDEF; }

    std::string name;
    Elf64_Sym entry = {};
    uint32_t section = 0;  // st_shndx has room only for the first 65,280
  };

  // The word at `offset` becomes the address of a symbol, plus `addend`.
  struct Pointer {
    uint64_t offset = 0;
    size_t symbol = 0;
    uint64_t addend = 0;
  };

  // Throws InputError for anything but a 64-bit little-endian object.
  explicit ObjectFile(std::string_view bytes);
  ObjectFile(const ObjectFile&) = delete;
  ObjectFile& operator=(const ObjectFile&) = delete;

  const std::vector<Symbol>& symbols() const { return symbols_; }
  // Throws InputError if there is none.
  size_t index_of(std::string_view name) const;
  // Empty for a variable that the file does not store, as it is all zeros.
  std::string_view initial_value_of(const Symbol& variable) const;

  // Gives a symbol that is not local another name, which is weak and which no shared library exports.
  void hide(size_t symbol, std::string new_name);
  // It must not be local.
  size_t add_symbol(Symbol symbol);
  // Replaces the contents of the section that `label` starts. To take `pointers` the section must already hold one,
  // which tells us this machine's number for that kind of relocation.
  void fill_section(std::string_view label, std::string contents, std::span<const Pointer> pointers = {});

  std::string write() const;

 private:
  struct Section {
    Elf64_Shdr header = {};
    std::string contents;
  };

  void read_sections(std::string_view bytes);
  void read_symbols();
  Section* find_section(uint32_t type);
  void store_symbol(size_t index);

  Elf64_Ehdr header_ = {};
  std::vector<Section> sections_;
  std::vector<Symbol> symbols_;
  Section* symbol_table_ = nullptr;
  Section* large_indices_ = nullptr;  // the symbols' sections, in a file that has very many
};

}  // namespace wavecc::host
