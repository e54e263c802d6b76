#include "opt/cloning.h"

#include <utility>

#include "ir/builder.h"
#include "ir/cfg.h"

namespace wavecc::opt {
namespace {

class Demoter {
 public:
  Demoter(Function& function, std::span<const uint32_t> region_of)
      : function_(function), region_of_(region_of), builder_(function), slots_(function.value_count()) {}

  void run() {
    std::vector<uint8_t> is_touched(function_.blocks.size());
    for (BlockId block = 0; block < function_.blocks.size(); ++block) {
      for (const Value value : function_.blocks[block].body) {
        for (size_t i = 0; i < function_[value].operands.size(); ++i) {
          const Value operand = function_[value].operands[i];
          const BlockId user = function_[value].op == Op::Phi ? function_.blocks[block].predecessors[i] : block;
          if (!escapes(operand, user)) continue;
          is_touched[user] = is_touched[function_[operand].block] = 1;
          if (!slots_[operand.index])
            slots_[operand.index] = builder_.create_stack_slot(4 * word_count(function_[operand].type), 4);
        }
      }
    }
    for (BlockId block = 0; block < function_.blocks.size(); ++block)
      if (is_touched[block]) rewrite(block);
  }

 private:
  bool escapes(Value value, BlockId user) const {
    const BlockId home = function_[value].block;
    return home != kNoBlock && region_of_[home] != kNoRegion && region_of_[home] != region_of_[user];
  }

  void reload(Value user, size_t index) {
    const Value value = function_[user].operands[index];
    if (!escapes(value, builder_.block())) return;
    const Type type = function_[value].type;
    Value loaded = builder_.load(type == Type::I1 ? Type::I32 : type, slots_[value.index], {});
    if (type == Type::I1) loaded = builder_.compare(Op::NotEqual, loaded, uint64_t{0});
    function_[user].operands[index] = loaded;
  }

  void save(Value value) {
    if (!slots_[value.index]) return;
    const bool is_boolean = function_[value].type == Type::I1;
    builder_.store(slots_[value.index], is_boolean ? builder_.convert(Op::ZeroExtend, Type::I32, value) : value, {});
  }

  void rewrite(BlockId block) {
    const size_t phi_count = phis(function_, block).size();
    const std::vector<Value> body = function_.blocks[block].body;
    function_.blocks[block].body.resize(phi_count);
    builder_.append_to(block);
    for (size_t i = 0; i < body.size(); ++i) {
      const Value value = body[i];
      builder_.set_location(function_[value].location);
      if (i + 1 == body.size()) reload_for_successors(block);
      if (i >= phi_count) {
        for (size_t index = 0; index < function_[value].operands.size(); ++index) reload(value, index);
        builder_.place(value);
      }
      save(value);
    }
  }

  void reload_for_successors(BlockId block) {
    for (const BlockId successor : function_.blocks[block].successors) {
      const size_t index = predecessor_index(function_, successor, block);
      const size_t phi_count = phis(function_, successor).size();
      for (size_t i = 0; i < phi_count; ++i) reload(function_.blocks[successor].body[i], index);
    }
  }

  Function& function_;
  std::span<const uint32_t> region_of_;
  Builder builder_;
  std::vector<Value> slots_;
};

}  // namespace

void demote_escaping_values(Function& function, std::span<const uint32_t> region_of) {
  Demoter(function, region_of).run();
}

BlockId branch_round(Function& function, BlockId preheader, BlockId header, Value condition) {
  const BlockId entry = split_edge(function, preheader, header);
  Instruction& last = function[terminator(function, preheader)];
  last.op = Op::Branch;
  last.operands = {condition};
  add_edge(function, preheader, header);
  for (const Value phi : phis(function, header)) function[phi].operands.push_back(incoming_value(function, phi, entry));
  return entry;
}

void copy_phi_operands(Function& function, BlockId header, BlockId copy, BlockId latch) {
  for (size_t i = 0; i < phis(function, copy).size(); ++i) {
    const Value next = incoming_value(function, function.blocks[header].body[i], latch);
    function[function.blocks[copy].body[i]].operands.push_back(next);
  }
}

BlockId copy_loop(Function& function, const Loop& loop, Value condition) {
  Peeler peeler(function);
  peeler.peel(loop.blocks, branch_round(function, loop.preheader, loop.header, condition), Peeler::Phis::Kept);
  const BlockId header = peeler.copy_of(loop.header);
  const BlockId latch = peeler.copy_of(loop.latch);
  copy_phi_operands(function, loop.header, header, latch);
  redirect_edge(function, latch, loop.header, header);
  function.blocks[header].unroll = function.blocks[loop.header].unroll;
  return header;
}

void Peeler::peel(std::span<const BlockId> region, BlockId entry, Phis header_phis) {
  const bool keeps_phis = header_phis == Phis::Kept;
  const BlockId header = region[0];
  if (latest_region_.empty() || latest_region_[0] != header) {
    for (const BlockId block : std::exchange(latest_region_, {region.begin(), region.end()})) {
      blocks_[block] = kNoBlock;
      for (const Value value : function_.blocks[block].body) values_[value.index] = {};
    }
    values_.resize(function_.value_count());
    blocks_.resize(function_.blocks.size(), kNoBlock);
  }
  for (const BlockId block : region) blocks_[block] = add_block(function_);

  const size_t phi_count = phis(function_, header).size();
  Builder builder(function_);
  for (const Value phi : phis(function_, header)) {
    const Value incoming = incoming_value(function_, phi, entry);
    builder.set_location(function_[phi].location);
    values_[phi.index] = keeps_phis ? builder.phi(blocks_[header], function_[phi].type, {incoming}) : incoming;
  }
  for (const BlockId block : region) copy_body(block, block == header ? phi_count : 0);
  for (const BlockId block : region) {
    const std::vector<Value>& body = function_.blocks[blocks_[block]].body;
    for (size_t i = block == header && keeps_phis ? phi_count : 0; i < body.size(); ++i)
      for (Value& operand : function_[body[i]].operands) operand = copy_of(operand);
  }
  redirect_edge(function_, entry, header, blocks_[header]);
  for (const BlockId block : region) copy_edges(block, header);
}

void Peeler::copy_body(BlockId block, size_t first) {
  const std::vector<Value>& body = function_.blocks[block].body;
  std::vector<Value>& copies = function_.blocks[blocks_[block]].body;
  copies.reserve(body.size());
  for (size_t i = first; i < body.size(); ++i) {
    const Value copy = values_[body[i].index] = function_.create(function_[body[i]]);
    function_[copy].block = blocks_[block];
    copies.push_back(copy);
  }
}

void Peeler::copy_edges(BlockId block, BlockId header) {
  const Block& original = function_.blocks[block];
  Block& copy = function_.blocks[blocks_[block]];
  if (block != header) {
    copy.unroll = original.unroll;
    for (const BlockId predecessor : original.predecessors) copy.predecessors.push_back(copy_of(predecessor));
  }
  for (const BlockId successor : original.successors) {
    if (successor != header && copy_of(successor) != successor) {
      copy.successors.push_back(copy_of(successor));
      continue;
    }
    const size_t index = predecessor_index(function_, successor, block);
    add_edge(function_, blocks_[block], successor);
    for (const Value phi : phis(function_, successor))
      function_[phi].operands.push_back(copy_of(function_[phi].operands[index]));
  }
}

}  // namespace wavecc::opt
