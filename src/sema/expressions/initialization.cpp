// Copy-, direct-, value- and default-initialisation, and the binding of references.
#include <vector>

#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"

namespace wavecc::sema {

namespace {

constexpr uint64_t kMaxElementsCopiedOneByOne = 65536;

Rejection cannot_convert(const Expression& from, const Type* to) {
  if (from.is(ExpressionKind::Overloads)) {
    return Rejection(from.location, "no overload of '{}' matches the required type '{}'",
                     from.overloads->identifier->text(), to_string(to));
  }
  if (from.type->is_class() || to->is_class()) {
    return Rejection(from.location, "no viable conversion from '{}' to '{}'", to_string(from.type), to_string(to));
  }
  return Rejection(from.location, "cannot initialize a value of type '{}' with an {} of type '{}'", to_string(to),
                   from.is_lvalue() ? "lvalue" : "rvalue", to_string(from.type));
}

// The call of the constructor or conversion function that starts the conversion; null if there is none.
const Expression* apply_user_conversion(Context& context, const Expression* from, const Type* to,
                                        UserConversions user) {
  Rejection ambiguity;
  const Conversion conversion = find_user_conversion(context, *from, to, user, &ambiguity);
  if (!conversion.is_possible()) return nullptr;
  if (!conversion.function) throw Rejection(ambiguity);
  if (conversion.function->function_kind == FunctionKind::Conversion)
    return build_call(context, *conversion.function, from, {}, from->location);
  return build_construction(context, *to->record, *conversion.function, {&from, 1}, from->location);
}

const Expression* construct(Context& context, Class& record, Expressions arguments, bool allows_explicit,
                            SourceLocation where) {
  require_complete(context, record.type, where, "initialization of");
  if (arguments.size() == 1 && arguments[0]->is_prvalue() && arguments[0]->type == record.type) return arguments[0];
  Candidates candidates(context, where);
  candidates.add_all(constructors_of(context, record, where),
                     {.arguments = arguments, .allows_explicit = allows_explicit, .constructed = &record});
  if (const Candidate* best = candidates.best())
    return build_construction(context, record, *best->function, arguments, where);
  // An explicit conversion function may initialise the parameter of the copy constructor.
  if (arguments.size() == 1 && allows_explicit && arguments[0]->type->is_class() && !candidates.any_viable() &&
      !is_reference_related(context, arguments[0]->type, record.type)) {
    if (const Expression* converted =
            apply_user_conversion(context, arguments[0], record.type, UserConversions::ExplicitToo)) {
      return construct(context, record, {&converted, 1}, /*allows_explicit=*/true, where);
    }
  }
  if (!candidates.any_viable() && allows_explicit && !arguments.empty() && context.preprocessor.standard() >= 20 &&
      is_aggregate(context, record.type) && !is_reference_related(context, arguments[0]->type, record.type)) {
    return initialize_aggregate(context, record.type, arguments, where);
  }
  if (candidates.any_viable())
    throw candidates.with_notes(Rejection(where, "call to constructor of '{}' is ambiguous", qualified_name(record)));
  throw candidates.with_notes(
      Rejection(where, "no matching constructor for initialization of '{}'", qualified_name(record)));
}

const Expression* initialize_object(Context& context, const Type* type, const Expression* from, UserConversions user);

const Expression* with_type(Context& context, const Expression* glvalue, const Type* type) {
  if (type->is_class()) glvalue = to_accessible_base(context, glvalue, *type->record);
  return glvalue->type == type ? glvalue : make_cast(context, CastKind::NoOp, glvalue, type, glvalue->category);
}

const Expression* bind_reference(Context& context, const Type* type, const Expression* from, UserConversions user) {
  const Type* referee = type->element;
  if (from->is(ExpressionKind::Overloads)) {
    Function* function = referee->is_function() ? select_by_type(context, *from->overloads, type)
                                                : select_by_type(context, *from->overloads, nullptr);
    if (function) from = refer_to_selected(context, *from, *function);
  }
  const bool takes_temporary = type->is(TypeKind::RvalueReference) || (referee->is_const() && !referee->is_volatile());
  if (is_reference_related(context, from->type, referee)) {
    if (from->type->qualifiers & ~referee->qualifiers & ~kRestrict) {
      throw Rejection(from->location, "binding reference of type '{}' to value of type '{}' drops a qualifier",
                      to_string(type), to_string(from->type));
    }
    if (from->is_lvalue() && type->is(TypeKind::RvalueReference) && !referee->is_function()) {
      throw Rejection(from->location, "rvalue reference to type '{}' cannot bind to lvalue of type '{}'",
                      to_string(referee), to_string(from->type));
    }
    if (bit_field_of(*from)) from = decay(context, from);
    if (from->is_lvalue() || takes_temporary) return with_type(context, materialize(context, from), referee);
  } else {
    const Expression* converted = from->type->is_class() ? apply_user_conversion(context, from, type, user) : nullptr;
    if (converted) return bind_reference(context, type, converted, UserConversions::Forbidden);
    // The temporary is copy-initialized, whatever the form of the reference's own initializer ([dcl.init.ref]).
    if (user == UserConversions::ExplicitToo) user = UserConversions::Implicit;
    // A conversion function may give an lvalue that must not be copied for this, which only a template's test is told.
    const bool may_copy =
        !from->type->is_class() || !context.is_substituting() || classify(context, *from, type, user).is_possible();
    if (takes_temporary && may_copy)
      return with_type(context, materialize(context, initialize_object(context, referee->unqualified, from, user)),
                       referee);
  }
  throw Rejection(from->location, "non-const lvalue reference to type '{}' cannot bind to a {} of type '{}'",
                  to_string(referee), from->is_lvalue() ? "value" : "temporary", to_string(from->type));
}

const Expression* initialize_object(Context& context, const Type* type, const Expression* from, UserConversions user) {
  if (is_string_for(type, *from)) return initialize_from_string(context, type, *from);
  if (type->is_array()) {
    if (from->is_prvalue() && from->type == type) return from;
    throw Rejection(from->location, "array initializer must be an initializer list");
  }
  if (type->is_class() && is_reference_related(context, from->type, type))
    return construct(context, *type->record, {&from, 1}, /*allows_explicit=*/false, from->location);
  if (type->is_class() || from->type->is_class()) {
    if (type->is_class()) require_complete(context, type, from->location, "initialization of");
    const Expression* converted = apply_user_conversion(context, from, type, user);
    if (!converted) throw cannot_convert(*from, type);
    return type->is_class()
               ? construct(context, *type->record, {&converted, 1}, /*allows_explicit=*/true, from->location)
               : convert_standard(context, converted, type);
  }
  if (user == UserConversions::ExplicitToo && type->is_bool() && from->type->is_null_pointer())
    return convert_arithmetic(context, decay(context, from), type);
  if (standard_rank(context, *from, type) == Rank::Impossible) throw cannot_convert(*from, type);
  return convert_standard(context, from, type);
}

const Expression* fill_array(Context& context, const Type* type, const Expression* element, SourceLocation where) {
  if (!element) return nullptr;
  if (element->operands.empty() && !element->is(ExpressionKind::Construct) && !element->is(ExpressionKind::Aggregate)) {
    return make_zero(context, type, where);
  }
  Expression* array = make_prvalue(context, ExpressionKind::Aggregate, type, where);
  array->filler = element;
  return array;
}

}  // namespace

const Expression* copy_initialize(Context& context, const Type* type, const Expression* from) {
  if (from->is(ExpressionKind::BracedList)) return list_initialize(context, type, *from, /*is_direct=*/false);
  if (from->is(ExpressionKind::Designated)) throw Rejection(from->location, "a designator cannot be used here");
  return type->is_reference() ? bind_reference(context, type, from, UserConversions::Implicit)
                              : initialize_object(context, type->unqualified, from, UserConversions::Implicit);
}

const Expression* direct_initialize(Context& context, const Type* type, Expressions arguments, SourceLocation where) {
  if (arguments.empty()) return value_initialize(context, type, where);
  if (type->is_class()) return construct(context, *type->record, arguments, /*allows_explicit=*/true, where);
  // [dcl.init.general]. g++ also takes a({1, 2}) for a{1, 2}, where the list cannot be meant for one element.
  const bool lists_elements = type->is_array() && type->element->is_scalar() &&
                              arguments[0]->is(ExpressionKind::BracedList) && arguments[0]->operands.size() > 1;
  if (type->is_array() && context.preprocessor.standard() >= 20 && !arguments[0]->type->is_array() && !lists_elements)
    return initialize_aggregate(context, type, arguments, where);
  if (arguments.size() > 1)
    throw Rejection(arguments[1]->location, "excess elements in initializer of '{}'", to_string(type));
  const Expression* from = arguments[0];
  if (from->is(ExpressionKind::BracedList)) return list_initialize(context, type, *from, /*is_direct=*/true);
  return type->is_reference() ? bind_reference(context, type, from, UserConversions::ExplicitToo)
                              : initialize_object(context, type->unqualified, from, UserConversions::ExplicitToo);
}

const Expression* value_initialize(Context& context, const Type* type, SourceLocation where) {
  if (type->is_reference())
    throw Rejection(where, "reference to type '{}' requires an initializer", to_string(type->element));
  require_complete(context, type, where, "initialization of");
  if (type->is_array()) return fill_array(context, type, value_initialize(context, type->element, where), where);
  const Expression* construction =
      type->is_class() ? construct(context, *type->record, {}, /*allows_explicit=*/true, where) : nullptr;
  if (!construction) return make_zero(context, type, where);
  Expression* zeroing = copy_of(context, *construction);
  zeroing->zeroes_first = construction->function && construction->function->source->is_defaulted;
  return zeroing;
}

const Expression* default_initialize(Context& context, const Type* type, SourceLocation where) {
  if (type->is_array()) return fill_array(context, type, default_initialize(context, type->element, where), where);
  return type->is_class() ? construct(context, *type->record, {}, /*allows_explicit=*/true, where) : nullptr;
}

const Expression* build_construction(Context& context, Class& record, Function& constructor, Expressions arguments,
                                     SourceLocation where) {
  const std::vector<const Expression*> converted =
      convert_arguments(context, constructor.type, &constructor, arguments, where);
  Function& called = *inheriting_constructor(context, record, constructor);
  note_use(context, called, where);
  if (is_trivial(context, called))
    return converted.empty() ? nullptr : make_cast(context, CastKind::Load, converted[0], record.type);
  Expression* construction =
      make_expression(context, ExpressionKind::Construct, record.type, ValueCategory::Prvalue, where, converted);
  construction->function = &called;
  return constructor.is_consteval ? evaluate_now(context, construction) : construction;
}

const Expression* copy_object(Context& context, const Expression* source, bool may_be_explicit) {
  const Type* type = source->type;
  if (!type->is_array() && !may_be_explicit) return copy_initialize(context, type->unqualified, source);
  if (!type->is_array()) return direct_initialize(context, type->unqualified, {&source, 1}, source->location);
  if (type->count == 0) return make_zero(context, type, source->location);
  const Expression* first = copy_object(context, make_element(context, source, 0), may_be_explicit);
  if (first->is(ExpressionKind::Cast)) return make_cast(context, CastKind::Load, source, type);
  if (type->count > kMaxElementsCopiedOneByOne)
    reject_unsupported(source->location, "copying so large an array of classes with copy constructors is");
  std::vector<const Expression*> elements{first};
  for (uint64_t index = 1; index < type->count; ++index)
    elements.push_back(copy_object(context, make_element(context, source, index), may_be_explicit));
  return make_expression(context, ExpressionKind::Aggregate, type, ValueCategory::Prvalue, source->location, elements);
}

const Expression* to_condition(Context& context, const Expression* expression) {
  const Type* type = expression->type;
  if (type->is_void() || (type->is_enumeration() && type->enumeration->is_scoped)) {
    throw Rejection(expression->location, "value of type '{}' is not contextually convertible to 'bool'",
                    to_string(type));
  }
  return initialize_object(context, context.builtin(TypeKind::Bool), resolved(context, expression),
                           UserConversions::ExplicitToo);
}

const Expression* to_integer(Context& context, const Expression* expression, std::string_view what) {
  expression = resolved(context, expression);
  if (Class* record = expression->type->record) {
    for (const Declaration* declaration : conversion_functions(context, *record)) {
      const auto* function = declaration->as<Function>();
      if (!function || function->source->is_explicit) continue;
      const Type* result = function->result_type()->without_reference();
      if (result->is_integer_or_enumeration()) return copy_initialize(context, result->unqualified, expression);
    }
  }
  if (!expression->type->is_integer_or_enumeration()) {
    throw Rejection(expression->location, "{} has non-integer type '{}'", what, to_string(expression->type));
  }
  return decay(context, expression);
}

}  // namespace wavecc::sema
