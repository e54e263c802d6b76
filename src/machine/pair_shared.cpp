#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "machine/effects.h"
#include "machine/passes.h"

namespace wavecc::machine {
namespace {

using M = isa::Op;

struct Pairing {
  M single;
  M pair;
  M strided_pair;  // its offsets count 64 elements
  int32_t bytes;
};

constexpr Pairing kPairings[] = {
    {M::ds_load_b32, M::ds_load_2addr_b32, M::ds_load_2addr_stride64_b32, 4},
    {M::ds_load_b64, M::ds_load_2addr_b64, M::ds_load_2addr_stride64_b64, 8},
    {M::ds_store_b32, M::ds_store_2addr_b32, M::ds_store_2addr_stride64_b32, 4},
    {M::ds_store_b64, M::ds_store_2addr_b64, M::ds_store_2addr_stride64_b64, 8},
};
constexpr int32_t kLargestOffset = 255;
// A load's result is live from its partner on, and a store's data until its partner.
constexpr size_t kFurthestPartner = 48;

bool reaches(int32_t first, int32_t second, int32_t unit) {
  return std::min(first, second) >= 0 && first % unit == 0 && second % unit == 0 &&
         std::max(first, second) / unit <= kLargestOffset;
}

class Pairer {
 public:
  explicit Pairer(Function& function) : function_(function) {}

  void pair_block(Block& block) {
    const auto is_single = [](const Instruction& instruction) { return pairing_of(instruction) != nullptr; };
    if (std::ranges::count_if(block.instructions, is_single) < 2) return;
    out_.clear();
    open_.clear();
    rebased_.clear();
    for (const Instruction& instruction : block.instructions) visit(instruction);
    block.instructions.clear();
    for (const Slot& slot : out_) {
      if (slot.rebase) block.instructions.push_back(*slot.rebase);
      if (!slot.is_removed) block.instructions.push_back(slot.instruction);
    }
  }

  void rename_results() {
    if (renamed_.empty()) return;
    auto rename = [&](Operand& operand) {
      if (operand.is_vector() && operand.value < renamed_.size() && renamed_[operand.value] != 0) {
        operand.value = renamed_[operand.value];
      }
    };
    for (Block& block : function_.blocks) {
      for (Phi& phi : block.phis) {
        for (PhiSource& source : phi.sources) rename(source.value);
      }
      for (Instruction& instruction : block.instructions) std::ranges::for_each(instruction.src, rename);
    }
  }

 private:
  struct Slot {
    Instruction instruction;
    std::optional<Instruction> rebase = {};  // goes first
    bool is_removed = false;
  };
  struct Rebased {
    Operand base;
    int32_t bytes = 0;
    Operand sum;
    size_t slot = 0;
  };

  static const Pairing* pairing_of(const Instruction& instruction) {
    if (instruction.kind != Kind::Machine || instruction.has(kOrdered)) return nullptr;
    const Pairing* found = std::ranges::find(kPairings, instruction.op, &Pairing::single);
    return found != std::end(kPairings) ? found : nullptr;
  }

  static bool may_conflict(const Instruction& first, const Instruction& second) {
    if (!first.has_op_flag(isa::kStore) && !second.has_op_flag(isa::kStore)) return false;
    if (first.src[0] != second.src[0] || second.has_op_flag(isa::kTwoAddresses)) return true;
    return first.offset < second.offset + isa::info(second.op).access_bytes &&
           second.offset < first.offset + isa::info(first.op).access_bytes;
  }

  // A load moves up to its partner, so any store in between closes it. A store moves down, over what it cannot touch.
  void visit(const Instruction& instruction) {
    out_.push_back({instruction});
    if (instruction.has(kOrdered)) open_.clear();
    if (!instruction.has_op_flag(isa::kLoad | isa::kStore) || (memory_of(instruction) & kSharedMemory) == 0) return;
    std::erase_if(open_, [&](size_t slot) {
      const Instruction& earlier = out_[slot].instruction;
      const bool blocks_loads = earlier.has_op_flag(isa::kLoad) && instruction.has_op_flag(isa::kStore);
      return slot + kFurthestPartner < out_.size() || blocks_loads || may_conflict(earlier, instruction);
    });
    const Pairing* pairing = pairing_of(instruction);
    if (pairing == nullptr) return;
    for (auto partner = open_.begin(); partner != open_.end(); ++partner) {
      if (!try_to_pair(*partner, *pairing)) continue;
      open_.erase(partner);
      return;
    }
    open_.push_back(out_.size() - 1);
  }

  // A base from which both offsets are in reach, made in `slot` if no earlier one serves.
  const Rebased& rebase(const Instruction& first, const Instruction& second, int32_t unit, size_t slot) {
    for (const Rebased& known : rebased_) {
      if (known.base == first.src[0] && known.slot <= slot &&
          reaches(first.offset - known.bytes, second.offset - known.bytes, unit)) {
        return known;
      }
    }
    constexpr size_t kMostRemembered = 16;
    if (rebased_.size() == kMostRemembered) rebased_.erase(rebased_.begin());
    const int32_t bytes = std::min(first.offset, second.offset);
    const Operand sum = function_.make_temps(OperandKind::Vector);
    out_[slot].rebase = {.op = M::v_add_nc_u32, .dst = {sum}, .src = {constant(bytes), first.src[0]}, .location = first.location};
    return rebased_.emplace_back(Rebased{first.src[0], bytes, sum, slot});
  }

  bool try_to_pair(size_t earlier, const Pairing& pairing) {
    const Instruction first = out_[earlier].instruction;
    const Instruction second = out_.back().instruction;
    if (first.op != second.op || first.src[0] != second.src[0]) return false;
    const int32_t distance = std::abs(first.offset - second.offset);
    const bool is_strided = !reaches(first.offset, second.offset, pairing.bytes) && reaches(0, distance, 64 * pairing.bytes);
    const int32_t unit = is_strided ? 64 * pairing.bytes : pairing.bytes;
    if (!reaches(0, distance, unit)) return false;

    const bool is_load = first.has_op_flag(isa::kLoad);
    const size_t slot = is_load ? earlier : out_.size() - 1;
    Instruction pair{.op = is_strided ? pairing.strided_pair : pairing.pair,
                     .src = {first.src[0], first.src[1], second.src[1]},
                     .location = first.location};
    int32_t moved = 0;
    if (!reaches(first.offset, second.offset, unit)) {
      const Rebased& rebased = rebase(first, second, unit, slot);
      pair.src[0] = rebased.sum;
      moved = rebased.bytes;
    }
    pair.offset = (first.offset - moved) / unit;
    pair.offset1 = static_cast<uint8_t>((second.offset - moved) / unit);
    if (is_load) pair.dst[0] = join_results(first.dst[0], second.dst[0]);
    out_[slot].instruction = pair;
    out_[is_load ? out_.size() - 1 : earlier].is_removed = true;
    return true;
  }

  Operand join_results(Operand first, Operand second) {
    const Operand both = function_.make_temps(OperandKind::Vector, 2 * first.count);
    renamed_.resize(function_.temps.size());
    for (unsigned word = 0; word < first.count; ++word) {
      renamed_[first.value + word] = both.value + word;
      renamed_[second.value + word] = both.value + first.count + word;
    }
    return both;
  }

  Function& function_;
  std::vector<Slot> out_;
  std::vector<size_t> open_;  // slots of the accesses that may still find a partner
  std::vector<Rebased> rebased_;
  std::vector<TempId> renamed_;  // by temporary; 0 if it keeps its name
};

}  // namespace

void pair_shared_accesses(Function& function) {
  Pairer pairer(function);
  for (Block& block : function.blocks) pairer.pair_block(block);
  pairer.rename_results();
}

}  // namespace wavecc::machine
