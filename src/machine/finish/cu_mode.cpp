// RDNA spreads a block over the two compute units of a work-group processor, unless its kernel asks for CU mode. Then
// each unit serves its own blocks from its own half of LDS, which gives more bandwidth (RDNA3 ISA guide, "Work-group
// Processor"). In return a block has only two SIMDs, so the mode is for kernels that keep LDS busy.
#include <algorithm>
#include <cmath>
#include <vector>

#include "machine/finish/passes.h"
#include "support/rounding.h"

namespace wavecc::machine {
namespace {

using namespace isa;

constexpr unsigned kSimdsPerComputeUnit = 2;
// Under HSA_OVERRIDE_GFX_VERSION a kernel runs on other chips than its own, so a block must fit on the smallest.
constexpr unsigned kSmallestVgprFile = 1024;
constexpr unsigned kSmallestFileGranule = 16;
// A loop is taken to go round this often.
constexpr double kTrips = 8;
// LDS binds when it is busy for a quarter of a wave's clocks, since four SIMDs share it. From a half on, even a lone
// block would lose nothing with two SIMDs. This lies between.
constexpr double kLeastShareOfLds = 1.0 / 3;

bool block_fits_one_unit(const elf::KernelMetadata& kernel, const Target& target) {
  const unsigned waves_per_simd = divide_up(kernel.max_flat_workgroup_size, kSimdsPerComputeUnit * target.wave_size);
  return waves_per_simd * align_up(kernel.vgpr_count, kSmallestFileGranule) <= kSmallestVgprFile;
}

// Three blocks of 40 KiB fit in the whole, but only one in each half. One block in seven can be spared.
bool halves_hold_enough_blocks(const elf::KernelMetadata& kernel, const Target& target) {
  constexpr unsigned kPlenty = 7;
  const unsigned bytes = align_up(std::max(kernel.group_segment_fixed_size, 1U), target.lds_granule);
  const unsigned blocks = target.lds_bytes_per_unit / bytes;
  return blocks % 2 == 0 || blocks >= kPlenty;
}

// By block. Loops are unbroken, so one reaches from a block to the last that branches back to it.
std::vector<double> estimate_frequencies(const std::vector<AllocatedBlock>& blocks) {
  std::vector<uint32_t> loop_end(blocks.size());  // by header; one past the latch
  for (uint32_t block = 0; block < blocks.size(); ++block)
    for (const uint32_t successor : blocks[block].successors)
      if (successor <= block) loop_end[successor] = block + 1;
  std::vector<double> frequencies;
  std::vector<uint32_t> open_loops;
  for (uint32_t block = 0; block < blocks.size(); ++block) {
    while (!open_loops.empty() && open_loops.back() <= block) open_loops.pop_back();
    if (loop_end[block] != 0) open_loops.push_back(loop_end[block]);
    frequencies.push_back(std::pow(kTrips, open_loops.size()));
  }
  return frequencies;
}

// LDS moves a word for each lane in a clock.
unsigned lds_clocks(const OpInfo& op) {
  return std::max<unsigned>(1, divide_up(op.access_bytes, 4U)) * (op.has(kTwoAddresses) ? 2 : 1);
}

double valu_clocks(const OpInfo& op, const Target& target) {
  constexpr double kDoubleClocks = 16;
  constexpr double kTranscendentalClocks = 4;
  if (op.dst[0] == Type::F64 || op.src[0] == Type::F64) return kDoubleClocks;
  if (op.has(kTranscendental)) return kTranscendentalClocks;
  return target.family->dual_issue && op.dual_opcode != kNoDualOpcode ? 0.5 : 1;
}

struct Clocks {
  double lds = 0;
  double valu = 0;

  bool is_bound_by_lds() const { return lds > kLeastShareOfLds * valu; }
};

Clocks clocks_of(const AllocatedBlock& block, const Target& target) {
  Clocks clocks;
  for (const Instruction& instruction : block.instructions) {
    const OpInfo& op = info(instruction.op);
    if (op.is_lds()) clocks.lds += lds_clocks(op);
    if (op.is_valu()) clocks.valu += valu_clocks(op, target);
  }
  return clocks;
}

// The guess at trip counts favours deep nests over a long loop that was unrolled. So a block in a loop also decides
// alone, if it is a good part of all the code.
bool keeps_lds_busy(const AllocatedFunction& kernel, const Target& target) {
  constexpr double kGoodPart = 0.1;
  const std::vector<double> frequencies = estimate_frequencies(kernel.blocks);
  Clocks whole;
  Clocks longest_in_loop;
  double code = 0;
  for (size_t block = 0; block < kernel.blocks.size(); ++block) {
    const Clocks clocks = clocks_of(kernel.blocks[block], target);
    whole.lds += frequencies[block] * clocks.lds;
    whole.valu += frequencies[block] * clocks.valu;
    code += clocks.valu;
    if (frequencies[block] > 1 && clocks.valu > longest_in_loop.valu) longest_in_loop = clocks;
  }
  return whole.is_bound_by_lds() || (longest_in_loop.valu > kGoodPart * code && longest_in_loop.is_bound_by_lds());
}

}  // namespace

void choose_cu_mode(AllocatedFunction& kernel, const Target& target) {
  if (kernel.is_kernel && block_fits_one_unit(kernel.metadata, target) &&
      halves_hold_enough_blocks(kernel.metadata, target) && keeps_lds_busy(kernel, target))
    kernel.descriptor.workgroup_processor_mode = 0;
}

}  // namespace wavecc::machine
