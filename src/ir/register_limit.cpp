#include "ir/register_limit.h"

#include <algorithm>

#include "support/rounding.h"

namespace wavecc::ir {
namespace {

// Of a multiprocessor (CUDA C++ Programming Guide, "Technical Specifications per Compute Capability").
constexpr unsigned kNvidiaRegisters = 64 * 1024;
constexpr unsigned kNvidiaThreads = 2048;
constexpr unsigned kNvidiaWarp = 32;

// A block of 32 threads takes a whole wave of 64. The kernel was written for what NVIDIA's registers allow, so it is
// not made to do with fewer.
unsigned limit_for_resident_blocks(const Function& kernel, const isa::Target& target) {
  const unsigned block = std::max(kernel.max_block_threads, 1U);
  const uint64_t threads = uint64_t{kernel.min_resident_blocks} * align_up(block, kNvidiaWarp);
  if (threads > kNvidiaThreads) return target.addressable_vgprs;  // ptxas too ignores what cannot be had
  const unsigned lanes = kernel.min_resident_blocks * align_up(block, target.wave_size);
  return std::max(isa::vgpr_limit_for_block(target, lanes), kNvidiaRegisters / static_cast<unsigned>(threads));
}

}  // namespace

void RegisterLimit::keep_within(const RegisterLimit& other) {
  most = std::min(most, other.most);
  wanted = std::min(wanted, other.wanted);
}

RegisterLimit register_limit(const Function& kernel, const isa::Target& target, unsigned max_registers) {
  unsigned most = isa::vgpr_limit_for_block(target, kernel.max_block_threads);
  // The attribute overrides the option (CUDA C++ Programming Guide, "Maximum Number of Registers per Thread").
  if (max_registers != 0 && kernel.max_registers == 0) most = std::min(most, std::max(max_registers, kFewestRegisters));
  unsigned wanted = most;
  if (kernel.max_registers != 0) wanted = std::min(wanted, std::max(kernel.max_registers, kFewestRegisters));
  if (kernel.min_resident_blocks > 1) wanted = std::min(wanted, limit_for_resident_blocks(kernel, target));
  // A block with one wave for each SIMD may have the whole file, which is more than its VGPRs can name.
  const unsigned threads =
      std::min(kernel.min_resident_blocks, kNvidiaThreads) * align_up(kernel.max_block_threads, target.wave_size);
  const bool has_whole_file = wanted == target.addressable_vgprs && kernel.max_registers == 0 && max_registers == 0 &&
                              threads <= isa::kSimdsPerUnit * target.wave_size;
  return {most, wanted, has_whole_file ? target.vgpr_file_size : wanted};
}

}  // namespace wavecc::ir
