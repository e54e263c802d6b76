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
  // What has a body or a grammar of its own, such as a lambda or a requires-expression. Its tokens are parsed when it
  // is checked. `declarations` are the parameters that they name, and the operands are what those stand for.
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
  uint32_t index = 0;
  TemplateArguments operands = {};
  TemplateArguments arguments = {};

  const Identifier* name = nullptr;
  Declaration* qualifier = nullptr;
  std::span<Declaration* const> declarations = {};
  const Expression* literal = nullptr;

  // Where it is written, which is no part of what it is.
  const Token* token = nullptr;  // its operator or last name, or else its first
  const Token* first = nullptr;
  const Token* end = nullptr;
  Scope* scope = nullptr;  // never a dependent one
};

// A copy that lasts as long as the arena, with the derived members set.
const Term* keep_term(Arena& arena, TypeTable& types, Term term);

}  // namespace wavecc::sema
