// Where pointers may point, and which instructions may touch the same memory. Types play no part in it.
#pragma once

#include <vector>

#include "opt/passes.h"

namespace wavecc::opt {

enum Region : uint8_t {
  kGlobalRegion = 1,
  kConstantRegion = 2,
  kSharedRegion = 4,
  kFrameRegion = 8,    // this function's stack slots
  kCallerRegion = 16,  // those of its callers
  kOpaqueRegion = 32,  // wherever a pointer that was loaded, passed in or made from an integer can point
};

// The object that a pointer is derived from.
struct Origin {
  enum class Kind : uint8_t { None, Slot, Variable, Argument, Unknown };

  Kind kind = Kind::None;  // None for null, and for integers that are no addresses
  uint8_t regions = 0;
  uint32_t index = 0;  // of the slot or variable, or the kernel argument's offset

  bool operator==(const Origin&) const = default;
};

// A base of the form array + scale * extend(index + step). If the 32-bit sum may wrap, no constant can be taken out of
// it. Even so, bases that differ only in their steps are that far apart, or else gigabytes.
struct Element {
  Value array;
  Value index;
  Op extension = Op::Undefined;
  uint32_t scale = 0;

  auto operator<=>(const Element&) const = default;
};

// The bytes that one access touches.
struct Location {
  Value base;
  int64_t offset = 0;
  uint32_t size = 0;
  Origin origin;
  Element element = {};    // with no array if the base has another form
  int64_t step_bytes = 0;  // step * scale
};

class AliasAnalysis {
 public:
  AliasAnalysis(const Function& function, const Module& module);

  Origin origin_of(Value pointer) const;
  // Generic unless everything that it may point to is in one address space.
  AddressSpace space_of(Value pointer) const;
  Location location_of(const Instruction& access) const;

  // Whether two pointers may reach the same object, in this thread or in different ones.
  bool may_share_object(const Origin& first, const Origin& second) const;
  bool may_overlap(const Location& first, const Location& second) const;
  // Whether an instruction that is no access (a barrier, fence or call) may change the memory, or let others see it.
  bool is_exposed_by(const Instruction& instruction, const Origin& origin) const;
  // Whether a load from `location` may give something else after `instruction` than before it.
  bool may_clobber(const Instruction& instruction, const Location& location) const;
  bool is_restrict(const Origin& origin) const;
  // Whether the program can know where two of its variables lie, and so step from one to the other.
  bool can_step_between_objects() const { return escaped_regions_ != 0 || escaped_.size() > 1; }

 private:
  Origin derive(const Instruction& instruction, bool is_first_sweep) const;
  Origin raw_origin(Value value) const;
  void find_escapes();
  bool has_escaped(const Origin& origin) const;

  const Function& function_;
  const Module& module_;
  std::vector<Origin> origins_;
  uint8_t opaque_regions_ = kGlobalRegion;
  std::vector<Origin> escaped_;  // the slots and variables whose addresses go where derive() does not follow
  uint8_t escaped_regions_ = 0;  // those in which that may be so of any
};

// Whether another thread may be watching the access, so that it is neither removed nor merged.
inline bool is_ordered_access(const Instruction& instruction) {
  return instruction.has(kVolatile) || has_property(instruction.op, kAtomic);
}

}  // namespace wavecc::opt
