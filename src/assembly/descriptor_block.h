// Builds a kernel descriptor from the directives between .amdhsa_kernel and .end_amdhsa_kernel.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "elf/kernel_descriptor.h"

namespace wavecc::assembly {

// Failures throw InputError.
class DescriptorBlock {
 public:
  DescriptorBlock(const isa::Target& target, uint32_t elf_flags);

  void set(std::string_view directive, int64_t value);
  elf::KernelDescriptor finish() const;

 private:
  const isa::Target& target_;
  elf::KernelDescriptor descriptor_;
  std::optional<uint32_t> vgprs_;
  std::optional<uint32_t> sgprs_;
  std::optional<uint32_t> accum_offset_;
  std::optional<uint32_t> user_sgprs_;
  bool reserves_vcc_ = true;
  bool reserves_flat_scratch_ = true;
  bool reserves_xnack_mask_;
};

}  // namespace wavecc::assembly
