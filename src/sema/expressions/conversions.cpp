// Implicit conversion sequences: whether there is one, how good it is, and the nodes of a standard one.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"

namespace wavecc::sema {

namespace {

constexpr Qualifiers kAccess = kConst | kVolatile;

bool includes(const Type* more, const Type* fewer) { return (fewer->qualifiers & ~more->qualifiers & kAccess) == 0; }

bool drops_noexcept(const Type* from, const Type* to) { return from->is_noexcept && from->without_noexcept == to; }

bool is_derived(Context& context, const Type* derived, const Type* base) {
  return derived->is_class() && base->is_class() && is_derived_from(context, *derived->record, *base->record);
}

Rank pointer_rank(Context& context, const Expression& from, const Type* source, const Type* to) {
  if (is_null_constant(from)) return Rank::Conversion;
  if (source->kind != to->kind) return Rank::Impossible;
  if (adds_only_qualifiers(source, to)) return Rank::Exact;
  if (to->is_member_pointer()) {
    const bool is_same_member =
        drops_noexcept(source->element, to->element) ||
        (source->element->unqualified == to->element->unqualified && includes(to->element, source->element));
    return is_same_member && is_derived(context, to->owner, source->owner) ? Rank::Conversion : Rank::Impossible;
  }
  // C++11 dropped the conversion of a string literal to char*, but every compiler still allows it.
  if (from.is(ExpressionKind::String) && to->element == source->element->unqualified) return Rank::Conversion;
  if (!includes(to->element, source->element)) return Rank::Impossible;
  const bool widens =
      to->element->is_void() ? !source->element->is_function() : is_derived(context, source->element, to->element);
  return widens ? Rank::Conversion : Rank::Impossible;
}

Conversion standard(Rank rank, const Type* from, const Type* to) {
  return {.rank = rank, .standard_rank = rank, .from = from, .to = to};
}

Conversion user_defined(const Type* to, Function* function = nullptr) {
  return {.rank = Rank::UserDefined, .from = to, .to = to, .function = function};
}

Conversion worst_element(Context& context, const Expression& list, const Type* element) {
  Conversion worst = standard(Rank::Exact, element, element);
  for (const Expression* item : list.operands) {
    const Conversion each = classify(context, *item, element);
    if (each.rank > worst.rank) worst = each;
  }
  return worst;
}

Conversion classify_list(Context& context, const Expression& list, const Type* to, UserConversions user) {
  const Expression* only = list.operands.size() == 1 ? list.operands[0] : nullptr;
  if (only && is_string_for(to, *only)) return standard(Rank::Exact, to, to);
  const Type* element = to->is_array() ? to->element : initializer_list_element(context, to);
  if (element) {
    Conversion conversion =
        to->is_array() && list.operands.size() > to->count ? Conversion() : worst_element(context, list, element);
    conversion.makes_initializer_list = !to->is_array();
    conversion.array = to->is_array() && to->count != Type::kUnknownBound ? to : nullptr;
    return conversion;
  }
  if (!to->is_class()) {
    if (list.operands.empty()) return standard(Rank::Exact, to, to);
    return only && !only->is(ExpressionKind::BracedList) ? classify(context, *only, to, user) : Conversion();
  }
  if (!has_members(context, *to->record)) return {};
  if (only && is_reference_related(context, only->type, to)) return classify(context, *only, to, user);
  if (user == UserConversions::Forbidden) return {};
  if (is_aggregate(context, to)) {
    const Override unevaluated(context.is_unevaluated, true);
    return substitution_failure([&] { list_initialize(context, to, list, /*is_direct=*/false); }) ? Conversion()
                                                                                                  : user_defined(to);
  }
  bool takes_whole_list = false;
  Function* constructor = select_list_constructor(context, *to->record, list, takes_whole_list, nullptr);
  return constructor ? user_defined(to, constructor) : Conversion();
}

Conversion classify_value(Context& context, const Expression& from, const Type* to, UserConversions user) {
  if (from.is(ExpressionKind::BracedList)) return classify_list(context, from, to, user);
  if (to->is_class() && from.type->is_class()) {
    if (from.type->record == to->record) return standard(Rank::Exact, to, to);
    if (is_derived(context, from.type, to)) return standard(Rank::Conversion, from.type->unqualified, to);
  }
  if (to->is_class() || from.type->is_class()) {
    return user == UserConversions::Forbidden ? Conversion() : find_user_conversion(context, from, to, user);
  }
  return standard(standard_rank(context, from, to), context.types.decayed(from.type), to);
}

Conversion classify_reference(Context& context, const Expression& from, const Type* to, UserConversions user) {
  const Type* referee = to->element;
  const bool takes_temporary = to->is(TypeKind::RvalueReference) || (referee->qualifiers & kAccess) == kConst;
  const bool is_lone_element = from.is(ExpressionKind::BracedList) && from.operands.size() == 1;
  if (is_lone_element && is_reference_related(context, from.operand(0).type, referee))
    return classify(context, from.operand(0), to, user);
  Conversion conversion;
  if (from.is(ExpressionKind::Overloads) && referee->is_function()) {
    if (select_by_type(context, *from.overloads, to)) conversion = standard(Rank::Exact, referee, referee);
  } else if (is_reference_related(context, from.type, referee)) {
    const bool fits = from.is_lvalue() && !referee->is_function() ? to->is(TypeKind::LvalueReference)
                                                                  : takes_temporary || from.is_lvalue();
    if (!fits || !includes(referee, bound_type(from))) return {};
    conversion = standard(is_derived(context, from.type, referee) ? Rank::Conversion : Rank::Exact,
                          from.type->unqualified, referee);
  } else {
    if (from.type->is_class() && user != UserConversions::Forbidden)
      conversion = find_user_conversion(context, from, to, user);
    if (conversion.is_possible() || !takes_temporary) return conversion;
    conversion = classify_value(context, from, referee->unqualified,
                                user == UserConversions::ExplicitToo ? UserConversions::Implicit : user);
    // What a conversion function gives is bound as it is, and no rvalue reference binds an lvalue ([dcl.init.ref]).
    const Type* given = conversion.function ? conversion.function->result_type() : nullptr;
    if (given && given->is(TypeKind::LvalueReference) && is_reference_related(context, given->element, referee))
      return {};
  }
  conversion.to = referee;
  conversion.binds_reference = true;
  // A function is an lvalue, so it prefers the other kind of reference ([over.ics.rank]).
  conversion.binds_preferred_reference = to->is(TypeKind::RvalueReference) != referee->is_function();
  return conversion;
}

int prefer(bool a, bool b) { return static_cast<int>(b) - static_cast<int>(a); }

// The class that a class, pointer or member pointer conversion starts or ends at; void counts as a base of all.
const Type* class_in(const Type* type) {
  return type->is_pointer() ? type->element->unqualified : type->is_member_pointer() ? type->owner : type->unqualified;
}

int compare_by_inheritance(Context& context, const Conversion& a, const Conversion& b) {
  auto is_below = [&](const Type* x, const Type* y) {
    return x->is_class() && (y->is_void() || is_derived(context, x, y));
  };
  const Type *from_a = class_in(a.from), *from_b = class_in(b.from), *to_a = class_in(a.to), *to_b = class_in(b.to);
  const int sign = a.to->is_member_pointer() ? -1 : 1;
  if (from_a == from_b) return from_a->is_class() ? sign * prefer(is_below(to_a, to_b), is_below(to_b, to_a)) : 0;
  return to_a == to_b ? sign * prefer(is_below(from_b, from_a), is_below(from_a, from_b)) : 0;
}

int compare_standard(Context& context, const Conversion& a, const Conversion& b) {
  if (a.standard_rank != b.standard_rank) return a.standard_rank < b.standard_rank ? -1 : 1;
  if (!a.to || !b.to) return 0;
  auto tests_pointer = [](const Conversion& each) {
    return each.to->is_bool() && !each.from->is_arithmetic() && !each.from->is_enumeration();
  };
  if (const int order = prefer(!tests_pointer(a), !tests_pointer(b))) return order;
  if (a.standard_rank == Rank::Promotion && a.from->is_enumeration()) {
    const Type* underlying = a.from->enumeration->underlying;
    if (const int order = prefer(a.to->unqualified == underlying, b.to->unqualified == underlying)) return order;
  }
  if (const int order = a.standard_rank == Rank::Conversion ? compare_by_inheritance(context, a, b) : 0) return order;
  const Type* to_a = a.to->unqualified;
  const Type* to_b = b.to->unqualified;
  if (to_a != to_b && (a.from->kind == to_a->kind || a.from->is(TypeKind::Unresolved))) {
    if (const int order = prefer(adds_only_qualifiers(to_a, to_b), adds_only_qualifiers(to_b, to_a))) return order;
  }
  if (!a.binds_reference || !b.binds_reference) return 0;
  if (const int order =
          a.is_plain_object || b.is_plain_object ? 0 : prefer(a.binds_preferred_reference, b.binds_preferred_reference))
    return order;
  if (const int order = prefer(drops_noexcept(to_a, to_b), drops_noexcept(to_b, to_a))) return order;
  return to_a == to_b ? prefer(includes(b.to, a.to), includes(a.to, b.to)) : 0;
}

}  // namespace

bool adds_only_qualifiers(const Type* from, const Type* to) {
  const bool is_same_pointer =
      (from->is_pointer() || from->is_member_pointer()) && from->kind == to->kind && from->owner == to->owner;
  if (is_same_pointer && drops_noexcept(from->element, to->element)) return true;
  bool outer_are_const = true;
  while (from->unqualified != to->unqualified) {
    const bool is_layer = from->is_pointer() || (from->is_member_pointer() && from->owner == to->owner) ||
                          (from->is_array() && from->count == to->count);
    if (from->kind != to->kind || !is_layer) return false;
    const bool was_array = from->is_array();
    from = from->element;
    to = to->element;
    if (was_array) continue;
    if (!includes(to, from) || (!includes(from, to) && !outer_are_const)) return false;
    outer_are_const &= to->is_const();
  }
  return true;
}

bool is_reference_related(Context& context, const Type* from, const Type* to) {
  if (from->is_array() && to->is_array() && to->count == Type::kUnknownBound)
    return from->element->unqualified == to->element->unqualified;
  return from->unqualified == to->unqualified || drops_noexcept(from, to) || is_derived(context, from, to);
}

const Type* initializer_list_element(const Context& context, const Type* type) {
  const bool is_pattern = type->is(TypeKind::Specialization) && type->arguments.size() == 2;
  const Declaration* pattern = type->is_class() ? type->record->primary
                               : is_pattern     ? type->arguments[0].declaration
                                                : nullptr;
  if (!pattern || pattern->name != "initializer_list" || pattern->parent != context.standard) return nullptr;
  return is_pattern ? type->arguments[1].type : type->record->template_arguments[0].type;
}

Rank standard_rank(Context& context, const Expression& from, const Type* to) {
  if (from.is(ExpressionKind::Overloads)) {
    const bool is_pointer = to->is_pointer() || to->is_member_pointer();
    if (is_pointer && to->element->is_function())
      return select_by_type(context, *from.overloads, to) ? Rank::Exact : Rank::Impossible;
    return to->is_bool() && select_by_type(context, *from.overloads, nullptr) ? Rank::Conversion : Rank::Impossible;
  }
  const Type* source = context.types.decayed(from.type);
  to = to->unqualified;
  if (!source->is_scalar()) return Rank::Impossible;
  if (source == to) return Rank::Exact;
  if (to->is_pointer() || to->is_member_pointer()) return pointer_rank(context, from, source, to);
  if (to->is_null_pointer()) return is_null_constant(from) ? Rank::Conversion : Rank::Impossible;
  if (to->is_bool() && (source->is_pointer() || source->is_member_pointer())) return Rank::Conversion;
  if (!to->is_arithmetic() || !is_unscoped_or_arithmetic(source)) return Rank::Impossible;
  const bool is_underlying =
      source->is_enumeration() && source->enumeration->has_fixed_type && source->enumeration->underlying == to;
  const bool widens_float = source->is(TypeKind::Float) && to->is(TypeKind::Double);
  return is_underlying || widens_float || promoted_type(context, source, bit_field_of(from)) == to ? Rank::Promotion
                                                                                                   : Rank::Conversion;
}

const Expression* convert_standard(Context& context, const Expression* from, const Type* to) {
  to = to->unqualified;
  if (from->is(ExpressionKind::Overloads) && !to->is_bool())
    from = refer_to_selected(context, *from, *select_by_type(context, *from->overloads, to));
  const Expression* value = decay(context, from);
  const Type* source = value->type;
  if (source == to) return value;
  if (to->is_arithmetic()) return convert_arithmetic(context, value, to);
  if (is_null_constant(*value)) {
    const Expression* null = make_zero(context, to, value->location);
    return value->operands.empty() && !value->is(ExpressionKind::Call) ? null : make_comma(context, value, null);
  }
  if (to->is_member_pointer() && source->owner != to->owner) {
    Expression* cast = make_cast(context, CastKind::MemberToDerived, value, to);
    cast->path = path_to_base(context, *to->owner->record, *source->owner->record, value->location);
    if (std::any_of(cast->path.begin(), cast->path.end(), [](auto& step) { return step.is_virtual; })) {
      throw Rejection(value->location, "conversion of a member pointer via a virtual base is not allowed");
    }
    return cast;
  }
  if (to->is_pointer() && to->element->is_class()) value = to_accessible_base(context, value, *to->element->record);
  return value->type == to ? value : make_cast(context, CastKind::NoOp, value, to);
}

Conversion classify(Context& context, const Expression& from, const Type* to, UserConversions user) {
  context.limits.check_stack(from.location);
  if (from.is(ExpressionKind::Designated)) return {};
  return to->is_reference() ? classify_reference(context, from, to, user)
                            : classify_value(context, from, to->unqualified, user);
}

bool accepts_category(const Type& member, const Expression& object) {
  if (object.is_lvalue()) return member.this_reference != ReferenceQualifier::Rvalue;
  return member.this_reference != ReferenceQualifier::Lvalue || member.this_qualifiers == kConst;
}

Conversion classify_object(Context& context, const Expression& object, const Function& member, const Class* found_in) {
  if (!member.has_this) return {.rank = Rank::Exact};
  const Type& type = *member.type;
  const Type* target = context.types.qualified(object.type->unqualified, type.this_qualifiers);
  if (!accepts_category(type, object) ||
      (!includes(target, bound_type(object)) && member.function_kind != FunctionKind::Destructor))
    return {};
  Conversion conversion = standard(Rank::Exact, object.type->unqualified, target);
  if (found_in && found_in != object.type->record) {
    conversion = standard(Rank::Conversion, object.type->unqualified,
                          context.types.qualified(found_in->type, type.this_qualifiers));
  }
  conversion.binds_reference = true;
  conversion.binds_preferred_reference = type.this_reference == ReferenceQualifier::Rvalue;
  conversion.is_plain_object = type.this_reference == ReferenceQualifier::None;
  return conversion;
}

int compare(Context& context, const Conversion& a, const Conversion& b) {
  if (const int order = prefer(a.makes_initializer_list, b.makes_initializer_list)) return order;
  if (a.rank != b.rank) return a.rank < b.rank ? -1 : 1;
  if (a.array && b.array && a.array->element == b.array->element && a.array != b.array)
    return a.array->count < b.array->count ? -1 : 1;
  if (a.rank == Rank::Ellipsis) return 0;
  if (a.rank == Rank::UserDefined &&
      (a.function != b.function || (!a.function && a.to->unqualified != b.to->unqualified)))
    return 0;
  return compare_standard(context, a, b);
}

}  // namespace wavecc::sema
