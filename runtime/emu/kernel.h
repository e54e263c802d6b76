// A kernel's descriptor, and its instructions as far as waves have reached them.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>

#include "elf/kernel_descriptor.h"
#include "runtime/emu/step.h"

namespace wavecc::emu {

class MemoryView;

// Steps are specialised to the descriptor, so a function that two kernels call is decoded for each.
class Kernel {
 public:
  // Throws FaultError if hardware could not run a kernel with this descriptor.
  Kernel(const isa::Target& target, uint64_t descriptor_address, const elf::DescriptorBytes& bytes, bool check);

  const isa::Target& target() const { return target_; }
  const elf::DescriptorBytes& descriptor_bytes() const { return bytes_; }
  const elf::KernelDescriptor& descriptor() const { return descriptor_; }
  uint64_t entry() const { return entry_; }
  unsigned vgpr_count() const { return vgpr_count_; }
  unsigned row_count() const { return vgpr_count_ + agpr_count_; }

  // Throws FaultError if there is no instruction there.
  const Step& step_at(uint64_t address, MemoryView& memory);

  // For the code that prepares steps.
  uint16_t row_of(const isa::Operand& operand) const;
  const Row* constant_rows(uint64_t bits);

 private:
  void validate_descriptor() const;
  std::string missing_register(const Step& step) const;
  void prepare(Step& step);

  const isa::Target& target_;
  elf::DescriptorBytes bytes_;
  elf::KernelDescriptor descriptor_;
  uint64_t entry_;
  bool check_;
  unsigned vgpr_count_ = 0;
  unsigned agpr_count_ = 0;

  std::mutex mutex_;
  std::deque<Step> steps_;
  std::unordered_map<uint64_t, const Step*> step_by_address_;
  std::map<uint64_t, std::array<Row, 2>> constants_;
};

}  // namespace wavecc::emu
