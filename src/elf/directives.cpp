// Prints directives as LLVM's assembler reads them.
#include "elf/directives.h"

#include <algorithm>
#include <bit>
#include <cctype>

#include "support/format.h"

namespace wavecc::elf {
namespace {

// Each takes two bits of the ELF flags: 0 unsupported, 1 any, 2 off, 3 on.
struct TargetFeature {
  std::string_view name;
  unsigned shift;
};
constexpr TargetFeature kXnack = {":xnack", 8};
constexpr TargetFeature kFeatures[] = {{":sramecc", 10}, kXnack};
constexpr uint32_t kFeatureOff = 2;
constexpr uint32_t kFeatureOn = 3;

bool could_be_register(std::string_view name) {
  constexpr std::string_view kPrefixes[] = {"vcc",      "exec", "ttmp", "src_", "flat_scratch", "xnack_mask", "shared_",
                                            "private_", "tba",  "tma",  "acc",  "lds_direct",   "pops_"};
  constexpr std::string_view kWords[] = {"scc", "null", "off", "pc", "abs", "neg", "sext", "lit", "max", "or"};
  return name.size() == 1 || std::isdigit(static_cast<unsigned char>(name[1])) != 0 ||
         std::find(std::begin(kWords), std::end(kWords), name) != std::end(kWords) ||
         std::any_of(std::begin(kPrefixes), std::end(kPrefixes),
                     [&](std::string_view prefix) { return name.starts_with(prefix); });
}

void append_plain_data(std::string& out, std::span<const uint8_t> bytes, uint64_t first, uint64_t end) {
  constexpr uint64_t kBytesPerLine = 16;
  uint64_t known_end = std::clamp<uint64_t>(bytes.size(), first, end);
  while (known_end > first && bytes[known_end - 1] == 0) --known_end;
  for (uint64_t index = first; index < known_end; ++index) {
    append_formatted(out, "{}{:#04x}", (index - first) % kBytesPerLine == 0 ? "\t.byte " : ",", bytes[index]);
    if ((index - first) % kBytesPerLine == kBytesPerLine - 1 || index + 1 == known_end) out += '\n';
  }
  if (end > known_end) append_formatted(out, "\t.zero {}\n", end - known_end);
}

ExactRegisterCounts reconciled(ExactRegisterCounts counts, const KernelDescriptor& descriptor,
                               const isa::Target& target) {
  const unsigned granted = granted_sgprs(descriptor, target);
  KernelDescriptor rounded;
  set_register_counts(rounded, target, counts.vgprs,
                      counts.numbered_sgprs + reserved_sgprs(target, counts.uses_flat_scratch));
  if (rounded.vgpr_blocks != descriptor.vgpr_blocks || counts.vgprs <= 4 * descriptor.accum_offset)
    counts.vgprs = granted_vgprs(descriptor, target);
  if (rounded.sgpr_blocks != descriptor.sgpr_blocks)
    counts.numbered_sgprs =
        std::min(target.addressable_sgprs, granted - reserved_sgprs(target, counts.uses_flat_scratch));
  return counts;
}

}  // namespace

std::string quoted_string(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || std::iscntrl(static_cast<unsigned char>(letter)) != 0) {
      append_formatted(result, "\\{:03o}", static_cast<unsigned>(letter));
    } else {
      result += letter;
    }
  }
  return result + '"';
}

std::string symbol_text(std::string_view name) {
  const auto is_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '.'; };
  const bool is_plain = !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
                        std::all_of(name.begin(), name.end(), is_word) && !could_be_register(name);
  return is_plain ? std::string(name) : quoted_string(name);
}

std::string address_expression(std::string_view name, std::string_view modifier, int64_t addend) {
  std::string text = symbol_text(name) + std::string(modifier);
  if (addend != 0) append_formatted(text, "{:+}", addend);
  return text;
}

std::string target_id(const isa::Target& target, uint32_t elf_flags) {
  std::string text = formatted("amdgcn-amd-amdhsa--{}", target.name);
  for (const TargetFeature& feature : kFeatures) {
    const uint32_t setting = elf_flags >> feature.shift & 3;
    if (setting >= kFeatureOff) append_formatted(text, "{}{}", feature.name, setting == kFeatureOn ? '+' : '-');
  }
  return text;
}

uint32_t elf_flags_of(const isa::Target& target, std::string_view target_id) {
  uint32_t flags = target.elf_flags;
  for (const TargetFeature& feature : kFeatures) {
    const size_t found = target_id.find(feature.name);
    if (found == std::string_view::npos || (flags >> feature.shift & 3) == 0) continue;
    const bool is_on = target_id.substr(found + feature.name.size()).starts_with('+');
    flags = (flags & ~(3U << feature.shift)) | (is_on ? kFeatureOn : kFeatureOff) << feature.shift;
  }
  return flags;
}

bool may_replay_memory_accesses(uint32_t elf_flags) { return (elf_flags >> kXnack.shift & 1) != 0; }

void append_listing_header(std::string& out, const isa::Target& target, uint32_t elf_flags) {
  append_formatted(out, "\t.amdgcn_target \"{}\"\n\t.amdhsa_code_object_version 5\n\t.text\n",
                   target_id(target, elf_flags));
}

void append_symbol_start(std::string& out, const SymbolDefinition& symbol, uint32_t alignment) {
  constexpr std::string_view kSections[kSectionIdCount] = {".section .rodata,\"a\",@progbits", ".text", ".data",
                                                           ".section .bss,\"aw\",@nobits"};
  const std::string name = symbol_text(symbol.name);
  append_formatted(out, "\n\t{}\n", kSections[static_cast<unsigned>(symbol.section)]);
  if (symbol.is_global) append_formatted(out, "\t.globl {0}\n\t.protected {0}\n", name);
  append_formatted(out, "\t.p2align {1}\n\t.type {0},@{2}\n{0}:\n", name, std::countr_zero(alignment),
                   symbol.is_function ? "function" : "object");
}

void append_symbol_end(std::string& out, std::string_view name) {
  append_formatted(out, "\t.size {0}, . - {0}\n", symbol_text(name));
}

void append_data(std::string& out, std::span<const uint8_t> bytes, uint64_t size, std::vector<PointerText> pointers) {
  std::sort(pointers.begin(), pointers.end(),
            [](const PointerText& a, const PointerText& b) { return a.offset < b.offset; });
  uint64_t position = 0;
  for (const PointerText& pointer : pointers) {
    if (pointer.offset < position) continue;
    append_plain_data(out, bytes, position, pointer.offset);
    append_formatted(out, "\t.quad {}\n", pointer.expression);
    position = pointer.offset + sizeof(uint64_t);
  }
  append_plain_data(out, bytes, position, std::max(position, size));
}

std::string_view directive_of(const DescriptorField& field, const isa::Target& target) {
  using D = KernelDescriptor;
  if (field.member == &D::sgpr_blocks) return field.name;  // the assembler wants it even where the field is unused
  if (!field.exists_on(target)) return {};
  if (!target.features.architected_scratch)
    return field.member == &D::enable_private_segment ? "system_sgpr_private_segment_wavefront_offset" : field.name;
  return field.member == &D::enable_private_segment_buffer || field.member == &D::enable_flat_scratch_init
             ? std::string_view()
             : field.name;
}

void append_descriptor(std::string& out, std::string_view kernel, const KernelDescriptor& descriptor,
                       const isa::Target& target, ExactRegisterCounts counts) {
  using D = KernelDescriptor;
  constexpr D kDefaults;
  counts = reconciled(counts, descriptor, target);
  append_formatted(out, "\n\t.section .rodata,\"a\",@progbits\n\t.p2align 6\n\t.amdhsa_kernel {}\n",
                   symbol_text(kernel));
  for (const DescriptorField& field : descriptor_fields()) {
    const std::string_view directive = directive_of(field, target);
    uint32_t value = descriptor.*field.member;
    // What is off, and off unless mentioned, would only lengthen the listing.
    bool is_needed = value != 0 || kDefaults.*field.member != 0 || field.width == 32 || field.member == &D::wave32;
    const auto replace = [&](uint32_t D::* member, uint32_t spelled) {
      if (field.member != member) return;
      value = spelled;
      is_needed = true;
    };
    replace(&D::vgpr_blocks, counts.vgprs);
    replace(&D::sgpr_blocks, counts.numbered_sgprs);
    replace(&D::accum_offset, 4 * (descriptor.accum_offset + 1));
    if (is_needed && !directive.empty()) append_formatted(out, "\t\t.amdhsa_{} {}\n", directive, value);
  }
  if (!target.features.architected_scratch)
    append_formatted(out, "\t\t.amdhsa_reserve_flat_scratch {:d}\n", counts.uses_flat_scratch);
  out += "\t.end_amdhsa_kernel\n";
}

void append_metadata(std::string& out, std::string_view yaml) {
  append_formatted(out, "\n\t.amdgpu_metadata\n{}\t.end_amdgpu_metadata\n", yaml);
}

}  // namespace wavecc::elf
