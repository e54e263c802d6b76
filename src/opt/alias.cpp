#include "opt/alias.h"

#include <algorithm>

#include "ir/queries.h"
#include "opt/addresses.h"

namespace wavecc::opt {
namespace {

constexpr Origin kOpaque{Origin::Kind::Unknown, kOpaqueRegion, 0};
constexpr uint8_t kPrivateRegions = kFrameRegion | kCallerRegion;
// Every extern __shared__ array is the same object.
constexpr uint32_t kDynamicShared = UINT32_MAX;

uint8_t regions_of(AddressSpace space) {
  constexpr uint8_t kRegions[] = {UINT8_MAX, kGlobalRegion | kConstantRegion, kConstantRegion, kSharedRegion,
                                  kPrivateRegions};
  return kRegions[static_cast<int>(space)];
}

Origin joined_origin(const Origin& x, const Origin& y) {
  if (x.kind == Origin::Kind::None || y.kind == Origin::Kind::None) return x.kind == Origin::Kind::None ? y : x;
  return x == y ? x : Origin{Origin::Kind::Unknown, static_cast<uint8_t>(x.regions | y.regions), 0};
}

// Whether the instruction uses this operand in a way that derive() follows, or that cannot make a pointer from it.
bool keeps_track_of(const Function& function, const Instruction& user, size_t operand) {
  if (is_access(user.op)) return operand == 0;
  if (user.op == Op::Phi || user.op == Op::Select) return user.type != Type::I64;
  if (user.op == Op::Add || user.op == Op::And)
    return user.type == Type::I32 ? user.op == Op::Add : function[user.operands[1]].op == Op::Constant;
  if (user.op == Op::Bitcast) return user.type == Type::Ptr || user.type == Type::I64;
  return is_bulk_access(user.op) || is_comparison(user.op) || user.op == Op::IsInSpace ||
         user.op == Op::SegmentOffset || (user.op == Op::PointerAdd && operand == 0);
}

// Within these limits, no distance between two elements can be mistaken for one that has wrapped.
constexpr int64_t kLargestScale = 1 << 12;
constexpr int64_t kLargestStep = 1 << 16;
constexpr int64_t kLargestReach = 1 << 28;

void find_element(const Function& function, Location& location) {
  const Instruction& sum = function[location.base];
  if (sum.op != Op::PointerAdd || location.offset < -kLargestReach || location.offset > kLargestReach) return;
  const Instruction* index = &function[sum.operands[1]];
  int64_t scale = 1;
  if (index->op == Op::ShiftLeft || index->op == Op::Multiply) {
    const int64_t amount = signed_constant(function, index->operands[1]).value_or(-1);
    scale = index->op == Op::Multiply || amount < 0 ? amount : int64_t{1} << amount % 64;
    index = &function[index->operands[0]];
  }
  if (scale <= 0 || scale > kLargestScale || (index->op != Op::ZeroExtend && index->op != Op::SignExtend)) return;
  const auto [variable, step] = split_offset(function, index->operands[0]);
  if (std::abs(step) > kLargestStep) return;
  location.element = {sum.operands[0], variable, index->op, static_cast<uint32_t>(scale)};
  location.step_bytes = step * scale;
}

}  // namespace

AliasAnalysis::AliasAnalysis(const Function& function, const Module& module)
    : function_(function), module_(module), origins_(function.value_count()) {
  // Optimistically: only a change to a phi can call for another sweep.
  for (bool is_first = true, changed = true; changed; is_first = false) {
    changed = false;
    for (const Block& block : function.blocks) {
      for (const Value value : block.body) {
        const Origin origin = joined_origin(origins_[value.index], derive(function[value], is_first));
        if (function[value].op == Op::Phi) changed |= is_first || origin != origins_[value.index];
        origins_[value.index] = origin;
      }
    }
  }
  find_escapes();
}

Origin AliasAnalysis::raw_origin(Value value) const {
  const Instruction& instruction = function_[value];
  const auto index = static_cast<uint32_t>(instruction.immediate);
  switch (instruction.op) {
    case Op::StackAddress:
      return {Origin::Kind::Slot, kFrameRegion, index};
    case Op::KernelArguments:
      return {Origin::Kind::Unknown, kConstantRegion, 0};
    case Op::GlobalAddress: {
      const Global& global = module_.globals[index];
      if (global.space == AddressSpace::Shared)
        return {Origin::Kind::Variable, kSharedRegion, global.is_dynamic_shared ? kDynamicShared : index};
      return {Origin::Kind::Variable, is_constant_memory(module_, instruction) ? kConstantRegion : kGlobalRegion,
              index};
    }
    case Op::FunctionAddress:
      return kOpaque;
    case Op::Parameter:
      return instruction.type == Type::Ptr ? kOpaque : Origin{};
    case Op::Constant:
      return instruction.type == Type::Ptr && instruction.immediate != 0 ? kOpaque : Origin{};
    case Op::Undefined:
      return {};
    default:
      return value.index < origins_.size() ? origins_[value.index] : kOpaque;
  }
}

Origin AliasAnalysis::derive(const Instruction& instruction, bool is_first_sweep) const {
  const bool is_pointer = instruction.type == Type::Ptr;
  auto operand = [&](size_t index) { return raw_origin(instruction.operands[index]); };
  switch (instruction.op) {
    case Op::PointerAdd:
      // An integer added to null is a pointer made from that integer.
      return function_[instruction.operands[0]].op == Op::Constant ? kOpaque : operand(0);
    case Op::SegmentOffset:
      return operand(0);
    case Op::Phi:
    case Op::Select: {
      Origin origin;
      if (instruction.type == Type::I64) return origin;
      bool has_number = false;
      for (size_t i = instruction.op == Op::Select ? 1 : 0; i < instruction.operands.size(); ++i) {
        origin = joined_origin(origin, operand(i));
        has_number |= instruction.type == Type::I32 && operand(i).kind == Origin::Kind::None;
      }
      // A plain number may be any address. On the first sweep it may only be one that is still to come.
      const bool is_settled = instruction.op == Op::Select || !is_first_sweep;
      return has_number && is_settled && origin.kind != Origin::Kind::None ? joined_origin(origin, kOpaque) : origin;
    }
    case Op::Add:
      if (instruction.type == Type::I32) return joined_origin(operand(0), operand(1));
      [[fallthrough]];
    case Op::And:
      return instruction.type == Type::I64 && keeps_track_of(function_, instruction, 0) ? operand(0) : Origin{};
    case Op::Bitcast:
      if (!is_pointer) return instruction.type == Type::I64 ? operand(0) : Origin{};
      return operand(0).kind == Origin::Kind::None ? kOpaque : operand(0);
    case Op::Load: {
      if (!is_pointer) return {};
      const auto [base, offset] = split_offset(function_, instruction.operands[0]);
      if (function_[base].op == Op::KernelArguments)
        return {Origin::Kind::Argument, kGlobalRegion, static_cast<uint32_t>(offset)};
      return operand(0).regions == kConstantRegion ? Origin{Origin::Kind::Unknown, kGlobalRegion, 0} : kOpaque;
    }
    default:
      return is_pointer ? kOpaque : Origin{};
  }
}

// A kernel that lets no shared or private address out of sight can get only global addresses back.
void AliasAnalysis::find_escapes() {
  if (!function_.is_kernel) {
    opaque_regions_ |= kSharedRegion | kCallerRegion;
    escaped_regions_ = kSharedRegion | kGlobalRegion;
  }
  for (const Block& block : function_.blocks) {
    for (const Value value : block.body) {
      const Instruction& user = function_[value];
      if (is_last_act(function_, user)) continue;
      if (user.op == Op::Call || user.op == Op::Assembly) opaque_regions_ |= kSharedRegion;
      if (user.op == Op::Call && is_integer(user.type)) escaped_regions_ |= kSharedRegion | kGlobalRegion;
      for (size_t i = 0; i < user.operands.size(); ++i) {
        const Origin origin = raw_origin(user.operands[i]);
        if (origin.kind == Origin::Kind::None || keeps_track_of(function_, user, i)) continue;
        opaque_regions_ |= origin.regions & (kSharedRegion | kFrameRegion);
        if (origin.kind == Origin::Kind::Unknown) escaped_regions_ |= origin.regions;
        if ((origin.kind == Origin::Kind::Slot || origin.kind == Origin::Kind::Variable) && !has_escaped(origin))
          escaped_.push_back(origin);
      }
    }
  }
}

bool AliasAnalysis::has_escaped(const Origin& origin) const {
  return (origin.regions & escaped_regions_) != 0 || std::ranges::any_of(escaped_, [&](const Origin& known) {
           return known.kind == origin.kind && known.index == origin.index;
         });
}

Origin AliasAnalysis::origin_of(Value pointer) const {
  Origin origin = raw_origin(pointer);
  if (origin.kind == Origin::Kind::None) origin = kOpaque;
  if (origin.regions & kOpaqueRegion) origin.regions = (origin.regions & ~kOpaqueRegion) | opaque_regions_;
  return origin;
}

AddressSpace AliasAnalysis::space_of(Value pointer) const {
  const uint8_t regions = origin_of(pointer).regions;
  for (const AddressSpace space :
       {AddressSpace::Constant, AddressSpace::Global, AddressSpace::Shared, AddressSpace::Private})
    if ((regions & ~regions_of(space)) == 0) return space;
  return AddressSpace::Generic;
}

Location AliasAnalysis::location_of(const Instruction& access) const {
  const auto [base, offset] = split_offset(function_, access.operands[0]);
  Origin origin = origin_of(access.operands[0]);
  origin.regions &= regions_of(access.space);
  if (origin.regions == 0) origin = {Origin::Kind::Unknown, regions_of(access.space), 0};
  Location location{base, offset, accessed_bytes(function_, access), origin};
  find_element(function_, location);
  return location;
}

bool AliasAnalysis::is_restrict(const Origin& origin) const {
  return origin.kind == Origin::Kind::Argument &&
         std::ranges::any_of(function_.kernel_arguments, [&](const KernelArgument& argument) {
           return argument.is_restrict && argument.offset == origin.index;
         });
}

bool AliasAnalysis::may_share_object(const Origin& first, const Origin& second) const {
  if ((first.regions & second.regions & ~kConstantRegion) == 0) return false;
  if (first.kind == Origin::Kind::Unknown || second.kind == Origin::Kind::Unknown) return true;
  if (first.kind == second.kind && first.index == second.index) return true;
  if (first.kind == Origin::Kind::Argument || second.kind == Origin::Kind::Argument)
    return !is_restrict(first) && !is_restrict(second);
  // A program that can know both addresses as numbers can step from one object to the other by their distance.
  return !function_.keeps_objects_apart && has_escaped(first) && has_escaped(second);
}

bool AliasAnalysis::may_overlap(const Location& first, const Location& second) const {
  uint64_t distance = static_cast<uint64_t>(second.offset) - static_cast<uint64_t>(first.offset);
  if (first.base != second.base) {
    // The extent of a group of accesses may have grown since its element was found.
    if (!first.element.array || first.element != second.element || std::max(first.size, second.size) > kLargestReach)
      return may_share_object(first.origin, second.origin);
    distance += second.step_bytes - first.step_bytes;
  }
  return distance < first.size || -distance < second.size;
}

bool AliasAnalysis::is_exposed_by(const Instruction& instruction, const Origin& origin) const {
  uint8_t regions = kGlobalRegion | kSharedRegion;
  if (instruction.op == Op::Call || instruction.op == Op::Assembly) regions |= opaque_regions_;
  if (is_bulk_access(instruction.op)) regions |= kPrivateRegions;
  return (origin.regions & regions) != 0;
}

bool AliasAnalysis::may_clobber(const Instruction& instruction, const Location& location) const {
  if (!has_property(instruction.op, kWrites) && !instruction.has(kVolatile)) return false;
  if (!is_access(instruction.op))
    return !is_last_act(function_, instruction) && is_exposed_by(instruction, location.origin);
  if ((instruction.flags & (kAcquire | kRelease)) != 0 && is_exposed_by(instruction, location.origin)) return true;
  // Programs wait on flags and take locks without the fences that the rules ask for, and expect fresh data after.
  if (is_ordered_access(instruction) && !is_restrict(location.origin) && is_exposed_by(instruction, location.origin))
    return true;
  return may_overlap(location_of(instruction), location);
}

}  // namespace wavecc::opt
