// Wraps kernel bodies in a listing, and loads what LLVM makes of it.
#include "tests/emu/rig.h"

#include <algorithm>
#include <map>

#include "isa/target.h"
#include "support/format.h"
#include "tests/common/llvm_tools.h"

namespace wavecc::testing {
namespace {

std::string listing_of(const KernelSource& kernel, size_t number, const isa::Target& target) {
  std::map<std::string, std::string> settings = {{"user_sgpr_kernarg_segment_ptr", "1"},
                                                 {"user_sgpr_count", "15"},
                                                 {"next_free_vgpr", "64"},
                                                 {"next_free_sgpr", "32"},
                                                 {"float_denorm_mode_32", "3"},
                                                 {"group_segment_fixed_size", "1024"}};
  if (target.wave_size == 32) settings["wavefront_size32"] = "1";
  if (target.accumulators == isa::Accumulators::Unified) settings["accum_offset"] = "48";
  for (const std::string& directive : kernel.directives)
    settings[directive.substr(0, directive.find(' '))] = directive.substr(directive.find(' ') + 1);

  std::string body = kernel.body;
  std::replace(body.begin(), body.end(), '|', '\n');
  std::string text = formatted(
      ".text\n.globl k{0}\n.p2align 8\n.type k{0},@function\nk{0}:\n{1}\ns_endpgm\n"
      ".rodata\n.p2align 6\n.amdhsa_kernel k{0}\n",
      number, body);
  for (const auto& [name, value] : settings) append_formatted(text, ".amdhsa_{} {}\n", name, value);
  return text + ".end_amdhsa_kernel\n";
}

}  // namespace

Rig::Rig(const char* target, std::span<const KernelSource> kernels, emu::Options options)
    : gpu(*isa::find_target(target), std::move(options)) {
  std::string listing;
  for (size_t number = 0; number < kernels.size(); ++number)
    listing += listing_of(kernels[number], number, gpu.target());
  object_ = assemble_with_llvm(listing, gpu.target());
  image_.resize(object_.image_size / sizeof(Page) + 1);
  auto* start = reinterpret_cast<uint8_t*>(image_.data());
  object_.load({start, object_.image_size}, reinterpret_cast<uint64_t>(start));
  for (const elf::Segment& segment : object_.segments)
    gpu.add_memory(start + segment.address, segment.memory_size,
                   segment.is_executable ? emu::Access::Code : emu::Access::ReadOnly);
  gpu.add_memory(data.data(), data.size() * sizeof(uint32_t));
}

emu::Dispatch Rig::packet(size_t kernel, Shape shape) const {
  const elf::Kernel& found = *object_.find_kernel(formatted("k{}", kernel));
  const uint32_t threads = shape.threads != 0 ? shape.threads : gpu.target().wave_size;
  return {.kernel_name = found.name,
          .grid_size = {threads * shape.blocks, 1, 1},
          .group_size = {threads, 1, 1},
          .private_segment_size = found.descriptor.private_segment_size,
          .group_segment_size = found.descriptor.group_segment_size,
          .kernel_object = reinterpret_cast<uint64_t>(image_.data()) + found.descriptor_address,
          .kernarg_address = reinterpret_cast<uint64_t>(data.data())};
}

std::string Rig::complaint(size_t kernel, Shape shape) {
  const std::optional<emu::Fault> fault = run(kernel, shape);
  return fault ? fault->message : "";
}

}  // namespace wavecc::testing
