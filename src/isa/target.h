// The GPUs we compile for, as data: register files, features, hazards and occupancy.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace wavecc::isa {

// Targets of one family share their instruction formats.
enum class Family : uint8_t { Gfx9, Gfx11 };

// Targets of one instruction set have exactly the same instructions.
enum class InstructionSet : uint8_t { Gfx900, Gfx906, Gfx908, Gfx90a, Gfx942, Gfx110, Gfx115 };
inline constexpr unsigned kInstructionSetCount = 7;

enum class Accumulators : uint8_t {
  None,
  Separate,  // a second file as large as the VGPRs'
  Unified,   // they follow the VGPRs in one file, and memory instructions can name them
};

// Which cache instructions and cache bits make memory coherent.
enum class MemoryModel : uint8_t { Gfx9, Gfx90a, Gfx942, Gfx11 };

struct Features {
  bool packed_work_item_ids = false;    // x, y and z arrive in v0, ten bits each
  bool architected_scratch = false;     // scratch_* works with no prologue
  bool aligned_vgpr_tuples = false;     // tuples start at an even register
  bool xnack = false;                   // memory instructions may be replayed
  bool sramecc = false;                 // d16 loads do not preserve the other half
  bool vop3_literal = false;            // 64-bit VALU encodings can have a literal
  bool separate_store_counter = false;  // stores count in vscnt
  bool dual_issue = false;              // VOPD
  bool sdwa = false;
  bool fast_f64 = false;

  bool operator==(const Features&) const = default;
};

struct Hazards {
  bool user_sgpr_padding = false;    // user SGPRs and group ids must add up to 16
  bool wait_states = false;          // software separates dependent instructions with s_nop
  bool valu_forwarding = false;      // the longer list of wait states that gfx942 has
  bool dot_result = false;           // v_dot* results are late for other opcodes
  bool shift64_amount = false;       // a 64-bit shift must not take its amount from the last of eight VGPRs
  bool trans_result = false;         // a transcendental result needs s_waitcnt_depctr
  bool mad64_overlap = false;        // v_mad_u64_u32 must not overwrite a source
  bool trap_may_be_ignored = false;  // s_trap 2 may act as a no-op
  bool barrier_needs_drain = false;  // memory counters must be zero at s_barrier

  bool operator==(const Hazards&) const = default;
};

struct Target {
  std::string_view name;  // "gfx1100"
  Family family = Family::Gfx9;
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
  unsigned constant_bus_limit = 1;
  unsigned lds_bytes_per_group = 65536;
  unsigned lds_bytes_per_unit = 65536;  // shared by four SIMDs
  unsigned lds_granule = 512;
  unsigned max_scratch_bytes = 131056;  // per work-item
  Accumulators accumulators = Accumulators::None;
  Features features = {};
  Hazards hazards = {};

  bool is_gfx9() const { return family == Family::Gfx9; }
  bool is_gfx11() const { return family == Family::Gfx11; }
  unsigned lane_mask_dwords() const { return wave_size / 32; }
  bool operator==(const Target&) const = default;
};

std::span<const Target> all_targets();
// Null if there is no such target. Feature suffixes (":xnack-") are ignored.
const Target* find_target(std::string_view name);
const Target* find_target_by_elf_flags(uint32_t elf_flags);

// SGPRs that the hardware allocates above the numbered ones: VCC, the xnack mask and flat_scratch.
unsigned reserved_sgprs(const Target& target, bool uses_flat_scratch);
// What `vgprs` and `agprs` together take of the register file, before rounding to a granule.
unsigned combined_vgprs(const Target& target, unsigned vgprs, unsigned agprs);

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
// The most VGPRs, and the most numbered SGPRs, that still let `waves_per_simd` waves run.
unsigned vgpr_budget(const Target& target, unsigned waves_per_simd);
unsigned sgpr_budget(const Target& target, unsigned waves_per_simd);

}  // namespace wavecc::isa
