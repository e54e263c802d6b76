// Links sections, symbols and references into a loadable AMDHSA code object, version 5.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "isa/target.h"

namespace wavecc::elf {

enum class SectionId : uint8_t { Rodata, Text, Data, Bss };
inline constexpr unsigned kSectionIdCount = 4;

struct SectionContents {
  std::vector<uint8_t> bytes = {};  // stays empty in .bss
  uint64_t zero_bytes = 0;          // only in .bss
  uint32_t alignment = 1;
};

// A kernel is a global function NAME in .text and a global object NAME.kd in .rodata.
struct SymbolDefinition {
  std::string name = {};
  SectionId section = SectionId::Text;
  uint64_t offset = 0;
  uint64_t size = 0;
  bool is_function = false;
  bool is_global = true;
};

// A place that holds an address, or a distance from that place. With A = the target's address and P = the place's:
enum class FixupKind : uint8_t {
  Absolute64,      // A, which the loader fills in; only in .data
  Relative64,      // A - P
  RelativeLow32,   // the low half of A - P
  RelativeHigh32,  // its high half
};

struct Fixup {
  FixupKind kind = FixupKind::Absolute64;
  SectionId section = SectionId::Text;
  uint64_t offset = 0;
  SectionId target_section = SectionId::Text;
  int64_t target_offset = 0;
};

// A section that is not loaded, such as debugging information.
struct ExtraSection {
  std::string name = {};
  std::vector<uint8_t> bytes = {};
  std::vector<uint64_t> text_addresses = {};  // places of 64-bit numbers to which the address of .text is added
};

struct CodeObjectContents {
  uint32_t elf_flags = 0;
  std::array<SectionContents, kSectionIdCount> sections = {};
  std::vector<SymbolDefinition> symbols = {};
  std::vector<Fixup> fixups = {};
  std::vector<uint8_t> metadata_note = {};  // from pack_metadata
  std::vector<ExtraSection> extra_sections = {};

  SectionContents& operator[](SectionId id) { return sections[static_cast<unsigned>(id)]; }
  const SectionContents& operator[](SectionId id) const { return sections[static_cast<unsigned>(id)]; }
};

std::vector<uint8_t> write_code_object(const CodeObjectContents& contents);

// s_nop 0 on every family: what fills the gaps between functions.
inline constexpr uint32_t kNopWord = 0xbf800000;

// Instruction prefetch reads past the last instruction, so .text is aligned and then extended with `word`.
struct TextPadding {
  unsigned alignment = 4;
  unsigned bytes = 0;
  uint32_t word = 0;
};
TextPadding text_padding(const isa::Target& target);

}  // namespace wavecc::elf
