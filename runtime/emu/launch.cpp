// Sets waves up from the packet and the descriptor, as the hardware does. Whatever that leaves undefined is poison.
#include "runtime/emu/launch.h"

#include <algorithm>
#include <utility>

#include "elf/line_table.h"
#include "encode/printer.h"
#include "runtime/emu/host_builds.h"
#include "runtime/emu/memory/transfer.h"
#include "support/demangle.h"
#include "support/format.h"
#include "support/rounding.h"

namespace wavecc::emu {
namespace {

constexpr uint64_t kMaxGroupSize = 1024;

uint32_t volume(const std::array<uint32_t, 3>& size) { return size[0] * size[1] * size[2]; }

[[noreturn]] void refuse(const std::string& reason) { throw FaultError(FaultKind::InvalidDispatch, reason); }

// GFX12 has lost the bits for the last two, and behaves as if they were set.
uint32_t initial_mode(const elf::KernelDescriptor& d, const isa::Target& target) {
  const bool is_fixed = target.family->generation == isa::Generation::Gfx12;
  return d.round_mode_32 << kModeRoundSingle | d.round_mode_16_64 << kModeRoundOthers |
         d.denorm_mode_32 << kModeDenormalsSingle | d.denorm_mode_16_64 << kModeDenormalsOthers |
         (d.dx10_clamp != 0 || is_fixed ? kModeClampsNan : 0) | (d.ieee_mode != 0 || is_fixed ? kModeIeee : 0);
}

// Division by a group's size as a multiplication, which vectorises. It is exact for any thread's number.
class SmallDivisor {
 public:
  explicit SmallDivisor(uint32_t divisor) : factor_(divide_up(1U << kFractionBits, divisor)) {}
  uint32_t quotient_of(uint32_t dividend) const { return dividend * factor_ >> kFractionBits; }

 private:
  static constexpr unsigned kFractionBits = 21;
  static_assert(kMaxGroupSize * kMaxGroupSize <= 1U << kFractionBits && kMaxGroupSize << kFractionBits <= UINT32_MAX);
  uint32_t factor_;
};

// The active lanes get their work-item ids.
void set_vector_registers(Wave& wave, const Group& group) {
  constexpr unsigned kIdBits = 10;
  for (Row& row : wave.register_storage) fill(row, kPoison);
  const unsigned axes = wave.launch->kernel->descriptor().work_item_id_dimensions + 1;
  const bool is_packed = wave.launch->target.features.packed_work_item_ids;
  const SmallDivisor width(group.size[0]);
  const SmallDivisor height(group.size[1]);
  for (unsigned half = 0; half < wave.halves; ++half) {
    std::array<Row, 3> ids;
    for (unsigned i = 0; i < kRowLanes; ++i) {
      const uint32_t thread = wave.index * wave.lane_count() + half * kRowLanes + i;
      const uint32_t line = width.quotient_of(thread);
      ids[0].lane[i] = thread - line * group.size[0];
      ids[1].lane[i] = line - height.quotient_of(line) * group.size[1];
      ids[2].lane[i] = height.quotient_of(line);
    }
    for (unsigned axis = 1; is_packed && axis < axes; ++axis)
      for (unsigned i = 0; i < kRowLanes; ++i) ids[0].lane[i] |= ids[axis].lane[i] << axis * kIdBits;
    for (unsigned axis = 0; axis < (is_packed ? 1 : axes); ++axis)
      copy_lanes(wave.rows[half][axis], ids[axis], wave.sgpr[isa::kExec + half]);
  }
}

}  // namespace

Launch::Launch(const Dispatch& packet, const Options& gpu_options, std::shared_ptr<Kernel> launched)
    : dispatch(packet), options(gpu_options), kernel(std::move(launched)), target(kernel->target()) {
  validate_packet();
  for (unsigned axis = 0; axis < 3; ++axis) {
    groups[axis] = divide_up(packet.grid_size[axis], packet.group_size[axis]);
    if (__builtin_mul_overflow(group_count, groups[axis], &group_count)) refuse("the grid has too many work-groups");
  }
  const elf::KernelDescriptor& descriptor = kernel->descriptor();
  waves_per_group = divide_up(volume(packet.group_size), target.wave_size);
  sgprs = elf::granted_sgprs(descriptor, target);
  vgprs = elf::granted_vgprs(descriptor, target);
  const unsigned fitting = isa::occupancy(target, {.vgprs = vgprs, .sgprs = sgprs}).waves_per_simd;
  if (descriptor.workgroup_processor_mode == 0) parts_of_unit = target.family->compute_units_per_multiprocessor;
  unsigned groups_per_part = fitting * kSimdsPerUnit / parts_of_unit / waves_per_group;
  if (groups_per_part == 0)
    refuse(formatted("a work-group of {} waves with {} VGPRs each does not fit on a compute unit", waves_per_group,
                     vgprs));
  waves_per_simd =
      isa::occupancy(target, {vgprs, sgprs, packet.group_segment_size, volume(packet.group_size)}).waves_per_simd;
  const uint32_t lds_allocated = align_up(packet.group_segment_size, target.lds_granule);
  if (lds_allocated != 0)
    groups_per_part = std::min(groups_per_part, target.lds_bytes_per_unit / parts_of_unit / lds_allocated);
  groups_per_unit = groups_per_part * parts_of_unit;

  lds_limit = options.check ? align_up(packet.group_segment_size, 4) : lds_allocated;
  scratch_size = descriptor.enable_private_segment != 0 ? packet.private_segment_size : 0;
  scratch_limit = align_up(scratch_size, options.check ? 4 : 16);
  // An odd number of cache lines keeps the lanes from all falling in one set of the host's cache.
  scratch_stride = scratch_limit == 0 ? 0 : align_up(scratch_limit, 64) | 64;
}

void Launch::validate_packet() const {
  uint64_t group_size = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (dispatch.grid_size[axis] == 0 || dispatch.group_size[axis] == 0) refuse("a grid or work-group size is 0");
    group_size *= dispatch.group_size[axis];
    if (group_size > kMaxGroupSize) refuse("a work-group has more than 1024 work-items");
  }
  if (dispatch.group_segment_size > target.lds_bytes_per_group)
    refuse(formatted("{} bytes of LDS are more than a work-group can have", dispatch.group_segment_size));
  if (dispatch.private_segment_size > target.max_scratch_bytes)
    refuse(formatted("{} bytes of scratch are more than a work-item can have", dispatch.private_segment_size));
  if (dispatch.kernarg_address % 16 != 0) refuse("the kernel arguments are not aligned to 16 bytes");
}

std::array<uint32_t, 3> Launch::id_of_group(uint64_t number) const {
  std::array<uint32_t, 3> id = {};
  for (unsigned axis = 0; axis < 3; ++axis) {
    id[axis] = static_cast<uint32_t>(number % groups[axis]);
    number /= groups[axis];
  }
  return id;
}

void Launch::start_group(Group& group, uint64_t number, MemoryView& memory) const {
  group.number = number;
  group.id = id_of_group(number);
  for (unsigned axis = 0; axis < 3; ++axis) {
    const uint32_t start = group.id[axis] * dispatch.group_size[axis];
    group.size[axis] = std::min(dispatch.group_size[axis], dispatch.grid_size[axis] - start);
  }
  group.lds.assign(lds_limit / 4, kPoison);
  group.waves.resize(divide_up(volume(group.size), target.wave_size));
  const Step& entry = kernel->step_at(kernel->entry(), memory);
  for (unsigned index = 0; index < group.waves.size(); ++index) {
    Wave& wave = group.waves[index];
    wave.group = &group;
    wave.launch = this;
    wave.memory = &memory;
    wave.index = index;
    wave.step = &entry;
    start_wave(wave, group);
  }
}

void Launch::start_wave(Wave& wave, const Group& group) const {
  const elf::KernelDescriptor& descriptor = kernel->descriptor();
  wave.state = WaveState::Running;
  wave.first_load = FirstLoad::NotIssued;
  wave.acquisitions = 0;
  wave.dice = wave.index;
  wave.halves = target.lane_mask_dwords();
  wave.mode = initial_mode(descriptor, target);
  wave.flat_scratch = {kPoison, kPoison};
  wave.has_signalled = false;
  wave.scc = (kPoison & 1) != 0;
  wave.register_storage.resize(wave.halves * kernel->row_count());
  wave.rows = {wave.register_storage.data(), wave.register_storage.data() + kernel->row_count()};
  if (scratch_stride != 0 && wave.scratch == nullptr)
    wave.scratch = std::make_unique_for_overwrite<uint8_t[]>(size_t{scratch_stride} * wave.lane_count());
  wave.scratch_poisoned = 0;

  std::fill_n(wave.sgpr.begin(), isa::kScalarRegisterCount, kPoison);
  set_user_sgprs(wave);
  unsigned next = descriptor.user_sgpr_count;
  if (target.family->group_ids_in_trap_registers) {
    wave.sgpr[isa::kGroupIdX] = group.id[0];
    wave.sgpr[isa::kGroupIdsYz] = (descriptor.enable_group_id_y != 0 ? group.id[1] & UINT16_MAX : 0) |
                                  (descriptor.enable_group_id_z != 0 ? group.id[2] << 16 : 0);
  } else {
    if (descriptor.enable_group_id_x != 0) wave.sgpr[next++] = group.id[0];
    if (descriptor.enable_group_id_y != 0) wave.sgpr[next++] = group.id[1];
    if (descriptor.enable_group_id_z != 0) wave.sgpr[next++] = group.id[2];
  }
  if (descriptor.enable_group_info != 0)
    wave.sgpr[next++] = (wave.index == 0 ? 1U << 31 : 0) | static_cast<uint32_t>(group.waves.size());
  if (descriptor.enable_private_segment != 0 && !target.features.architected_scratch)
    wave.sgpr[next] = scratch_wave_offset(wave);

  const unsigned lanes = std::min(wave.lane_count(), volume(group.size) - wave.index * wave.lane_count());
  wave.set_pair(isa::kExec, ~uint64_t{0} >> (kMaxLanes - lanes));
  HostBuilds<set_vector_registers>::best()(wave, group);
}

void Launch::set_user_sgprs(Wave& wave) const {
  const elf::KernelDescriptor& descriptor = kernel->descriptor();
  unsigned next = 0;
  const auto add_pair = [&](uint32_t enabled, uint64_t value) {
    if (enabled != 0) wave.set_pair(std::exchange(next, next + 2), value);
  };
  constexpr uint64_t kSwizzled = uint64_t{1} << 63;
  add_pair(descriptor.enable_private_segment_buffer, kScratchBase | kSwizzled);
  add_pair(descriptor.enable_private_segment_buffer, uint64_t{kScratchResourceFormat} << 32 | 0xffffffff);
  add_pair(descriptor.enable_dispatch_pointer, dispatch.packet_address);
  add_pair(descriptor.enable_queue_pointer, dispatch.queue_address);
  add_pair(descriptor.enable_kernarg_pointer, dispatch.kernarg_address);
  add_pair(descriptor.enable_dispatch_id, dispatch.dispatch_id);
  const bool gives_size = target.family->flat_scratch == isa::FlatScratch::SizeAndOffset;
  add_pair(descriptor.enable_flat_scratch_init,
           gives_size ? uint64_t{scratch_limit} << 32 | kScratchOffset : kScratchBase);
  if (descriptor.enable_private_segment_size != 0) wave.sgpr[next++] = align_up(dispatch.private_segment_size, 4);
  const unsigned preloaded = std::min(descriptor.kernarg_preload_length, descriptor.user_sgpr_count - next);
  if (preloaded == 0) return;
  read_with_slack(wave, dispatch.kernarg_address + descriptor.kernarg_preload_offset * 4, preloaded * 4, 16,
                  &wave.sgpr[next], 0);
  // Firmware that preloads arguments skips the first 256 bytes, which load them for firmware that does not.
  wave.step = &kernel->step_at(kernel->entry() + elf::kKernelEntryAlignment, *wave.memory);
}

SourceLine Launch::source_of(const Step& step) const {
  const elf::LineTable::Row* row =
      dispatch.lines ? dispatch.lines->find(step.address - dispatch.image_address) : nullptr;
  return row != nullptr ? SourceLine{dispatch.lines->files()[row->file], row->line} : SourceLine{};
}

std::vector<SourceLine> Launch::calls_to(const Step& step) const {
  std::vector<SourceLine> calls;
  if (dispatch.lines == nullptr) return calls;
  for (const elf::LineTable::Call& call : dispatch.lines->calls_at(step.address - dispatch.image_address))
    calls.push_back({std::string(call.path), call.line});
  return calls;
}

std::string Launch::describe(const Step& step) const {
  const SourceLine source = source_of(step);
  return formatted("{}{:+#x}: {}", source.line != 0 ? formatted("{}:{}, ", source.path, source.line) : "",
                   static_cast<int64_t>(step.address - kernel->entry()), encode::to_text(step.instruction, target));
}

std::string describe_place(const Wave& wave, const Step& step) {
  const Launch& launch = *wave.launch;
  const std::array<uint32_t, 3>& id = wave.group->id;
  std::string text =
      formatted("  in kernel {}, block ({}, {}, {}), wave {}\n  at {}", readable_name(launch.dispatch.kernel_name),
                id[0], id[1], id[2], wave.index, launch.describe(step));
  const std::vector<SourceLine> calls = launch.calls_to(step);
  for (auto call = calls.rbegin(); call != calls.rend(); ++call)
    append_formatted(text, "\n  called from {}:{}", call->path, call->line);
  return text;
}

}  // namespace wavecc::emu
