// Removes loads of what is already in a register, and stores that nothing can see.
// A store between two loads of one place need not force the second. Two accesses of the same size, each aligned to it,
// overlap only if their addresses are equal, so a comparison can choose between the old value and the stored one.
#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "ir/dominators.h"
#include "ir/queries.h"
#include "opt/alias.h"
#include "opt/expansion.h"
#include "opt/linear_form.h"
#include "opt/slot_uses.h"

namespace wavecc::opt {
namespace {

// These keep the work linear. A value last seen long ago is not worth a register anyway.
constexpr size_t kMaxRemembered = 64;
constexpr size_t kMaxBlocksBetween = 64;

constexpr size_t kMaxStoresPassed = 3;

enum class Reuse : uint8_t { WhereUntouched, PastStores };

struct Content {
  Location location;
  Value value;
  Value access;
  bool is_unseen_store = false;  // in this block, and not read since
  uint8_t passed_count = 0;
  std::array<Value, kMaxStoresPassed> passed = {};  // the later stores, which may have been to the same place
};

class AccessRemover {
 public:
  AccessRemover(Function& function, const Context& context, Reuse reuse)
      : function_(function),
        module_(context.module),
        reuse_(reuse),
        aliases_(context.analyses.aliases()),
        dominators_(context.analyses.dominators()),
        builder_(function),
        contents_at_end_(function.blocks.size()),
        writers_(function.blocks.size()),
        visited_for_(function.blocks.size(), kNoBlock) {}

  bool run() {
    for (BlockId block = 0; block < function_.blocks.size(); ++block)
      for (const Value value : function_.blocks[block].body)
        if (has_property(function_[value].op, kWrites) || function_[value].has(kVolatile))
          writers_[block].push_back(value);
    for (BlockId block = 0; block < function_.blocks.size(); ++block) {
      if (block != 0) inherit(block);
      whole_body_ = std::exchange(function_.blocks[block].body, {});
      function_.blocks[block].body.reserve(whole_body_.size());
      builder_.append_to(block);
      for (const Value value : whole_body_) visit(value);
      std::erase_if(function_.blocks[block].body, [&](Value value) { return function_[value].block == kNoBlock; });
      for (Content& content : contents_) content.is_unseen_store = false;
      contents_at_end_[block] = std::move(contents_);
    }
    replacements_.apply(function_);
    return changed_;
  }

 private:
  // What the immediate dominator knew, less what any block on the way from it may change.
  void inherit(BlockId block) {
    const BlockId parent = dominators_.parent(block);
    contents_ = contents_at_end_[parent];
    std::vector<BlockId> between;
    auto add_predecessors = [&](BlockId of) {
      for (const BlockId predecessor : function_.blocks[of].predecessors)
        if (predecessor != parent && std::exchange(visited_for_[predecessor], block) != block)
          between.push_back(predecessor);
    };
    add_predecessors(block);
    for (size_t next = 0; next < between.size() && !contents_.empty(); ++next) {
      if (next == kMaxBlocksBetween) return contents_.clear();
      for (const Value writer : writers_[between[next]]) forget_clobbered(function_[writer]);
      add_predecessors(between[next]);
    }
  }

  void forget_clobbered(const Instruction& writer) {
    if (contents_.empty()) return;
    if (writer.op == Op::Store && !writer.has(kVolatile)) {
      const Location written = aliases_.location_of(writer);
      std::erase_if(contents_, [&](const Content& content) { return aliases_.may_overlap(content.location, written); });
    } else {
      std::erase_if(contents_, [&](const Content& content) { return aliases_.may_clobber(writer, content.location); });
    }
  }

  Content* find(const Location& location) {
    const auto found = std::ranges::find_if(contents_, [&](const Content& content) {
      return content.location.base == location.base && content.location.offset == location.offset &&
             content.location.size == location.size;
    });
    return found == contents_.end() ? nullptr : &*found;
  }

  void remember(const Content& content) {
    if (contents_.size() == kMaxRemembered) contents_.erase(contents_.begin(), contents_.begin() + kMaxRemembered / 4);
    contents_.push_back(content);
  }

  void visit(Value value) {
    Instruction& instruction = function_[value];
    const bool is_plain = !instruction.has(kVolatile);
    if (instruction.op == Op::Load && is_plain && instruction.space != AddressSpace::Constant) return visit_load(value);
    if (instruction.op == Op::Store && is_plain) return visit_store(value);
    if (has_property(instruction.op, kWrites) || !is_plain) {
      forget_clobbered(instruction);
      for (Content& content : contents_) content.is_unseen_store = false;
    }
    builder_.place(value);
  }

  void visit_load(Value value) {
    const Instruction& load = function_[value];
    const Location location = aliases_.location_of(load);
    if (Content* known = find(location)) {
      const Type type = load.type;
      const Width width = load.width;
      builder_.set_location(load.location);
      if (known->passed_count == 0 || bring_up_to_date(*known)) {
        replacements_.replace(value, extended(builder_, as_type(builder_, type, known->value), width));
        changed_ = true;
        return;
      }
      contents_.erase(contents_.begin() + (known - contents_.data()));
    }
    for (Content& content : contents_)
      content.is_unseen_store = content.is_unseen_store && !aliases_.may_overlap(content.location, location);
    remember({location, value, value});
    builder_.place(value);
  }

  bool is_comparable(const Instruction& access) const {
    return access.space == AddressSpace::Global && accessed_type(function_, access) != Type::Ptr &&
           accessed_bytes(function_, access) <= std::min(1U << access.alignment_log2, 8U);
  }

  // The block in hand is in pieces, and the analyses need it whole.
  void analyse_values() {
    function_.blocks[builder_.block()].body.swap(whole_body_);
    facts_.emplace(function_, &module_);
    uniformity_.emplace(function_);
    function_.blocks[builder_.block()].body.swap(whole_body_);
  }

  // Only where the comparisons are the same in all lanes: they then cost next to nothing, and no uniform value is lost.
  bool bring_up_to_date(Content& content) {
    if (!facts_) analyse_values();
    auto form_of = [&](Value access) { return linear_form(function_, *facts_, function_[access].operands[0]); };
    const LinearForm own = form_of(content.access);
    std::vector<LinearForm> distances;
    for (size_t i = 0; i < content.passed_count; ++i) {
      distances.push_back(difference(form_of(content.passed[i]), own));
      if (!std::ranges::all_of(distances.back().terms,
                               [&](const Term& term) { return uniformity_->seems_uniform(term.value); }))
        return false;
    }
    for (size_t i = 0; i < content.passed_count; ++i) {
      const Value is_same = is_zero(builder_, distances[i]);
      const Value stored = as_type(builder_, builder_.type_of(content.value), function_[content.passed[i]].operands[1]);
      content.value = builder_.select(is_same, stored, content.value);
    }
    content.passed_count = 0;
    return true;
  }

  void visit_store(Value value) {
    const Location location = aliases_.location_of(function_[value]);
    if (const Content* known = find(location); known && known->is_unseen_store) {
      function_[known->access].block = kNoBlock;
      changed_ = true;
    }
    const bool may_be_passed = reuse_ == Reuse::PastStores && is_comparable(function_[value]);
    std::erase_if(contents_, [&](Content& content) {
      if (!aliases_.may_overlap(content.location, location)) return false;
      if (!may_be_passed || content.location.base == location.base || content.location.size != location.size ||
          content.passed_count == kMaxStoresPassed || !is_comparable(function_[content.access]))
        return true;
      content.passed[content.passed_count++] = value;
      return false;
    });
    remember({location, function_[value].operands[1], value, true});
    builder_.place(value);
  }

  Function& function_;
  const Module& module_;
  const Reuse reuse_;
  std::optional<ValueFacts> facts_;
  std::optional<UniformityGuess> uniformity_;
  const AliasAnalysis& aliases_;
  const Dominators& dominators_;
  Builder builder_;
  Replacements replacements_;
  std::vector<Value> whole_body_;  // of the block in hand, as it was
  std::vector<Content> contents_;
  std::vector<std::vector<Content>> contents_at_end_;
  std::vector<std::vector<Value>> writers_;
  std::vector<BlockId> visited_for_;
  bool changed_ = false;
};

bool remove_writes_to_unread_slots(Function& function) {
  if (function.stack_slots.empty()) return false;
  const SlotUses uses(function);
  bool changed = false;
  for (Block& block : function.blocks) {
    changed |= 0 != std::erase_if(block.body, [&](Value value) {
                 const Instruction& access = function[value];
                 if (access.op != Op::Store && !is_bulk_access(access.op)) return false;
                 const SlotPointer target = uses.pointer(access.operands[0]);
                 if (!target || uses[target.slot].escapes || uses[target.slot].is_read) return false;
                 function[value].block = kNoBlock;
                 return true;
               });
  }
  return changed;
}

}  // namespace

bool remove_redundant_accesses(Function& function, const Context& context) {
  const bool changed = AccessRemover(function, context, Reuse::WhereUntouched).run();
  return remove_writes_to_unread_slots(function) || changed;
}

bool reuse_past_stores(Function& function, const Context& context) {
  return AccessRemover(function, context, Reuse::PastStores).run();
}

}  // namespace wavecc::opt
