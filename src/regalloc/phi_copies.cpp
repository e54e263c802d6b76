#include "regalloc/phi_copies.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "support/error.h"

namespace wavecc::regalloc {
namespace {

using machine::Instruction;
using machine::Operand;

struct EdgeCopy {
  Operand carrier;
  Operand source;
  machine::TempId phi = 0;
};

// A carrier can share its phi's register only if the phi's old value is dead when the carrier is set. So the copies
// that read a phi go before the copy that feeds it, as far as cycles allow.
class CopyOrder {
 public:
  explicit CopyOrder(size_t temp_count) : readers_(temp_count), feeder_(temp_count, kNone) {}

  std::vector<Instruction> arrange(const std::vector<EdgeCopy>& copies, SourceLocation location) {
    for (size_t index = 0; index < copies.size(); ++index) {
      feeder_[copies[index].phi] = static_cast<uint32_t>(index);
      if (copies[index].source.is_temp()) ++readers_[copies[index].source.value];
    }
    std::vector<Instruction> ordered;
    for (const bool breaks_cycles : {false, true}) {
      for (const EdgeCopy& copy : copies) {
        if (breaks_cycles || readers_[copy.phi] == 0) emit_chain(copies, copy.phi, location, ordered);
      }
    }
    return ordered;
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  void emit_chain(const std::vector<EdgeCopy>& copies, machine::TempId phi, SourceLocation location,
                  std::vector<Instruction>& ordered) {
    while (feeder_[phi] != kNone) {
      const EdgeCopy& copy = copies[std::exchange(feeder_[phi], kNone)];
      ordered.push_back(machine::make_copy(copy.carrier, copy.source, location));
      if (!copy.source.is_temp() || --readers_[copy.source.value] != 0) return;
      phi = copy.source.value;
    }
  }

  std::vector<uint32_t> readers_;
  std::vector<uint32_t> feeder_;
};

// The phis of one tuple get a tuple of carriers, so that the two can be coalesced whole.
Operand make_carrier(machine::Function& function, Operand phi, Operand& last_phi_tuple, Operand& last_carriers) {
  const machine::Temp temp = function.temps[phi.value];
  if (last_phi_tuple.is_none() || last_phi_tuple.value != temp.tuple_start) {
    last_phi_tuple = {phi.kind, temp.tuple_size, temp.tuple_start};
    last_carriers = function.make_temps(phi.kind, temp.tuple_size);
  }
  const Operand carrier = last_carriers.word(phi.value - temp.tuple_start);
  function.temps[carrier.value].is_phi_carrier = true;
  return carrier;
}

void insert_edge_copies(machine::Block& block, const std::vector<EdgeCopy>& copies, bool are_vectors,
                        CopyOrder& order) {
  if (copies.empty()) return;
  std::vector<Instruction>& body = block.instructions;
  auto position = body.end();
  if (are_vectors) {
    position = std::ranges::find(body, machine::Kind::LogicalEnd, &Instruction::kind);
    WAVECC_ASSERT(position != body.end());
  }
  const std::vector<Instruction> ordered =
      order.arrange(copies, body.empty() ? SourceLocation{} : body.back().location);
  body.insert(position, ordered.begin(), ordered.end());
}

}  // namespace

void replace_phis_with_copies(machine::Function& function) {
  CopyOrder order(function.temps.size());
  std::vector<std::array<std::vector<EdgeCopy>, 2>> edge_copies(function.blocks.size());
  for (machine::Block& block : function.blocks) {
    std::vector<Instruction> entry_copies;
    Operand last_phi_tuple;
    Operand last_carriers;
    for (const machine::Phi& phi : block.phis) {
      WAVECC_ASSERT(phi.sources.size() == block.predecessors(phi.dst.is_vector()).size());
      const Operand carrier = make_carrier(function, phi.dst, last_phi_tuple, last_carriers);
      entry_copies.push_back(machine::make_copy(phi.dst, carrier, {}));
      for (const machine::PhiSource& source : phi.sources) {
        edge_copies[source.block][phi.dst.is_vector()].push_back({carrier, source.value, phi.dst.value});
      }
    }
    block.instructions.insert(block.instructions.begin(), entry_copies.begin(), entry_copies.end());
    block.phis.clear();
  }
  for (size_t index = 0; index < function.blocks.size(); ++index) {
    for (const bool are_vectors : {true, false}) {
      insert_edge_copies(function.blocks[index], edge_copies[index][are_vectors], are_vectors, order);
    }
  }
}

}  // namespace wavecc::regalloc
