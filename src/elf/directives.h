// The assembler directives that describe a code object's symbols, data, descriptors and metadata.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "elf/code_object_writer.h"
#include "elf/kernel_descriptor.h"

namespace wavecc::elf {

std::string quoted_string(std::string_view text);
// Quoted if the name holds odd characters or could be taken for a register.
std::string symbol_text(std::string_view name);
// Such as "table@rel32@lo+4".
std::string address_expression(std::string_view name, std::string_view modifier, int64_t addend);

// "amdgcn-amd-amdhsa--gfx90a:xnack-", and the ELF flags that such a text stands for.
std::string target_id(const isa::Target& target, uint32_t elf_flags);
uint32_t elf_flags_of(const isa::Target& target, std::string_view target_id);
bool may_replay_memory_accesses(uint32_t elf_flags);

void append_listing_header(std::string& out, const isa::Target& target, uint32_t elf_flags);
// Enters the symbol's section and defines it. Its offset and size are not used.
void append_symbol_start(std::string& out, const SymbolDefinition& symbol, uint32_t alignment);
void append_symbol_end(std::string& out, std::string_view name);

struct PointerText {
  uint64_t offset = 0;
  std::string expression;
};
// `size` bytes: `bytes` and then zeros, with the pointers in their places.
void append_data(std::string& out, std::span<const uint8_t> bytes, uint64_t size, std::vector<PointerText> pointers);

// A descriptor holds these only rounded up. They are printed as given if they round to what it holds.
struct ExactRegisterCounts {
  unsigned vgprs = 0;
  unsigned numbered_sgprs = 0;
  bool uses_flat_scratch = false;
};
void append_descriptor(std::string& out, std::string_view kernel, const KernelDescriptor& descriptor,
                       const isa::Target& target, ExactRegisterCounts counts);
// The field's directive on this target, less ".amdhsa_". Empty if it has none.
std::string_view directive_of(const DescriptorField& field, const isa::Target& target);

void append_metadata(std::string& out, std::string_view yaml);

}  // namespace wavecc::elf
