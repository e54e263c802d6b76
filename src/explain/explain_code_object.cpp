// Walks a code object in the order in which a loader and then the hardware use it.
#include "explain/explain_code_object.h"

#include <algorithm>
#include <cctype>

#include "elf/directives.h"
#include "encode/printer.h"
#include "support/format.h"

namespace wavecc::explain {
namespace {

struct SectionPurpose {
  std::string_view name;
  std::string_view purpose;
};

constexpr SectionPurpose kSectionPurposes[] = {
    {".note", "the metadata: each kernel's arguments and needs"},
    {".dynsym", "exported symbols, for dynamic linkers"},
    {".hash", "an index into .dynsym"},
    {".gnu.hash", "an index into .dynsym"},
    {".dynstr", "the names in .dynsym"},
    {".rela.dyn", "pointers that the loader fills in"},
    {".rodata", "kernel descriptors and constants"},
    {".text", "machine code"},
    {".dynamic", "where a dynamic linker finds the tables above"},
    {".data", "variables with initial values"},
    {".bss", "variables that start as zeros"},
    {".symtab", "all symbols; the HSA loader finds kernels here"},
    {".strtab", "the names in .symtab"},
    {".shstrtab", "the names of the sections"},
    {".debug_line", "the source line of each instruction"},
};

// Names come from the file, and must not be able to steer the terminal.
std::string printable(std::string_view name) {
  const bool has_controls =
      std::any_of(name.begin(), name.end(), [](unsigned char letter) { return std::iscntrl(letter) != 0; });
  return has_controls ? elf::quoted_string(name) : std::string(name);
}

void describe_file(std::string& out, const elf::CodeObject& object) {
  append_formatted(out, "A version {} code object for {} (ELF flags {:#x}), {} bytes\n", object.version,
                   elf::target_id(*object.target, object.elf_flags), object.elf_flags, object.file.size());
  out += "\nSegments, which the loader copies to the GPU\n  address      size  access\n";
  for (const elf::Segment& segment : object.segments)
    append_formatted(out, "  {:#07x} {:>9}  read{}{}\n", segment.address, segment.memory_size,
                     segment.is_writable ? ", write" : "", segment.is_executable ? ", execute" : "");

  out += "\nSections\n  address      size  name\n";
  for (const elf::Section& section : object.sections) {
    if (section.size == 0) continue;
    std::string line =
        formatted("  {:>7} {:>9}  {}", section.address == 0 ? "-" : formatted("{:#07x}", section.address), section.size,
                  printable(section.name));
    for (const SectionPurpose& known : kSectionPurposes)
      if (known.name == section.name) line = formatted("{:<34}{}", line, known.purpose);
    out += line + '\n';
  }

  out += "\nSymbols\n  address      size  kind      name\n";
  for (const elf::Symbol& symbol : object.symbols)
    if (symbol.kind != elf::SymbolKind::Other)
      append_formatted(out, "  {:#07x} {:>9}  {:<9} {}{}\n", symbol.address, symbol.size,
                       symbol.kind == elf::SymbolKind::Function ? "function" : "object", printable(symbol.name),
                       symbol.is_global ? "" : " (local)");

  if (!object.relocations.empty()) out += "\nPointers that the loader fills in\n";
  for (const elf::Relocation& relocation : object.relocations)
    append_formatted(out, "  {:#07x} points at {:#07x}\n", relocation.address, relocation.target);
}

void describe_descriptor(std::string& out, const elf::Kernel& kernel, const isa::Target& target) {
  static constexpr std::string_view kRow = "    {:>4} {:>5}  {:<34} {:>6}  {}\n";
  append_formatted(out, "\n  Descriptor at {:#x}\n", kernel.descriptor_address);
  append_formatted(out, kRow, "byte", "bits", "field", "value", "meaning");
  for (const elf::DescriptorField& field : elf::descriptor_fields()) {
    if (!field.exists_on(target)) continue;
    const unsigned first = field.first_bit % 32;
    const std::string bits =
        field.width == 1 ? formatted("{}", first) : formatted("{}:{}", first + field.width - 1, first);
    append_formatted(out, kRow, field.first_bit / 32 * 4, bits, field.name, kernel.descriptor.*field.member,
                     field.meaning);
    if (field.member == &elf::KernelDescriptor::kernarg_size)
      append_formatted(out, kRow, elf::kEntryOffsetPosition, "63:0", "entry offset", kernel.descriptor.entry_offset,
                       "from the descriptor to the first instruction");
  }
}

void describe_metadata(std::string& out, const elf::KernelMetadata& metadata) {
  append_formatted(
      out,
      "\n  Metadata: {} VGPRs, {} AGPRs, {} SGPRs; {} VGPRs and {} SGPRs spilled; at most {} work-items in a group\n",
      metadata.vgpr_count, metadata.agpr_count, metadata.sgpr_count, metadata.vgpr_spill_count,
      metadata.sgpr_spill_count, metadata.max_flat_workgroup_size);
  if (!metadata.arguments.empty()) out += "    offset  size  argument\n";
  for (const elf::KernelArgument& argument : metadata.arguments) {
    append_formatted(out, "    {:>6} {:>5}  {}", argument.offset, argument.size, printable(argument.value_kind));
    for (const std::string& word : {argument.type_name, argument.name})
      if (!word.empty()) append_formatted(out, " {}", printable(word));
    out += '\n';
  }
}

void describe_start(std::string& out, const elf::KernelDescriptor& descriptor, const isa::Target& target) {
  out += "\n  A wave starts with\n";
  unsigned next = 0;
  const auto line = [&](const isa::Operand& operand, std::string_view what) {
    append_formatted(out, "    {:<9} {}\n", encode::to_text(operand, isa::Type::B32, target), what);
  };
  const auto sgprs = [&](unsigned count, std::string_view what) {
    if (count != 0) line(isa::sgpr(next, count), what);
    next += count;
  };
  sgprs(4 * descriptor.enable_private_segment_buffer, "the buffer resource for scratch");
  sgprs(2 * descriptor.enable_dispatch_pointer, "the address of the dispatch packet");
  sgprs(2 * descriptor.enable_queue_pointer, "the address of the queue");
  sgprs(2 * descriptor.enable_kernarg_pointer, "the address of the arguments");
  sgprs(2 * descriptor.enable_dispatch_id, "the number of the dispatch");
  sgprs(2 * descriptor.enable_flat_scratch_init, "the address of scratch");
  sgprs(descriptor.enable_private_segment_size, "the size of scratch");
  sgprs(descriptor.kernarg_preload_length, "the first arguments");
  sgprs(descriptor.user_sgpr_count - std::min(next, descriptor.user_sgpr_count),
        target.hazards.user_sgpr_padding ? "padding, which this chip needs" : "padding");
  next = descriptor.user_sgpr_count;
  if (target.family->group_ids_in_trap_registers) {
    line(isa::sgpr(isa::kGroupIdX), "blockIdx.x");
    line(isa::sgpr(isa::kGroupIdsYz), "blockIdx.y in bits 15:0, and blockIdx.z in bits 31:16");
  } else {
    sgprs(descriptor.enable_group_id_x, "blockIdx.x");
    sgprs(descriptor.enable_group_id_y, "blockIdx.y");
    sgprs(descriptor.enable_group_id_z, "blockIdx.z");
  }
  sgprs(descriptor.enable_group_info, "facts about the group");
  sgprs(target.features.architected_scratch ? 0 : descriptor.enable_private_segment, "the wave's offset into scratch");
  for (unsigned axis = 0; axis <= std::min(descriptor.work_item_id_dimensions, 2U); ++axis) {
    const std::string name = formatted("threadIdx.{}", "xyz"[axis]);
    if (target.features.packed_work_item_ids)
      line(isa::vgpr(0), formatted("{}, in bits {}:{}", name, 10 * axis + 9, 10 * axis));
    else
      line(isa::vgpr(axis), name);
  }
  line(isa::exec(target), formatted("a bit for each of its up to {} work-items", target.wave_size));
}

void describe_occupancy(std::string& out, const elf::Kernel& kernel, const isa::Target& target) {
  constexpr std::string_view kLimits[] = {"the number of wave slots", "VGPRs", "SGPRs", "LDS"};
  const bool knows_sgprs = kernel.has_metadata && target.family->allocates_sgprs;
  const isa::ResourceUse use = {granted_vgprs(kernel.descriptor, target),
                                knows_sgprs ? kernel.metadata.sgpr_count : granted_sgprs(kernel.descriptor, target),
                                kernel.descriptor.group_segment_size,
                                std::clamp(kernel.metadata.max_flat_workgroup_size, 1U, 1024U)};
  const isa::Occupancy result = occupancy(target, use);
  append_formatted(out, "\n  Occupancy: {} of {} waves per SIMD, limited by {}\n", result.waves_per_simd,
                   target.max_waves_per_simd, kLimits[static_cast<unsigned>(result.limit)]);
  append_formatted(out, "    {} of a lane's {} VGPRs for each wave; {} bytes of LDS for each group of {}\n", use.vgprs,
                   target.vgpr_file_size, use.lds_bytes, use.group_size);
}

}  // namespace

std::string explain_code_object(const elf::CodeObject& object) {
  std::string out;
  describe_file(out, object);
  for (const elf::Kernel& kernel : object.kernels) {
    append_formatted(out, "\nKernel {}: {} bytes of code at {:#x}\n", printable(kernel.name), kernel.code_size,
                     kernel.entry_address);
    describe_descriptor(out, kernel, *object.target);
    if (kernel.has_metadata) describe_metadata(out, kernel.metadata);
    describe_start(out, kernel.descriptor, *object.target);
    describe_occupancy(out, kernel, *object.target);
  }
  return out;
}

}  // namespace wavecc::explain
