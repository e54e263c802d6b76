// What must come before what among a run of instructions, and how long each result takes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "isa/target.h"
#include "machine/machine_ir.h"

namespace wavecc::machine {

// Whether its result comes back through a memory counter.
bool is_load(const Instruction& instruction);

// The runs of a block's instructions within which they may be reordered.
std::vector<std::span<Instruction>> regions_of(Block& block, const Function& function);
// By temporary, phis included.
std::vector<int> count_uses(const Function& function);

// Instructions that move as one: usually a single one, but SCC and fixed registers must not be disturbed between the
// instruction that sets them and those that read them.
struct Unit {
  uint32_t first = 0;
  uint32_t end = 0;
  uint32_t unmet = 0;  // dependences on other units
  uint32_t first_edge = UINT32_MAX;
};

struct Edge {
  uint32_t to = 0;
  uint32_t latency = 0;
  uint32_t next = UINT32_MAX;  // from the same unit
};

class Dependences {
 public:
  Dependences(const Function& function, const isa::Target& target);

  void build(std::span<const Instruction> region);
  std::span<const Instruction> instructions_of(uint32_t unit, std::span<const Instruction> region) const {
    return region.subspan(units[unit].first, units[unit].end - units[unit].first);
  }

  std::vector<Unit> units;  // in their original order
  std::vector<Edge> edges;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  struct Producer {
    uint32_t unit = kNone;
    const Instruction* instruction = nullptr;
  };
  // A loop's phi, and the value that it takes on the next trip.
  struct Carried {
    TempId phi;
    SmallVector<uint32_t, 4> readers = {};  // the units so far that read the phi
  };
  struct Access {
    uint32_t unit;
    uint32_t reference;
  };
  // Stores keep their order, so following one is following all those before it.
  struct MemoryState {
    std::vector<Access> stores;
    std::vector<uint32_t> loads_since;  // the last of them
  };

  void form_units(std::span<const Instruction> region);
  void depend(uint32_t from, uint32_t to, unsigned latency);
  uint32_t last_store_before(const MemoryState& memory, const Instruction& load) const;
  void order_update(const Instruction& instruction, uint32_t unit);
  void order_memory(const Instruction& access, uint32_t unit);

  const Function& function_;
  const isa::Target& target_;
  std::vector<Producer> producers_;  // by temporary, for those that the region defines
  std::vector<Carried> carried_;
  std::vector<uint32_t> carried_of_;  // by temporary, for both of the two
  std::array<MemoryState, 3> memories_;
};

}  // namespace wavecc::machine
