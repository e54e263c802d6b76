// Merges the loads, or the stores, of adjacent memory in a block into wider ones. Loads move up to the first of them
// and stores down to the last, never across anything that may touch the same memory.
#include <algorithm>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include "ir/queries.h"
#include "ir/value_facts.h"
#include "opt/alias.h"
#include "opt/expansion.h"

namespace wavecc::opt {
namespace {

constexpr size_t kMaxOpenGroups = 32;
constexpr size_t kMaxMembers = 256;

struct Member {
  Value value;
  uint32_t position = 0;
  int64_t offset = 0;
  uint32_t size = 0;
};

// Accesses of one kind from one base, any of which may move to the place of any other.
struct Group {
  Op op = Op::Load;
  AddressSpace space = AddressSpace::Generic;
  Location extent;  // covers them all
  std::vector<Member> members;
  // For loads: the stores that are, or may be moved, after the first. Later members must not overlap them.
  std::vector<Location> crossed;
};

struct Run {
  Value base;
  std::vector<Member> members;  // by offset
  uint32_t size = 0;
  uint32_t alignment = 1;
  uint32_t distance = 0;  // between a pair of shared accesses that are not adjacent
};

class AccessMerger {
 public:
  AccessMerger(Function& function, const Context& context)
      : function_(function), module_(context.module), aliases_(context.analyses.aliases()), builder_(function) {}

  bool run() {
    bool changed = false;
    for (BlockId block = 0; block < function_.blocks.size(); ++block) {
      const std::vector<Value>& body = function_.blocks[block].body;
      runs_.clear();
      for (uint32_t position = 0; position < body.size(); ++position) scan(body[position], position);
      close_groups([](const Group&) { return true; });
      if (!runs_.empty()) rewrite(block);
      changed |= !runs_.empty();
    }
    changed |= !replacements_.empty();
    replacements_.apply(function_);
    return changed;
  }

 private:
  template <typename Predicate>
  void close_groups(Predicate must_close) {
    std::erase_if(groups_, [&](Group& group) { return must_close(group) && (find_runs(group), true); });
  }

  void scan(Value value, uint32_t position) {
    const Instruction& access = function_[value];
    if (!has_property(access.op, kReads) && !has_property(access.op, kWrites)) return;
    if (!is_access(access.op) || is_ordered_access(access))
      return close_groups([](const Group& group) { return group.space != AddressSpace::Constant; });
    const Location location = aliases_.location_of(access);
    auto is_own = [&](const Group& group) {
      return group.op == access.op && group.extent.base == location.base && group.space == access.space;
    };
    auto overlaps = [&](const Location& other) { return aliases_.may_overlap(location, other); };
    close_groups([&](const Group& group) {
      if (group.op == Op::Load)
        return is_own(group) && (group.members.size() == kMaxMembers || std::ranges::any_of(group.crossed, overlaps));
      if (!overlaps(group.extent)) return group.members.size() == kMaxMembers;
      return group.extent.base != location.base || std::ranges::any_of(group.members, [&](const Member& member) {
               return overlaps({location.base, member.offset, member.size, location.origin});
             });
    });
    if (access.op == Op::Store) {
      for (Group& group : groups_)
        if (group.op == Op::Load && aliases_.may_share_object(group.extent.origin, location.origin))
          group.crossed.push_back(location);
    }
    const bool is_argument = function_[location.base].op == Op::KernelArguments;
    if (access.space == AddressSpace::Generic || is_argument ||
        location.offset != static_cast<int32_t>(location.offset))
      return;
    auto group = std::ranges::find_if(groups_, is_own);
    if (group == groups_.end()) {
      if (groups_.size() == kMaxOpenGroups) close_groups([&](const Group& open) { return &open == groups_.data(); });
      std::vector<Location> crossed = access.op == Op::Load ? movable_stores(location.origin) : std::vector<Location>();
      group = groups_.insert(groups_.end(), {access.op, access.space, location, {}, std::move(crossed)});
    }
    const int64_t end = std::max(group->extent.offset + group->extent.size, location.offset + location.size);
    group->extent.offset = std::min(group->extent.offset, location.offset);
    group->extent.size = std::min<int64_t>(end - group->extent.offset, UINT32_MAX);
    group->members.push_back({value, position, location.offset, location.size});
  }

  // The stores so far that may yet move down past this point, and may be to this object.
  std::vector<Location> movable_stores(const Origin& origin) const {
    std::vector<Location> stores;
    for (const Group& group : groups_) {
      if (group.op != Op::Store || !aliases_.may_share_object(group.extent.origin, origin)) continue;
      for (const Member& member : group.members) {
        Location& store = stores.emplace_back(group.extent);
        store.offset = member.offset;
        store.size = member.size;
      }
    }
    return stores;
  }

  uint32_t alignment_of(const Group& group, int64_t offset) {
    uint32_t alignment = 1;
    for (const Member& member : group.members)
      alignment =
          std::max(alignment, alignment_at(1U << function_[member.value].alignment_log2, offset - member.offset));
    if (alignment >= 16 || (alignment >= 4 && group.space != AddressSpace::Shared)) return alignment;
    if (!facts_) facts_.emplace(function_, &module_);
    const Facts base = (*facts_)[group.extent.base];
    const unsigned known_bits = std::min(std::countr_one(base.zeros | base.ones), 4);
    return std::max(alignment, alignment_at(1U << known_bits, base.ones + offset));
  }

  static bool is_legal(AddressSpace space, uint32_t size, uint32_t alignment) {
    if (size != 2 && size % 4 != 0) return false;
    if (space == AddressSpace::Global || space == AddressSpace::Constant) return true;
    // Two shared words that are not aligned together go as one access with two addresses.
    return alignment >= (space == AddressSpace::Shared && size > 8 ? 16 : std::min(size, 4U));
  }

  // In a long block the search for redundant loads forgets some. Left here, they would give runs that overlap.
  void drop_repeats(std::vector<Member>& loads) {
    size_t kept = 1;
    for (size_t i = 1; i < loads.size(); ++i) {
      const Instruction& first = function_[loads[kept - 1].value];
      const Instruction& load = function_[loads[i].value];
      if (loads[i].offset == loads[kept - 1].offset && load.type == first.type && load.width == first.width) {
        replacements_.replace(loads[i].value, loads[kept - 1].value);
      } else {
        loads[kept++] = loads[i];
      }
    }
    loads.resize(kept);
  }

  void find_runs(Group& group) {
    std::vector<Member>& members = group.members;
    if (members.size() < 2) return;
    std::ranges::stable_sort(members, {}, &Member::offset);
    if (group.op == Op::Load) drop_repeats(members);
    std::vector<Member> alone;
    for (size_t first = 0; first < members.size();) {
      if (first + 1 == members.size() || members[first + 1].offset != members[first].offset + members[first].size) {
        alone.push_back(members[first++]);
        continue;
      }
      Run run{group.extent.base, {}, 0, alignment_of(group, members[first].offset)};
      size_t end = first + 1;
      uint32_t size = 0;
      for (size_t i = first; i < members.size() && members[i].offset == members[first].offset + size; ++i) {
        // No member may straddle words, or start a whole word in the middle of one.
        if (size % std::min(members[i].size, 4U) != 0 || size + members[i].size > 16) break;
        size += members[i].size;
        if (is_legal(group.space, size, run.alignment)) end = i + 1, run.size = size;
      }
      if (end > first + 1) {
        run.members.assign(members.begin() + first, members.begin() + end);
        runs_.push_back(std::move(run));
      } else {
        alone.push_back(members[first]);
      }
      first = end;
    }
    if (group.space == AddressSpace::Shared) find_pairs(group.extent.base, alone);
  }

  // One shared access can have two addresses, up to 255 elements apart, or 255 times 64.
  void find_pairs(Value base, std::vector<Member>& members) {
    std::erase_if(members, [&](const Member& member) {
      return (member.size != 4 && member.size != 8) || member.size > 1U << function_[member.value].alignment_log2;
    });

    for (size_t i = 0; i + 1 < members.size(); ++i) {
      const Member& low = members[i];
      const Member& high = members[i + 1];
      const int64_t distance = high.offset - low.offset;
      const int64_t unit = distance < 256 * low.size ? low.size : 64 * low.size;
      if (low.size != high.size || distance == 0 || distance % unit != 0 || distance / unit > 255) continue;
      runs_.push_back({base, {low, high}, 2 * low.size, low.size, static_cast<uint32_t>(distance)});
      ++i;
    }
  }

  void rewrite(BlockId block) {
    constexpr uint32_t kKept = UINT32_MAX;
    constexpr uint32_t kDropped = UINT32_MAX - 1;
    const std::vector<Value> body = std::exchange(function_.blocks[block].body, {});
    std::vector<uint32_t> run_at(body.size(), kKept);
    for (uint32_t index = 0; index < runs_.size(); ++index) {
      const std::vector<Member>& members = runs_[index].members;
      for (const Member& member : members) run_at[member.position] = kDropped;
      const auto [first, last] = std::ranges::minmax(members, {}, &Member::position);
      run_at[function_[first.value].op == Op::Load ? first.position : last.position] = index;
    }
    builder_.append_to(block);
    for (size_t position = 0; position < body.size(); ++position) {
      if (run_at[position] == kKept) builder_.place(body[position]);
      if (run_at[position] < kDropped) emit(runs_[run_at[position]], body[position]);
    }
  }

  static Type type_of_size(uint32_t size) {
    return size <= 4 ? Type::I32 : size == 8 ? Type::Words2 : size == 12 ? Type::Words3 : Type::Words4;
  }

  void emit(const Run& run, Value anchor) {
    builder_.set_location(function_[anchor].location);
    const int64_t start = run.members[0].offset;
    const Value address = builder_.type_of(run.base) == Type::Ptr ? builder_.pointer_add(run.base, start)
                                                                  : builder_.binary(Op::Add, run.base, start);
    const Access access{
        .alignment = run.alignment, .width = unsigned_width(run.size), .space = function_[anchor].space};
    const Type type = type_of_size(run.size);
    if (function_[anchor].op == Op::Store) {
      builder_.memory(Op::Store, Type::Void, {address, joined(run, type)}, access, run.distance);
      return;
    }
    const Value whole = builder_.memory(Op::Load, type, {address}, access, run.distance);
    for (const Member& member : run.members) {
      const uint32_t offset = run.distance != 0 && member.offset != start ? member.size : member.offset - start;
      Value part =
          run.size <= 4 ? whole : builder_.emit(Op::Extract, function_[member.value].type, {whole}, offset / 4);
      if (member.size < 4) {
        part = builder_.binary(Op::ShiftRightLogical, part, 8 * (offset % 4));
        part = extended(builder_, part, function_[member.value].width);
      }
      replacements_.replace(member.value, part);
    }
  }

  Value joined(const Run& run, Type type) {
    Instruction whole{.op = Op::Concatenate, .type = type};
    for (const Member& member : run.members) {
      const uint32_t shift = 8 * ((member.offset - run.members[0].offset) % 4);
      Value part = function_[member.value].operands[1];
      if (member.size < 4 && shift + 8 * member.size < 32) part = extended(builder_, part, unsigned_width(member.size));
      if (shift == 0) {
        whole.operands.push_back(part);
      } else {
        whole.operands.back() =
            builder_.binary(Op::Or, builder_.binary(Op::ShiftLeft, part, shift), whole.operands.back());
      }
    }
    return whole.operands.size() == 1 ? whole.operands[0] : builder_.insert(std::move(whole));
  }

  Function& function_;
  const Module& module_;
  const AliasAnalysis& aliases_;
  std::optional<ValueFacts> facts_;
  Builder builder_;
  Replacements replacements_;
  std::vector<Group> groups_;
  std::vector<Run> runs_;
};

}  // namespace

bool merge_accesses(Function& function, const Context& context) { return AccessMerger(function, context).run(); }

}  // namespace wavecc::opt
