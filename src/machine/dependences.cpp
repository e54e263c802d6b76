#include "machine/dependences.h"

#include <algorithm>
#include <utility>

#include "machine/effects.h"
#include "support/error.h"

namespace wavecc::machine {

bool is_load(const Instruction& instruction) {
  return instruction.has_op_flag(isa::kLoad) || (instruction.kind == Kind::Machine && instruction.has(kUnchanging));
}

// A GFX9 wave issues every fourth clock, which hides the ALU's latency; only its hazards are worth spacing out.
// On GFX11 the figures leave room for two instructions to share a slot.
unsigned result_latency(const Instruction& instruction, const isa::Target& target) {
  if (instruction.kind != Kind::Machine) return 0;
  const isa::OpInfo& info = isa::info(instruction.op);
  const unsigned clocks_per_slot = target.is_gfx9() ? 4 : 1;
  if (info.is_vmem()) return 480 / clocks_per_slot;
  if (info.is_lds() || info.is_smem()) return 96 / clocks_per_slot;
  if (target.is_gfx9())
    return info.is_valu() && (instruction.dst[0].is_scalar() || info.has(isa::kTranscendental)) ? 3 : 1;
  if (info.is_salu()) return 2;
  return info.has(isa::kTranscendental) || instruction.dst[0].count > 1 ? 12 : 7;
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

void Dependences::order_memory(const Instruction& access, uint32_t unit) {
  const bool stores = access.has_op_flag(isa::kStore);
  for (unsigned kind = 0; kind < memories_.size(); ++kind) {
    if ((memory_of(access) >> kind & 1) == 0) continue;
    MemoryState& memory = memories_[kind];
    // An unchanging load may go above earlier stores, but a later store may still overwrite what it reads.
    if (!access.has(kUnchanging)) depend(memory.last_store, unit, 0);
    if (!stores) {
      memory.loads_since.push_back(unit);
      continue;
    }
    for (const uint32_t load : memory.loads_since) depend(load, unit, 0);
    memory.loads_since.clear();
    memory.last_store = unit;
  }
}

void Dependences::build(std::span<const Instruction> region) {
  form_units(region);
  edges.clear();
  memories_ = {};
  for (uint32_t unit = 0; unit < units.size(); ++unit) {
    for (const Instruction& instruction : region.subspan(units[unit].first, units[unit].end - units[unit].first)) {
      for_each_temp(instruction.src,
                    [&](TempId temp) { depend(producers_[temp].unit, unit, producers_[temp].latency); });
      const unsigned latency = result_latency(instruction, target_);
      for_each_temp(instruction.dst, [&](TempId temp) { producers_[temp] = {unit, latency}; });
      if (instruction.has_op_flag(isa::kLoad | isa::kStore)) order_memory(instruction, unit);
    }
  }
  for (const Instruction& instruction : region)
    for_each_temp(instruction.dst, [&](TempId temp) { producers_[temp] = {}; });
}

}  // namespace wavecc::machine
