// The GPUs we compile for, as data: register files, features, hazards and occupancy.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "isa/family.h"

namespace wavecc::isa {

// Targets of one instruction set have exactly the same instructions.
enum class InstructionSet : uint8_t {
  Gfx803,
  Gfx900,
  Gfx906,
  Gfx908,
  Gfx90a,
  Gfx942,
  Gfx950,
  Gfx1010,
  Gfx1011,
  Gfx103,
  Gfx110,
  Gfx115,
  Gfx120,
};
inline constexpr unsigned kInstructionSetCount = static_cast<unsigned>(InstructionSet::Gfx120) + 1;

enum class Accumulators : uint8_t {
  None,
  Separate,  // a second file as large as the VGPRs'
  Unified,   // they follow the VGPRs in one file, and memory instructions can name them
};

// Which cache instructions and cache bits make memory coherent.
enum class MemoryModel : uint8_t { Gfx9, Gfx90a, Gfx942, Gfx10, Gfx11, Gfx12 };

// In which chips of one family differ.
struct Features {
  bool packed_work_item_ids = false;  // x, y and z arrive in v0, ten bits each
  bool architected_scratch = false;   // scratch_* works with no prologue
  bool aligned_vgpr_tuples = false;   // tuples start at an even register
  bool xnack = false;                 // memory instructions may be replayed
  bool sramecc = false;               // d16 loads do not preserve the other half
  bool fast_f64 = false;
  bool dpp_scalar_source = false;      // with DPP, the second source may be an SGPR or a constant
  bool flushes_half_products = false;  // dot and matrix products take denormal 16-bit floats for zero
  bool cdna3_products = false;         // 16-bit MFMA takes half the passes, and dot products have no op_sel
  bool atomics_in_own_cache = false;   // below system scope, even on memory across the bus
  bool several_dies = false;           // a server part, all of whose memory the host can see
  bool operator==(const Features&) const = default;
};

// The rules are in src/machine/finish, with their sources.
struct Hazards {
  bool user_sgpr_padding = false;             // user SGPRs and group ids must add up to 16
  bool wait_states = false;                   // software separates dependent instructions with s_nop
  bool valu_forwarding = false;               // the longer list of wait states that gfx942 has
  bool later_matrix_result = false;           // an MFMA's result takes one more wait state
  bool dot_result = false;                    // v_dot* results are late for other opcodes
  bool shift64_amount = false;                // a 64-bit shift must not take its amount from the last of eight VGPRs
  bool trans_result = false;                  // a transcendental result needs s_waitcnt_depctr
  bool mad64_overlap = false;                 // v_mad_u64_u32 must not overwrite a source
  bool trap_may_be_ignored = false;           // s_trap 2 may act as a no-op
  bool barrier_needs_drain = false;           // memory counters must be zero at s_barrier
  bool negative_scratch_offset = false;       // it faults with an SGPR base
  bool scratch_base_carry = false;            // a VGPR and an SGPR base must not carry out of bit 1
  bool permlane_after_cmpx = false;           // another VALU instruction must come between
  bool scalar_write_after_access = false;     // of an SGPR that a vector access has yet to read
  bool valu_write_after_scalar_load = false;  // of an SGPR that the load has yet to read
  bool cmpx_after_exec_read = false;          // by the scalar unit
  bool lds_and_memory_across_branch = false;  // the two kinds of access must not meet so
  bool branch_of_63 = false;                  // a branch must not go 0x3f dwords forward
  bool misaligned_wide_lds = false;           // an access of over 4 bytes to LDS must be aligned to its size
  bool sgpr_read_by_valu = false;             // later writes of such an SGPR need s_wait_alu before they are read
  bool pair_overwrites_source = false;        // the first half of a VOPD pair must not write what the second reads
  bool operator==(const Hazards&) const = default;
};

struct Target {
  std::string_view name;  // "gfx1100"
  const Family* family = &kGfx9;
  InstructionSet instruction_set = InstructionSet::Gfx900;
  MemoryModel memory_model = MemoryModel::Gfx9;
  uint32_t elf_flags = 0;  // xnack and sramecc are "any" where the chip has them
  unsigned wave_size = 64;
  unsigned addressable_sgprs = 102;
  unsigned addressable_vgprs = 256;
  unsigned vgpr_file_size = 256;  // per SIMD lane
  unsigned vgpr_allocation_granule = 4;
  unsigned vgpr_descriptor_granule = 4;
  unsigned max_waves_per_simd = 10;
  unsigned lds_bytes_per_group = 65536;
  unsigned lds_bytes_per_unit = 65536;  // shared by four SIMDs
  unsigned lds_granule = 512;
  unsigned max_scratch_bytes = 131056;  // per work-item
  Accumulators accumulators = Accumulators::None;
  Features features = {};
  Hazards hazards = {};

  bool operator==(const Target&) const = default;
  unsigned lane_mask_dwords() const { return wave_size / 32; }
};

std::span<const Target> all_targets();
// Null if there is no such target. Feature suffixes (":xnack-") are ignored.
const Target* find_target(std::string_view name);
const Target* find_target_by_elf_flags(uint32_t elf_flags);

// SGPRs that the hardware allocates above the numbered ones: VCC, the xnack mask and flat_scratch.
unsigned reserved_sgprs(const Target& target, bool uses_flat_scratch);
// What `vgprs` and `agprs` together take of the register file, before rounding to a granule.
unsigned combined_vgprs(const Target& target, unsigned vgprs, unsigned agprs);

// Of a compute unit, or on RDNA of a work-group processor.
inline constexpr unsigned kSimdsPerUnit = 4;

struct ResourceUse {
  unsigned vgprs = 0;  // as combined_vgprs counts them
  unsigned sgprs = 0;  // the reserved ones included
  unsigned lds_bytes = 0;
  unsigned group_size = 256;  // work-items; matters only with LDS
};

enum class OccupancyLimit : uint8_t { WaveSlots, Vgprs, Sgprs, Lds };

struct Occupancy {
  unsigned waves_per_simd = 0;
  OccupancyLimit limit = OccupancyLimit::WaveSlots;
};

Occupancy occupancy(const Target& target, const ResourceUse& use);
// The most VGPRs that still let `waves_per_simd` waves run.
unsigned vgpr_budget(const Target& target, unsigned waves_per_simd);
// The most VGPRs with which a block of this many threads still fits on one compute unit.
unsigned vgpr_limit_for_block(const Target& target, unsigned threads);

}  // namespace wavecc::isa
