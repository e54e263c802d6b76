// A branch reaches 32767 dwords. A longer function is cut into zones, and a branch that crosses more than one border
// hops from one island of s_branch instructions to the next. Unlike a computed jump this needs no register.
#include <algorithm>
#include <map>
#include <utility>

#include "encode/encoder.h"
#include "machine/finish/passes.h"
#include "machine/finish/separations.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::machine {
namespace {

using namespace isa;

// No branch spans more than two zones and an island, or a zone and two islands.
constexpr size_t kZoneDwords = 10000;
constexpr size_t kIslandDwords = 10000;

Instruction branch_to(uint32_t block, SourceLocation location) {
  return {.op = Op::s_branch, .reference = block, .location = location};
}

// How many of the instructions after this one must stay with it.
unsigned followers_of(const Instruction& instruction) {
  if (instruction.op == Op::s_clause) return instruction.immediate + 1U;
  if (instruction.op == Op::s_getpc_b64) return 5;  // two additions; on GFX12 also s_sext and two waits
  return instruction.op == Op::s_delay_alu ? 1 : 0;
}

class Relaxer {
 public:
  Relaxer(AllocatedFunction& function, const Target& target) : function_(function), target_(target) {}

  void run() {
    cut_into_zones();
    islands_.resize(zones_.back() + 1);
    const size_t piece_count = pieces_.size();
    for (size_t piece = 0; piece < piece_count; ++piece) {
      for (size_t index = 0; index < pieces_[piece].instructions.size(); ++index) {
        if (!info(pieces_[piece].instructions[index].op).has(kBranch)) continue;
        const uint32_t first_hop = route(zones_[piece], first_pieces_[pieces_[piece].instructions[index].reference]);
        pieces_[piece].instructions[index].reference = first_hop;
      }
    }
    lay_out(piece_count);
  }

 private:
  void start_piece(uint32_t zone) {
    pieces_.emplace_back();
    zones_.push_back(zone);
  }

  void cut_into_zones() {
    uint32_t zone = 0;
    size_t dwords = 0;
    unsigned followers = 0;
    for (const AllocatedBlock& block : function_.blocks) {
      first_pieces_.push_back(static_cast<uint32_t>(pieces_.size()));
      start_piece(zone);
      for (const Instruction& instruction : block.instructions) {
        if (dwords >= kZoneDwords && followers == 0) {
          start_piece(++zone);
          dwords = 0;
        }
        followers = std::max(followers - (followers != 0 ? 1 : 0), followers_of(instruction));
        dwords += encode::encode(instruction, target_).size;
        pieces_.back().instructions.push_back(instruction);
      }
    }
  }

  uint32_t add_hop(uint32_t next) {
    pieces_.emplace_back().instructions.push_back(branch_to(next, function_.location));
    return static_cast<uint32_t>(pieces_.size() - 1);
  }

  // Where a branch in `zone` goes in order to reach `piece`. Island N lies just before zone N.
  uint32_t route(uint32_t zone, uint32_t piece) {
    const uint32_t goal = zones_[piece];
    if (goal <= zone + 1 && zone <= goal + 1) return piece;
    const bool is_forward = goal > zone;
    const uint32_t nearest = is_forward ? zone + 1 : zone;
    uint32_t next = piece;
    for (uint32_t island = is_forward ? goal : goal + 1;; island = is_forward ? island - 1 : island + 1) {
      const auto [hop, is_new] = islands_[island].try_emplace(piece);
      if (is_new) hop->second = add_hop(next);
      next = hop->second;
      if (island == nearest) return next;
    }
  }

  void lay_out(size_t piece_count) {
    std::vector<uint32_t> order;
    for (uint32_t piece = 0; piece < piece_count; ++piece) {
      const auto& island = islands_[zones_[piece]];
      if (piece != 0 && zones_[piece] != zones_[piece - 1] && !island.empty()) {
        if (island.size() > kIslandDwords)
          throw InputError(formatted("'{}' has too many long branches to compile; split it up", function_.name),
                           function_.location);
        order.push_back(add_hop(piece));  // code that runs into the island jumps over it
        std::vector<Instruction>& jump = pieces_.back().instructions;
        if (target_.hazards.lds_and_memory_across_branch) jump.insert(jump.begin(), wait_for_stores());
        for (const auto& [goal, hop] : island) order.push_back(hop);
      }
      order.push_back(piece);
    }
    std::vector<uint32_t> positions(order.size());
    for (uint32_t position = 0; position < order.size(); ++position) positions[order[position]] = position;
    function_.blocks.clear();
    for (const uint32_t piece : order) {
      for (Instruction& instruction : pieces_[piece].instructions)
        if (info(instruction.op).has(kBranch)) instruction.reference = positions[instruction.reference];
      function_.blocks.push_back(std::move(pieces_[piece]));
    }
  }

  AllocatedFunction& function_;
  const Target& target_;
  std::vector<AllocatedBlock> pieces_;                 // the blocks, cut at the borders; then the hops
  std::vector<uint32_t> zones_;                        // of each piece
  std::vector<uint32_t> first_pieces_;                 // of each block
  std::vector<std::map<uint32_t, uint32_t>> islands_;  // the hop towards each piece
};

}  // namespace

void relax_branches(AllocatedFunction& function, const Target& target) { Relaxer(function, target).run(); }

}  // namespace wavecc::machine
