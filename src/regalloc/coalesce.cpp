#include "regalloc/coalesce.h"

#include <algorithm>
#include <numeric>

namespace wavecc::regalloc {
namespace {

using machine::TempId;

struct Affinity {
  unsigned priority = 0;
  TempId first = 0;
  TempId second = 0;
};

// A multiply-add that overwrites its addend has a shorter encoding, and only that one can be dual-issued.
bool prefers_accumulating(const machine::Instruction& instruction) {
  return (instruction.is(isa::Op::v_fma_f32) || instruction.is(isa::Op::v_fma_f64) ||
          instruction.is(isa::Op::v_pk_fma_f32)) &&
         instruction.src[2].is_vector();
}

std::vector<Affinity> collect_affinities(const machine::Function& function, bool of_vectors) {
  const machine::OperandKind kind = of_vectors ? machine::OperandKind::Vector : machine::OperandKind::Scalar;
  std::vector<Affinity> affinities;
  for (const machine::Block& block : function.blocks) {
    for (const machine::Instruction& instruction : block.instructions) {
      if (instruction.dst[0].kind != kind) continue;
      if (instruction.kind == machine::Kind::Copy && instruction.src[0].kind == kind) {
        const bool starts_phi = function.temps[instruction.src[0].value].is_phi_carrier;
        const unsigned priority = 1 + 2 * block.loop_depth + (starts_phi ? 1 : 0);
        affinities.push_back({priority, instruction.dst[0].value, instruction.src[0].value});
      } else if (prefers_accumulating(instruction)) {
        affinities.push_back({0, instruction.dst[0].value, instruction.src[2].value});
      }
    }
  }
  std::ranges::stable_sort(affinities, std::ranges::greater(), &Affinity::priority);
  return affinities;
}

class Coalescer {
 public:
  Coalescer(const machine::Function& function, bool of_vectors, const isa::Target& target)
      : temps_(function.temps), target_(target) {
    groups_.live = compute_live_ranges(function, of_vectors);
    groups_.leader.resize(temps_.size());
    std::iota(groups_.leader.begin(), groups_.leader.end(), 0);
  }

  // The narrower tuple moves into the wider, whole.
  void try_to_join(TempId first, TempId second) {
    if (!is_free(first) || !is_free(second)) return;
    TempId wide = find(first);
    TempId narrow = find(second);
    if (temps_[wide].tuple_start == temps_[narrow].tuple_start) return;
    if (temps_[wide].tuple_size < temps_[narrow].tuple_size) std::swap(wide, narrow);
    const TempId from = temps_[narrow].tuple_start;
    const unsigned size = temps_[narrow].tuple_size;
    const int offset = static_cast<int>(wide - temps_[wide].tuple_start) - static_cast<int>(narrow - from);
    if (offset < 0 || offset + size > temps_[wide].tuple_size) return;
    if (offset % machine::tuple_alignment(temps_[wide].is_vector, size, target_) != 0) return;

    const TempId to = temps_[wide].tuple_start + offset;
    std::vector<RangeList>& ranges = groups_.live.of_temp;
    for (unsigned word = 0; word < size; ++word) {
      if (!can_share_register(ranges[to + word], ranges[from + word])) return;
    }
    for (unsigned word = 0; word < size; ++word) {
      absorb_ranges(ranges[to + word], ranges[from + word]);
      groups_.leader[from + word] = to + word;
    }
  }

  // Must come before any other join of the result, while its first range is still its own definition.
  void try_to_accumulate_in_place(const machine::Instruction& instruction) {
    const machine::Operand result = instruction.dst[0];
    const machine::Operand addend = instruction.src[2];
    if (result.count != temps_[result.value].tuple_size) return;
    auto move_start = [&](int points) {
      for (unsigned word = 0; word < result.count; ++word)
        groups_.live.of_temp[result.value + word].front().start += points;
    };
    move_start(1);
    try_to_join(addend.value, result.value);
    if (find(addend.value) != find(result.value)) move_start(-1);
  }

  void forget_spilled_ranges() {
    for (TempId temp = 0; temp < temps_.size(); ++temp) {
      if (temps_[temp].is_spilled()) groups_.live.of_temp[temp].clear();
    }
  }

  Groups finish() {
    for (TempId temp = 0; temp < temps_.size(); ++temp) groups_.leader[temp] = find(temp);
    return std::move(groups_);
  }

 private:
  bool is_free(TempId temp) const { return !temps_[temp].is_fixed() && !temps_[temp].is_spilled(); }

  TempId find(TempId temp) {
    std::vector<TempId>& leader = groups_.leader;
    while (leader[temp] != temp) temp = leader[temp] = leader[leader[temp]];
    return temp;
  }

  const std::vector<machine::Temp>& temps_;
  const isa::Target& target_;
  Groups groups_;
};

}  // namespace

Groups coalesce(const machine::Function& function, bool of_vectors, const isa::Target& target) {
  Coalescer coalescer(function, of_vectors, target);
  coalescer.forget_spilled_ranges();
  for (const machine::Block& block : function.blocks) {
    for (const machine::Instruction& instruction : block.instructions) {
      if (of_vectors && instruction.has(machine::kMayOverwriteAddend))
        coalescer.try_to_accumulate_in_place(instruction);
    }
  }
  for (const Affinity& affinity : collect_affinities(function, of_vectors)) {
    coalescer.try_to_join(affinity.first, affinity.second);
  }
  return coalescer.finish();
}

}  // namespace wavecc::regalloc
