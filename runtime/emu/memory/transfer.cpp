// Bounds checks for global memory, LDS and scratch.
#include "runtime/emu/memory/transfer.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/emu/host_builds.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/memory/memory_map.h"
#include "support/format.h"
#include "support/rounding.h"

namespace wavecc::emu {
namespace {

Transfer transfer_of(const Step& step) {
  if (step.info->has(isa::kAtomic)) return Transfer::Atomic;
  return step.info->has(isa::kStore) ? Transfer::Store : Transfer::Load;
}

std::string describe_access(const Wave& wave, Transfer transfer, unsigned bytes, unsigned lane) {
  constexpr const char* kVerbs[] = {"reads", "writes", "updates"};
  const std::array<uint32_t, 3> thread = wave.group->thread_of(wave, lane);
  return formatted("thread ({}, {}, {}) {} {} bytes", thread[0], thread[1], thread[2],
                   kVerbs[static_cast<unsigned>(transfer)], bytes);
}

[[noreturn]] void fail_global(const Wave& wave, Transfer transfer, unsigned bytes, unsigned lane, uint64_t address) {
  const bool is_read_only = wave.memory->find(address, bytes) != nullptr;
  throw FaultError(FaultKind::Memory,
                   formatted("{} at {:#x}, {}", describe_access(wave, transfer, bytes, lane), address,
                             is_read_only ? "which is read-only" : wave.memory->describe(address)),
                   address);
}

[[gnu::always_inline]] inline void move_data(Wave& wave, const Step& step, uint64_t lanes, const void* origin,
                                             const LaneAddresses& addresses, DataRows data, Space space) {
  const auto base = reinterpret_cast<uint64_t>(origin);
  if (step.move == nullptr) return apply_atomics(wave, step, lanes, base, addresses, space);
  step.move(wave, step, lanes, base, addresses, step.info->has(isa::kStore) ? data.stored : data.loaded);
}

// Looks at inactive lanes too, so that it vectorises. An address that is outside makes one of the differences negative.
bool all_within(const uint64_t* addresses, unsigned halves, uint64_t start, uint64_t last) {
  uint64_t signs = 0;
  for (unsigned half = 0; half < halves; ++half, addresses += kRowLanes)
    for (unsigned i = 0; i < kRowLanes; ++i) signs |= (addresses[i] - start) | (start + last - addresses[i]);
  return signs >> 63 == 0;
}

// The lanes whose `bytes` do not lie in [start, start + size).
[[gnu::always_inline]] inline uint64_t lanes_outside(const Wave& wave, uint64_t lanes, const LaneAddresses& addresses,
                                                     uint64_t start, uint64_t size, unsigned bytes) {
  if (size < bytes) return lanes;
  const uint64_t last = size - bytes;
  if (HostBuilds<all_within>::best()(addresses.data(), wave.halves, start, last)) return 0;
  uint64_t outside = 0;
  for_each_lane(lanes, [&](unsigned lane) { outside |= uint64_t{addresses[lane] - start > last} << lane; });
  return outside;
}

unsigned first_lane(uint64_t lanes) { return static_cast<unsigned>(std::countr_zero(lanes)); }

void load_lane_with_slack(Wave& wave, const Step& step, unsigned lane, uint64_t address) {
  std::array<uint32_t, 4> copy = {};
  read_with_slack(wave, address, step.info->access_bytes, wave.launch->options.check ? 4 : 16, copy.data(), lane);
  move_data(wave, step, uint64_t{1} << lane, copy.data(), {}, data_rows(step), Space::Global);
}

void require_inside(const Wave& wave, const Step& step, uint64_t lanes, const LaneAddresses& offsets, Space space) {
  const Launch& launch = *wave.launch;
  const bool is_lds = space == Space::Lds;
  const unsigned bytes = step.info->access_bytes;
  const uint64_t outside =
      lanes_outside(wave, lanes, offsets, 0, is_lds ? launch.lds_limit : launch.scratch_limit, bytes);
  if (outside == 0) [[likely]]
    return;
  const unsigned lane = first_lane(outside);
  throw FaultError(
      FaultKind::Memory,
      formatted("{} at offset {}, outside its {} bytes of {}", describe_access(wave, transfer_of(step), bytes, lane),
                static_cast<int32_t>(offsets[lane]), is_lds ? launch.dispatch.group_segment_size : launch.scratch_size,
                is_lds ? "shared memory (LDS)" : "stack (scratch)"),
      offsets[lane]);
}

void poison_scratch(Wave& wave, uint64_t end) {
  const uint32_t stride = wave.launch->scratch_stride;
  const auto grown = static_cast<uint32_t>(std::min<uint64_t>((end + 63) / 64 * 64, stride));
  for (unsigned lane = 0; lane < wave.lane_count(); ++lane)
    for (uint32_t offset = wave.scratch_poisoned; offset < grown; offset += 4)
      std::memcpy(&wave.scratch[lane * stride + offset], &kPoison, 4);
  wave.scratch_poisoned = grown;
}

void report(const Wave& wave, const Step& step, Space space, uint64_t lanes, const LaneAddresses& addresses) {
  if (wave.is_observed)
    report_access(wave, step, {space, transfer_of(step), step.info->access_bytes, lanes, addresses.data()});
}

void require_aligned(const Step& step, uint64_t lanes, const LaneAddresses& offsets, const char* memory) {
  const unsigned alignment = std::bit_ceil(unsigned{step.info->access_bytes});
  for_each_lane(lanes, [&](unsigned lane) {
    if (offsets[lane] % alignment != 0)
      throw FaultError(FaultKind::Memory,
                       formatted("on this target the access must be aligned to {} bytes, and is at {:#x} in {}",
                                 alignment, offsets[lane], memory),
                       offsets[lane]);
  });
}

void require_below_m0(const Wave& wave, const Step& step, uint64_t lanes, const LaneAddresses& offsets) {
  const uint32_t limit = wave.sgpr[isa::kM0];
  for_each_lane(lanes, [&](unsigned lane) {
    if (limit == kPoison || offsets[lane] + step.info->access_bytes > limit)
      throw FaultError(FaultKind::Memory, "on this target m0 must be set to a limit above the LDS that is accessed",
                       offsets[lane]);
  });
}

}  // namespace

void report_access(const Wave& wave, const Step& step, const MemoryAccess& access) {
  for (const auto& observer : wave.group->observers) observer->on_access(wave, step, access);
}

void read_with_slack(const Wave& wave, uint64_t address, unsigned bytes, unsigned slack, void* out, unsigned lane) {
  const MemoryRange* range = wave.memory->find(address, bytes);
  if (range == nullptr) range = wave.memory->find(address, 1);
  const uint64_t end = range == nullptr ? 0 : range->start + range->size;
  if (range == nullptr || address + bytes > align_up(end, slack))
    fail_global(wave, Transfer::Load, bytes, lane, address);
  if (address + bytes > end) std::fill_n(static_cast<uint32_t*>(out), (bytes + 3) / 4, kPoison);
  std::memcpy(out, reinterpret_cast<const void*>(address), std::min<uint64_t>(bytes, end - address));
}

void access_global(Wave& wave, const Step& step, uint64_t lanes, const LaneAddresses& addresses) {
  const unsigned bytes = step.info->access_bytes;
  const Transfer transfer = transfer_of(step);
  uint64_t whole = lanes;
  for (uint64_t unchecked = lanes; unchecked != 0;) {
    const unsigned lane = first_lane(unchecked);
    const MemoryRange* range = wave.memory->find(addresses[lane], bytes);
    if (range != nullptr && (transfer == Transfer::Load || range->is_writable())) [[likely]] {
      unchecked = lanes_outside(wave, unchecked, addresses, range->start, range->size, bytes);
      continue;
    }
    if (transfer != Transfer::Load) fail_global(wave, transfer, bytes, lane, addresses[lane]);
    load_lane_with_slack(wave, step, lane, addresses[lane]);
    whole &= ~(uint64_t{1} << lane);
    unchecked &= unchecked - 1;
  }
  if (transfer != Transfer::Load)
    for (const auto& observer : wave.group->observers)
      observer->before_global_write(wave, step, {Space::Global, transfer, bytes, lanes, addresses.data()});
  move_data(wave, step, whole, nullptr, addresses, data_rows(step), Space::Global);
  if (!step.instruction.dst[0].is_none()) {
    ++wave.global_reads;
    if (wave.first_load == FirstLoad::NotIssued) wave.first_load = FirstLoad::Issued;
    if (transfer == Transfer::Atomic || step.reach != Reach::Unit) ++wave.polls;
  }
  report(wave, step, Space::Global, lanes, addresses);
}

void access_lds(Wave& wave, const Step& step, uint64_t lanes, const LaneAddresses& offsets, DataRows rows) {
  const Launch& launch = *wave.launch;
  const bool has_wide_fault = launch.target.hazards.misaligned_wide_lds && step.info->access_bytes > 4 &&
                              launch.kernel->descriptor().workgroup_processor_mode != 0;
  if (launch.target.family->strict_segments || has_wide_fault) require_aligned(step, lanes, offsets, "LDS");
  if (launch.target.family->m0_limits_lds && step.info->is_lds()) require_below_m0(wave, step, lanes, offsets);
  require_inside(wave, step, lanes, offsets, Space::Lds);
  move_data(wave, step, lanes, wave.group->lds.data(), offsets, rows, Space::Lds);
  report(wave, step, Space::Lds, lanes, offsets);
}

void access_scratch(Wave& wave, const Step& step, uint64_t lanes, const LaneAddresses& offsets) {
  if (step.info->has(isa::kAtomic)) throw FaultError(FaultKind::Memory, "atomic instructions do not work on scratch");
  if (wave.launch->target.family->strict_segments) {
    if (step.info->access_bytes > 4)
      throw FaultError(FaultKind::Memory, "on this target an access to scratch moves one dword at most");
    require_aligned(step, lanes, offsets, "scratch");
  }
  require_inside(wave, step, lanes, offsets, Space::Scratch);
  LaneAddresses positions;
  uint64_t highest = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    positions[lane] = uint64_t{lane} * wave.launch->scratch_stride + offsets[lane];
    highest = std::max(highest, offsets[lane]);
  });
  if (highest + step.info->access_bytes > wave.scratch_poisoned)
    poison_scratch(wave, highest + step.info->access_bytes);
  move_data(wave, step, lanes, wave.scratch.get(), positions, data_rows(step), Space::Scratch);
  report(wave, step, Space::Scratch, lanes, offsets);
}

}  // namespace wavecc::emu
