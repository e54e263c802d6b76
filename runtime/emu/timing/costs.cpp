// Issue rates, latencies, bank conflicts and coalescing.
#include "runtime/emu/timing/costs.h"

#include <algorithm>
#include <array>
#include <bit>

#include "runtime/emu/prepare.h"
#include "support/error.h"

namespace wavecc::emu {
namespace {

using isa::InstructionSet;
using isa::Op;
using isa::Type;

constexpr unsigned kBanks = 32;

enum class Class : uint8_t { Simple, Conversion, Shift64, Multiply, Transcendental, Double, DoubleTranscendental };

Class class_of(const Step& step) {
  const isa::OpInfo& info = *step.info;
  const bool is_double = info.dst[0] == Type::F64 || info.src[0] == Type::F64;
  if (info.has(isa::kTranscendental)) return is_double ? Class::DoubleTranscendental : Class::Transcendental;
  if (is_double) return Class::Double;
  switch (step.instruction.op) {
    case Op::v_mul_lo_u32:
    case Op::v_mul_hi_u32:
    case Op::v_mul_hi_i32:
    case Op::v_mad_u64_u32:
    case Op::v_mad_i64_i32:
      return Class::Multiply;
    case Op::v_cvt_f32_i32:
    case Op::v_cvt_f32_u32:
    case Op::v_cvt_i32_f32:
    case Op::v_cvt_u32_f32:
      return Class::Conversion;
    default:
      return isa::is_64_bit(info.src[1]) ? Class::Shift64 : Class::Simple;
  }
}

// What one group of lanes asks of each bank.
class BankQueues {
 public:
  void add(unsigned bank) { longest_ = std::max<unsigned>(longest_, ++lengths_[bank]); }

  void add_unless_there(unsigned bank, uint64_t item) {
    const std::span<const uint64_t> queued(items_[bank].data(), lengths_[bank]);
    for (const uint64_t other : queued)
      if (other == item) return;
    items_[bank][queued.size()] = item;
    add(bank);
  }

  unsigned longest() const { return longest_; }

 private:
  std::array<std::array<uint64_t, kBanks>, kBanks> items_;
  std::array<uint8_t, kBanks> lengths_ = {};
  unsigned longest_ = 0;
};

}  // namespace

// Each is of one card, which docs/emulator.md names.
Machine machine_of(const isa::Target& target) {
  constexpr double kKibibyte = 1 << 10;
  constexpr double kMebibyte = 1 << 20;
  constexpr unsigned kDramLatencyOfGcn = 570;
  auto gcn = [&](double units, double l2_mebibytes, double dram_bytes_per_clock) {
    return Machine{.caches = {{{16 * kKibibyte, 125}, {l2_mebibytes * kMebibyte / units, 240}}},
                   .dram_latency = kDramLatencyOfGcn,
                   .dram_bytes_per_clock = dram_bytes_per_clock};
  };
  auto cdna3 = [&](double units, double dram_bytes_per_clock) {
    Machine machine = gcn(units, 32, dram_bytes_per_clock);
    machine.line_bytes = 128;
    machine.instruction_cache_bytes *= 2;
    machine.caches.front().bytes *= 2;
    machine.caches.back() = {256 * kMebibyte / units, kDramLatencyOfGcn};
    return machine;
  };
  auto rdna = [&](double units, double l0_kibibytes, double l2_mebibytes, double l3_mebibytes,
                  double dram_bytes_per_clock) {
    return Machine{.issue_clocks = 1,
                   .scalar_latency = 2,
                   .scalar_units = 4,
                   .memory_ports = 2,
                   .line_bytes = 128,
                   .caches = {{{2 * l0_kibibytes * kKibibyte, 73},
                               {l2_mebibytes * kMebibyte / units, 210},
                               {l3_mebibytes * kMebibyte / units, 400}}},
                   .dram_latency = 551,
                   .dram_bytes_per_clock = dram_bytes_per_clock};
  };
  switch (target.instruction_set) {
    case InstructionSet::Gfx803:
      return gcn(36, 2, 5.3);
    case InstructionSet::Gfx900:
      return gcn(64, 4, 4.9);
    case InstructionSet::Gfx906:
      return gcn(60, 4, 9.9);
    case InstructionSet::Gfx908:
      return gcn(120, 8, 6.8);
    case InstructionSet::Gfx90a:
      return gcn(110, 8, 8.8);
    case InstructionSet::Gfx942:
      return cdna3(304, 8.3);
    case InstructionSet::Gfx950:
      return cdna3(256, 13.0);
    case InstructionSet::Gfx1010:
    case InstructionSet::Gfx1011:
      return rdna(20, 16, 4, 0, 11.8);
    case InstructionSet::Gfx103:
      return rdna(40, 16, 4, 128, 5.7);
    case InstructionSet::Gfx110:
    case InstructionSet::Gfx115:
      return rdna(48, 32, 6, 96, 8.0);
    case InstructionSet::Gfx120:
      return rdna(32, 32, 8, 64, 6.7);
  }
  WAVECC_UNREACHABLE("an unknown instruction set");
}

ValuCost valu_cost(const Step& step, const isa::Target& target) {
  const auto kind = static_cast<unsigned>(class_of(step));
  const bool is_matrix = step.info->has(isa::kMatrix);
  constexpr ValuCost kGfx10[] = {{1, 5}, {1, 5}, {2, 6}, {4, 8}, {4, 10, true}, {16, 22}, {32, 40}};
  constexpr ValuCost kGfx11[] = {{1, 5}, {1, 5}, {2, 6}, {4, 8}, {4, 10, true}, {32, 38}, {32, 40}};
  switch (target.family->generation) {
    case isa::Generation::Gfx10:
      return kGfx10[kind];
    case isa::Generation::Gfx11:
      return is_matrix ? ValuCost{32, 36} : kGfx11[kind];
    case isa::Generation::Gfx12:
      return is_matrix ? ValuCost{16, 20} : kGfx11[kind];
    case isa::Generation::Gfx8:
    case isa::Generation::Gfx9:
      break;
  }
  // In passes of four clocks. Here a result is ready when its instruction leaves the pipe.
  constexpr unsigned kGfx900[] = {1, 4, 2, 4, 4, 8, 16};
  constexpr unsigned kGfx906[] = {1, 4, 2, 4, 4, 2, 8};
  constexpr unsigned kGfx90a[] = {1, 4, 1, 1, 4, 1, 4};
  const unsigned* table = target.features.fast_f64 ? kGfx90a : kGfx906;
  if (target.instruction_set <= InstructionSet::Gfx900) table = kGfx900;
  const unsigned clocks = 4 * (is_matrix ? matrix_passes(step, target) : table[kind]);
  return {clocks, clocks};
}

// Lanes go through in groups that ask for 32 dwords. Each bank gives one dword a clock, to any number of readers.
PortCost lds_cost(const MemoryAccess& access) {
  const unsigned dwords = (access.bytes + 3) / 4;
  const unsigned group = kBanks / std::bit_ceil(dwords);
  // Where all lanes are aligned, each one's first dword stands for the others.
  uint64_t address_bits = 0;
  for_each_lane(access.lanes, [&](unsigned lane) { address_bits |= access.address[lane]; });
  const unsigned counted = address_bits / 4 % std::bit_ceil(dwords) == 0 ? 1 : dwords;
  PortCost cost;
  for (unsigned first = 0; first < kMaxLanes; first += group) {
    const uint64_t lanes = access.lanes >> first & ((uint64_t{1} << group) - 1);
    if (lanes == 0) continue;
    BankQueues queues;
    for_each_lane(lanes, [&](unsigned lane) {
      const uint64_t start = access.address[first + lane] / 4;
      for (uint64_t dword = start; dword < start + counted; ++dword)
        access.transfer == Transfer::Atomic ? queues.add(dword % kBanks)
                                            : queues.add_unless_there(dword % kBanks, dword);
    });
    cost.clocks += queues.longest();
    ++cost.ideal;
  }
  return cost;
}

Lines::Lines(const MemoryAccess& access, const Machine& machine, unsigned wave_size) {
  const int line_bits = std::countr_zero(machine.line_bytes);
  bool is_ascending = true;
  const auto add = [&](uint64_t line) {
    if (count_ != 0 && lines_[count_ - 1] == line) return;
    is_ascending &= count_ == 0 || lines_[count_ - 1] < line;
    lines_[count_++] = line;
  };
  for_each_lane(access.lanes, [&](unsigned lane) {
    const uint64_t start = access.address[lane];
    const uint64_t end = start + access.bytes;
    if (access.space == Space::Scratch) {  // which interleaves the lanes' dwords
      for (uint64_t dword = start / 4; dword * 4 < end; ++dword) add((dword * wave_size + lane) * 4 >> line_bits);
    } else {
      for (uint64_t line = start >> line_bits; line << line_bits < end; ++line) add(line);
    }
  });
  if (is_ascending) return;
  std::sort(lines_.begin(), lines_.begin() + count_);
  count_ = static_cast<unsigned>(std::unique(lines_.begin(), lines_.begin() + count_) - lines_.begin());
}

PortCost vector_cache_cost(const MemoryAccess& access, const Lines& lines, const Machine& machine) {
  const auto lanes = static_cast<unsigned>(std::popcount(access.lanes));
  const unsigned ideal = std::max((lanes * std::max(access.bytes, 4U) + machine.line_bytes - 1) / machine.line_bytes,
                                  machine.issue_clocks);
  // Atomics are done one lane at a time.
  if (access.transfer == Transfer::Atomic) return {std::max(lanes, ideal), std::max(lanes, ideal)};
  return {std::max(static_cast<unsigned>(lines.all().size()), ideal), ideal};
}

}  // namespace wavecc::emu
