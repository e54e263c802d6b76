// Checked expressions. Every conversion, temporary and constructor call is a node, and overloaded operators are calls.
//
// A glvalue denotes an object or function. A prvalue of scalar type is a value. A prvalue of class or array type
// initialises the object that its context supplies (a variable, an argument, a result, a member, a temporary), with
// no copy in between. No expression has reference type, and a prvalue's type is unqualified.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "sema/declaration.h"
#include "sema/type.h"
#include "support/source_location.h"

namespace wavecc::sema {

enum class ValueCategory : uint8_t { Prvalue, Lvalue, Xvalue };

enum class Operator : uint8_t {
  None,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Negate,
  Complement,
  Not,
};

inline bool is_comparison(Operator op) { return op >= Operator::Equal && op <= Operator::GreaterEqual; }

enum class CastKind : uint8_t {
  Load,            // glvalue to prvalue; of a class or array, a trivial copy
  NoOp,            // the same value, or the same address as a glvalue, under another type or category
  ArrayToPointer,  // from a glvalue
  Arithmetic,      // between integer, enumeration and floating types, from bool too but never to it
  ToBool,          // any scalar compared with zero or null
  PointerToInteger,
  IntegerToPointer,
  Reinterpret,       // pointer to pointer, member pointers too, or glvalue to glvalue; as NoOp, but never constant
  BitCast,           // __builtin_bit_cast: the bytes of a glvalue as a prvalue of the same size
  DerivedToBase,     // along `path`; a glvalue, or a pointer, which stays null if it is null
  BaseToDerived,     // back along `path`, which has no virtual step; likewise
  ToCompleteObject,  // a non-null pointer to a polymorphic class, as a void* to the most derived object
  MemberToDerived,   // a pointer to a member of a base, as a member of the class at the start of `path`
  MemberToBase,      // the reverse
  ToVoid,            // evaluates and discards a glvalue (without loading it) or a scalar or void prvalue
};

// a, b and c stand for the operands.
enum class ExpressionKind : uint8_t {
  Integer,        // `integer`, extended to 64 bits as its integer or enumeration type is; wider types extend it further
  Floating,       // `floating`, which the type holds exactly
  String,         // lvalue of array type: `bytes`, terminator included, wide characters little-endian
  Zero,           // a zero-initialised object or null pointer of any type; of type void, nothing
  Uninitialized,  // an object left as it is; only as an initialiser inside Aggregate or under Temporary
  Variable,       // lvalue: `variable`, or what it refers to if it is a reference
  Function,       // lvalue: `function`, which has no `this`
  This,           // prvalue pointer
  // `field` of the glvalue a, or what it refers to if it is a reference; may be a bit-field. If it is a lambda's
  // capture of a constant, `variable` has the value, which is a constant there too ([basic.def.odr]).
  Member,
  MemberAddress,  // prvalue member pointer to `field` or `function`, whose class is that of the type
  MemberAccess,   // a.*b for a glvalue a and a pointer to data member b of the same class
  Dereference,    // lvalue *a; subscripts are written *(a + b)
  AddressOf,      // &a for a glvalue, a function included
  Cast,           // `cast` applied to a
  Unary,          // `op` a, of the same type; Not takes a bool
  // a `op` b on operands of one type, except that a shift count is of any integer type. Comparisons give bool and
  // also take enumerations, pointers, nullptr_t and member pointers.
  Binary,
  PointerOffset,      // pointer a `op` (Add or Subtract) b elements; b is a long
  PointerDifference,  // (a - b) in elements, a long
  LogicalAnd,         // of bools
  LogicalOr,
  Conditional,  // bool a ? b : c, where b and c have the type and category of the whole
  Comma,        // a is void; b has the type and category of the whole
  // lvalue a = prvalue b of the same type, b being evaluated first. Of a class or array, a trivial assignment, which
  // must leave alone any tail padding that a derived class may be using.
  Assign,
  // lvalue a = a `op` b, b being evaluated first. The old value is converted to `computation`, which is also b's type
  // (shift counts aside), and the result back. If a is a pointer so is `computation`, and b is a long. Also ++a.
  CompoundAssign,
  PostfixAssign,  // as CompoundAssign, but the result is the old value, a prvalue: a++
  // Calls `function`. If it has `this`, the first operand is the object, a glvalue of its class. The other operands
  // initialise the parameters: a glvalue for a reference, otherwise a prvalue; the caller destroys those of class
  // type at the end of the full-expression. Default arguments are filled in. A call that returns a reference is a
  // glvalue. With `is_virtual` it goes through the vtable. A destructor called so destroys a complete object.
  Call,
  IndirectCall,       // through the function pointer a, with the other operands as arguments
  MemberPointerCall,  // (a.*b)(others) for a glvalue a of b's class
  // prvalue: runs the constructor `function`, never a trivial one, with the operands as arguments; with
  // `zeroes_first`, on zeroed storage. A glvalue for a parameter of class type is that parameter.
  Construct,
  // prvalue of class or array type, initialised in operand order, each operand being a prvalue or, for a reference,
  // a glvalue. A class has an operand per base, then one per field that is not padding. A union has one, for `field`.
  // An array has its first elements, and `filler` is evaluated anew for each of the rest.
  Aggregate,
  DefaultMember,  // a, within which This is the object of the innermost Aggregate of class type around this node
  // xvalue or lvalue: a new object that the prvalue a initialises. It is destroyed at the end of the full-expression
  // or, if `variable` is set, together with that variable, and then it is static if the variable is.
  Temporary,
  Let,         // initialises the automatic `variable`, which needs no destructor, then is a
  Initialize,  // void: initialises *a with b; with c, that many (an unsigned long) elements, evaluating b for each
  Destroy,     // void: runs the destructor `function` on b (an unsigned long) elements from pointer a, last first
  Statement,   // ({ ... }): runs the Compound `statement`; a, if present, is the result, evaluated at the end inside it
  IsConstantEvaluated,  // bool
  IsConstant,           // bool: whether the scalar a, which has no effects, is a constant; false at run time
  Throw,                // void: never constant, and at run time it is a, which ends the kernel
  // These exist only while an expression is being checked.
  BracedList,
  Designated,
  Overloads,
  BoundMemberPointer,
};

struct OverloadSet;

struct Expression {
  ExpressionKind kind = ExpressionKind::Zero;
  ValueCategory category = ValueCategory::Prvalue;
  Operator op = Operator::None;
  CastKind cast = CastKind::NoOp;
  bool is_virtual = false;
  bool is_assignment = false;  // a Call written as = or +=, whose second operand is evaluated first
  bool zeroes_first = false;
  bool is_parenthesized = false;
  bool is_null_literal = false;  // a literal 0 or __null, which converts to any pointer
  uint16_t depth = 0;            // of the tree below, which is limited so that passes over it may recurse
  SourceLocation location;
  const Type* type = nullptr;
  std::span<const Expression* const> operands;

  Function* function = nullptr;
  Variable* variable = nullptr;
  Field* field = nullptr;
  union {
    uint64_t integer = 0;
    double floating;
    const Type* computation;
    const Expression* filler;  // null when the operands fill the array
    const Statement* statement;
    const OverloadSet* overloads;
  };
  std::string_view bytes;
  // From the derived class to the base, each step a direct base of the class before it.
  std::span<const BaseClass> path;
  // The type that decltype gives an unparenthesized name.
  const Type* declared_type = nullptr;

  const Expression& operand(size_t index) const { return *operands[index]; }
  bool is(ExpressionKind wanted) const { return kind == wanted; }
  bool is_prvalue() const { return category == ValueCategory::Prvalue; }
  bool is_lvalue() const { return category == ValueCategory::Lvalue; }
  bool is_glvalue() const { return category != ValueCategory::Prvalue; }
};

}  // namespace wavecc::sema
