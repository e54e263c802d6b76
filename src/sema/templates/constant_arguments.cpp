// Values as template arguments ([temp.arg.nontype]), and the expressions that they stand for inside the template.
#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/constants/arithmetic.h"
#include "sema/constants/constant.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

namespace {

constexpr int kFirstStandardWithObjects = 20;

[[noreturn]] void reject_not_constant(SourceLocation where, const NotConstant& why) {
  throw Rejection(where, "non-type template argument is not a constant expression")
      .note(why.location, "{}", why.reason);
}

// `value` is a scalar prvalue of `type`, or the glvalue that a reference binds to.
TemplateArgument scalar_argument(Context& context, const Expression& value, const Type* type, SourceLocation where) {
  if (type->is_integer_or_enumeration())
    return TemplateArgument::of_integer(type, constant_integer(context, &value, "non-type template argument"));
  NotConstant why;
  if (type->is_floating()) {
    const std::optional<double> number = evaluate_floating(context.unit, value, &why);
    if (!number) reject_not_constant(where, why);
    return TemplateArgument::of_integer(type, static_cast<int64_t>(encode_floating(type, *number)));
  }
  const std::optional<Declaration*> address = evaluate_address(context.unit, value, &why);
  if (!address) reject_not_constant(where, why);
  if (!*address) return TemplateArgument::of_integer(type, 0);
  return {.kind = ArgumentKind::Address, .type = type, .declaration = *address};
}

// The value of a constant object, part by part, since that is how two are compared ([temp.type]).
TemplateArgument read_object(Context& context, const Expression* object, const Type* type, SourceLocation where) {
  if (type->is_reference()) return scalar_argument(context, *object, type, where);
  type = type->unqualified;
  if (type->is_scalar()) return scalar_argument(context, *decay(context, object), type, where);
  std::vector<TemplateArgument> parts;
  if (type->is_array()) {
    if (type->count > kMaxPackLength) reject_unsupported(where, "so long an array in a template argument is");
    for (uint64_t index = 0; index < type->count; ++index)
      parts.push_back(read_object(context, make_element(context, object, index), type->element, where));
  } else {
    Class& record = *type->record;
    if (record.is_union) reject_unsupported(where, "a union in a template argument is");
    if (record.is_dynamic() || record.source->has_private_field)
      throw Rejection(where, "type '{}' of a template parameter is not a structural type", to_string(type));
    for (const BaseClass& base : record.bases)
      parts.push_back(read_object(context, to_base(context, object, *base.record), base.record->type, where));
    for (Field* field : record.fields) {
      if (!field->is_padding())
        parts.push_back(read_object(context, make_member(context, object, *field, where), field->type, where));
    }
  }
  return {.kind = ArgumentKind::Object, .type = type, .elements = context.types.keep(parts)};
}

Variable& make_parameter_object(Context& context, const Expression& value) {
  return make_static_constant(context, "template_parameter_object", *context.global,
                              context.types.qualified(value.type, kConst), value);
}

TemplateArgument object_argument(Context& context, const Expression& value, SourceLocation where) {
  Variable& object = make_parameter_object(context, value);
  NotConstant why;
  if (!has_constant_initializer(context.unit, object, &why)) reject_not_constant(where, why);
  return read_object(context, make_variable_reference(context, object, where), value.type, where);
}

const Expression* initializer_for(Context& context, const TemplateArgument& value, SourceLocation where) {
  if (value.kind != ArgumentKind::Object) return refer_to_argument(context, value, where);
  std::vector<const Expression*> parts;
  for (const TemplateArgument& part : value.elements) parts.push_back(initializer_for(context, part, where));
  return make_expression(context, ExpressionKind::Aggregate, value.type, ValueCategory::Prvalue, where, parts);
}

// All parameters with one value name one object ([temp.param]).
const Expression* refer_to_object(Context& context, const TemplateArgument& value, SourceLocation where) {
  auto& objects = context.template_parameter_objects;
  const auto [first, last] = objects.equal_range(value.hash());
  auto known = std::find_if(first, last, [&](const auto& each) { return each.second.first == value; });
  if (known == last) {
    Variable& object = make_parameter_object(context, *initializer_for(context, value, where));
    known = objects.emplace(value.hash(), std::pair(context.types.keep({&value, 1})[0], &object));
  }
  return make_variable_reference(context, *known->second.second, where);
}

const Expression* refer_to_address(Context& context, const TemplateArgument& value, SourceLocation where) {
  const Type* type = value.type;
  auto* function = value.declaration->as<Function>();
  if (type->is_member_pointer()) {
    const Class& owner = *value.declaration->parent->as<Class>();
    Expression* pointer = make_prvalue(context, ExpressionKind::MemberAddress,
                                       context.types.member_pointer(owner.type, type->element), where);
    pointer->function = function;
    pointer->field = value.declaration->as<Field>();
    return convert_standard(context, pointer, type);
  }
  // Whoever wrote the argument had access to it.
  const Override scope(context.scope, function && function->source->home ? function->source->home : context.scope);
  const Expression* target = function ? make_function_reference(context, *function, where)
                                      : refer_to_variable(context, *value.declaration->as<Variable>(), where);
  const bool is_itself = type->is_reference() || (target->type->is_array() && !type->element->is_array());
  return copy_initialize(context, type, is_itself ? target : make_address(context, target));
}

}  // namespace

TemplateArgument evaluate_argument(Context& context, const Expression* value, const Type* type, SourceLocation where) {
  if (contains_auto(type)) type = deduce_auto(context, type, *value);
  type = type->is_reference() ? type : context.types.decayed(type);
  if ((type->is_class() || type->is_floating()) && context.preprocessor.standard() < kFirstStandardWithObjects)
    throw Rejection(where, "a template argument of type '{}' needs -std=c++20", to_string(type));
  const bool is_pointer = type->is_pointer() || type->is_member_pointer();
  if ((type->is_integer() && value->type->is_floating()) || (is_pointer && value->type->is(TypeKind::Int))) {
    throw Rejection(where, "conversion from '{}' to '{}' is not allowed in a template argument", to_string(value->type),
                    to_string(type));
  }
  const Expression* converted = copy_initialize(context, type, value);
  if (converted != value && converted->is(ExpressionKind::Cast) && converted->cast == CastKind::MemberToDerived)
    throw Rejection(where, "a member of a base is not a template argument of type '{}'", to_string(type));
  return type->is_class() ? object_argument(context, *converted, where)
                          : scalar_argument(context, *converted, type, where);
}

const Expression* refer_to_argument(Context& context, const TemplateArgument& value, SourceLocation where) {
  const Type* type = value.type;
  if (value.kind == ArgumentKind::Object) return refer_to_object(context, value, where);
  if (value.kind == ArgumentKind::Address) return refer_to_address(context, value, where);
  if (value.kind != ArgumentKind::Integer) throw Rejection(where, "expected a value");
  if (type->is_integer_or_enumeration()) return make_integer(context, type, value.value, where);
  if (!type->is_floating()) return make_zero(context, type, where);
  Expression* number = make_prvalue(context, ExpressionKind::Floating, type, where);
  number->floating = decode_floating(type, static_cast<uint64_t>(value.value));
  return number;
}

}  // namespace wavecc::sema
