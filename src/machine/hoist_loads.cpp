// The scheduler. Instructions keep their order, except that whenever the wave is about to wait for a load, the later
// loads that could start already are issued first, each with the few instructions that compute its address.
#include <algorithm>
#include <span>
#include <vector>

#include "machine/effects.h"
#include "machine/passes.h"
#include "machine/pressure_estimate.h"

namespace wavecc::machine {
namespace {

using Registers = std::array<int, 2>;  // SGPRs, VGPRs

constexpr uint32_t kNone = UINT32_MAX;
constexpr size_t kLoadsConsidered = 24;
constexpr size_t kLongestAddressComputation = 16;
constexpr int kMostRegistersAhead = 48;

bool is_load(const Instruction& instruction) {
  return instruction.has_op_flag(isa::kLoad) || (instruction.kind == Kind::Machine && instruction.has(kUnchanging));
}

class RegionScheduler {
 public:
  explicit RegionScheduler(const Function& function) : function_(function), definer_(function.temps.size(), kNone) {}

  // No instruction of `region` is kOrdered.
  void schedule(std::span<Instruction> region, Registers allowance) {
    if (region.size() < 2 || std::none_of(region.begin() + 1, region.end(), is_load)) return;
    region_ = region;
    allowance_ = allowance;
    analyse();
    hoist_what_is_ready();
    for (uint32_t index = 0; index < region.size(); ++index) {
      if (!nodes_[index].is_placed && !nodes_[index].is_within_scc_use && would_wait(index)) hoist_what_is_ready();
      if (nodes_[index].is_placed) {
        charge(index, +1);
        continue;
      }
      for_each_producer(index, [&](uint32_t producer) { nodes_[producer].is_in_flight = false; });
      place(index);
    }
    for (const Instruction& instruction : region) for_each_temp(instruction.dst, [&](TempId temp) { definer_[temp] = kNone; });
    std::ranges::copy(out_, region.begin());
  }

 private:
  struct Node {
    uint32_t after_store = kNone;  // for a load: the last store before it that it may read
    // An instruction that sets SCC and those that read it move together, or not at all.
    uint32_t previous_in_scc_use = kNone;
    uint32_t next_in_scc_use = kNone;
    bool is_within_scc_use = false;
    bool is_pinned = false;
    bool is_placed = false;
    bool is_in_flight = false;
  };

  template <typename Visit>
  void for_each_producer(uint32_t index, Visit visit) const {
    for_each_temp(region_[index].src, [&](TempId temp) {
      if (definer_[temp] != kNone) visit(definer_[temp]);
    });
  }

  void analyse() {
    nodes_.assign(region_.size(), {});
    loads_.clear();
    out_.clear();
    next_load_ = 0;
    std::array<uint32_t, 3> last_store = {kNone, kNone, kNone};
    uint32_t last_scc_user = kNone;
    for (uint32_t index = 0; index < region_.size(); ++index) {
      const Instruction& instruction = region_[index];
      Node& node = nodes_[index];
      auto pin_if_fixed = [&](TempId temp) { node.is_pinned |= function_.temps[temp].is_fixed(); };
      for_each_temp(instruction.src, pin_if_fixed);
      for_each_temp(instruction.dst, pin_if_fixed);
      for_each_temp(instruction.dst, [&](TempId temp) { definer_[temp] = index; });
      if (reads_scc(instruction)) link_scc_use(last_scc_user, index);
      if (reads_scc(instruction) || writes_scc(instruction)) last_scc_user = index;
      if (is_load(instruction)) loads_.push_back(index);
      if (!instruction.has_op_flag(isa::kLoad | isa::kStore) || instruction.has(kUnchanging)) continue;
      for (unsigned kind = 0; kind < last_store.size(); ++kind) {
        if ((memory_of(instruction) >> kind & 1) == 0) continue;
        if (instruction.has_op_flag(isa::kStore)) {
          last_store[kind] = index;
        } else if (last_store[kind] + 1 > node.after_store + 1) {
          node.after_store = last_store[kind];
        }
      }
    }
  }

  void link_scc_use(uint32_t previous, uint32_t reader) {
    nodes_[previous].next_in_scc_use = reader;
    nodes_[reader].previous_in_scc_use = previous;
    for (uint32_t index = previous + 1; index <= reader; ++index) nodes_[index].is_within_scc_use = true;
  }

  bool would_wait(uint32_t index) const {
    bool waits = false;
    for_each_producer(index, [&](uint32_t producer) { waits |= nodes_[producer].is_in_flight; });
    return waits;
  }

  // A result holds its registers from where it is hoisted to until where it came from.
  void charge(uint32_t index, int sign) {
    for_each_temp(region_[index].dst, [&](TempId temp) { allowance_[function_.temps[temp].is_vector] += sign; });
  }

  void place(uint32_t index) {
    nodes_[index].is_placed = true;
    nodes_[index].is_in_flight = is_load(region_[index]);
    out_.push_back(region_[index]);
  }

  // Collects in `slice_` what must move with the load. Fails if any of that would have to wait.
  bool find_slice(uint32_t load) {
    if (nodes_[load].after_store != kNone && !nodes_[nodes_[load].after_store].is_placed) return false;
    slice_ = {load};
    bool is_blocked = false;
    auto include = [&](uint32_t index) {
      if (index == kNone) return;
      const Node& node = nodes_[index];
      is_blocked |= node.is_placed ? node.is_in_flight : node.is_pinned || is_load(region_[index]);
      if (!node.is_placed && !slice_.contains(index)) slice_.push_back(index);
    };
    for (size_t next = 0; next < slice_.size() && !is_blocked; ++next) {
      const uint32_t index = slice_[next];
      for_each_producer(index, include);
      include(nodes_[index].previous_in_scc_use);
      include(nodes_[index].next_in_scc_use);
      is_blocked |= slice_.size() > kLongestAddressComputation;
    }
    return !is_blocked;
  }

  void hoist_what_is_ready() {
    while (next_load_ < loads_.size() && nodes_[loads_[next_load_]].is_placed) ++next_load_;
    for (size_t next = next_load_; next < std::min(loads_.size(), next_load_ + kLoadsConsidered); ++next) {
      if (nodes_[loads_[next]].is_placed || !find_slice(loads_[next])) continue;
      const Registers before = allowance_;
      for (const uint32_t index : slice_) charge(index, -1);
      if (allowance_[0] < 0 || allowance_[1] < 0) {
        allowance_ = before;
        return;
      }
      std::ranges::sort(slice_);
      for (const uint32_t index : slice_) place(index);
    }
  }

  const Function& function_;
  std::vector<uint32_t> definer_;  // by temporary: its instruction, if that is in the region
  std::span<Instruction> region_;
  Registers allowance_ = {};
  std::vector<Node> nodes_;
  std::vector<uint32_t> loads_;
  size_t next_load_ = 0;
  SmallVector<uint32_t, 24> slice_;
  std::vector<Instruction> out_;
};

// As many registers as leave the occupancy where the function's own needs put it.
Registers register_budget(const std::vector<Registers>& pressure, const isa::Target& target, unsigned vgpr_limit) {
  constexpr int kLeftForTuples = 4;
  constexpr int kScalarBudget = 80;
  int peak = 0;
  for (const Registers& of_block : pressure) peak = std::max(peak, of_block[1]);
  const unsigned needed = std::min<unsigned>(peak + 2 * kLeftForTuples, vgpr_limit);
  const unsigned waves = isa::occupancy(target, {.vgprs = needed}).waves_per_simd;
  constexpr unsigned kEnoughWaves = 8;
  const unsigned wanted_waves = target.is_gfx9() ? std::min(waves, kEnoughWaves) : waves;
  return {kScalarBudget, static_cast<int>(std::min(vgpr_limit, isa::vgpr_budget(target, wanted_waves))) - kLeftForTuples};
}

}  // namespace

void hoist_loads(Function& function, const isa::Target& target, unsigned vgpr_limit) {
  const std::vector<Registers> pressure = estimate_pressure(function);
  const Registers budget = register_budget(pressure, target, vgpr_limit);
  RegionScheduler scheduler(function);
  for (size_t index = 0; index < function.blocks.size(); ++index) {
    Registers allowance = {};
    for (const size_t file : {0, 1}) allowance[file] = std::clamp(budget[file] - pressure[index][file], 0, kMostRegistersAhead);
    std::vector<Instruction>& instructions = function.blocks[index].instructions;
    auto start = instructions.begin();
    for (auto end = start; end != instructions.end(); ++end) {
      if (!end->has(kOrdered) && end->kind != Kind::Input) continue;
      scheduler.schedule({start, end}, allowance);
      start = end + 1;
    }
  }
}

}  // namespace wavecc::machine
