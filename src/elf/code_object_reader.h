// Reads a linked AMDHSA code object, ours or another compiler's. Every offset and size is checked.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "elf/kernel_descriptor.h"
#include "elf/metadata.h"
#include "isa/target.h"

namespace wavecc::elf {

// A PT_LOAD. Memory beyond `file_size` is zero.
struct Segment {
  uint64_t address = 0;
  uint64_t memory_size = 0;
  uint64_t file_offset = 0;
  uint64_t file_size = 0;
  bool is_writable = false;
  bool is_executable = false;
};

struct Section {
  std::string name;
  uint32_t type = 0;
  uint64_t flags = 0;
  uint64_t address = 0;
  uint64_t file_offset = 0;
  uint64_t size = 0;
};

enum class SymbolKind : uint8_t { Other, Object, Function };

struct Symbol {
  std::string name;
  uint64_t address = 0;
  uint64_t size = 0;
  SymbolKind kind = SymbolKind::Other;
  bool is_global = false;
  unsigned section = 0;
};

// At load time, the part of (base + target) that `part` names is stored at `address`.
struct Relocation {
  enum class Part : uint8_t { Whole64, Low32, High32 };

  uint64_t address = 0;
  uint64_t target = 0;
  Part part = Part::Whole64;
};

struct Kernel {
  std::string name;  // mangled, without ".kd"
  uint64_t descriptor_address = 0;
  uint64_t entry_address = 0;  // inside an executable segment
  uint64_t code_size = 0;      // 0 if no function symbol gives it
  KernelDescriptor descriptor;
  bool has_metadata = false;
  KernelMetadata metadata;
};

// Addresses count from the start of the loaded image.
struct CodeObject {
  std::vector<uint8_t> file;
  const isa::Target* target = nullptr;  // never null
  uint32_t elf_flags = 0;
  unsigned version = 0;  // 4, 5 or 6
  uint64_t image_size = 0;
  std::vector<Segment> segments;  // ascending, not overlapping
  std::vector<Section> sections;
  std::vector<Symbol> symbols;  // those of .symtab that are defined in a section
  std::vector<Relocation> relocations;
  std::vector<Kernel> kernels;         // in address order
  std::vector<uint8_t> metadata_note;  // MessagePack; empty if there is none

  const Kernel* find_kernel(std::string_view name) const;
  const Symbol* find_symbol(std::string_view name) const;
  const Section* find_section(std::string_view name) const;
  // Empty for a section that takes no room in the file.
  std::span<const uint8_t> contents(const Section& section) const;
  // The file's bytes from `address` to the end of its segment; empty if no segment has any there.
  std::span<const uint8_t> bytes_at(uint64_t address) const;
  // Fills `image` (image_size bytes) as a loader does that places it at `base`.
  void load(std::span<uint8_t> image, uint64_t base) const;
};

// Throws InputError, saying what is wrong, for anything but a sound code object for a target that we know.
CodeObject read_code_object(std::span<const uint8_t> file);
// The length of the ELF file that starts at `image`, for interfaces that pass no size. 0 if it is not 64-bit ELF.
size_t elf_file_size(const void* image);

}  // namespace wavecc::elf
