#include "driver/target_kin.h"

#include <algorithm>

namespace wavecc::driver {
namespace {

// Whole rows are compared, so a new field keeps targets apart unless it is named here.
bool differ_only_in_name(isa::Target left, const isa::Target& right) {
  left.name = right.name;
  left.elf_flags = right.elf_flags;
  return left == right;
}

// Padding the user SGPRs costs nothing, so a target that differs from another only in not needing it has it too.
isa::Target with_free_workarounds(const isa::Target& target) {
  isa::Target padded = target;
  padded.hazards.user_sgpr_padding = true;
  auto is_like_padded = [&](const isa::Target& other) { return differ_only_in_name(other, padded); };
  return std::ranges::any_of(isa::all_targets(), is_like_padded) ? padded : target;
}

isa::Target with_smallest_file(isa::Target target) {
  for (const isa::Target& other : isa::all_targets()) {
    isa::Target resized = target;
    resized.vgpr_file_size = other.vgpr_file_size;
    resized.vgpr_allocation_granule = other.vgpr_allocation_granule;
    if (resized.vgpr_file_size < target.vgpr_file_size && differ_only_in_name(other, resized)) target = resized;
  }
  return target;
}

template <typename Group>
Group& group_for(std::vector<Group>& groups, const isa::Target& common) {
  for (Group& group : groups)
    if (differ_only_in_name(group.common, common)) return group;
  return groups.emplace_back(Group{common, {}});
}

}  // namespace

std::vector<TargetKin> group_into_kin(std::span<const isa::Target* const> targets) {
  std::vector<TargetKin> groups;
  for (const isa::Target* target : targets) {
    const isa::Target common = with_free_workarounds(*target);
    group_for(group_for(groups, with_smallest_file(common)).twins, common).members.push_back(target);
  }
  return groups;
}

}  // namespace wavecc::driver
