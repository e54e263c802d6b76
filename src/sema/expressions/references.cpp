// What names mean in expressions, and member access.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/constants/constant.h"
#include "sema/declarations/vector_types.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"
#include "sema/statements/statements.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

Expression* refer_to_capture(Context& context, const Variable* variable, SourceLocation where) {
  const Class* closure = current_closure(context);
  if (!closure) return nullptr;
  const std::vector<Capture>& captures = closure->source->captures;
  const auto found =
      std::find_if(captures.begin(), captures.end(), [&](auto& each) { return each.variable == variable; });
  if (found == captures.end()) return nullptr;
  return make_member(context, make_this_object(context, *context.scope->owner->as<Function>(), where), *found->field,
                     where);
}

// A lambda or a local class may use a constant of the function around it, which it does through a static copy.
Variable& static_copy(Context& context, Variable& constant) {
  Variable*& copy = context.static_copies[&constant];
  if (copy) return *copy;
  copy = &make_static_constant(context, constant.name, *constant.parent, constant.type, *constant.initializer);
  copy->location = constant.location;
  copy->original = &constant;
  return *copy;
}

const Expression* refer_to_static(Context& context, Variable& variable, SourceLocation where) {
  const Type* type = variable.type;
  const bool is_host = variable.space == MemorySpace::Host;
  if (is_host && !type->is_const() && !variable.is_constexpr) {
    add_host_use(context,
                 Rejection(where, "reference to __host__ variable '{}' in device code", variable.name)
                     .note(variable.location, "'{}' declared here without __device__ or __constant__", variable.name));
  }
  const bool lacks_type = contains_auto(type) || (type->is_array() && type->count == Type::kUnknownBound);
  if (lacks_type || (type->is_const() && type->is_scalar() && !context.is_unevaluated))
    define_variable(context, variable);
  return make_variable_reference(context, variable, where);
}

const Expression* refer_to_binding(Context& context, const Binding& binding, SourceLocation where) {
  if (!binding.variable)
    return refer_to_variable(context, *binding.pack[index_in_pack(context, binding, binding.pack.size(), where)],
                             where);
  const Expression* part = refer_to_variable(context, *binding.variable, where);
  if (binding.field) part = make_member(context, part, *binding.field, where);
  if (binding.element) part = make_element(context, part, *binding.element);
  Expression* named = copy_of(context, *part);
  named->declared_type = binding.declared_type;
  return named;
}

Class& class_of(const Field& field) {
  Class* owner = &field.owner();
  while (owner->source->anonymous_field) owner = &owner->source->anonymous_field->owner();
  return *owner;
}

const Expression* refer_to_field(Context& context, const Name& name, Field& field, const Expression* object) {
  const SourceLocation where = name.location();
  Class* named = name.qualifier ? name.qualifier->as<Class>() : nullptr;
  if (!named) named = object && object->type->record ? object->type->record : &class_of(field);
  check_access(context, *named, field, where);
  const Type* this_type = context.scope->this_type;
  if (!object && this_type && is_reference_related(context, this_type->element, class_of(field).type)) {
    object = make_dereference(context, refer_to_this(context, where));
  }
  if (!object && !context.is_unevaluated)
    throw Rejection(where, "invalid use of non-static data member '{}'", field.name);
  if (!object) object = make_placeholder(context, context.types.lvalue_reference_to(class_of(field).type), where);
  if (Class* through = name.qualifier ? name.qualifier->as<Class>() : nullptr)
    object = to_base(context, materialize(context, object), *through);
  return make_member(context, object, field, where);
}

const Expression* refer_to_functions(Context& context, const Name& name, const Expression* object) {
  OverloadSet set{.name_token = name.last,
                  .identifier = name.identifier,
                  .declarations = name.declarations,
                  .arguments = name.arguments,
                  .object = object,
                  .qualifier = name.qualifier};
  set.wants_argument_lookup =
      !name.qualifier && !object && (name.declarations.empty() || !name.declarations[0]->parent->as<Class>());
  if (name.declarations.empty() && !(set.wants_argument_lookup && context.at(left_paren)))
    throw not_found(context, name, "use of undeclared identifier");
  const Expression* overloads = make_overloads(context, set, name.location());
  // One function that is not being called is an ordinary lvalue.
  auto* only = name.single() ? name.single()->as<Function>() : nullptr;
  const bool may_be_called = context.at(left_paren) || (context.at(right_paren) && context.token[1].is(left_paren));
  return only && !only->has_this && !may_be_called ? refer_to_selected(context, *overloads, *only) : overloads;
}

const Expression* refer_to_conversion(Context& context, const Name& name, const Expression* object) {
  const Type* this_type = context.scope->this_type;
  Class* record = name.qualifier ? name.qualifier->as<Class>()
                  : object       ? object->type->record
                  : this_type    ? this_type->element->record
                                 : nullptr;
  std::vector<Declaration*> matching;
  for (Declaration* declaration : record ? conversion_functions(context, *record) : matching) {
    Function* function = declaration->as<Template>()
                             ? deduce_for_conversion(context, *declaration->as<Template>(), name.special_type)
                             : declaration->as<Function>();
    if (function && function->result_type() == name.special_type) matching.push_back(function);
  }
  if (matching.empty()) throw Rejection(name.location(), "no member named 'operator {}'", to_string(name.special_type));
  Name resolved_name = name;
  resolved_name.declarations = context.arena.copy(matching);
  return refer_to_functions(context, resolved_name, object);
}

const Expression* refer_to_template(Context& context, const Name& name, Template& pattern) {
  const TemplateKind kind = pattern.source->kind;
  if (!name.arguments || (kind != TemplateKind::Variable && kind != TemplateKind::Concept)) {
    throw Rejection(name.range(), "use of template '{}' requires template arguments", pattern.name);
  }
  if (kind == TemplateKind::Concept)
    return make_bool(context, satisfies_concept(context, pattern, *name.arguments, name.location()), name.location());
  return refer_to_static(context, *specialize_variable(context, pattern, *name.arguments, name.location()),
                         name.location());
}

// Anything but functions and fields, whose meaning does not depend on an object.
const Expression* refer_to_value(Context& context, const Name& name) {
  const SourceLocation where = name.location();
  Declaration& declaration = *name.declarations[0];
  if (auto* variable = declaration.as<Variable>()) return refer_to_variable(context, *variable, where);
  if (const auto* binding = declaration.as<Binding>()) return refer_to_binding(context, *binding, where);
  if (const auto* enumerator = declaration.as<Enumerator>())
    return make_integer(context, enumerator->type, enumerator->value, where);
  if (auto* pattern = declaration.as<Template>()) return refer_to_template(context, name, *pattern);
  if (name.value.kind != ArgumentKind::None && name.value.kind != ArgumentKind::Template)
    return refer_to_argument(context, name.value, where);
  throw Rejection(name.range(), "'{}' does not refer to a value", declaration.name);
}

}  // namespace

// [expr.prim.id.dtor]
const Expression* check_destructor_call(Context& context, const Expression* object, const Type* type,
                                        const Declaration* qualifier, SourceLocation where) {
  if (!is_reference_related(context, object->type, type)) {
    throw Rejection(where, "destructor type '{}' does not match the type '{}' of the object being destroyed",
                    to_string(type), to_string(object->type));
  }
  if (type->is_scalar()) return discard(context, object);
  if (!type->is_class()) throw Rejection(where, "type '{}' has no destructor", to_string(type));
  require_complete(context, *type->record, where);
  return build_call(context, *find_destructor(context, *type->record), object, {}, where, qualifier != nullptr);
}

const Expression* make_overloads(Context& context, const OverloadSet& set, SourceLocation where) {
  Expression* overloads = make_expression(context, ExpressionKind::Overloads, context.builtin(TypeKind::Unresolved),
                                          ValueCategory::Lvalue, where);
  overloads->overloads = context.arena.make<OverloadSet>(set);
  return overloads;
}

const Expression* refer_to_name(Context& context, const Name& name, const Expression* object) {
  if (name.type || name.dependent)
    throw Rejection(name.range(), "unexpected type name '{}': expected expression", name.last->text());
  if (name.identifier == context.names.destructor)
    throw Rejection(name.location(), "a destructor must be called on an object");
  if (name.special_type) return refer_to_conversion(context, name, object);
  if (name.declarations.empty() || is_function_or_template(*name.declarations[0]))
    return refer_to_functions(context, name, object);
  if (auto* field = name.declarations[0]->as<Field>()) return refer_to_field(context, name, *field, object);
  return after_object(context, object, refer_to_value(context, name));
}

const Expression* after_object(Context& context, const Expression* object, const Expression* value) {
  const bool has_effects = object && !object->is(ExpressionKind::Variable) &&
                           !(object->is(ExpressionKind::Dereference) && object->operand(0).is(ExpressionKind::This)) &&
                           !(object->is(ExpressionKind::Member) && object->field->owner().is_closure);
  if (!has_effects) return value;
  Expression* both = copy_of(context, *make_comma(context, object, value));
  both->declared_type = value->declared_type;
  return both;
}

bool is_local_constant(Context& context, Variable& variable) {
  if (variable.storage == Storage::Static) define_variable(context, variable);
  if (!variable.initializer || variable.type->is_reference()) return false;
  const bool may_be_constant = variable.type->is_const() && !variable.type->is_volatile() && variable.type->is_scalar();
  return variable.is_constexpr || (may_be_constant && has_constant_initializer(context.unit, variable));
}

const Expression* refer_to_variable(Context& context, Variable& variable, SourceLocation where) {
  const Expression* reference = nullptr;
  if (variable.storage == Storage::Static) {
    reference = refer_to_static(context, variable, where);
  } else if (variable.parent == context.scope->owner) {
    reference = make_variable_reference(context, variable, where);
  } else if (Expression* capture = refer_to_capture(context, &variable, where)) {
    capture->declared_type = variable.type;
    if (is_local_constant(context, variable)) capture->variable = &static_copy(context, variable);
    reference = capture;
  } else if (is_local_constant(context, variable)) {
    reference = make_variable_reference(context, static_copy(context, variable), where);
  } else if (context.is_unevaluated || !context.user) {
    reference = make_variable_reference(context, variable, where);
  } else {
    throw Rejection(where, "variable '{}' belongs to the enclosing function and is not captured", variable.name)
        .note(variable.location, "'{}' declared here", variable.name);
  }
  if (contains_auto(reference->type))
    throw Rejection(where, "variable '{}' with a deduced type cannot appear in its own initializer", variable.name);
  return reference;
}

const Expression* refer_to_this(Context& context, SourceLocation where) {
  if (!context.scope->this_type)
    throw Rejection(where, "invalid use of 'this' outside of a non-static member function");
  if (const Expression* capture = refer_to_capture(context, nullptr, where)) {
    return capture->type->is_pointer() ? decay(context, capture) : make_address(context, capture);
  }
  if (current_closure(context) && !context.is_unevaluated)
    throw Rejection(where, "'this' cannot be implicitly captured in this context");
  return make_prvalue(context, ExpressionKind::This, context.scope->this_type, where);
}

const Expression* parse_member_access(Context& context, const Expression* object, bool is_arrow) {
  const Token* op = context.token - 1;
  object = resolved(context, object);
  if (is_arrow) object = make_dereference(context, check_arrow(context, object, op));
  const Type* type = object->type;
  const bool destroys = skim::skip_qualifier(context.token)->is(tilde);
  if (!type->is_class() && !destroys) {
    if (type->is_pointer() && type->element->is_class())
      throw Rejection(op->location, "member reference type '{}' is a pointer; did you mean to use '->'?",
                      to_string(type));
    throw Rejection(op->location, "member reference base type '{}' is not a structure or union", to_string(type));
  }
  if (const Expression* components = parse_swizzle(context, object)) return components;
  const Name name = parse_name(context, Wanted::Anything, type);
  if (name.identifier == context.names.destructor) {
    context.expect(left_paren);
    context.expect(right_paren);
    return check_destructor_call(context, object, name.special_type, name.qualifier, name.location());
  }
  if (!type->is_class()) throw Rejection(name.location(), "expected a destructor name");
  if (name.declarations.empty() && !name.special_type && !name.type) {
    throw Rejection(name.location(), "no member named '{}' in '{}'", name.identifier->text(),
                    to_string(type->unqualified));
  }
  return refer_to_name(context, name, object);
}

}  // namespace wavecc::sema
