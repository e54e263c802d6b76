// Types. Each distinct type, qualifiers included, is one node, so types are equal when their addresses are.
// The exception is a pattern that holds an expression, for which see templates/equivalence.h.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "support/arena.h"
#include "support/hash_index.h"
#include "support/identifier.h"

namespace wavecc::sema {

struct Class;
struct Declaration;
struct Enumeration;
struct Template;
struct Term;
struct Type;

// The target's C types are the x86-64 host's: char is signed, wchar_t has 32 bits and long has 64.
enum class TypeKind : uint8_t {
  Void,
  Bool,
  Char,
  SignedChar,
  UnsignedChar,
  Char8,
  Char16,
  Char32,
  WideChar,
  Short,
  UnsignedShort,
  Int,
  UnsignedInt,
  Long,
  UnsignedLong,
  LongLong,
  UnsignedLongLong,
  Int128,
  UnsignedInt128,
  Half,  // _Float16, an arithmetic type that ranks below float
  Float,
  Double,
  LongDouble,
  NullPointer,
  Auto,          // a return type that is not deduced yet, or the declared form of one
  DecltypeAuto,  // likewise
  Unresolved,    // the type of a braced list or an overload set; never in a checked tree
  Pointer,
  LvalueReference,
  RvalueReference,
  MemberPointer,
  Array,
  Function,
  Class,
  Enumeration,
  // The dependent forms occur only in a template's pattern, never in a checked tree.
  Parameter,       // template parameter number `index`
  Specialization,  // arguments[0]<arguments[1], ...>
  Member,          // typename element::name, or element::template name<arguments>
  Decltype,        // of the expression arguments[0]
  Transform,       // a builtin such as __underlying_type: name(arguments[0])
  PackElement,     // each of `arguments` in turn: a known pack, in an expansion that cannot be carried out yet
  Expansion,       // element...
};

using Qualifiers = uint8_t;
inline constexpr Qualifiers kConst = 1;
inline constexpr Qualifiers kVolatile = 2;
inline constexpr Qualifiers kRestrict = 4;

enum class ReferenceQualifier : uint8_t { None, Lvalue, Rvalue };

enum class ArgumentKind : uint8_t {
  None,
  Type,      // type
  Integer,   // value (sign-extended if signed) of an integer or enumeration type, a floating type's bits, or null
  Address,   // declaration (a function, variable or field) as a pointer, reference or member pointer of type
  Object,    // of class or array type, with elements for its bases and fields
  Template,  // declaration
  Pack,      // elements
  // Only in patterns:
  Expression,         // term
  ValueParameter,     // template parameter number `value`, of type
  TemplateParameter,  // template parameter number `value`
  PackElement,        // each of elements in turn; see TypeKind::PackElement
};

struct TemplateArgument {
  ArgumentKind kind = ArgumentKind::None;
  bool is_expansion = false;  // followed by `...`; only in patterns
  bool is_pack = false;       // a parameter that is a pack
  const Type* type = nullptr;
  int64_t value = 0;
  Declaration* declaration = nullptr;
  std::span<const TemplateArgument> elements = {};
  const Term* term = nullptr;

  static TemplateArgument of_type(const Type* type) { return {.kind = ArgumentKind::Type, .type = type}; }
  static TemplateArgument of_integer(const Type* type, int64_t value) {
    return {.kind = ArgumentKind::Integer, .type = type, .value = value};
  }
  static TemplateArgument of_term(const Term* term) { return {.kind = ArgumentKind::Expression, .term = term}; }
  static TemplateArgument of_template(Declaration* pattern) {
    return {.kind = ArgumentKind::Template, .declaration = pattern};
  }
  bool operator==(const TemplateArgument& other) const;
  bool is_dependent() const;
  // Whether it names a pack that no `...` in it, or after it, expands.
  bool has_unexpanded_pack() const;
  size_t hash() const;
};
using TemplateArguments = std::span<const TemplateArgument>;

struct Type {
  static constexpr uint64_t kUnknownBound = UINT64_MAX;

  TypeKind kind = TypeKind::Void;
  Qualifiers qualifiers = 0;  // an array has those of its elements
  bool is_dependent = false;
  bool has_unexpanded_pack = false;  // given for a Parameter, and derived for the others
  bool has_arguments = false;        // a Member is followed by <...>, which may be empty
  uint16_t depth = 0;                // how deeply other types nest in this one
  const Type* unqualified = nullptr;
  const Type* element = nullptr;  // what is pointed or referred to, an array's element, or a function's result
  const Type* owner = nullptr;    // the class of a member pointer
  Class* record = nullptr;
  Enumeration* enumeration = nullptr;
  uint64_t count = 0;  // an array's bound; a dependent bound is arguments[0]
  uint32_t index = 0;
  const Identifier* name = nullptr;
  TemplateArguments arguments = {};

  // Functions. Parameters are decayed and unqualified, and `this` is not among them.
  std::span<const Type* const> parameters = {};
  bool is_variadic = false;
  Qualifiers this_qualifiers = 0;
  ReferenceQualifier this_reference = ReferenceQualifier::None;
  bool is_noexcept = false;  // a dependent condition is arguments[0]
  const Type* without_noexcept = nullptr;

  bool is(TypeKind wanted) const { return kind == wanted; }
  bool is_void() const { return kind == TypeKind::Void; }
  bool is_bool() const { return kind == TypeKind::Bool; }
  bool is_integer() const { return kind >= TypeKind::Bool && kind <= TypeKind::UnsignedInt128; }
  bool is_floating() const { return kind >= TypeKind::Half && kind <= TypeKind::LongDouble; }
  bool is_arithmetic() const { return is_integer() || is_floating(); }
  bool is_pointer() const { return kind == TypeKind::Pointer; }
  bool is_null_pointer() const { return kind == TypeKind::NullPointer; }
  bool is_member_pointer() const { return kind == TypeKind::MemberPointer; }
  bool is_reference() const { return kind == TypeKind::LvalueReference || kind == TypeKind::RvalueReference; }
  bool is_array() const { return kind == TypeKind::Array; }
  bool is_function() const { return kind == TypeKind::Function; }
  bool is_class() const { return kind == TypeKind::Class; }
  bool is_enumeration() const { return kind == TypeKind::Enumeration; }
  bool is_integer_or_enumeration() const { return is_integer() || is_enumeration(); }
  bool is_scalar() const {
    return is_arithmetic() || is_enumeration() || is_pointer() || is_null_pointer() || is_member_pointer();
  }
  bool is_const() const { return (qualifiers & kConst) != 0; }
  bool is_volatile() const { return (qualifiers & kVolatile) != 0; }
  bool is_restrict() const { return (qualifiers & kRestrict) != 0; }

  // Of an integer or enumeration type. bool has one bit.
  bool is_signed() const;
  unsigned integer_bits() const;

  const Type* without_reference() const { return is_reference() ? element : this; }
  const Type* without_arrays() const;
};

// Makes and owns the types of one unit.
class TypeTable {
 public:
  explicit TypeTable(Arena& arena);

  // The kinds up to Unresolved.
  const Type* builtin(TypeKind kind) const { return builtins_[static_cast<size_t>(kind)]; }
  const Type* size_type() const { return builtin(TypeKind::UnsignedLong); }
  const Type* difference_type() const { return builtin(TypeKind::Long); }

  // Adds qualifiers; references and functions take none.
  const Type* qualified(const Type* type, Qualifiers qualifiers);
  const Type* pointer_to(const Type* pointee);
  const Type* lvalue_reference_to(const Type* referee);  // references to references collapse
  const Type* rvalue_reference_to(const Type* referee);
  const Type* member_pointer(const Type* owner, const Type* member);
  const Type* array_of(const Type* element, uint64_t count);
  const Type* function(const Type* result, std::span<const Type* const> parameters, bool is_variadic = false);
  const Type* with_noexcept(const Type* function);
  // The type of a value of `type` passed as an argument: arrays and functions are pointers, and qualifiers are gone.
  const Type* decayed(const Type* type);

  // The one node equal to `shape`, whose spans may be temporary and whose derived fields need not be set.
  const Type* intern(Type shape);
  TemplateArguments keep(TemplateArguments arguments);

 private:
  Arena& arena_;
  std::vector<const Type*> builtins_;
  HashIndex<const Type> by_hash_;
};

// As C++ spells them, for diagnostics.
std::string to_string(const Type* type);
std::string to_string(TemplateArguments arguments);
std::string to_string(const TemplateArgument& argument);

}  // namespace wavecc::sema
