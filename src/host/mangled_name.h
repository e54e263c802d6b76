// Reads the name in an Itanium-mangled symbol as a tree. This is how we learn the template arguments with which the
// host compiler instantiated a kernel.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "sema/type.h"
#include "support/arena.h"

namespace wavecc::host {

struct MangledNode {
  enum class Kind : uint8_t {
    name,            // `text` in the scope `first`, which is null for the global one
    specialization,  // first<children>
    builtin,         // `builtin`
    qualified,       // `first` with the qualifiers in `value`
    pointer,         // this and the next two are to `first`
    lvalue_reference,
    rvalue_reference,
    array,              // of `value` elements of type `first`
    function,           // taking `children` and returning `first`; `value` is 1 if it is variadic
    noexcept_function,  // the function type `first`, with noexcept
    member_pointer,     // to children[0] in the class `first`
    literal,            // `value` of type `first`; the bits, if that is floating
    object,             // of class or array type `first`, whose parts start with `children` and go on with zeros
    entity,             // the function or variable `first`, which as a function takes `children`
    address,            // of the entity `first`
    pack,               // `children`
    unusable,           // something that device code cannot name; `text` says what
  };

  Kind kind = Kind::name;
  const MangledNode* first = nullptr;
  std::string_view text = {};
  std::span<const MangledNode* const> children = {};
  uint64_t value = 0;
  sema::TypeKind builtin = sema::TypeKind::Void;
};

// The name of the function or variable; what follows it is not read. Throws InputError for what it cannot read.
const MangledNode& parse_mangled_name(std::string_view symbol, Arena& arena);

}  // namespace wavecc::host
