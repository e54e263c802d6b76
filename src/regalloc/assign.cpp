#include "regalloc/assign.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "machine/assembly.h"
#include "regalloc/occupancy_map.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::regalloc {
namespace {

using machine::TempId;

constexpr uint16_t kNoHint = UINT16_MAX;

// A tuple of groups.
struct Bundle {
  TempId first = 0;
  unsigned size = 1;
  Point start = UINT32_MAX;
  Point end = 0;
  uint16_t hint = kNoHint;
  unsigned failures = 0;
};

bool is_64_bit_shift(const machine::Instruction& instruction) {
  return instruction.is(isa::Op::v_lshlrev_b64) || instruction.is(isa::Op::v_lshrrev_b64) ||
         instruction.is(isa::Op::v_ashrrev_i64);
}

class Assigner {
 public:
  Assigner(const machine::Function& function, const Groups& groups, bool of_vectors, unsigned limit,
           const isa::Target& target, std::vector<uint16_t>& registers)
      : function_(function),
        groups_(groups),
        of_vectors_(of_vectors),
        target_(target),
        registers_(registers),
        occupancy_(groups.live.point_count),
        allocatable_(RegisterSet::every(1, limit)),
        hints_(function.temps.size(), kNoHint),
        is_shift_amount_(function.temps.size()) {
    if (!of_vectors) {
      allocatable_.remove(RegisterSet::every(1, machine::reserved_sgpr_end(target), machine::kFramePointer));
      for (unsigned word = 0; word < target.lane_mask_dwords(); ++word) allocatable_.insert(isa::kVcc + word);
    }
    leave_named_registers(limit);
  }

  bool run() {
    read_constraints();
    for (TempId temp = 0; temp < function_.temps.size(); ++temp) {
      if (function_.temps[temp].is_vector == of_vectors_) registers_[temp] = 0;
    }
    if (!place_all()) return false;
    for (TempId temp = 0; temp < function_.temps.size(); ++temp) {
      if (function_.temps[temp].is_vector == of_vectors_) registers_[temp] = registers_[groups_.leader[temp]];
    }
    return true;
  }

 private:
  void leave_named_registers(unsigned limit) {
    const machine::NamedRegisters named = machine::named_registers(function_, target_);
    if (!named.any()) return;
    if (const unsigned end = named.end_of(named.vgprs); of_vectors_ && end > limit) {
      throw InputError(formatted("assembly names v{}, but '{}' may use only {} vector registers; smaller "
                                 "__launch_bounds__ allow more",
                                 end - 1, function_.name, limit),
                       function_.location);
    }
    RegisterSet taken;
    for (unsigned number = 0; number < machine::NamedRegisters::kCount; ++number)
      if ((of_vectors_ ? named.vgprs : named.sgprs)[number]) taken.insert(number);
    allocatable_.remove(taken);
  }

  // A few bundles that find no room will often find it if they choose earlier.
  bool place_all() {
    constexpr unsigned kMaxRounds = 4;
    constexpr unsigned kMaxFailures = 8;
    std::vector<Bundle> bundles = ordered_bundles();
    for (unsigned round = 1;; ++round) {
      unsigned failures = 0;
      for (Bundle& bundle : bundles) {
        if (place(bundle)) continue;
        if (round == kMaxRounds || ++failures > kMaxFailures) return false;
        ++bundle.failures;
      }
      if (failures == 0) return true;
      occupancy_ = OccupancyMap(groups_.live.point_count);
      std::ranges::stable_sort(bundles, std::greater(), [&](const Bundle& bundle) {
        return std::pair(function_.temps[bundle.first].is_fixed(), bundle.failures);
      });
    }
  }

  void read_constraints() {
    for (const machine::Block& block : function_.blocks) {
      for (const machine::Instruction& instruction : block.instructions) {
        const machine::Operand source = instruction.src[0];
        if (instruction.kind == machine::Kind::Copy && source.kind == instruction.dst[0].kind) {
          hint_if_fixed(source.value, instruction.dst[0].value);
          hint_if_fixed(instruction.dst[0].value, source.value);
        } else if (target_.hazards.shift64_amount && source.is_vector() && is_64_bit_shift(instruction)) {
          is_shift_amount_[groups_.leader[source.value]] = true;
        }
      }
    }
  }

  void hint_if_fixed(TempId fixed, TempId other) {
    if (!function_.temps[fixed].is_fixed()) return;
    const TempId leader = groups_.leader[other];
    const TempId first = function_.temps[leader].tuple_start;
    const unsigned number = function_.temps[fixed].fixed_register;
    if (number >= leader - first) hints_[first] = static_cast<uint16_t>(number - (leader - first));
  }

  // Wide tuples are the hardest to fit, so they go first; single registers then fill the gaps in program order.
  std::vector<Bundle> ordered_bundles() const {
    std::vector<Bundle> bundles;
    for (TempId first = 0; first < function_.temps.size(); first += function_.temps[first].tuple_size) {
      Bundle bundle{.first = first, .size = function_.temps[first].tuple_size, .hint = hints_[first]};
      for (unsigned word = 0; word < bundle.size; ++word) {
        const RangeList& ranges = groups_.live.of_temp[first + word];
        if (ranges.empty()) continue;
        bundle.start = std::min(bundle.start, ranges.front().start);
        bundle.end = std::max(bundle.end, ranges.back().end);
      }
      if (bundle.end != 0) bundles.push_back(bundle);
    }
    std::ranges::sort(bundles, {}, [&](const Bundle& bundle) {
      const unsigned rank = function_.temps[bundle.first].is_fixed() ? 0
                            : bundle.hint != kNoHint                 ? 1
                                                                     : 64 - bundle.size;
      return std::pair(uint64_t{rank} << 32 | bundle.start, bundle.first);
    });
    return bundles;
  }

  RegisterSet possible_starts(const Bundle& bundle) const {
    static const RegisterSet kAligned[] = {RegisterSet::every(1, RegisterSet::kCapacity),
                                           RegisterSet::every(2, RegisterSet::kCapacity),
                                           RegisterSet::every(4, RegisterSet::kCapacity)};
    RegisterSet starts = kAligned[machine::tuple_alignment(of_vectors_, bundle.size, target_) / 2];
    for (unsigned word = 0; word < bundle.size; ++word) {
      RegisterSet free = allocatable_;
      for (const Range& range : groups_.live.of_temp[bundle.first + word]) occupancy_.remove_taken(range, free);
      if (is_shift_amount_[bundle.first + word]) free.remove(RegisterSet::every(8, RegisterSet::kCapacity, 7));
      starts.keep_if_followed_by(free, word);
    }
    return starts;
  }

  // A lane mask in VCC allows the short encodings, but one that stays long would keep the others out.
  bool suits_vcc(const Bundle& bundle) const {
    constexpr Point kBriefly = 24 * kPointsPerInstruction;
    return function_.temps[bundle.first].is_lane_mask && bundle.end - bundle.start <= kBriefly;
  }

  unsigned choose(const Bundle& bundle) const {
    const machine::Temp& temp = function_.temps[bundle.first];
    if (temp.is_fixed()) return temp.fixed_register;
    const RegisterSet starts = possible_starts(bundle);
    if (starts.contains(bundle.hint)) return bundle.hint;
    if (!of_vectors_ && suits_vcc(bundle) && starts.contains(isa::kVcc)) return isa::kVcc;
    const unsigned lowest = starts.lowest();
    return !of_vectors_ && lowest >= isa::kVcc ? RegisterSet::kCapacity : lowest;
  }

  bool place(const Bundle& bundle) {
    const unsigned start = choose(bundle);
    if (start == RegisterSet::kCapacity) return false;
    for (unsigned word = 0; word < bundle.size; ++word) {
      registers_[bundle.first + word] = static_cast<uint16_t>(start + word);
      for (const Range& range : groups_.live.of_temp[bundle.first + word]) occupancy_.take(range, start + word);
    }
    return true;
  }

  const machine::Function& function_;
  const Groups& groups_;
  bool of_vectors_;
  const isa::Target& target_;
  std::vector<uint16_t>& registers_;
  OccupancyMap occupancy_;
  RegisterSet allocatable_;
  std::vector<uint16_t> hints_;  // by a tuple's first temporary
  std::vector<bool> is_shift_amount_;
};

}  // namespace

bool assign_registers(const machine::Function& function, const Groups& groups, bool of_vectors, unsigned limit,
                      const isa::Target& target, std::vector<uint16_t>& registers) {
  registers.resize(function.temps.size());
  return Assigner(function, groups, of_vectors, limit, target, registers).run();
}

}  // namespace wavecc::regalloc
