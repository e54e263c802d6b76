// Taint tracking: by lane in vector registers, and by bit in scalar ones, since those hold lane masks.
#include "runtime/emu/check/unwritten.h"

#include <algorithm>
#include <bit>

#include "runtime/emu/launch.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

using enum isa::Op;

constexpr uint64_t kAll = ~uint64_t{0};

// These may put an undefined value beside a defined one, which a later instruction picks out again.
bool merges_bits(isa::Op op) {
  constexpr isa::Op kMerging[] = {v_and_b32,      v_or_b32,        v_xor_b32,      v_or3_b32,
                                  v_and_or_b32,   v_lshl_or_b32,   v_bfi_b32,      v_perm_b32,
                                  v_alignbit_b32, v_alignbyte_b32, v_pack_b32_f16, v_cvt_pk_rtz_f16_f32};
  return std::find(std::begin(kMerging), std::end(kMerging), op) != std::end(kMerging);
}

}  // namespace

void UnwrittenDataCheck::start_following(const Wave& wave, const Step& load) {
  origin_ = &load;
  rows_.resize(wave.launch->kernel->row_count());
  sgpr_.resize(wave.sgpr.size());
}

void UnwrittenDataCheck::after_load(const Wave& wave, const Step& step) {
  const isa::Operand& loaded = step.instruction.dst[0];
  for (unsigned index = 0; index < loaded.count; ++index) {
    if (loaded.is_sgpr()) {
      if (wave.sgpr[loaded.index + index] != kPoison) continue;
      start_following(wave, step);
      sgpr_[loaded.index + index] = ~0U;
      continue;
    }
    const unsigned row = step.dst_row + index;
    unsigned matches = 0;
    for (unsigned half = 0; half < wave.halves; ++half)
      for (const uint32_t value : wave.rows[half][row].lane) matches += value == kPoison ? 1 : 0;
    if (matches == 0) continue;
    for_each_lane(wave.exec(), [&](unsigned lane) {
      if (wave.lane(row, lane) != kPoison) return;
      start_following(wave, step);
      rows_[row] |= uint64_t{1} << lane;
    });
  }
}

void UnwrittenDataCheck::before_step(const Wave& wave, const Step& step) {
  if (origin_ == nullptr) return;
  if (step.vector_count != 0) {
    follow_vector(wave, step);
  } else if (step.scalar.function != nullptr) {
    follow_scalar(wave, step);
  } else {
    if (step.info->has(isa::kLoad | isa::kStore | isa::kAtomic)) check_address(wave, step);
    if (step.steer != nullptr) check_branch(wave, step);
    follow_other(wave, step);
  }
  const uint64_t undecided = read({.low = isa::kExec, .high = wave.halves == 2 ? uint8_t{isa::kExec + 1} : kZeroSlot});
  if (undecided != 0) report(wave, step, undecided, "a branch");
}

void UnwrittenDataCheck::write(ScalarTarget target, uint64_t bits) {
  sgpr_[target.low] = static_cast<uint32_t>(bits);
  sgpr_[target.high] = static_cast<uint32_t>(bits >> 32);
}

uint64_t UnwrittenDataCheck::tainted_lanes(const VectorSource& source) const {
  if (source.kind == VectorSource::Kind::Register)
    return rows_[source.row] & rows_[source.row + (source.is_wide ? 1 : 0)];
  return source.kind == VectorSource::Kind::Scalar && sgpr_[source.scalar.low] == ~0U ? kAll : 0;
}

uint64_t UnwrittenDataCheck::tainted_result(const Wave& wave, const Step& step,
                                            const VectorOperation& operation) const {
  const isa::Instruction& instruction = step.instruction;
  if (instruction.extension == isa::Extension::Dpp16 || instruction.extension == isa::Extension::Dpp8) return 0;
  const isa::Op op = instruction.is_dual() && &operation != step.vector.data() ? instruction.dual.op : instruction.op;
  if (op == v_cndmask_b32 || op == v_cndmask_b16) {
    const uint64_t second = wave.read(operation.control);
    return (tainted_lanes(operation.src[0]) & ~second) | (tainted_lanes(operation.src[1]) & second) |
           read(operation.control);
  }
  uint64_t any = read(operation.control);
  uint64_t all = kAll;
  for (unsigned slot = 0; slot < operation.source_count; ++slot) {
    any |= tainted_lanes(operation.src[slot]);
    if (operation.src[slot].kind != VectorSource::Kind::Constant) all &= tainted_lanes(operation.src[slot]);
  }
  // The factors of v_mad_u64_u32 are sure to matter, and its addend is not.
  if (op == v_mad_u64_u32) return tainted_lanes(operation.src[0]) | tainted_lanes(operation.src[1]);
  return merges_bits(op) ? any & all : any;
}

void UnwrittenDataCheck::follow_vector(const Wave& wave, const Step& step) {
  const uint64_t exec = wave.exec();
  const std::array<uint64_t, 2> results = {tainted_result(wave, step, step.vector[0]),
                                           step.vector_count == 2 ? tainted_result(wave, step, step.vector[1]) : 0};
  for (unsigned index = 0; index < step.vector_count; ++index) {
    const VectorOperation& operation = step.vector[index];
    const uint64_t tainted = results[index] & exec;
    for (unsigned row = operation.dst_row; row < operation.dst_row + operation.dst_rows; ++row)
      rows_[row] = (rows_[row] & ~exec) | (operation.keeps_other_bits ? tainted & rows_[row] : tainted);
    write(operation.mask_out, tainted);
    if (operation.writes_exec && tainted != 0) report(wave, step, tainted, "a branch");
  }
}

// Runs the instruction with the tainted bits at each extreme, and taints the bits of the result that differ.
void UnwrittenDataCheck::follow_scalar(const Wave& wave, const Step& step) {
  const ScalarOperation& operation = step.scalar;
  const std::array<uint64_t, 3> taint = {read(operation.src[0]), read(operation.src[1]), read(operation.src[2])};
  const bool is_comparison = step.info->condition != isa::Condition::None;
  uint64_t ones = 0;
  uint64_t zeros = 0;
  unsigned sccs =
      is_comparison && (static_cast<uint32_t>(taint[0]) == ~0U || static_cast<uint32_t>(taint[1]) == ~0U) ? 3 : 0;
  for (unsigned extremes = 0; extremes < 4; ++extremes) {
    const auto input = [&](unsigned slot, unsigned bit) {
      const uint64_t value = wave.read(operation.src[slot]);
      return (extremes & bit) != 0 ? value | taint[slot] : value & ~taint[slot];
    };
    bool scc = scc_ ? (extremes & 1) != 0 : wave.scc;
    const uint64_t result = operation.function(input(0, 1), input(1, 2), input(2, 1), scc);
    ones |= result;
    zeros |= ~result;
    sccs |= scc ? 2 : 1;
  }
  const uint64_t tainted = ones & zeros;
  scc_ = sccs == 3;
  write(operation.dst, step.info->has(isa::kWritesExec) ? 0 : tainted);
  if (step.info->has(isa::kWritesExec) && tainted != 0) report(wave, step, tainted, "a branch");
}

void UnwrittenDataCheck::follow_other(const Wave& wave, const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  const bool reads_tainted_lane = instruction.op == v_readfirstlane_b32 && wave.exec() != 0 &&
                                  (rows_[step.src_row[0]] >> std::countr_zero(wave.exec()) & 1) != 0;
  for (const RegisterUse& use : step.writes) {
    if (use.is_vector()) {
      const bool ignores_exec = instruction.op == v_writelane_b32 || step.info->has(isa::kMatrix);
      for (unsigned row = 0; row < use.count; ++row) rows_[step.dst_row + row] &= ignores_exec ? 0 : ~wave.exec();
    } else {
      std::fill_n(&sgpr_[use.first], use.count, reads_tainted_lane ? ~0U : 0);
    }
  }
  if (step.info->has(isa::kWritesScc)) scc_ = false;
}

void UnwrittenDataCheck::check_address(const Wave& wave, const Step& step) {
  uint64_t lanes = 0;
  if (step.instruction.src[0].is_vector()) lanes = rows_[step.src_row[0]];
  if (read(step.scalar.src[step.info->is_smem() ? 0 : 2]) != 0) lanes = kAll;
  if ((lanes & wave.exec()) != 0) report(wave, step, lanes & wave.exec(), "an address");
}

void UnwrittenDataCheck::check_branch(const Wave& wave, const Step& step) {
  const uint64_t vcc = read({.low = isa::kVcc, .high = wave.halves == 2 ? uint8_t{isa::kVcc + 1} : kZeroSlot});
  const bool vcc_decides = step.info->has(isa::kReadsVcc) && vcc != 0 && (wave.lane_mask(isa::kVcc) & ~vcc) == 0;
  if (vcc_decides || (step.info->has(isa::kReadsScc) && scc_))
    report(wave, step, vcc_decides ? vcc : wave.exec(), "a branch");
}

// What follows from the same data would only repeat the finding, so every taint is dropped.
void UnwrittenDataCheck::report(const Wave& wave, const Step& step, uint64_t lanes, const char* what) {
  findings_.add(wave, step, [&] {
    const std::array<uint32_t, 3> thread =
        wave.group->thread_of(wave, lanes == 0 ? 0 : static_cast<unsigned>(std::countr_zero(lanes)));
    return formatted("never-written data decides {} in thread ({}, {}, {}); the latest load of such data is {}", what,
                     thread[0], thread[1], thread[2], describe_step(wave, *origin_));
  });
  std::fill(rows_.begin(), rows_.end(), 0);
  std::fill(sgpr_.begin(), sgpr_.end(), 0);
  scc_ = false;
}

}  // namespace wavecc::emu
