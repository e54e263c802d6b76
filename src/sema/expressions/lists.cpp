// List-initialisation, aggregates with elided braces and designators included.
#include <algorithm>
#include <vector>

#include "sema/classes/classes.h"
#include "sema/constants/constant.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"
#include "sema/layout.h"

namespace wavecc::sema {

namespace {

const Expression* make_empty_list(Context& context, SourceLocation where) {
  return make_prvalue(context, ExpressionKind::BracedList, context.builtin(TypeKind::Unresolved), where);
}

bool is_zero(const Expression& value) {
  if (value.is(ExpressionKind::Integer) || value.is(ExpressionKind::Floating)) return value.integer == 0;
  return value.is(ExpressionKind::Zero);
}

bool holds_value(const Type* to, int64_t value, const Type* from) {
  return static_cast<int64_t>(extend_to(to, value)) == value && (value >= 0 || to->is_signed() == from->is_signed());
}

bool holds_every_value(const Type* to, const Type* from) {
  // Without a fixed type it has the values of the smallest bit-field that holds its enumerators ([dcl.enum]).
  if (from->is_enumeration() && !from->enumeration->has_fixed_type && to->is_integer()) {
    return std::ranges::all_of(from->enumeration->enumerators,
                               [&](const Enumerator* each) { return holds_value(to, each->value, from); });
  }
  if (from->is_enumeration()) from = from->enumeration->underlying;
  if (from->is_floating() || to->is_floating()) return from->is_floating() && to->kind >= from->kind;
  if (from->is_signed() && !to->is_signed()) return false;
  return to->integer_bits() - to->is_signed() >= from->integer_bits() - from->is_signed();
}

bool narrows(Context& context, const Expression& from, const Type* to) {
  if (!to->is_arithmetic()) return false;
  if (from.type->is_class()) {
    Function* function = find_user_conversion(context, from, to, UserConversions::Implicit).function;
    return function && narrows(context, *build_call(context, *function, &from, {}, from.location), to);
  }
  const Type* source = context.types.decayed(from.type);
  if (!is_unscoped_or_arithmetic(source)) return source->is_pointer() || source->is_member_pointer();
  if (holds_every_value(to, from.type) || bit_field_of(from)) return false;
  if (from.is(ExpressionKind::Uninitialized)) return true;
  const Expression& value = *decay(context, &from);
  if (from.type->is_floating()) return to->is_integer() || !evaluate_floating(context.unit, value);
  const std::optional<int64_t> number = evaluate_integer(context.unit, value);
  if (!number || to->is_floating()) return !number;
  return !holds_value(to, *number, from.type);
}

// nvcc only warns of narrowing, except where it rules out a template.
void refuse_narrowing(Context& context, const Expression& from, const Type* to) {
  if (context.is_substituting() && context.scope->is_instantiation && narrows(context, from, to))
    throw Rejection(from.location, "type '{}' cannot be narrowed to '{}' in a list", to_string(from.type),
                    to_string(to));
}

bool holds_member(const Field& field, std::string_view name) {
  if (!field.name.empty() || !field.type->is_class()) return field.name == name;
  const std::vector<Field*>& members = field.type->record->fields;
  return std::any_of(members.begin(), members.end(), [&](const Field* member) { return holds_member(*member, name); });
}

// Hands out the elements of one braced list to an aggregate and, where braces are elided, to its parts.
class AggregateBuilder {
 public:
  AggregateBuilder(Context& context, const Expression& list)
      : context_(context), items_(list.operands), where_(list.location) {}
  AggregateBuilder(Context& context, Expressions arguments, SourceLocation where)
      : context_(context), items_(arguments), where_(where), is_parenthesized_(true) {}
  const Expression* build_whole(const Type* type) {
    const Expression* aggregate = build(type);
    if (is_done()) return aggregate;
    const Expression& excess = *items_[next_];
    if (excess.is(ExpressionKind::Designated)) {
      throw Rejection(excess.location, "designator '{}' does not name a later field of '{}'", excess.bytes,
                      to_string(type));
    }
    throw Rejection(excess.location, "excess elements in {} initializer",
                    type->is_array()         ? "array"
                    : type->record->is_union ? "union"
                                             : "struct");
  }

 private:
  bool is_done() const { return next_ == items_.size(); }
  bool at_designator() const { return !is_done() && items_[next_]->is(ExpressionKind::Designated); }

  const Expression* build(const Type* type) {
    context_.limits.check_stack(where_);
    if (type->is_array()) return build_array(type);
    require_complete(context_, *type->record, where_);
    return type->record->is_union ? build_union(*type->record) : build_struct(*type->record);
  }

  const Expression* take(const Type* type) {
    const Expression* item = items_[next_];
    const bool elides_braces = !is_parenthesized_ && !item->is(ExpressionKind::BracedList) &&
                               is_aggregate(context_, type) && !is_string_for(type, *item) &&
                               !(type->is_class() && classify(context_, *item, type).is_possible());
    if (elides_braces) {
      const size_t before = next_;
      const Expression* part = build(type);
      if (next_ == before)
        throw Rejection(item->location, "initializer for aggregate with no elements requires explicit braces");
      return part;
    }
    ++next_;
    if (!is_parenthesized_) refuse_narrowing(context_, *item, type);
    return copy_initialize(context_, type, item);
  }

  const Expression* absent(const Type* type) {
    return copy_initialize(context_, type, make_empty_list(context_, where_));
  }

  const Expression* absent(Field& field) {
    if (field.source->initializer) {
      const Expression* value = default_member_initializer(context_, field);
      if (value->operands.empty() && !value->is(ExpressionKind::This)) return value;
      return make_expression(context_, ExpressionKind::DefaultMember, value->type, value->category, value->location,
                             {&value, 1});
    }
    if (field.type->is_reference()) throw Rejection(where_, "reference member '{}' is uninitialized", field.name);
    return absent(field.type);
  }

  const Expression* take_or_absent(Field& field) {
    if (!at_designator()) return is_done() ? absent(field) : take(field.type);
    if (!holds_member(field, items_[next_]->bytes)) return absent(field);
    return field.name.empty() ? build(field.type) : copy_initialize(context_, field.type, items_[next_++]->operands[0]);
  }

  Expression* make_aggregate(const Type* type, Expressions parts) {
    return make_expression(context_, ExpressionKind::Aggregate, type, ValueCategory::Prvalue, where_, parts);
  }

  const Expression* build_array(const Type* type) {
    std::vector<const Expression*> elements;
    while (!is_done() && !at_designator() && elements.size() < type->count) elements.push_back(take(type->element));
    // [dcl.init.aggr]; g++ lets other code have an empty array.
    if (type->count == Type::kUnknownBound && elements.empty() && context_.is_substituting())
      throw Rejection(where_, "zero-length array");
    if (type->count == Type::kUnknownBound) type = context_.types.array_of(type->element, elements.size());
    const Expression* filler = elements.size() < type->count ? absent(type->element) : nullptr;
    if (elements.empty() && (!filler || is_zero(*filler))) return make_zero(context_, type, where_);
    Expression* array = make_aggregate(type, elements);
    array->filler = filler;
    return array;
  }

  const Expression* build_struct(Class& record) {
    const size_t before = next_;
    std::vector<const Expression*> parts;
    parts.reserve(record.bases.size() + record.fields.size());
    for (const BaseClass& base : record.bases) {
      parts.push_back(is_done() || at_designator() ? absent(base.record->type) : take(base.record->type));
    }
    for (Field* field : record.fields) {
      if (!field->is_padding()) parts.push_back(take_or_absent(*field));
    }
    if (next_ == before && std::all_of(parts.begin(), parts.end(), [](auto* part) { return is_zero(*part); })) {
      return make_zero(context_, record.type, where_);
    }
    return make_aggregate(record.type, parts);
  }

  const Expression* build_union(Class& record) {
    const auto chosen = std::find_if(record.fields.begin(), record.fields.end(), [&](const Field* field) {
      if (at_designator()) return holds_member(*field, items_[next_]->bytes);
      return is_done() ? has_default_initializer(*field) : !field->is_padding();
    });
    if (chosen == record.fields.end()) return make_zero(context_, record.type, where_);
    const Expression* value = take_or_absent(**chosen);
    Expression* aggregate = make_aggregate(record.type, {&value, 1});
    aggregate->field = *chosen;
    return aggregate;
  }

  Context& context_;
  Expressions items_;
  SourceLocation where_;
  bool is_parenthesized_ = false;
  size_t next_ = 0;
};

const Expression* make_initializer_list(Context& context, const Type* type, const Type* element,
                                        const Expression& list) {
  require_complete(context, *type->record, list.location);
  if (list.operands.empty()) return make_zero(context, type, list.location);
  const std::vector<Field*>& fields = type->record->fields;
  if (fields.size() != 2 || !fields[0]->type->is_pointer() || !fields[1]->type->is_integer()) {
    throw Rejection(list.location, "std::initializer_list must hold a pointer and a size");
  }
  std::vector<const Expression*> elements;
  for (const Expression* item : list.operands) elements.push_back(copy_initialize(context, element, item));
  const Expression* array =
      make_expression(context, ExpressionKind::Aggregate, context.types.array_of(element, elements.size()),
                      ValueCategory::Prvalue, list.location, elements);
  return make_prvalue(context, ExpressionKind::Aggregate, type, list.location,
                      {make_cast(context, CastKind::ArrayToPointer, materialize(context, array), fields[0]->type),
                       make_integer(context, fields[1]->type, elements.size(), list.location)});
}

bool takes_initializer_list(const Context& context, const Declaration& constructor) {
  const auto* function = constructor.as<Function>();
  const std::span<const Type* const> parameters =
      (function ? function->type : constructor.as<Template>()->pattern)->parameters;
  return !parameters.empty() && initializer_list_element(context, parameters[0]->without_reference());
}

const Expression* list_initialize_class(Context& context, const Type* type, const Expression& list, bool is_direct) {
  Class& record = *type->record;
  require_complete(context, type, list.location, "initialization of");
  const Expression* only = list.operands.size() == 1 ? list.operands[0] : nullptr;
  if (only && (only->type == type ? only->is_prvalue() || is_aggregate(context, type)
                                  : is_aggregate(context, type) && is_reference_related(context, only->type, type))) {
    return is_direct ? direct_initialize(context, type, list.operands, list.location)
                     : copy_initialize(context, type, only);
  }
  if (const Type* element = initializer_list_element(context, type);
      element && !(only && only->type->record == &record)) {
    return make_initializer_list(context, type, element, list);
  }
  if (is_aggregate(context, type)) return AggregateBuilder(context, list).build_whole(type);
  bool takes_whole_list = false;
  Rejection why;
  Function* constructor = select_list_constructor(context, record, list, takes_whole_list, &why);
  // An explicit conversion function may initialise the parameter of the copy constructor ([over.match.copy]).
  if (!constructor && is_direct && only && only->type->is_class() && !is_reference_related(context, only->type, type)) {
    const Function* function = find_user_conversion(context, *only, type, UserConversions::ExplicitToo).function;
    if (function && function->source->is_explicit)
      return direct_initialize(context, type, list.operands, list.location);
  }
  if (!constructor) throw Rejection(why);
  if (constructor->source->is_explicit && !is_direct && (!list.operands.empty() || context.is_substituting())) {
    throw Rejection(list.location, "chosen constructor is explicit in copy-initialization")
        .note(constructor->location, "explicit constructor declared here");
  }
  if (list.operands.empty() && !takes_whole_list) return value_initialize(context, type, list.location);
  const std::span<const Type* const> parameters = constructor->type->parameters;
  for (size_t index = 0; !takes_whole_list && index < std::min(parameters.size(), list.operands.size()); ++index)
    refuse_narrowing(context, list.operand(index), parameters[index]->without_reference());
  const Expression* whole = &list;
  return build_construction(context, record, *constructor, takes_whole_list ? Expressions(&whole, 1) : list.operands,
                            list.location);
}

}  // namespace

Function* select_list_constructor(Context& context, Class& record, const Expression& list, bool& takes_whole_list,
                                  Rejection* why) {
  const Declarations constructors = constructors_of(context, record, list.location);
  const Expression* whole = &list;
  Candidates by_list(context, list.location);
  Candidates by_elements(context, list.location);
  auto consider_elements = [&] {
    for (Declaration* constructor : constructors) {
      // X{{a}} must not make an X of {a} in order to copy it.
      const auto* function = constructor->as<Function>();
      const bool copies = function && !function->type->parameters.empty() &&
                          function->type->parameters[0]->without_reference()->record == &record;
      const bool is_lone_list = list.operands.size() == 1 && list.operand(0).is(ExpressionKind::BracedList) &&
                                list.operand(0).operands.size() <= 1;
      by_elements.add(*constructor, {.arguments = list.operands,
                                     .first_argument_is_standard = copies && (is_lone_list || !why),
                                     .constructed = &record});
    }
  };
  if (list.operands.empty()) consider_elements();
  for (Declaration* constructor : constructors) {
    if (!by_elements.any_viable() && takes_initializer_list(context, *constructor))
      by_list.add(*constructor, {.arguments = {&whole, 1}, .constructed = &record});
  }
  takes_whole_list = by_list.any_viable();
  if (!takes_whole_list && !list.operands.empty()) consider_elements();
  Candidates& candidates = takes_whole_list ? by_list : by_elements;
  if (const Candidate* best = candidates.best()) return best->function;
  if (why) {
    *why =
        candidates.with_notes(Rejection(list.location, "{} constructor for initialization of '{}'",
                                        candidates.any_viable() ? "ambiguous" : "no matching", qualified_name(record)));
  }
  return nullptr;
}

const Expression* list_initialize(Context& context, const Type* type, const Expression& list, bool is_direct) {
  context.limits.check_stack(list.location);
  const Expression* only = list.operands.size() == 1 ? list.operands[0] : nullptr;
  if (type->is_reference()) {
    const bool binds_element = only && is_reference_related(context, only->type, type->element);
    return copy_initialize(context, type,
                           binds_element ? only : list_initialize(context, type->element, list, is_direct));
  }
  type = type->unqualified;
  if (type->is_class()) return list_initialize_class(context, type, list, is_direct);
  if (only && is_string_for(type, *only)) return initialize_from_string(context, type, *only);
  if (type->is_array()) return AggregateBuilder(context, list).build_whole(type);
  if (list.operands.empty()) return value_initialize(context, type, list.location);
  if (!only) throw Rejection(list.operand(1).location, "excess elements in scalar initializer");
  refuse_narrowing(context, *only, type);
  if (!is_direct) return copy_initialize(context, type, only);
  if (type->is_enumeration() && type->enumeration->has_fixed_type && only->type->unqualified != type &&
      is_unscoped_or_integer(only->type)) {
    refuse_narrowing(context, *only, type->enumeration->underlying);
    return convert_arithmetic(context, decay(context, only), type);
  }
  return direct_initialize(context, type, list.operands, list.location);
}

const Expression* initialize_aggregate(Context& context, const Type* type, Expressions arguments,
                                       SourceLocation where) {
  return AggregateBuilder(context, arguments, where).build_whole(type);
}

bool is_string_for(const Type* array, const Expression& expression) {
  if (!array->is_array() || !expression.is(ExpressionKind::String)) return false;
  const Type* element = array->element->unqualified;
  const Type* character = expression.type->element->unqualified;
  return element == character ||
         (element->is_integer() && element->integer_bits() == 8 && character->integer_bits() == 8);
}

const Expression* initialize_from_string(Context& context, const Type* array, const Expression& literal) {
  const uint64_t length = literal.type->count;
  const uint64_t count = array->count == Type::kUnknownBound ? length : array->count;
  if (count < length) throw Rejection(literal.location, "initializer-string for char array is too long");
  const Type* element = array->element->unqualified;
  const uint64_t width = size_of(context.unit, element);
  std::vector<const Expression*> characters;
  for (uint64_t index = 0; index < length; ++index) {
    uint64_t value = 0;
    for (uint64_t byte = 0; byte < width; ++byte)
      value |= uint64_t{static_cast<uint8_t>(literal.bytes[index * width + byte])} << 8 * byte;
    characters.push_back(make_integer(context, element, value, literal.location));
  }
  Expression* aggregate = make_expression(context, ExpressionKind::Aggregate, context.types.array_of(element, count),
                                          ValueCategory::Prvalue, literal.location, characters);
  aggregate->filler = count > length ? make_zero(context, element, literal.location) : nullptr;
  return aggregate;
}

}  // namespace wavecc::sema
