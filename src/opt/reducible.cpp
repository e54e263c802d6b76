// Gives every cycle a single entry. Where gotos make several, all edges to them go through a new header, which
// dispatches on a variable that says where each edge was going. Nothing is copied.
#include <algorithm>
#include <numeric>
#include <vector>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/loops.h"
#include "opt/cloning.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

using Blocks = std::vector<BlockId>;

class CycleFixer {
 public:
  explicit CycleFixer(Function& function) : function_(function), builder_(function) {}

  void run() {
    std::vector<Blocks> regions{reverse_post_order(function_)};
    while (!regions.empty()) {
      const Blocks region = std::move(regions.back());
      regions.pop_back();
      for (Blocks& cycle : components_of(region)) {
        if (cycle.size() == 1) continue;
        const Blocks entries = entries_of(cycle);
        if (entries.size() > 1) {
          dispatch_to(entries);
        } else {
          std::erase(cycle, entries[0]);
        }
        regions.push_back(std::move(cycle));
      }
    }
  }

 private:
  // Gives the blocks a mark that no others have.
  uint32_t mark(const Blocks& blocks) {
    marks_.resize(function_.blocks.size());
    ++latest_mark_;
    for (const BlockId block : blocks) marks_[block] = latest_mark_;
    return latest_mark_;
  }

  // Depth first along `edges`, through blocks marked `from`, which become `to`. Appends them in post-order.
  void search(BlockId start, SmallVector<BlockId, 2> Block::* edges, uint32_t from, uint32_t to, Blocks& found) {
    std::vector<std::pair<BlockId, size_t>> path{{start, 0}};
    marks_[start] = to;
    while (!path.empty()) {
      const BlockId block = path.back().first;
      const SmallVector<BlockId, 2>& neighbours = function_.blocks[block].*edges;
      if (path.back().second == neighbours.size()) {
        found.push_back(block);
        path.pop_back();
      } else if (const BlockId next = neighbours[path.back().second++]; marks_[next] == from) {
        marks_[next] = to;
        path.emplace_back(next, 0);
      }
    }
  }

  // The strongly connected components, by Kosaraju's two searches.
  std::vector<Blocks> components_of(const Blocks& region) {
    const uint32_t unseen = mark(region);
    const uint32_t seen = ++latest_mark_;
    Blocks finished;
    for (const BlockId block : region)
      if (marks_[block] == unseen) search(block, &Block::successors, unseen, seen, finished);
    std::vector<Blocks> components;
    for (size_t i = finished.size(); i-- > 0;)
      if (marks_[finished[i]] == seen) search(finished[i], &Block::predecessors, seen, 0, components.emplace_back());
    return components;
  }

  Blocks entries_of(const Blocks& cycle) {
    const uint32_t inside = mark(cycle);
    Blocks entries;
    for (const BlockId block : cycle) {
      if (std::ranges::any_of(function_.blocks[block].predecessors,
                              [&](BlockId from) { return marks_[from] != inside; }))
        entries.push_back(block);
    }
    return entries;
  }

  void dispatch_to(const Blocks& entries) {
    const BlockId header = builder_.create_block();
    builder_.set_location(function_[function_.blocks[entries[0]].body[0]].location);
    const Value selector = builder_.phi(header, Type::I32);
    for (size_t i = 0; i < entries.size(); ++i) {
      const SmallVector<BlockId, 2> sources = function_.blocks[entries[i]].predecessors;
      for (const BlockId source : sources) {
        redirect_edge(function_, split_edge(function_, source, entries[i]), entries[i], header);
        const Value choice = builder_.i32(i);
        function_[selector].operands.push_back(choice);
      }
    }
    builder_.append_to(header);
    for (size_t i = 0; i + 1 < entries.size(); ++i) {
      const BlockId otherwise = i + 2 == entries.size() ? entries.back() : builder_.create_block();
      builder_.branch(builder_.compare(Op::Equal, selector, i), entries[i], otherwise);
      builder_.append_to(otherwise);
    }
  }

  Function& function_;
  Builder builder_;
  std::vector<uint32_t> marks_;
  uint32_t latest_mark_ = 0;
};

// Each phi becomes a slot that its predecessors store to and its block loads from.
void demote_phis(Function& function) {
  Builder builder(function);
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    const std::vector<Value> block_phis(phis(function, block).begin(), phis(function, block).end());
    std::vector<Value>& body = function.blocks[block].body;
    body.erase(body.begin(), body.begin() + block_phis.size());
    for (const Value value : block_phis) {
      const Instruction phi = function[value];
      const bool is_boolean = phi.type == Type::I1;
      const Value slot = builder.create_stack_slot(4 * word_count(phi.type), 4);
      for (size_t i = 0; i < phi.operands.size(); ++i) {
        builder.insert_before_terminator(function.blocks[block].predecessors[i]);
        builder.store(slot, is_boolean ? builder.convert(Op::ZeroExtend, Type::I32, phi.operands[i]) : phi.operands[i],
                      {});
      }
      builder.insert_at(block, 0);
      Instruction reload{.op = Op::Load, .type = phi.type, .location = phi.location, .operands = {slot}};
      if (is_boolean) {
        reload.op = Op::NotEqual;
        reload.operands = {builder.load(Type::I32, slot, {}), builder.i32(0)};
      }
      function[value] = std::move(reload);
      builder.place(value);
    }
  }
}

}  // namespace

bool make_reducible(Function& function, const Context& context) {
  if (function.blocks.size() < 3 || context.analyses.loops().is_reducible()) return false;
  demote_phis(function);
  std::vector<uint32_t> own_region(function.blocks.size());
  std::iota(own_region.begin(), own_region.end(), 0);
  demote_escaping_values(function, own_region);
  CycleFixer(function).run();
  remove_unreachable_blocks(function);
  promote_stack_slots(function, context);
  return true;
}

}  // namespace wavecc::opt
