// The conditional operator.
#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"

namespace wavecc::sema {

namespace {

// The type to which `from` converts so as to match `other`, or null.
const Type* matching_target(Context& context, const Expression& from, const Expression& other) {
  TypeTable& types = context.types;
  const bool is_related = is_reference_related(context, from.type, other.type);
  const bool keeps_qualifiers = (from.type->qualifiers & ~other.type->qualifiers & ~kRestrict) == 0;
  if (other.is_glvalue()) {
    const Type* reference =
        other.is_lvalue() ? types.lvalue_reference_to(other.type) : types.rvalue_reference_to(other.type);
    if (is_related && keeps_qualifiers && from.category == other.category) return reference;
    if (!is_related && from.type->is_class()) {
      const Function* function = find_user_conversion(context, from, reference, UserConversions::Implicit).function;
      if (function && function->result_type()->kind == reference->kind) return reference;
    }
  }
  if (!from.type->is_class() && !other.type->is_class()) return nullptr;
  if (is_related)
    return keeps_qualifiers || from.type->record == other.type->record ? other.type->unqualified : nullptr;
  if (is_reference_related(context, other.type, from.type)) return nullptr;
  const Type* value = types.decayed(other.type);
  return classify(context, from, value).is_possible() ? value : nullptr;
}

void match_operands(Context& context, const Expression*& a, const Expression*& b, SourceLocation where) {
  const bool differs_in_qualifiers = a->type->unqualified == b->type->unqualified;
  if (a->type == b->type || (differs_in_qualifiers ? a->category != b->category || a->is_prvalue()
                                                   : !a->type->is_class() && !b->type->is_class()))
    return;
  const Type* for_a = matching_target(context, *a, *b);
  const Type* for_b = matching_target(context, *b, *a);
  if (for_a && for_b && !differs_in_qualifiers) {
    throw Rejection(where, "conditional expression is ambiguous; '{}' can be converted to '{}' and vice versa",
                    to_string(a->type), to_string(b->type));
  }
  if (for_a && (!for_b || for_a->is_reference())) {
    a = copy_initialize(context, for_a, a);
  } else if (for_b) {
    b = copy_initialize(context, for_b, b);
  }
}

// A class that converts to one scalar type stands for that.
const Expression* as_scalar(Context& context, const Expression* operand) {
  if (!operand->type->is_class()) return operand;
  Class& record = *operand->type->record;
  const std::vector<Declaration*> functions = conversion_functions(context, record);
  const Function* only = record.is_closure       ? closure_conversion(context, record, nullptr)
                         : functions.size() == 1 ? functions[0]->as<Function>()
                                                 : nullptr;
  const Type* result = only && !only->source->is_explicit ? only->result_type()->without_reference() : nullptr;
  return result && result->is_scalar() ? copy_initialize(context, result->unqualified, operand) : operand;
}

const Type* common_type(Context& context, const Expression& a, const Expression& b) {
  TypeTable& types = context.types;
  if (types.decayed(a.type) == types.decayed(b.type)) return types.decayed(a.type);
  if (!is_unscoped_or_arithmetic(a.type) || !is_unscoped_or_arithmetic(b.type)) {
    return composite_pointer_type(context, *decay(context, &a), *decay(context, &b));
  }
  return common_arithmetic_type(context, promoted_type(context, a.type, bit_field_of(a)),
                                promoted_type(context, b.type, bit_field_of(b)));
}

// a ?: b evaluates a once.
const Expression* check_shortened(Context& context, const Expression* first, const Expression* if_false,
                                  SourceLocation where) {
  first = resolved(context, first);
  if (first->type->is_class()) reject_unsupported(where, "'?:' without a middle operand on a class is");
  if (first->type->is_void()) to_condition(context, first);
  NamedValues named(context, where);
  const bool has_address = first->is_lvalue() && !bit_field_of(*first) && !first->type->is_function();
  const Expression* once = has_address ? make_dereference(context, named.add(make_address(context, first)))
                                       : named.add(decay(context, first));
  const Expression* chosen = check_conditional(context, once, once, if_false, where);
  if (chosen->is_lvalue()) return make_dereference(context, named.finish(make_address(context, chosen)));
  return named.finish(chosen);
}

}  // namespace

const Expression* check_conditional(Context& context, const Expression* condition, const Expression* if_true,
                                    const Expression* if_false, SourceLocation where) {
  if (!if_true) return check_shortened(context, condition, if_false, where);
  condition = to_condition(context, condition);
  const Expression* a = resolved(context, if_true);
  const Expression* b = resolved(context, if_false);
  if (a->is(ExpressionKind::Throw)) a = make_comma(context, a, b);
  if (b->is(ExpressionKind::Throw)) b = make_comma(context, b, a);
  match_operands(context, a, b, where);
  const bool is_glvalue =
      a->is_glvalue() && a->category == b->category && a->type == b->type && !bit_field_of(*a) && !bit_field_of(*b);
  if (!is_glvalue && !(a->type->is_void() && b->type->is_void())) {
    if (a->type->unqualified != b->type->unqualified) {
      a = as_scalar(context, a);
      b = as_scalar(context, b);
    }
    const Type* type = common_type(context, *a, *b);
    if (!type)
      throw Rejection(where, "incompatible operand types ('{}' and '{}')", to_string(if_true->type),
                      to_string(if_false->type));
    a = copy_initialize(context, type, a);
    b = copy_initialize(context, type, b);
  }
  const Expression* operands[] = {condition, a, b};
  return make_expression(context, ExpressionKind::Conditional, a->type, a->category, where, operands);
}

}  // namespace wavecc::sema
