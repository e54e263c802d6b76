// How each kind of memory instruction forms its addresses.
#include <algorithm>

#include "runtime/emu/alu/bits.h"
#include "runtime/emu/host_builds.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/memory/memory_map.h"
#include "runtime/emu/memory/moves.h"
#include "runtime/emu/memory/transfer.h"
#include "runtime/emu/prepare.h"

namespace wavecc::emu {
namespace {

uint64_t immediate_offset(const Step& step) { return static_cast<uint64_t>(int64_t{step.instruction.offset}); }

// Adds `base` to each lane's src[0], which is no register, one or a pair.
void add_vector_address(const Wave& wave, const Step& step, uint64_t base, LaneAddresses& addresses) {
  const unsigned dwords = step.instruction.src[0].count;
  for (unsigned half = 0; half < wave.halves; ++half) {
    const Row* rows = wave.rows[half] + step.src_row[0];
    uint64_t* address = &addresses[half * kRowLanes];
    if (dwords == 2) {
      for (unsigned i = 0; i < kRowLanes; ++i) address[i] = base + (uint64_t{rows[1].lane[i]} << 32 | rows[0].lane[i]);
    } else if (dwords == 1) {
      for (unsigned i = 0; i < kRowLanes; ++i) address[i] = base + rows[0].lane[i];
    } else {
      std::fill_n(address, kRowLanes, base);
    }
  }
}

void run_global(Wave& wave, const Step& step) {
  if (wave.exec() == 0) return;
  LaneAddresses addresses;
  add_vector_address(wave, step, wave.read(step.scalar.src[2]) + immediate_offset(step), addresses);
  access_global(wave, step, wave.exec(), addresses);
}

// Without architected scratch, a kernel must point flat_scratch at its wave's part before using it.
void require_flat_scratch(const Wave& wave) {
  const Launch& launch = *wave.launch;
  if (launch.target.features.architected_scratch) return;
  const isa::FlatScratch form = launch.target.family->flat_scratch;
  const uint64_t value = form == isa::FlatScratch::HardwareRegisters
                             ? uint64_t{wave.flat_scratch[1]} << 32 | wave.flat_scratch[0]
                             : wave.pair(isa::kFlatScratch);
  const uint64_t size_and_offset =
      uint64_t{(kScratchOffset + scratch_wave_offset(wave)) >> 8} << 32 | launch.scratch_limit;
  if (value != (form == isa::FlatScratch::SizeAndOffset ? size_and_offset : kScratchBase + scratch_wave_offset(wave)))
    throw FaultError(FaultKind::Memory, "flat_scratch does not point at this wave's scratch", value);
}

// Before GFX12 the bases are unsigned: a negative one is out of range, whatever offset is added to it.
void run_scratch(Wave& wave, const Step& step) {
  if (wave.exec() == 0) return;
  require_flat_scratch(wave);
  const uint64_t scalar = wave.read(step.scalar.src[2]) + immediate_offset(step);
  LaneAddresses offsets;
  add_vector_address(wave, step, scalar, offsets);
  const isa::Target& target = wave.launch->target;
  if (target.family->generation == isa::Generation::Gfx12)
    for_each_lane(wave.exec(), [&](unsigned lane) { offsets[lane] = static_cast<uint32_t>(offsets[lane]); });
  if (step.instruction.src[0].is_vector() && step.instruction.src[2].is_sgpr() && target.hazards.scratch_base_carry)
    for_each_lane(wave.exec(), [&](unsigned lane) {
      if (wave.lane(step.src_row[0], lane) % 4 + scalar % 4 >= 4)
        throw FaultError(FaultKind::Memory, "GFX11 mislays a scratch address whose two bases carry out of bit 1");
    });
  access_scratch(wave, step, wave.exec(), offsets);
}

// The aperture is chosen before the offset is added.
void run_flat(Wave& wave, const Step& step) {
  const uint64_t exec = wave.exec();
  LaneAddresses addresses;
  add_vector_address(wave, step, immediate_offset(step), addresses);
  uint64_t shared = 0;
  uint64_t own = 0;
  for_each_lane(exec, [&](unsigned lane) {
    const uint32_t aperture = wave.lane(step.src_row[0] + 1, lane);
    if (aperture != kSharedAperture && aperture != kPrivateAperture) return;
    (aperture == kSharedAperture ? shared : own) |= uint64_t{1} << lane;
    addresses[lane] -= uint64_t{aperture} << 32;
  });
  if (shared != 0) access_lds(wave, step, shared, addresses, data_rows(step));
  if (own != 0) {
    require_flat_scratch(wave);
    access_scratch(wave, step, own, addresses);
  }
  if (exec != (shared | own)) access_global(wave, step, exec & ~(shared | own), addresses);
}

struct BufferResource {
  uint64_t base;
  uint32_t stride;
  bool is_swizzled;
  uint32_t records;
  uint32_t format;

  BufferResource(const Wave& wave, unsigned first)
      : base(wave.pair(first) & 0xffffffffffff),
        stride(wave.sgpr[first + 1] >> 16 & 0x3fff),
        is_swizzled(wave.sgpr[first + 1] >> 31 != 0),
        records(wave.sgpr[first + 2]),
        format(wave.sgpr[first + 3]) {}
};

// The scratch resource interleaves the lanes' dwords, so adding a dword for each to its base moves every lane on by one
// dword.
void access_swizzled(Wave& wave, const Step& step, const BufferResource& buffer, uint64_t start,
                     LaneAddresses& offsets) {
  const uint64_t lanes = wave.lane_count();
  const uint64_t frame = start - (kScratchBase + scratch_wave_offset(wave));
  if (buffer.format != kScratchResourceFormat || buffer.stride != 0 || step.instruction.idxen)
    throw FaultError(FaultKind::IllegalInstruction, "the emulator has no swizzled buffer but scratch");
  if (frame % (4 * lanes) != 0 || frame / lanes > wave.launch->target.max_scratch_bytes)
    throw FaultError(FaultKind::Memory, "the buffer's base and scalar offset do not point into this wave's scratch",
                     start);
  for (uint64_t& offset : offsets) offset += frame / lanes;
  access_scratch(wave, step, wave.exec(), offsets);
}

void run_buffer(Wave& wave, const Step& step) {
  if (wave.exec() == 0) return;
  const isa::Instruction& instruction = step.instruction;
  const BufferResource buffer(wave, instruction.src[2].index);
  const uint64_t start = buffer.base + wave.read(scalar_source(instruction.src[3], 1));
  LaneAddresses addresses = {};
  for_each_lane(wave.exec(), [&](unsigned lane) {
    const unsigned row = step.src_row[0] + (instruction.idxen ? 1 : 0);
    addresses[lane] = static_cast<uint32_t>(immediate_offset(step) + (instruction.offen ? wave.lane(row, lane) : 0));
  });
  if (buffer.is_swizzled) return access_swizzled(wave, step, buffer, start, addresses);

  // Beyond the buffer's records, loads give 0 and stores are dropped.
  uint64_t inside = 0;
  for_each_lane(wave.exec(), [&](unsigned lane) {
    const uint64_t index = instruction.idxen ? wave.lane(step.src_row[0], lane) : 0;
    const uint64_t extent = buffer.stride == 0 ? addresses[lane] + step.info->access_bytes : index + 1;
    if (extent <= buffer.records) inside |= uint64_t{1} << lane;
    addresses[lane] += start + index * buffer.stride;
  });
  for_each_lane(wave.exec() & ~inside, [&](unsigned lane) {
    for (unsigned row = 0; row < instruction.dst[0].count; ++row) wave.lane(step.dst_row + row, lane) = 0;
  });
  if (inside != 0) access_global(wave, step, inside, addresses);
}

// LDS addresses wrap at 32 bits.
void lds_offsets(const Wave& wave, const Step& step, uint32_t offset, LaneAddresses& offsets) {
  for (unsigned half = 0; half < wave.halves; ++half) {
    const Row& base = wave.rows[half][step.src_row[0]];
    uint64_t* sums = &offsets[half * kRowLanes];
    for (unsigned i = 0; i < kRowLanes; ++i) sums[i] = base.lane[i] + offset;
  }
}

void run_lds(Wave& wave, const Step& step) {
  if (wave.exec() == 0) return;
  LaneAddresses offsets;
  lds_offsets(wave, step, static_cast<uint32_t>(step.instruction.offset), offsets);
  access_lds(wave, step, wave.exec(), offsets, data_rows(step));
}

void run_lds_twice(Wave& wave, const Step& step) {
  if (wave.exec() == 0) return;
  const unsigned bytes = step.info->access_bytes;
  const unsigned unit = bytes * (step.info->has(isa::kStride64) ? 64 : 1);
  LaneAddresses first;
  LaneAddresses second;
  lds_offsets(wave, step, static_cast<uint32_t>(step.instruction.offset) * unit, first);
  lds_offsets(wave, step, step.instruction.offset1 * unit, second);
  access_lds(wave, step, wave.exec(), first, data_rows(step));
  access_lds(wave, step, wave.exec(), second, {step.dst_row + bytes / 4, step.src_row[2]});
}

// It runs whatever EXEC is, and rounds its address down to a multiple of its size, or of four.
void run_scalar_load(Wave& wave, const Step& step) {
  constexpr unsigned kScalarCacheLine = 64;
  const isa::Instruction& instruction = step.instruction;
  const uint64_t offset = wave.read(step.scalar.src[1]) + immediate_offset(step);
  unsigned bytes = step.info->access_bytes;
  uint64_t address = wave.read(step.scalar.src[0]) + offset;
  if (step.info->src[0] == isa::Type::B128) {
    const BufferResource buffer(wave, instruction.src[0].index);
    const uint64_t size = uint64_t{buffer.records} * std::max(buffer.stride, 1U);
    address = buffer.base + offset;
    bytes = static_cast<unsigned>(std::min<uint64_t>(bytes, size - std::min(size, offset)));
  }
  const uint64_t aligned = address & ~(std::min<uint64_t>(step.info->access_bytes, 4) - 1);
  const unsigned dwords = step.scalar.dst.low != kDiscardSlot ? instruction.dst[0].count : 0;
  if (dwords != 0 && bytes == 4 * dwords && wave.memory->find(aligned, bytes) != nullptr) [[likely]] {
    // A call of memcpy would take longer.
    const auto* words = reinterpret_cast<const volatile uint32_t*>(aligned);
    for (unsigned index = 0; index < dwords; ++index) wave.sgpr[step.scalar.dst.low + index] = words[index];
  } else {
    std::array<uint32_t, 16> data = {};
    if (bytes != 0) read_with_slack(wave, aligned, bytes, kScalarCacheLine, data.data(), 0);
    if (step.info->has(isa::kSignExtends)) data[0] = sign_extended(data[0], 8 * bytes);
    std::copy_n(data.begin(), dwords, &wave.sgpr[step.scalar.dst.low]);
  }
  ++wave.global_reads;
  if (wave.is_observed) report_access(wave, step, {Space::Constant, Transfer::Load, bytes, 1, &address});
}

Handler handler_of(const isa::OpInfo& info) {
  switch (info.format) {
    case isa::Format::SMEM:
      return run_scalar_load;
    case isa::Format::DS:
      return info.has(isa::kTwoAddresses) ? HostBuilds<run_lds_twice>::best() : HostBuilds<run_lds>::best();
    case isa::Format::FLAT:
      return run_flat;
    case isa::Format::GLOBAL:
      return HostBuilds<run_global>::best();
    case isa::Format::SCRATCH:
      return run_scratch;
    default:
      return run_buffer;
  }
}

}  // namespace

bool prepare_memory(Step& step) {
  if (!step.info->has(isa::kLoad | isa::kStore | isa::kAtomic)) return false;
  step.run = handler_of(*step.info);
  if (!step.info->has(isa::kAtomic)) step.move = mover_of(*step.info);
  return true;
}

}  // namespace wavecc::emu
