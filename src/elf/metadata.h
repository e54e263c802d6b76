// The metadata note of a code object: what a runtime needs to know to call each kernel.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace wavecc::elf {

struct KernelArgument {
  std::string name = {};       // may be empty
  std::string type_name = {};  // may be empty
  uint32_t offset = 0;
  uint32_t size = 0;
  std::string value_kind = {};     // "by_value", "global_buffer", "hidden_block_count_x"...
  std::string address_space = {};  // "global" for a global_buffer, else usually empty

  bool is_hidden() const { return value_kind.starts_with("hidden_"); }
  bool operator==(const KernelArgument&) const = default;
};

struct KernelMetadata {
  std::string name = {};    // mangled
  std::string symbol = {};  // name + ".kd"
  std::vector<KernelArgument> arguments = {};
  uint32_t kernarg_segment_size = 0;
  uint32_t kernarg_segment_align = 4;
  uint32_t group_segment_fixed_size = 0;
  uint32_t private_segment_fixed_size = 0;
  uint32_t wavefront_size = 0;
  uint32_t sgpr_count = 0;
  uint32_t vgpr_count = 0;
  uint32_t agpr_count = 0;
  uint32_t sgpr_spill_count = 0;
  uint32_t vgpr_spill_count = 0;
  uint32_t max_flat_workgroup_size = 1024;
  std::array<uint32_t, 3> required_workgroup_size = {};  // zeros: any
  bool uses_dynamic_stack = false;

  // Ours, under keys that start with ".wavecc." and are left out when 0. docs/runtime-internals.md describes them.
  uint32_t launch_words_offset = 0;    // in the argument segment, if the kernel reads elf::LaunchWords
  uint32_t reserved_shared_bytes = 0;  // of the fixed size, what is not charged to the program
  uint32_t stack_reserve = 0;          // what must be free above the start of a recursive function's frame
  uint32_t thread_stack_bytes = 0;     // if not 0, threads have a second stack, this much larger than the limit
  // 1 if it can reach none, so that a launch need not provide all that it asks for.
  uint32_t ignores_dynamic_shared = 0;
  // 1 if its blockIdx.x counts from the hidden global offset, so that one grid may be several dispatches.
  uint32_t runs_in_parts = 0;

  bool operator==(const KernelMetadata&) const = default;
};

struct Metadata {
  std::string target = {};  // "amdgcn-amd-amdhsa--gfx1100"
  std::vector<KernelMetadata> kernels = {};

  bool operator==(const Metadata&) const = default;
};

// The note's payload, in MessagePack.
std::vector<uint8_t> pack_metadata(const Metadata& metadata);
// Ignores keys that it does not know. Throws InputError if the bytes are damaged.
Metadata unpack_metadata(std::span<const uint8_t> bytes);
// The text between .amdgpu_metadata and .end_amdgpu_metadata.
std::string metadata_to_yaml(const Metadata& metadata);

}  // namespace wavecc::elf
