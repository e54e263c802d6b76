// Interning of types, and comparison of template arguments.
#include "sema/type.h"

#include <algorithm>

#include "sema/declaration.h"
#include "sema/term.h"
#include "support/error.h"

namespace wavecc::sema {

namespace {

size_t mix(size_t hash, size_t value) { return (hash ^ value ^ (hash >> 29)) * 0x9e3779b97f4a7c15; }
size_t mix(size_t hash, const void* pointer) { return mix(hash, reinterpret_cast<uintptr_t>(pointer)); }

size_t hash_of(const Type& type) {
  size_t hash = static_cast<size_t>(type.kind) << 8 | type.qualifiers;
  hash = mix(mix(mix(mix(hash, type.element), type.owner), type.record), type.enumeration);
  hash = mix(mix(mix(hash, type.count), type.index), type.name);
  for (const TemplateArgument& argument : type.arguments) hash = mix(hash, argument.hash());
  for (const Type* parameter : type.parameters) hash = mix(hash, parameter);
  return hash;
}

template <typename T>
bool same_elements(std::span<T> a, std::span<T> b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

bool same_shape(const Type& a, const Type& b) {
  return a.kind == b.kind && a.qualifiers == b.qualifiers && a.element == b.element && a.owner == b.owner &&
         a.record == b.record && a.enumeration == b.enumeration && a.count == b.count && a.index == b.index &&
         a.name == b.name && a.has_arguments == b.has_arguments &&
         (!a.is(TypeKind::Parameter) || a.has_unexpanded_pack == b.has_unexpanded_pack) &&
         a.is_variadic == b.is_variadic && a.this_qualifiers == b.this_qualifiers &&
         a.this_reference == b.this_reference && a.is_noexcept == b.is_noexcept &&
         same_elements(a.arguments, b.arguments) && same_elements(a.parameters, b.parameters);
}

void derive_dependence_and_depth(Type& type) {
  type.is_dependent = type.kind >= TypeKind::Parameter;
  if (!type.is(TypeKind::Parameter)) type.has_unexpanded_pack = type.is(TypeKind::PackElement);
  unsigned depth = 0;
  auto include = [&](const Type* part) {
    if (!part) return;
    type.is_dependent |= part->is_dependent;
    type.has_unexpanded_pack |= part->has_unexpanded_pack && !type.is(TypeKind::Expansion);
    depth = std::max(depth, part->depth + 1u);
  };
  include(type.element);
  include(type.owner);
  for (const Type* parameter : type.parameters) include(parameter);
  for (const TemplateArgument& argument : type.arguments) {
    type.is_dependent |= argument.is_dependent();
    type.has_unexpanded_pack |= argument.has_unexpanded_pack();
  }
  type.depth = std::min(depth, 0xffffu);
}

}  // namespace

bool TemplateArgument::operator==(const TemplateArgument& other) const {
  return kind == other.kind && is_expansion == other.is_expansion && type == other.type && value == other.value &&
         declaration == other.declaration && is_pack == other.is_pack && term == other.term &&
         same_elements(elements, other.elements);
}

bool TemplateArgument::is_dependent() const {
  if (is_expansion || kind >= ArgumentKind::ValueParameter || (type && type->is_dependent)) return true;
  if (term) return term->is_dependent;
  return std::any_of(elements.begin(), elements.end(), [](auto& element) { return element.is_dependent(); });
}

bool TemplateArgument::has_unexpanded_pack() const {
  if (is_expansion) return false;
  if (kind == ArgumentKind::Type) return type->has_unexpanded_pack;
  if (kind == ArgumentKind::Pack) return std::ranges::any_of(elements, &TemplateArgument::has_unexpanded_pack);
  return is_pack || kind == ArgumentKind::PackElement || (term && term->has_unexpanded_pack);
}

size_t TemplateArgument::hash() const {
  size_t hash = mix(mix(mix(static_cast<size_t>(kind), type), static_cast<size_t>(value)), declaration);
  if (term) hash = mix(hash, term);
  for (const TemplateArgument& element : elements) hash = mix(hash, element.hash());
  return hash;
}

const Term* keep_term(Arena& arena, TypeTable& types, Term term) {
  term.is_dependent = term.has_unexpanded_pack = false;
  for (TemplateArguments* parts : {&term.operands, &term.arguments}) {
    *parts = types.keep(*parts);
    for (const TemplateArgument& part : *parts) {
      term.is_dependent |= part.is_dependent();
      term.has_unexpanded_pack |= part.has_unexpanded_pack();
    }
  }
  return arena.make<Term>(term);
}

bool Type::is_signed() const {
  using enum TypeKind;
  if (is_enumeration()) return enumeration->underlying->is_signed();
  return kind == Char || kind == SignedChar || kind == WideChar || kind == Short || kind == Int || kind == Long ||
         kind == LongLong || kind == Int128;
}

unsigned Type::integer_bits() const {
  if (is_enumeration()) return enumeration->underlying->integer_bits();
  WAVECC_ASSERT(is_integer());
  constexpr uint8_t kBits[] = {0, 1, 8, 8, 8, 8, 16, 32, 32, 16, 16, 32, 32, 64, 64, 64, 64, 128, 128};
  return kBits[static_cast<size_t>(kind)];
}

const Type* Type::without_arrays() const {
  const Type* type = this;
  while (type->is_array()) type = type->element;
  return type;
}

TypeTable::TypeTable(Arena& arena) : arena_(arena) {
  for (size_t kind = 0; kind <= static_cast<size_t>(TypeKind::Unresolved); ++kind) {
    builtins_.push_back(intern({.kind = static_cast<TypeKind>(kind)}));
  }
}

const Type* TypeTable::intern(Type shape) {
  if (shape.is_array()) shape.qualifiers = shape.element->qualifiers;
  const size_t hash = hash_of(shape);
  if (const Type* known = by_hash_.find(hash, [&](const Type& each) { return same_shape(each, shape); })) return known;
  Type* type = arena_.make<Type>(shape);
  type->parameters = arena_.copy(shape.parameters);
  type->arguments = keep(shape.arguments);
  derive_dependence_and_depth(*type);
  by_hash_.add(hash, type);
  type->unqualified = type->without_noexcept = type;
  if (shape.is_function() && (shape.is_noexcept || !shape.arguments.empty())) {
    shape.is_noexcept = false;
    shape.arguments = {};
    type->without_noexcept = intern(shape);
  }
  if (shape.qualifiers != 0) {
    shape.qualifiers = 0;
    if (shape.is_array()) shape.element = shape.element->unqualified;
    type->unqualified = intern(shape);
  }
  return type;
}

TemplateArguments TypeTable::keep(TemplateArguments arguments) {
  const std::span<TemplateArgument> kept = arena_.copy(arguments);
  for (TemplateArgument& argument : kept) {
    if (!argument.elements.empty()) argument.elements = keep(argument.elements);
  }
  return kept;
}

const Type* TypeTable::qualified(const Type* type, Qualifiers qualifiers) {
  if ((qualifiers & ~type->qualifiers) == 0 || type->is_reference() || type->is_function()) return type;
  Type shape = *type;
  shape.qualifiers |= qualifiers;
  if (type->is_array()) shape.element = qualified(type->element, qualifiers);
  return intern(shape);
}

const Type* TypeTable::pointer_to(const Type* pointee) {
  return intern({.kind = TypeKind::Pointer, .element = pointee});
}

const Type* TypeTable::lvalue_reference_to(const Type* referee) {
  return intern({.kind = TypeKind::LvalueReference, .element = referee->without_reference()});
}

const Type* TypeTable::rvalue_reference_to(const Type* referee) {
  return referee->is_reference() ? referee : intern({.kind = TypeKind::RvalueReference, .element = referee});
}

const Type* TypeTable::member_pointer(const Type* owner, const Type* member) {
  return intern({.kind = TypeKind::MemberPointer, .element = member, .owner = owner->unqualified});
}

const Type* TypeTable::array_of(const Type* element, uint64_t count) {
  return intern({.kind = TypeKind::Array, .element = element, .count = count});
}

const Type* TypeTable::function(const Type* result, std::span<const Type* const> parameters, bool is_variadic) {
  return intern({.kind = TypeKind::Function, .element = result, .parameters = parameters, .is_variadic = is_variadic});
}

const Type* TypeTable::with_noexcept(const Type* function) {
  WAVECC_ASSERT(function->is_function());
  Type shape = *function;
  shape.is_noexcept = true;
  return intern(shape);
}

const Type* TypeTable::decayed(const Type* type) {
  if (type->is_array()) return pointer_to(type->element);
  return type->is_function() ? pointer_to(type) : type->unqualified;
}

}  // namespace wavecc::sema
