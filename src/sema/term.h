// An expression in a template's signature, with its names looked up and nothing else checked. Terms are compared
// ([temp.over.link]), substituted into ([temp.deduct]) and mangled; one that no longer depends on a parameter is
// checked, which gives an Expression.
#pragma once

#include <cstdint>
#include <span>

#include "lexer/token.h"
#include "sema/type.h"

namespace wavecc::sema {

struct Expression;
struct Scope;

// a, b and c stand for the operands, which are terms; T stands for an operand that is a type.
enum class TermKind : uint8_t {
  Literal,        // `literal`
  Value,          // the one operand is a template parameter, or the constant that has taken its place
  Parameter,      // the function's parameter number `index`, of type T
  This,           // that of `scope`
  Name,           // `name`, which was found in `qualifier` and means `declarations`
  ScopedName,     // T::name
  Member,         // a.name or a->name, as `op` says
  Prefix,         // `op` a
  Postfix,        // a `op`
  Binary,         // a `op` b; also a[b]
  Conditional,    // a ? b : c
  Call,           // a(b, ...)
  Cast,           // `op`<T>(a), or (T)a if `op` is a parenthesis
  Construction,   // T(a, ...) or T{a, ...}, as `op` says
  List,           // {a, ...}
  Parenthesized,  // (a)
  Query,          // `op`, which is sizeof, alignof or noexcept, of T or a
  PackSize,       // how many operands there are
  IntegerPack,    // 0, 1, ..., a - 1, where it is expanded
  Trait,          // name(T, ...)
  LeftFold,       // ((a `op` b) `op` ...)
  RightFold,      // (a `op` (b `op` ...))
  Conversion,     // T, a: the latter converted as a template argument is
  New,            // new (a, ...) T(b, ...) or T{b, ...}, as `op` says; the first `index` operands after T place it
  Delete,         // delete a, or delete[] a if `op` is a bracket
  Destruction,    // a.~T() or a->~T(), as `op` says; T is the first operand
  // These two occur only in a `form`.
  Requires,  // requires (T, ...) { a; ... }, with `index` parameters
  // As `op` says: `a;`, `typename T;`, `requires a;` or `{a} -> b;`. `arguments` are its obligations (see Pattern).
  Requirement,
  // What must be instantiated as a body is, by parsing its tokens: a lambda, a requires-expression, a constraint, or a
  // rare form whose meaning only lookup can tell. `declarations` are the parameters that the tokens name, and the
  // operands are what those stand for.
  Unparsed,
};

struct Term {
  const Term& operand(size_t position) const { return *operands[position].term; }
  const Type* type() const { return operands[0].type; }
  SourceLocation location() const { return token->location; }

  TermKind kind = TermKind::Literal;
  TokenKind op = TokenKind::end_of_file;
  bool is_dependent = false;
  bool has_unexpanded_pack = false;
  bool has_arguments = false;  // a name is followed by <arguments>
  bool is_global = false;      // new or delete follows ::
  bool is_noexcept = false;    // a compound requirement says so
  uint32_t index = 0;
  TemplateArguments operands = {};
  TemplateArguments arguments = {};

  const Identifier* name = nullptr;
  Declaration* qualifier = nullptr;
  std::span<Declaration* const> declarations = {};
  const Expression* literal = nullptr;
  const Term* form = nullptr;  // of a requires-expression's tokens: the tree by which they are compared and mangled

  // Where it is written, which is no part of what it is.
  const Token* token = nullptr;  // its operator or last name, or else its first
  const Token* first = nullptr;
  const Token* end = nullptr;
  Scope* scope = nullptr;  // never a dependent one
};

// A copy that lasts as long as the arena, with the derived members set.
const Term* keep_term(Arena& arena, TypeTable& types, Term term);

}  // namespace wavecc::sema
