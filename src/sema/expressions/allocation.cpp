// new and delete, rewritten as calls of the allocation functions around initialisation and destruction.
#include <algorithm>
#include <vector>

#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/constants/constant.h"
#include "sema/expressions/allocation_functions.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"
#include "sema/layout.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// Builds expressions at one place.
class Rewriter {
 public:
  Rewriter(Context& context, SourceLocation where) : context_(context), where_(where) {}

  const Expression* size(uint64_t value) const {
    return make_integer(context_, context_.types.size_type(), value, where_);
  }
  const Expression* binary(TokenKind op, const Expression* a, const Expression* b) const {
    return built_in_binary(context_, op, a, b, where_);
  }
  const Expression* as_pointer_to(const Type* pointee, const Expression* pointer) const {
    return make_cast(context_, CastKind::Reinterpret, decay(context_, pointer), context_.types.pointer_to(pointee));
  }
  const Expression* add_bytes(const Expression* pointer, TokenKind op, uint64_t bytes) const {
    return binary(op, as_pointer_to(context_.builtin(TypeKind::Char), pointer), size(bytes));
  }
  // The count of an array that needs destroying is kept just before its first element.
  const Expression* cookie_before(const Expression* elements) const {
    return make_dereference(context_,
                            as_pointer_to(context_.types.size_type(), add_bytes(elements, minus, sizeof(uint64_t))));
  }

 private:
  Context& context_;
  SourceLocation where_;
};

struct NewSyntax : Allocation {
  Expressions placement;
  const Expression* count = nullptr;
  Initializer initializer;
};

NewSyntax parse_new_syntax(Context& context) {
  NewSyntax syntax;
  syntax.is_global = context.accept(colon_colon);
  syntax.where = context.expect(kw_new)->location;
  const Override angles(context.in_template_arguments, false);
  if (context.at(left_paren) && !at_parenthesized_type(context)) syntax.placement = parse_arguments(context);
  Specifiers specifiers;
  if (context.accept(left_paren)) {
    syntax.type = parse_type_id(context);
    context.expect(right_paren);
  } else {
    specifiers = parse_specifiers(context);
    if (!specifiers.type) throw Rejection(context.here(), "expected a type");
    specifiers.type = syntax.type = parse_declarator(context, specifiers, DeclaratorKind::Conversion).type;
    syntax.is_array = context.accept(left_bracket);
    if (syntax.is_array) {
      if (!context.at(right_bracket))
        syntax.count = convert_arithmetic(context, to_integer(context, parse_expression(context), "array size"),
                                          context.types.size_type());
      context.expect(right_bracket);
      std::vector<int64_t> bounds;
      for (; context.accept(left_bracket); context.expect(right_bracket))
        bounds.push_back(parse_constant_integer(context, "array size"));
      for (; !bounds.empty(); bounds.pop_back())
        syntax.type = checked_array_of(context, syntax.type, bounds.back(), syntax.where);
    }
  }
  if (context.at(left_paren) || context.at(left_brace)) syntax.initializer = parse_initializer(context);
  syntax.initializer.location = syntax.where;
  if (specifiers.deduced_template)
    syntax.type = deduce_declared_type(context, syntax.type, specifiers.deduced_template, syntax.initializer);
  return syntax;
}

// Whether default-initialization gives all of a const object a value ([dcl.init.general]).
bool is_const_default_constructible(Context& context, const Type* type, SourceLocation where) {
  Class* record = type->without_arrays()->record;
  if (!record) return false;
  const Expression* construction = default_initialize(context, record->type, where);
  if (construction && construction->function && !construction->function->source->is_defaulted) return true;
  auto has_value = [&](const Field* field) {
    return field->is_padding() || has_default_initializer(*field) ||
           is_const_default_constructible(context, field->type, where);
  };
  if (record->is_union) return record->fields.empty() || std::ranges::any_of(record->fields, has_value);
  return std::ranges::all_of(record->fields, has_value) &&
         std::ranges::all_of(record->bases, [&](const BaseClass& base) {
           return is_const_default_constructible(context, base.record->type, where);
         });
}

// [expr.new]
void settle_allocated_type(Context& context, NewSyntax& syntax) {
  if (!syntax.is_array && syntax.type->is_array()) {
    syntax.is_array = true;
    if (syntax.type->count != Type::kUnknownBound)
      syntax.count = make_integer(context, context.types.size_type(), syntax.type->count, syntax.where);
    syntax.type = syntax.type->element;
  }
  syntax.type = deduce_declared_type(context, syntax.type, nullptr, syntax.initializer);
  if (syntax.type->is_reference())
    throw Rejection(syntax.where, "cannot allocate reference type '{}' with new", to_string(syntax.type));
  require_complete(context, syntax.type, syntax.where, "allocation of");
  if (syntax.type->is_class() && is_abstract(*syntax.type->record)) {
    throw Rejection(syntax.where, "allocating an object of abstract class type '{}'", to_string(syntax.type));
  }
  if (syntax.is_array && context.is_substituting()) note_destruction(context, syntax.type, syntax.where);
  if (syntax.type->is_const() && syntax.initializer.form == Initializer::Form::None &&
      !is_const_default_constructible(context, syntax.type, syntax.where))
    throw Rejection(syntax.where, "default initialization of an object of const type '{}'", to_string(syntax.type));
}

// The array that the initializer writes out, or null if it names no element. Parentheses do from C++20 on ([dcl.init]).
const Expression* written_elements(Context& context, const NewSyntax& syntax) {
  const Initializer& initializer = syntax.initializer;
  const Type* array = context.types.array_of(syntax.type, Type::kUnknownBound);
  if (initializer.form == Initializer::Form::Braced)
    return initializer.arguments[0]->operands.empty() ? nullptr : initialize(context, array, initializer);
  if (initializer.form != Initializer::Form::Parenthesized || initializer.arguments.empty()) return nullptr;
  if (context.preprocessor.standard() < 20)
    throw Rejection(syntax.where, "array 'new' cannot have initialization arguments");
  return initialize_aggregate(context, array, initializer.arguments, syntax.where);
}

// The written elements one by one, then the same initializer for all of the rest.
const Expression* initialize_elements(Context& context, const NewSyntax& syntax, const Rewriter& rewriter,
                                      const Expression* first, const Expression* count) {
  const Type* nothing = context.builtin(TypeKind::Void);
  const Expression* result = make_zero(context, nothing, syntax.where);
  uint64_t written = 0;
  if (const Expression* array = written_elements(context, syntax)) {
    written = array->type->count;
    result = make_prvalue(context, ExpressionKind::Initialize, nothing, syntax.where,
                          {rewriter.as_pointer_to(array->type, first), array});
  }
  if (!syntax.count || (syntax.count->is(ExpressionKind::Integer) && syntax.count->integer == written)) return result;
  Initializer rest = syntax.initializer;
  const Expression* empty_list =
      make_prvalue(context, ExpressionKind::BracedList, context.builtin(TypeKind::Unresolved), syntax.where);
  rest.arguments = {&empty_list, rest.form == Initializer::Form::Braced ? 1U : 0U};
  const Expression* filler = initialize(context, syntax.type, rest);
  if (!filler) return result;
  return make_comma(context, result,
                    make_prvalue(context, ExpressionKind::Initialize, nothing, syntax.where,
                                 {rewriter.binary(plus, first, rewriter.size(written)), filler,
                                  rewriter.binary(minus, count, rewriter.size(written))}));
}

// A class converts to the one pointer type that it has a conversion function for.
const Expression* to_deleted_pointer(Context& context, const Expression* operand, SourceLocation where) {
  operand = decay(context, operand);
  for (const Declaration* declaration : operand->type->is_class()
                                            ? conversion_functions(context, *operand->type->record)
                                            : std::vector<Declaration*>()) {
    const Type* result =
        declaration->as<Function>() ? declaration->as<Function>()->result_type()->without_reference() : nullptr;
    if (result && result->is_pointer()) return copy_initialize(context, result->unqualified, operand);
  }
  if (!operand->type->is_pointer() || operand->type->element->is_function())
    throw Rejection(where, "cannot delete expression of type '{}'", to_string(operand->type));
  return operand;
}

const Expression* delete_array(Context& context, const Allocation& allocation, const Expression* pointer) {
  const SourceLocation where = allocation.where;
  const Rewriter rewriter(context, where);
  const Type* nothing = context.builtin(TypeKind::Void);
  const uint64_t cookie = cookie_bytes(context, allocation);
  if (cookie == 0) return deallocate(context, allocation, rewriter.as_pointer_to(nothing, pointer), rewriter.size(0));
  NamedValues named(context, where);
  const Expression* count = named.add(decay(context, rewriter.cookie_before(pointer)));
  const uint64_t stride = size_of(context.unit, allocation.type);
  const Expression* result =
      deallocate(context, allocation, rewriter.as_pointer_to(nothing, rewriter.add_bytes(pointer, minus, cookie)),
                 rewriter.binary(plus, rewriter.binary(star, count, rewriter.size(stride)), rewriter.size(cookie)));
  if (Function* destructor = nontrivial_destructor(context, allocation.type)) {
    note_use(context, *destructor, where);
    const Type* element = allocation.type->without_arrays();
    const uint64_t elements_each = stride / std::max<uint64_t>(size_of(context.unit, element), 1);
    Expression* loop = make_prvalue(
        context, ExpressionKind::Destroy, nothing, where,
        {rewriter.as_pointer_to(element, pointer), rewriter.binary(star, count, rewriter.size(elements_each))});
    loop->function = destructor;
    result = make_comma(context, loop, result);
  }
  return named.finish(discard(context, result));
}

const Expression* delete_object(Context& context, const Allocation& allocation, const Expression* pointer) {
  const SourceLocation where = allocation.where;
  const Rewriter rewriter(context, where);
  const Type* nothing = context.builtin(TypeKind::Void);
  Function* destructor = nontrivial_destructor(context, allocation.type);
  NamedValues named(context, where);
  const Expression* storage = rewriter.as_pointer_to(nothing, pointer);
  const bool is_virtual = destructor && destructor->is_virtual;
  if (is_virtual) storage = named.add(make_cast(context, CastKind::ToCompleteObject, pointer, storage->type));
  const uint64_t bytes = allocation.type->is_void() ? 0 : size_of(context.unit, allocation.type);
  const Expression* result = deallocate(context, allocation, storage, rewriter.size(bytes));
  if (is_virtual && !allocation.is_global) {
    const Expression* own = named.add(call_deallocator(context, make_dereference(context, pointer), where));
    result = check_conditional(context, own, check_call(context, own, {&storage, 1}, where), discard(context, result),
                               where);
  }
  if (destructor)
    result =
        make_comma(context, build_call(context, *destructor, make_dereference(context, pointer), {}, where), result);
  return named.finish(discard(context, result));
}

const Expression* build_new(Context& context, NewSyntax syntax) {
  settle_allocated_type(context, syntax);
  const SourceLocation where = syntax.where;
  const Rewriter rewriter(context, where);
  NamedValues named(context, where);
  const Expression* bytes = rewriter.size(size_of(context.unit, syntax.type));
  const Expression* count = syntax.count;
  if (syntax.is_array && !count) {
    const Expression* array = written_elements(context, syntax);
    if (!array && syntax.initializer.form != Initializer::Form::Braced)
      throw Rejection(where, "array size must be specified in new expression with no initializer");
    count = rewriter.size(array ? array->type->count : 0);
  }
  const bool is_in_place =
      syntax.placement.size() == 1 && context.types.decayed(syntax.placement[0]->type)->is_pointer();
  const uint64_t cookie = syntax.is_array && !is_in_place ? cookie_bytes(context, syntax) : 0;
  if (count) {
    count = named.add(count);
    bytes = rewriter.binary(plus, rewriter.binary(star, count, bytes), rewriter.size(cookie));
  }
  const Expression* allocation = allocate(context, syntax, bytes, syntax.placement);
  const Expression* storage = named.add(allocation);
  const Expression* result =
      rewriter.as_pointer_to(syntax.type, cookie ? rewriter.add_bytes(storage, plus, cookie) : storage);
  const Expression* object = result;
  if (syntax.is_array) {
    result = make_comma(context, initialize_elements(context, syntax, rewriter, object, count), result);
    if (cookie) result = make_comma(context, rewriter.binary(equal, rewriter.cookie_before(object), count), result);
  } else if (const Expression* value = initialize(context, syntax.type, syntax.initializer)) {
    result = make_comma(
        context,
        make_prvalue(context, ExpressionKind::Initialize, context.builtin(TypeKind::Void), where, {object, value}),
        result);
  }
  // For noexcept's sake: on the host, a bad length throws even if the allocation function does not ([except.spec]).
  if (context.is_unevaluated && syntax.count && !evaluate_integer(context.unit, *syntax.count))
    result = make_comma(context, make_prvalue(context, ExpressionKind::Throw, context.builtin(TypeKind::Void), where),
                        result);
  // On the device an allocation that fails gives null.
  const bool may_fail = !is_in_place || !allocation->function || allocation->function->owner();
  return named.finish(
      may_fail ? check_conditional(context, storage, result, make_zero(context, result->type, where), where) : result);
}

}  // namespace

const Expression* parse_new(Context& context) { return build_new(context, parse_new_syntax(context)); }

const Expression* check_new(Context& context, const Allocation& wanted, Expressions placement,
                            const Initializer& initializer) {
  return build_new(context, {wanted, placement, nullptr, initializer});
}

const Expression* parse_delete(Context& context) {
  const bool is_global = context.accept(colon_colon);
  const SourceLocation where = context.expect(kw_delete)->location;
  const bool is_array = context.at(left_bracket) && context.token[1].is(right_bracket);
  if (is_array) context.token += 2;
  return check_delete(context, {nullptr, is_array, is_global, where}, parse_cast_expression(context));
}

const Expression* check_delete(Context& context, Allocation wanted, const Expression* operand) {
  const SourceLocation where = wanted.where;
  operand = to_deleted_pointer(context, operand, where);
  const Type* type = operand->type->element;
  if (!type->is_void()) require_complete(context, type, where, "deleting a pointer to an");
  NamedValues named(context, where);
  const Expression* pointer = named.add(operand);
  wanted.type = type;
  wanted.is_array |= type->is_array();
  const Expression* deletion = (wanted.is_array ? delete_array : delete_object)(context, wanted, pointer);
  return named.finish(check_conditional(context, pointer, discard(context, deletion),
                                        make_zero(context, context.builtin(TypeKind::Void), where), where));
}

}  // namespace wavecc::sema
