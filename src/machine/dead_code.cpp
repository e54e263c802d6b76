#include <vector>

#include "machine/effects.h"
#include "machine/passes.h"

namespace wavecc::machine {
namespace {

// Marking from the side effects, rather than counting uses, also removes dead cycles of phis. Blocks are walked
// backwards, so another walk is needed only when a loop's phi brings something to life behind the walk.
class Marker {
 public:
  explicit Marker(Function& function) : function_(function), is_live_(function.temps.size()) {}

  void mark() {
    do {
      needs_another_walk_ = false;
      for (size_t index = function_.blocks.size(); index-- != 0;) mark_block(index);
    } while (needs_another_walk_);
  }

  void sweep() {
    for (Block& block : function_.blocks) {
      std::erase_if(block.phis, [&](const Phi& phi) { return is_live_[phi.dst.value] == 0; });
      bool is_scc_live = branches_on_scc(block);
      auto kept = block.instructions.end();
      for (auto next = kept; next != block.instructions.begin();) {
        if (is_needed(*--next, is_scc_live)) *--kept = *next;
      }
      block.instructions.erase(block.instructions.begin(), kept);
    }
  }

 private:
  bool is_needed(const Instruction& instruction, bool& is_scc_live) const {
    bool needed = instruction.has(kOrdered) || instruction.has_op_flag(isa::kStore);
    for_each_temp(instruction.dst, [&](TempId temp) { needed |= is_live_[temp] != 0; });
    if (is_scc_live && writes_scc(instruction)) {
      needed = true;
      is_scc_live = false;
    }
    is_scc_live |= needed && reads_scc(instruction);
    return needed;
  }

  void mark_block(size_t index) {
    const Block& block = function_.blocks[index];
    bool is_scc_live = branches_on_scc(block);
    for (auto next = block.instructions.rbegin(); next != block.instructions.rend(); ++next) {
      if (is_needed(*next, is_scc_live)) for_each_temp(next->src, [&](TempId temp) { is_live_[temp] = 1; });
    }
    for (const Phi& phi : block.phis) {
      if (is_live_[phi.dst.value] == 0) continue;
      for (const PhiSource& source : phi.sources) {
        if (!source.value.is_temp() || is_live_[source.value.value] != 0) continue;
        is_live_[source.value.value] = 1;
        needs_another_walk_ |= source.block >= index;
      }
    }
  }

  Function& function_;
  std::vector<uint8_t> is_live_;
  bool needs_another_walk_ = false;
};

}  // namespace

void remove_dead_code(Function& function) {
  Marker marker(function);
  marker.mark();
  marker.sweep();
}

}  // namespace wavecc::machine
