// The memory of the constant evaluator. An object is the bytes that it will have on the GPU, with a note of what each
// pointer among them points into, so a static initializer's result needs no further translation.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "sema/constants/constant.h"
#include "sema/declaration.h"

namespace wavecc::sema {

class Unit;

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

// What a pointer's bits are an offset from.
struct Referent {
  enum class Kind : uint8_t {
    None,
    Object,
    Function,
    Member,        // a field or virtual function; the bits are the whole value, and this only names it
    VirtualTable,  // the one at `table_offset` in a complete object of the class `declaration`
  };

  Kind kind = Kind::None;
  Constant* object = nullptr;
  uint32_t generation = 0;  // the object's, when the pointer was made
  Declaration* declaration = nullptr;
  int64_t table_offset = 0;

  bool operator==(const Referent&) const = default;
};

// An integer is extended as its type says, and a floating value is in its type's format, a long double's being a
// double's. A pointer to a member function has its adjustment of `this` in the upper half.
struct Scalar {
  Uint128 bits = 0;
  Referent referent = {};

  bool has_referent() const { return referent.kind != Referent::Kind::None; }
  uint64_t low() const { return static_cast<uint64_t>(bits); }
  Scalar advanced(uint64_t bytes) const { return {low() + bytes, referent}; }
};

// The null pointer to a data member; 0 is the first member's offset.
inline constexpr uint64_t kNullMemberOffset = UINT64_MAX;

// A pointer to a member function or field. That to a virtual function is one more than its slot's offset, hence odd.
Scalar member_pointer_to(Unit& unit, Declaration& member);
// Where an object of this type has its null pointers to data members, the only parts of a zero object that are not 0.
std::vector<uint64_t> null_member_offsets(Unit& unit, const Type* type);

struct Constant {
  enum class State : uint8_t { Unevaluated, Changing, Final, NotConstant };

  // Null if it would take only a part of a pointer, or a pointer where none is wanted.
  std::optional<Scalar> read(uint64_t offset, unsigned count, bool may_be_pointer) const;
  void write(uint64_t offset, unsigned count, const Scalar& value);
  void clear(uint64_t offset, uint64_t count);
  void copy_from(const Constant& source, uint64_t source_offset, uint64_t offset, uint64_t count);

  State state = State::Unevaluated;
  bool is_static = false;  // it outlives the evaluation, so that a result may point to it
  bool is_string = false;
  uint32_t generation = 0;  // counts the objects that have used this storage
  const Type* type = nullptr;
  uint64_t size = 0;
  Variable* variable = nullptr;  // null for a string, a temporary or a constexpr function's variable
  std::vector<uint8_t> bytes;    // may stop short of `size`: the rest is zero
  std::map<uint64_t, Referent> pointers;
  NotConstant failure;
};

}  // namespace wavecc::sema
