// Atomic operations. Those on global memory are the host's own, since work-groups run on several threads.
#include <atomic>
#include <bit>
#include <type_traits>

#include "runtime/emu/launch.h"
#include "runtime/emu/memory/transfer.h"
#include "runtime/emu/numerics.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

using isa::AtomicOp;
using isa::Type;

template <typename Float>
Float combine_floats(AtomicOp op, Float old, Float data) {
  if (op == AtomicOp::Add) return old + data;
  return op == AtomicOp::Min ? minimum(old, data) : maximum(old, data);
}

uint32_t add_pairs(uint32_t old, uint32_t data, Type type) {
  const auto add = [type](uint32_t a, uint32_t b) -> uint32_t {
    return type == Type::PkF16 ? to_half(double{from_half(a)} + from_half(b))
                               : to_bfloat(from_bfloat(a) + from_bfloat(b));
  };
  return add(old, data) | add(old >> 16, data >> 16) << 16;
}

template <typename Word>
Word combine_integers(AtomicOp op, bool is_signed, Word old, Word data, Word second) {
  using Signed = std::make_signed_t<Word>;
  const bool data_is_less = is_signed ? static_cast<Signed>(data) < static_cast<Signed>(old) : data < old;
  switch (op) {
    case AtomicOp::Swap:
      return data;
    case AtomicOp::CompareSwap:
      return old == second ? data : old;
    case AtomicOp::Add:
      return old + data;
    case AtomicOp::Sub:
      return old - data;
    case AtomicOp::ReverseSub:
      return data - old;
    case AtomicOp::Min:
      return data_is_less ? data : old;
    case AtomicOp::Max:
      return data_is_less ? old : data;
    case AtomicOp::And:
      return old & data;
    case AtomicOp::Or:
      return old | data;
    case AtomicOp::Xor:
      return old ^ data;
    case AtomicOp::Inc:
      return old >= data ? 0 : old + 1;
    case AtomicOp::Dec:
      return old == 0 || old > data ? data : old - 1;
    case AtomicOp::MaskOr:
      return (old & ~data) | second;
    default:
      WAVECC_UNREACHABLE("an atomic instruction without an operation");
  }
}

template <typename Word>
class AtomicInstruction {
 public:
  AtomicInstruction(Wave& wave, const Step& step, Space space) : wave_(wave), step_(step), space_(space) {
    const isa::MemoryModel model = wave.launch->target.memory_model;
    flushes_ = space == Space::Global && (model == isa::MemoryModel::Gfx9 || model == isa::MemoryModel::Gfx90a);
  }

  void apply(unsigned lane, Word& memory) {
    const Word data = read(step_.src_row[1], lane);
    const Word second = read_second(lane);
    const std::atomic_ref<Word> cell(memory);
    Word old = cell.load(std::memory_order_relaxed);
    Word updated = combine(old, data, second);
    if (space_ == Space::Lds) {
      memory = updated;
    } else {
      while (!cell.compare_exchange_weak(old, updated)) updated = combine(old, data, second);
    }
    if (updated != old) ++wave_.memory_changes;
    if (step_.instruction.dst[0].is_none()) return;
    for (unsigned row = 0; row < kRows; ++row)
      wave_.lane(step_.dst_row + row, lane) = static_cast<uint32_t>(uint64_t{old} >> row * 32);
  }

 private:
  static constexpr unsigned kRows = sizeof(Word) / 4;

  Word read(unsigned row, unsigned lane) const {
    return static_cast<Word>(uint64_t{wave_.lane(row + kRows - 1, lane)} << 32 | wave_.lane(row, lane));
  }

  Word read_second(unsigned lane) const {
    if (step_.info->is_lds()) return step_.instruction.src[2].is_none() ? 0 : read(step_.src_row[2], lane);
    return step_.info->atomic == AtomicOp::CompareSwap ? read(step_.src_row[1] + kRows, lane) : 0;
  }

  Word combine(Word old, Word data, Word second) const {
    const Type type = step_.info->src[1];
    const AtomicOp op = step_.info->atomic;
    if (!isa::is_float(type)) return combine_integers(op, type == Type::I32 || type == Type::I64, old, data, second);
    if constexpr (kRows == 2) {
      return bits_of(combine_floats(op, std::bit_cast<double>(old), std::bit_cast<double>(data)));
    } else {
      if (type != Type::F32) return add_pairs(old, data, type);
      if (flushes_) return bits_of(flushed(combine_floats(op, flushed(as_float(old)), flushed(as_float(data)))));
      return bits_of(combine_floats(op, as_float(old), as_float(data)));
    }
  }

  Wave& wave_;
  const Step& step_;
  Space space_;
  bool flushes_;
};

template <typename Word>
void apply_each(Wave& wave, const Step& step, uint64_t lanes, uint64_t base, const LaneAddresses& addresses,
                Space space) {
  AtomicInstruction<Word> instruction(wave, step, space);
  const uint64_t changes_before = wave.memory_changes;
  for_each_lane(lanes, [&](unsigned lane) {
    if (addresses[lane] % sizeof(Word) != 0)
      throw FaultError(
          FaultKind::Memory,
          formatted("an atomic operation on {} bytes is misaligned, at {:#x}", sizeof(Word), addresses[lane]),
          addresses[lane]);
    instruction.apply(lane, *reinterpret_cast<Word*>(base + addresses[lane]));
  });
  if (wave.memory_changes != changes_before && !step.instruction.dst[0].is_none()) ++wave.acquisitions;
}

}  // namespace

void apply_atomics(Wave& wave, const Step& step, uint64_t lanes, uint64_t base, const LaneAddresses& addresses,
                   Space space) {
  if (step.info->access_bytes == 8) return apply_each<uint64_t>(wave, step, lanes, base, addresses, space);
  apply_each<uint32_t>(wave, step, lanes, base, addresses, space);
}

}  // namespace wavecc::emu
