// The table of targets and the arithmetic of occupancy.
#include "isa/target.h"

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/rounding.h"

namespace wavecc::isa {
namespace {

constexpr uint32_t kProcessorMask = 0xff;
constexpr uint32_t kXnackFlags = 0x300;
constexpr uint32_t kSrameccFlags = 0xc00;

constexpr Target gfx9(std::string_view name, InstructionSet instruction_set, uint32_t elf_flags) {
  Target target{.name = name, .instruction_set = instruction_set, .elf_flags = elf_flags};
  target.features = {.xnack = (elf_flags & kXnackFlags) != 0, .sramecc = (elf_flags & kSrameccFlags) != 0};
  target.hazards = {.wait_states = true, .barrier_needs_drain = true, .negative_scratch_offset = true};
  return target;
}

constexpr Target gfx803() {
  Target target = gfx9("gfx803", InstructionSet::Gfx803, 0x2a);
  target.family = &kGfx8;
  return target;
}

constexpr Target gfx908() {
  Target target = gfx9("gfx908", InstructionSet::Gfx908, 0x530);
  target.accumulators = Accumulators::Separate;
  return target;
}

constexpr Target unified_file(std::string_view name, InstructionSet instruction_set, uint32_t elf_flags) {
  Target target = gfx9(name, instruction_set, elf_flags);
  target.vgpr_file_size = 512;
  target.vgpr_allocation_granule = 8;
  target.vgpr_descriptor_granule = 8;
  target.max_waves_per_simd = 8;
  target.accumulators = Accumulators::Unified;
  target.features.packed_work_item_ids = true;
  target.features.aligned_vgpr_tuples = true;
  target.features.fast_f64 = true;
  target.hazards.dot_result = true;
  target.hazards.barrier_needs_drain = false;
  return target;
}

constexpr Target gfx90a() {
  Target target = unified_file("gfx90a", InstructionSet::Gfx90a, 0x53f);
  target.memory_model = MemoryModel::Gfx90a;
  target.features.flushes_half_products = true;
  target.hazards.shift64_amount = true;
  return target;
}

constexpr Target cdna3(std::string_view name, InstructionSet instruction_set, uint32_t elf_flags) {
  Target target = unified_file(name, instruction_set, elf_flags);
  target.memory_model = MemoryModel::Gfx942;
  target.features.architected_scratch = true;
  target.features.cdna3_products = true;
  target.features.atomics_in_own_cache = true;
  target.features.several_dies = true;
  target.hazards.valu_forwarding = true;
  return target;
}

constexpr Target gfx950() {
  Target target = cdna3("gfx950", InstructionSet::Gfx950, 0x54f);
  target.lds_bytes_per_group = target.lds_bytes_per_unit = 160 << 10;
  target.lds_granule = 1280;
  target.hazards.later_matrix_result = true;
  return target;
}

// Every RDNA chip runs our code in wave32.
constexpr Target rdna(std::string_view name, const Family& family, InstructionSet instruction_set,
                      MemoryModel memory_model, uint32_t elf_flags, unsigned vgpr_file_size) {
  return {.name = name,
          .family = &family,
          .instruction_set = instruction_set,
          .memory_model = memory_model,
          .elf_flags = elf_flags,
          .wave_size = 32,
          .addressable_sgprs = 106,
          .vgpr_file_size = vgpr_file_size,
          .vgpr_allocation_granule = vgpr_file_size / 64,
          .vgpr_descriptor_granule = 8,
          .max_waves_per_simd = 16,
          .lds_bytes_per_unit = 131072,
          .lds_granule = 1024,
          .max_scratch_bytes = 262136};
}

constexpr Target gfx103(std::string_view name, uint32_t elf_flags) {
  Target target = rdna(name, kGfx10, InstructionSet::Gfx103, MemoryModel::Gfx10, elf_flags, 1024);
  target.max_scratch_bytes = 262112;
  return target;
}

constexpr Target gfx101(std::string_view name, InstructionSet instruction_set, uint32_t elf_flags) {
  Target target = gfx103(name, elf_flags);
  target.instruction_set = instruction_set;
  target.vgpr_allocation_granule = 8;
  target.max_waves_per_simd = 20;
  target.lds_granule = 512;
  target.features.xnack = true;
  target.hazards = {.permlane_after_cmpx = true,
                    .scalar_write_after_access = true,
                    .valu_write_after_scalar_load = true,
                    .cmpx_after_exec_read = true,
                    .lds_and_memory_across_branch = true,
                    .branch_of_63 = true,
                    .misaligned_wide_lds = true};
  return target;
}

constexpr Target gfx115(std::string_view name, uint32_t elf_flags, unsigned vgpr_file_size) {
  Target target = rdna(name, kGfx11, InstructionSet::Gfx115, MemoryModel::Gfx11, elf_flags, vgpr_file_size);
  target.features = {.packed_work_item_ids = true, .architected_scratch = true, .dpp_scalar_source = true};
  target.hazards = {.scratch_base_carry = true, .permlane_after_cmpx = true};
  return target;
}

constexpr Target gfx110(std::string_view name, uint32_t elf_flags, unsigned vgpr_file_size) {
  Target target = gfx115(name, elf_flags, vgpr_file_size);
  target.instruction_set = InstructionSet::Gfx110;
  target.features.dpp_scalar_source = false;
  target.hazards.trans_result = target.hazards.mad64_overlap = target.hazards.trap_may_be_ignored = true;
  return target;
}

constexpr Target gfx120(std::string_view name, uint32_t elf_flags) {
  Target target = rdna(name, kGfx12, InstructionSet::Gfx120, MemoryModel::Gfx12, elf_flags, 1536);
  target.features = {.packed_work_item_ids = true,
                     .architected_scratch = true,
                     .dpp_scalar_source = true,
                     .atomics_in_own_cache = true};
  target.hazards = {.permlane_after_cmpx = true, .sgpr_read_by_valu = true, .pair_overwrites_source = true};
  return target;
}

constexpr Target with_user_sgpr_padding(Target target) {
  target.hazards.user_sgpr_padding = true;
  return target;
}

constexpr std::array kTargets = {
    gfx803(),
    gfx9("gfx900", InstructionSet::Gfx900, 0x12c),
    gfx9("gfx902", InstructionSet::Gfx900, 0x12d),
    gfx9("gfx906", InstructionSet::Gfx906, 0x52f),
    gfx908(),
    gfx90a(),
    gfx9("gfx90c", InstructionSet::Gfx900, 0x132),
    cdna3("gfx942", InstructionSet::Gfx942, 0x54c),
    gfx950(),
    gfx101("gfx1010", InstructionSet::Gfx1010, 0x133),
    gfx101("gfx1011", InstructionSet::Gfx1011, 0x134),
    gfx101("gfx1012", InstructionSet::Gfx1011, 0x135),
    gfx103("gfx1030", 0x36),
    gfx103("gfx1031", 0x37),
    gfx103("gfx1032", 0x38),
    gfx103("gfx1033", 0x39),
    gfx103("gfx1034", 0x3e),
    gfx103("gfx1035", 0x3d),
    gfx103("gfx1036", 0x45),
    with_user_sgpr_padding(gfx110("gfx1100", 0x41, 1536)),
    gfx110("gfx1101", 0x46, 1536),
    with_user_sgpr_padding(gfx110("gfx1102", 0x47, 1024)),
    gfx110("gfx1103", 0x44, 1024),
    gfx115("gfx1150", 0x43, 1024),
    gfx115("gfx1151", 0x4a, 1536),
    gfx115("gfx1152", 0x55, 1024),
    gfx115("gfx1153", 0x58, 1024),
    gfx120("gfx1200", 0x48),
    gfx120("gfx1201", 0x4e),
};

// A family that allocates SGPRs has 800 for each SIMD.
struct SgprStep {
  unsigned waves;
  unsigned sgprs;
};
constexpr SgprStep kSgprSteps[] = {{10, 80}, {9, 88}, {8, 100}};
constexpr unsigned kWavesWithAllSgprs = 7;

unsigned waves_allowed_by_sgprs(const Target& target, unsigned sgprs) {
  if (!target.family->allocates_sgprs) return target.max_waves_per_simd;
  for (const SgprStep& step : kSgprSteps)
    if (sgprs <= step.sgprs) return step.waves;
  return kWavesWithAllSgprs;
}

unsigned waves_allowed_by_lds(const Target& target, const ResourceUse& use) {
  if (use.lds_bytes == 0) return target.max_waves_per_simd;
  if (use.lds_bytes > target.lds_bytes_per_group) return 0;
  const unsigned groups = target.lds_bytes_per_unit / align_up(use.lds_bytes, target.lds_granule);
  const unsigned waves_per_group = align_up(use.group_size, target.wave_size) / target.wave_size;
  return std::max(1U, groups * waves_per_group / kSimdsPerUnit);
}

}  // namespace

std::span<const Target> all_targets() { return kTargets; }

const Target* find_target(std::string_view name) {
  name = name.substr(0, name.find(':'));
  for (const Target& target : kTargets)
    if (target.name == name) return &target;
  return nullptr;
}

const Target* find_target_by_elf_flags(uint32_t elf_flags) {
  for (const Target& target : kTargets)
    if ((target.elf_flags & kProcessorMask) == (elf_flags & kProcessorMask)) return &target;
  return nullptr;
}

unsigned reserved_sgprs(const Target& target, bool uses_flat_scratch) {
  if (!target.family->allocates_sgprs) return 0;
  return uses_flat_scratch || target.features.architected_scratch ? 6 : target.features.xnack ? 4 : 2;
}

unsigned combined_vgprs(const Target& target, unsigned vgprs, unsigned agprs) {
  if (target.accumulators == Accumulators::Unified && agprs != 0) return align_up(vgprs, 4) + agprs;
  return std::max(vgprs, agprs);
}

Occupancy occupancy(const Target& target, const ResourceUse& use) {
  Occupancy result{target.max_waves_per_simd, OccupancyLimit::WaveSlots};
  auto limit = [&](unsigned waves, OccupancyLimit reason) {
    if (waves < result.waves_per_simd) result = {waves, reason};
  };
  limit(target.vgpr_file_size / align_up(std::max(use.vgprs, 1U), target.vgpr_allocation_granule),
        OccupancyLimit::Vgprs);
  limit(waves_allowed_by_sgprs(target, use.sgprs), OccupancyLimit::Sgprs);
  limit(waves_allowed_by_lds(target, use), OccupancyLimit::Lds);
  return result;
}

unsigned vgpr_budget(const Target& target, unsigned waves_per_simd) {
  WAVECC_ASSERT(waves_per_simd != 0);
  const unsigned granule = target.vgpr_allocation_granule;
  return std::min(target.addressable_vgprs, target.vgpr_file_size / waves_per_simd / granule * granule);
}

unsigned vgpr_limit_for_block(const Target& target, unsigned threads) {
  const unsigned waves = divide_up(std::max(threads, 1U), target.wave_size);
  return std::min(target.addressable_vgprs, vgpr_budget(target, divide_up(waves, kSimdsPerUnit)));
}

}  // namespace wavecc::isa
