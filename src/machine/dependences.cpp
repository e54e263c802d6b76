#include "machine/dependences.h"

#include <algorithm>
#include <utility>

#include "machine/effects.h"
#include "support/error.h"

namespace wavecc::machine {

std::vector<std::span<Instruction>> regions_of(Block& block, const Function& function) {
  constexpr ptrdiff_t kShortestWorthOrdering = 3;
  auto is_fixed = [&](Operand operand) { return operand.is_temp() && function.temps[operand.value].is_fixed(); };
  std::vector<std::span<Instruction>> regions;
  auto start = block.instructions.begin();
  for (auto end = start; end != block.instructions.end(); ++end) {
    // These copies stay where they are, so that the fixed registers are held no longer than need be.
    const bool moves_arguments = is_fixed(end->src[0]) || (end->dst[0].is_vector() && is_fixed(end->dst[0]));
    if (!end->has(kOrdered) && end->kind != Kind::Input && !moves_arguments) continue;
    if (end - start >= kShortestWorthOrdering) regions.emplace_back(start, end);
    if (end->kind == Kind::LogicalEnd) break;
    start = end + 1;
  }
  return regions;
}

std::vector<int> count_uses(const Function& function) {
  std::vector<int> uses(function.temps.size());
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions)
      for_each_temp(instruction.src, [&](TempId temp) { ++uses[temp]; });
    for (const Phi& phi : block.phis) {
      for (const PhiSource& source : phi.sources)
        if (source.value.is_temp()) ++uses[source.value.value];
    }
  }
  return uses;
}

bool is_load(const Instruction& instruction) {
  return instruction.has_op_flag(isa::kLoad) || (instruction.kind == Kind::Machine && instruction.has(kUnchanging));
}

namespace {

// A GFX9 wave issues every fourth clock, which hides the ALU's latency. Only the wait states that
// finish/wait_states.cpp would pad are worth filling.
unsigned wait_states_between(const Instruction& producer, const Instruction& user, const isa::Target& target) {
  constexpr unsigned kAfterMatrix = 3;
  const isa::OpInfo& info = isa::info(producer.op);
  if (!info.is_valu()) return 0;
  if (info.has(isa::kMatrix) || (info.has(isa::kDot) && target.hazards.dot_result)) {
    const bool only_accumulates = user.is(producer.op) && user.src[2] == producer.dst[0];
    return only_accumulates ? 0 : info.passes + kAfterMatrix;
  }
  if (producer.dst[0].is_scalar() || info.has(isa::kTranscendental) || user.has(kDpp)) return 2;
  return target.hazards.valu_forwarding && info.format == isa::Format::VOP3P ? 1 : 0;
}

// In issue slots of one wave. With VOPD the figures leave room for two instructions to share a slot.
unsigned latency_between(const Instruction& producer, const Instruction& user, const isa::Target& target) {
  if (producer.kind != Kind::Machine) return 0;
  const isa::OpInfo& info = isa::info(producer.op);
  const unsigned clocks_per_slot = target.family->issue_clocks;
  if (info.is_vmem()) return 480 / clocks_per_slot;
  if (info.is_lds() || info.is_smem()) return 96 / clocks_per_slot;
  if (clocks_per_slot > 1) return 1 + wait_states_between(producer, user, target);
  if (info.is_salu()) return 2;
  return info.has(isa::kTranscendental) || producer.dst[0].count > 1 ? 12 : target.family->dual_issue ? 7 : 5;
}

}  // namespace

Dependences::Dependences(const Function& function, const isa::Target& target)
    : function_(function),
      target_(target),
      producers_(function.temps.size()),
      carried_of_(function.temps.size(), kNone) {
  for (BlockIndex block = 0; block < function.blocks.size(); ++block) {
    for (const Phi& phi : function.blocks[block].phis) {
      for (const PhiSource& source : phi.sources) {
        if (source.block < block || !source.value.is_temp()) continue;
        carried_of_[phi.dst.value] = carried_of_[source.value.value] = carried_.size();
        carried_.push_back({phi.dst.value});
      }
    }
  }
}

void Dependences::form_units(std::span<const Instruction> region) {
  units.clear();
  uint32_t scc_setter = kNone;
  uint32_t fixed_setter = kNone;
  for (uint32_t index = 0; index < region.size(); ++index) {
    const Instruction& instruction = region[index];
    uint32_t first = reads_scc(instruction) ? scc_setter : index;
    WAVECC_ASSERT(first != kNone);
    if (writes_scc(instruction)) scc_setter = index;
    if (instruction.src[3].is_temp()) first = std::exchange(fixed_setter, kNone);
    if (fixed_setter == kNone && instruction.dst[0].is_scalar() &&
        function_.temps[instruction.dst[0].value].is_fixed()) {
      fixed_setter = index;
    }
    for (; !units.empty() && units.back().end > first; units.pop_back()) first = std::min(first, units.back().first);
    units.push_back({.first = first, .end = index + 1});
  }
}

void Dependences::depend(uint32_t from, uint32_t to, unsigned latency) {
  if (from == kNone || from == to) return;
  edges.push_back({to, latency, units[from].first_edge});
  units[from].first_edge = static_cast<uint32_t>(edges.size() - 1);
  ++units[to].unmet;
}

// The latest that the load must follow.
uint32_t Dependences::last_store_before(const MemoryState& memory, const Instruction& load) const {
  constexpr ptrdiff_t kMaxStoresPassed = 32;
  for (auto store = memory.stores.rbegin(); store != memory.stores.rend(); ++store) {
    if (load.reference == 0 || store->reference == 0 || store - memory.stores.rbegin() == kMaxStoresPassed ||
        function_.places[load.reference - 1].may_overlap(function_.places[store->reference - 1]))
      return store->unit;
  }
  return kNone;
}

// A load may go above the stores that cannot change what it reads. No store goes above a load, which would gain little.
void Dependences::order_memory(const Instruction& access, uint32_t unit) {
  for (unsigned kind = 0; kind < memories_.size(); ++kind) {
    if ((memory_of(access) >> kind & 1) == 0) continue;
    MemoryState& memory = memories_[kind];
    if (!access.has_op_flag(isa::kStore)) {
      if (!access.has(kUnchanging)) depend(last_store_before(memory, access), unit, 0);
      memory.loads_since.push_back(unit);
      continue;
    }
    if (!memory.stores.empty()) depend(memory.stores.back().unit, unit, 0);
    for (const uint32_t load : memory.loads_since) depend(load, unit, 0);
    memory.loads_since.clear();
    memory.stores.push_back({unit, access.reference});
  }
}

// A loop variable's next value stays after the readers of its present one. The two can then share a register, and the
// back edge needs no copy.
void Dependences::order_update(const Instruction& instruction, uint32_t unit) {
  for_each_temp(instruction.src, [&](TempId temp) {
    if (carried_of_[temp] != kNone && carried_[carried_of_[temp]].phi == temp)
      carried_[carried_of_[temp]].readers.push_back(unit);
  });
  if (is_load(instruction)) return;
  for_each_temp(instruction.dst, [&](TempId temp) {
    if (carried_of_[temp] == kNone) return;
    for (const uint32_t reader : carried_[carried_of_[temp]].readers) depend(reader, unit, 0);
  });
}

void Dependences::build(std::span<const Instruction> region) {
  form_units(region);
  edges.clear();
  memories_ = {};
  for (uint32_t unit = 0; unit < units.size(); ++unit) {
    for (const Instruction& instruction : region.subspan(units[unit].first, units[unit].end - units[unit].first)) {
      for_each_temp(instruction.src, [&](TempId temp) {
        const Producer producer = producers_[temp];
        if (producer.unit != kNone)
          depend(producer.unit, unit, latency_between(*producer.instruction, instruction, target_));
      });
      for_each_temp(instruction.dst, [&](TempId temp) { producers_[temp] = {unit, &instruction}; });
      if (instruction.has_op_flag(isa::kLoad | isa::kStore)) order_memory(instruction, unit);
      if (!carried_.empty()) order_update(instruction, unit);
    }
  }
  for (const Instruction& instruction : region) {
    for_each_temp(instruction.dst, [&](TempId temp) { producers_[temp] = {}; });
    for_each_temp(instruction.src, [&](TempId temp) {
      if (carried_of_[temp] != kNone) carried_[carried_of_[temp]].readers.clear();
    });
  }
}

}  // namespace wavecc::machine
