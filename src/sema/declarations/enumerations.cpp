// Enumerations and their enumerators.
#include <algorithm>

#include "sema/declarations/declarations.h"
#include "sema/expressions/expressions.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

__extension__ using Wide = __int128;

bool can_hold(const Type* type, Wide value) {
  const unsigned bits = std::min(type->integer_bits(), 64u) - type->is_signed();
  return value < (Wide{1} << bits) && value >= (type->is_signed() ? -(Wide{1} << bits) : 0);
}

const Type* first_to_hold(Context& context, std::initializer_list<TypeKind> kinds, Wide lowest, Wide highest,
                          SourceLocation where) {
  for (const TypeKind kind : kinds) {
    if (can_hold(context.builtin(kind), lowest) && can_hold(context.builtin(kind), highest))
      return context.builtin(kind);
  }
  throw Rejection(where, "enumeration values exceed range of largest integer");
}

void parse_enumerators(Context& context, Enumeration& enumeration, bool is_packed) {
  using enum TypeKind;
  std::vector<Enumerator*>& enumerators = enumeration.enumerators;
  const Type* type = enumeration.underlying;
  Wide value = -1;
  Wide lowest = 0;
  Wide highest = 0;
  while (!context.at(right_brace)) {
    const Token* name = context.expect(identifier);
    context.token = skim::skip_attributes(context.token);
    ++value;
    if (context.accept(equal)) {
      const Expression* written = to_integer(context, parse_conditional(context), "enumerator value");
      const int64_t bits = constant_integer(context, written, "enumerator value");
      value = written->type->is_signed() ? Wide{bits} : Wide{static_cast<uint64_t>(bits)};
      if (!enumeration.has_fixed_type)
        type = written->type->is_enumeration() ? written->type->enumeration->promoted : written->type;
    }
    if (!enumeration.has_fixed_type && !can_hold(type, value)) {
      type = first_to_hold(context, {UnsignedInt, Long, UnsignedLong}, value, value, name->location);
    }
    auto* enumerator = context.make_declaration<Enumerator>(name->identifier, name->location, &enumeration);
    enumerator->type = type;
    enumerator->value = extend_to(type, static_cast<uint64_t>(value));
    declare(context, *enumeration.scope, name->identifier, name, enumerator);
    enumerators.push_back(enumerator);
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    if (!context.accept(comma)) break;
  }
  context.expect(right_brace);
  for (Enumerator* enumerator : enumerators) enumerator->type = enumeration.type;
  if (enumeration.has_fixed_type) return;
  const SourceLocation where = enumeration.location;
  enumeration.promoted = first_to_hold(context, {Int, UnsignedInt, Long, UnsignedLong}, lowest, highest, where);
  enumeration.underlying =
      is_packed ? first_to_hold(context,
                                {UnsignedChar, SignedChar, UnsignedShort, Short, UnsignedInt, Int, UnsignedLong, Long},
                                lowest, highest, where)
                : first_to_hold(context, {UnsignedInt, Int, UnsignedLong, Long}, lowest, highest, where);
}

}  // namespace

Enumeration* define_enumeration(Context& context, const Item& item, Scope& scope) {
  auto* enumeration = context.make_declaration<Enumeration>(item.name, item.name_token->location, scope.owner);
  context.assign_discriminator(*enumeration);
  enumeration->type = context.types.intern({.kind = TypeKind::Enumeration, .enumeration = enumeration});
  enumeration->is_scoped = skim::is_class_key(item.declarator[1].kind);
  enumeration->has_fixed_type = enumeration->is_scoped || item.bases;
  enumeration->underlying = context.builtin(TypeKind::Int);
  enumeration->scope = make_scope(context, ScopeKind::Enumeration, &scope);

  const Detour detour(context, item.declarator + (enumeration->is_scoped ? 2 : 1), enumeration->scope);
  Attributes attributes;
  parse_attributes(context, attributes);
  if (item.bases) {
    context.token = item.bases + 1;
    enumeration->underlying = parse_specifiers(context).type;
    if (!enumeration->underlying || !enumeration->underlying->is_integer()) {
      throw Rejection(item.bases[1].location, "the underlying type of an enumeration must be an integer type");
    }
    enumeration->underlying = enumeration->underlying->unqualified;
  }
  enumeration->promoted = promoted_type(context, enumeration->underlying);
  enumeration->alignment = attributes.alignment;
  if (!item.body) return enumeration;
  // Its own name may be used among the enumerators, while the entry that declares it is still being resolved.
  if (item.name) {
    enumeration->scope->parent = make_scope(context, ScopeKind::Block, &scope);
    declare(context, *enumeration->scope->parent, item.name, nullptr, enumeration);
  }
  context.token = item.body->closer() + 1;
  parse_attributes(context, attributes);
  enumeration->alignment = attributes.alignment;
  context.token = item.body + 1;
  parse_enumerators(context, *enumeration, attributes.is_packed);
  return enumeration;
}

}  // namespace wavecc::sema
