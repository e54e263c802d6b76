#include "machine/verify.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "machine/effects.h"
#include "support/format.h"

namespace wavecc::machine {
namespace {

// Each check gives what is wrong, or null.
using Fault = const char*;

class Verifier {
 public:
  Verifier(const Function& function, const isa::Target& target)
      : function_(function), target_(target), home_(function.temps.size(), kNoBlock) {}

  std::string find_fault() {
    if (function_.blocks.empty()) return "there is no block";
    if (!std::ranges::all_of(function_.places, [](const MemoryPlace& place) { return place.object < kMaxObjects; }))
      return "a place names an object that is out of range";
    for (block_ = 0; block_ < function_.blocks.size(); ++block_)
      if (const Fault fault = check_edges()) return formatted("b{} {}", block_, fault);
    for (block_ = 0; block_ < function_.blocks.size(); ++block_) {
      const Block& block = function_.blocks[block_];
      for (const Phi& phi : block.phis)
        if (const Fault fault = check_phi(phi)) return formatted("a phi of b{} {}", block_, fault);
      is_scc_set_ = has_ended_ = false;
      for (size_t index = 0; index < block.instructions.size(); ++index)
        if (const Fault fault = check(block.instructions[index]))
          return formatted("instruction {} of b{} {}", index, block_, fault);
      if (branches_on_scc(block) && !is_scc_set_) return formatted("b{} branches on SCC without setting it", block_);
    }
    return find_undefined_use();
  }

 private:
  Fault check_edges() const {
    const Block& block = function_.blocks[block_];
    if ((block.taken == kNoBlock) != (block.branch == isa::Op::none)) return "has half a branch";
    if (block.taken != kNoBlock && !isa::info(block.branch).has(isa::kBranch)) return "branches by what is no branch";
    for (const BlockIndex successor : {block.taken, block.next}) {
      if (successor == kNoBlock) continue;
      if (successor >= function_.blocks.size() || !function_.blocks[successor].linear_predecessors.contains(block_))
        return "leads to a block that does not list it";
    }
    for (const BlockIndex from : block.linear_predecessors) {
      if (from >= function_.blocks.size() ||
          (function_.blocks[from].taken != block_ && function_.blocks[from].next != block_))
        return "lists a block from which the wave cannot come";
    }
    for (const BlockIndex from : block.logical_predecessors)
      if (from >= function_.blocks.size()) return "lists a block that does not exist";
    return nullptr;
  }

  Fault check_shape(Operand operand) const {
    if (!operand.is_temp()) return nullptr;
    if (operand.count == 0 || operand.value + operand.count > function_.temps.size()) return "names no temporary";
    const Temp& first = function_.temps[operand.value];
    if (first.is_vector != operand.is_vector()) return "names a temporary of the other register file";
    if (operand.value + operand.count > first.tuple_start + first.tuple_size)
      return "has an operand that is not in one tuple";
    return nullptr;
  }

  Fault define(Operand result) {
    if (result.is_constant() || result.is_undefined()) return "has a result that is no register";
    for (unsigned word = 0; word < result.temp_count(); ++word) {
      const TempId temp = result.value + word;
      if (home_[temp] != kNoBlock && !function_.temps[temp].is_phi_carrier) return "defines a temporary a second time";
      home_[temp] = block_;
    }
    return nullptr;
  }

  // A carrier and the source of a phi may be set further down, in a loop's latch.
  Fault use(Operand source, BlockIndex where) {
    for (unsigned word = 0; word < source.temp_count(); ++word) {
      const TempId temp = source.value + word;
      if (where <= block_ && home_[temp] == kNoBlock && !function_.temps[temp].is_phi_carrier)
        return "uses a temporary before its definition";
      if (home_[temp] != where) uses_from_above_.emplace_back(temp, where);
    }
    return nullptr;
  }

  Fault check_phi(const Phi& phi) {
    if (phi.dst.temp_count() != 1) return "must define one temporary";
    if (const Fault fault = check_shape(phi.dst)) return fault;
    const auto& predecessors = function_.blocks[block_].predecessors(phi.dst.is_vector());
    if (!std::ranges::is_permutation(phi.sources, predecessors, {}, &PhiSource::block))
      return "must have one source for each predecessor";
    for (const PhiSource& source : phi.sources) {
      if (source.value.count != 1 || (phi.dst.is_scalar() && source.value.is_vector()))
        return "has a source that it cannot copy";
      if (const Fault fault = check_shape(source.value)) return fault;
      if (source.value.is_temp()) uses_from_above_.emplace_back(source.value.value, source.block);
    }
    return define(phi.dst);
  }

  Fault check_kind(const Instruction& instruction) {
    const Operand to = instruction.dst[0];
    const Operand from = instruction.src[0];
    switch (instruction.kind) {
      case Kind::Copy:
        return to.count == 1 && from.count == 1 && (to.is_vector() || !from.is_vector()) ? nullptr
                                                                                         : "is no possible copy";
      case Kind::Input:
        return block_ == 0 && to.is_temp() && function_.temps[to.value].is_fixed() ? nullptr : "is no possible input";
      case Kind::LogicalEnd:
        return std::exchange(has_ended_, true) ? "ends its block a second time" : nullptr;
      case Kind::Address:
        return to.is_scalar() && to.count == 2 ? nullptr : "must give a pair of SGPRs";
      case Kind::Call:
        return function_.makes_calls ? nullptr : "is a call, in a function that is said to make none";
      case Kind::Machine:
        return check_machine(instruction);
      default:
        return nullptr;
    }
  }

  Fault check_machine(const Instruction& instruction) const {
    if (instruction.op == isa::Op::fence) return nullptr;
    if (instruction.op == isa::Op::none || !isa::is_available(access_on(instruction.op, target_), target_))
      return "is not on this target";
    if (instruction.reference > function_.places.size()) return "names no place";
    const isa::OpInfo& row = isa::info(instruction.op);
    const bool has_vgpr = std::ranges::any_of(instruction.src, &Operand::is_vector) || instruction.dst[0].is_vector();
    if (!row.is_vector() && has_vgpr) return "is scalar, but names a VGPR";
    if (std::ranges::any_of(instruction.src, &Operand::is_undefined)) return "has an undefined source";
    if (!row.is_valu()) return nullptr;
    // The last is the VCC of v_div_fmas, which its row does not list.
    for (size_t slot = 0; slot + 1 < instruction.src.size(); ++slot) {
      const Operand source = instruction.src[slot];
      if (source.is_none() != (row.src[slot] == isa::Type::None)) return "has the wrong number of sources";
      if (source.is_temp() && source.count != isa::dwords_of(row.src[slot], target_))
        return "has a source of the wrong width";
    }
    return nullptr;
  }

  Fault check(const Instruction& instruction) {
    for (const Operand operand : {instruction.dst[0], instruction.dst[1], instruction.src[0], instruction.src[1],
                                  instruction.src[2], instruction.src[3]}) {
      if (const Fault fault = check_shape(operand)) return fault;
      if (operand.is_temp() && function_.temps[operand.value].is_spilled() && instruction.kind != Kind::Copy)
        return "names a spilled temporary, which only a copy may";
    }
    if (const Fault fault = check_kind(instruction)) return fault;
    if (reads_scc(instruction) && !is_scc_set_) return "reads SCC, which its block has not set";
    is_scc_set_ |= writes_scc(instruction);
    for (const Operand source : instruction.src)
      if (const Fault fault = use(source, block_)) return fault;
    for (const Operand result : instruction.dst)
      if (const Fault fault = define(result)) return fault;
    return nullptr;
  }

  // Every way back from a use must meet the definition: the threads' way for a VGPR, and the wave's for an SGPR.
  std::string find_undefined_use() {
    std::ranges::sort(uses_from_above_);
    std::vector<TempId> visited_for(function_.blocks.size(), UINT32_MAX);
    std::vector<BlockIndex> work;
    for (const auto& [temp, start] : uses_from_above_) {
      if (function_.temps[temp].is_phi_carrier) continue;
      for (work = {start}; !work.empty();) {
        const BlockIndex block = work.back();
        work.pop_back();
        if (block == home_[temp] || std::exchange(visited_for[block], temp) == temp) continue;
        const auto& predecessors = function_.blocks[block].predecessors(function_.temps[temp].is_vector);
        if (predecessors.empty()) return formatted("temporary {} is not defined on every way to b{}", temp, start);
        work.insert(work.end(), predecessors.begin(), predecessors.end());
      }
    }
    return "";
  }

  const Function& function_;
  const isa::Target& target_;
  std::vector<BlockIndex> home_;  // by temporary
  std::vector<std::pair<TempId, BlockIndex>> uses_from_above_;
  BlockIndex block_ = 0;
  bool is_scc_set_ = false;
  bool has_ended_ = false;
};

}  // namespace

std::string find_fault(const Function& function, const isa::Target& target) {
  return Verifier(function, target).find_fault();
}

}  // namespace wavecc::machine
