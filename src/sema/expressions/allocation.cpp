// new and delete, rewritten as calls of the allocation functions around initialisation and destruction.
#include <algorithm>
#include <vector>

#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"
#include "sema/layout.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// Builds expressions at one place, and names for values that are needed twice.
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

  const Expression* name(const Expression* value) {
    auto* variable = context_.make_declaration<Variable>(nullptr, where_, context_.scope->owner);
    variable->type = value->type;
    variable->initializer = value;
    named_.push_back(variable);
    return decay(context_, make_variable_reference(context_, *variable, where_));
  }

  const Expression* finish(const Expression* result) {
    for (; !named_.empty(); named_.pop_back()) {
      Expression* let = make_prvalue(context_, ExpressionKind::Let, result->type, where_, {result});
      let->variable = named_.back();
      result = let;
    }
    return result;
  }

 private:
  Context& context_;
  SourceLocation where_;
  std::vector<Variable*> named_;
};

Declarations allocation_functions(Context& context, std::string_view name, const Type* type, bool is_global,
                                  SourceLocation where) {
  const Query query{context.names.intern(name), nullptr, where};
  Found found;
  if (Class* record = type->without_arrays()->record; record && !is_global)
    found = lookup_member(context, *record, query);
  if (found.declarations.empty()) found = lookup_qualified(context, *context.global, query);
  return context.arena.copy(found.declarations);
}

uint64_t cookie_bytes(Context& context, const Type* element) {
  return nontrivial_destructor(context, element)
             ? std::max<uint64_t>(sizeof(uint64_t), alignment_of(context.unit, element))
             : 0;
}

struct NewSyntax {
  SourceLocation where;
  bool is_global = false;
  Expressions placement;
  const Type* type = nullptr;  // of an array, the element
  bool is_array = false;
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
  if (!syntax.is_array && syntax.type->is_array()) {
    syntax.is_array = true;
    syntax.count = make_integer(context, context.types.size_type(), syntax.type->count, syntax.where);
    syntax.type = syntax.type->element;
  }
  if (context.at(left_paren) || context.at(left_brace)) syntax.initializer = parse_initializer(context);
  syntax.initializer.location = syntax.where;
  syntax.type = deduce_declared_type(context, syntax.type, specifiers.deduced_template, syntax.initializer);
  if (syntax.type->is_reference())
    throw Rejection(syntax.where, "cannot allocate reference type '{}' with new", to_string(syntax.type));
  require_complete(context, syntax.type, syntax.where, "allocation of");
  if (syntax.type->is_class() && is_abstract(*syntax.type->record)) {
    throw Rejection(syntax.where, "allocating an object of abstract class type '{}'", to_string(syntax.type));
  }
  return syntax;
}

// The written elements one by one, then the same initializer for all of the rest.
const Expression* initialize_elements(Context& context, const NewSyntax& syntax, Rewriter& rewriter,
                                      const Expression* first, const Expression* count) {
  const Type* nothing = context.builtin(TypeKind::Void);
  const Expression* result = make_zero(context, nothing, syntax.where);
  uint64_t written = 0;
  if (syntax.initializer.form == Initializer::Form::Braced && !syntax.initializer.arguments[0]->operands.empty()) {
    const Expression* array =
        initialize(context, context.types.array_of(syntax.type, Type::kUnknownBound), syntax.initializer);
    written = array->type->count;
    result = make_prvalue(context, ExpressionKind::Initialize, nothing, syntax.where,
                          {rewriter.as_pointer_to(array->type, first), array});
  } else if (syntax.initializer.form == Initializer::Form::Parenthesized && !syntax.initializer.arguments.empty()) {
    throw Rejection(syntax.where, "array 'new' cannot have initialization arguments");
  }
  if (!syntax.count || (syntax.count->is(ExpressionKind::Integer) && syntax.count->integer == written)) return result;
  const bool is_default = syntax.initializer.form == Initializer::Form::None;
  const Expression* filler = is_default ? default_initialize(context, syntax.type, syntax.where)
                                        : value_initialize(context, syntax.type, syntax.where);
  if (!filler) return result;
  return make_comma(context, result,
                    make_prvalue(context, ExpressionKind::Initialize, nothing, syntax.where,
                                 {rewriter.binary(plus, first, rewriter.size(written)), filler,
                                  rewriter.binary(minus, count, rewriter.size(written))}));
}

Function& select_deallocation(Context& context, const Type* type, bool is_array, bool is_global, SourceLocation where) {
  const std::string_view name = is_array ? "operator delete[]" : "operator delete";
  Function* sized = nullptr;
  for (Declaration* declaration : allocation_functions(context, name, type, is_global, where)) {
    auto* function = declaration->as<Function>();
    if (!function || function->space == ExecutionSpace::Host) continue;
    const std::span<const Type* const> parameters = function->type->parameters;
    if (parameters.size() == 1) return *function;
    if (parameters.size() == 2 && parameters[1] == context.types.size_type()) sized = function;
  }
  if (!sized) throw Rejection(where, "no suitable '{}' for device code", name);
  return *sized;
}

}  // namespace

const Expression* parse_new(Context& context) {
  const NewSyntax syntax = parse_new_syntax(context);
  const SourceLocation where = syntax.where;
  Rewriter rewriter(context, where);
  const Expression* bytes = rewriter.size(size_of(context.unit, syntax.type));
  const Expression* count = syntax.count;
  if (syntax.is_array && !count) {
    if (syntax.initializer.form != Initializer::Form::Braced)
      throw Rejection(where, "array size must be specified in new expression with no initializer");
    count = rewriter.size(
        initialize(context, context.types.array_of(syntax.type, Type::kUnknownBound), syntax.initializer)->type->count);
  }
  const bool is_in_place =
      syntax.placement.size() == 1 && context.types.decayed(syntax.placement[0]->type)->is_pointer();
  const uint64_t cookie = syntax.is_array && !is_in_place ? cookie_bytes(context, syntax.type) : 0;
  if (count) {
    count = rewriter.name(count);
    bytes = rewriter.binary(plus, rewriter.binary(star, count, bytes), rewriter.size(cookie));
  }
  std::vector<const Expression*> arguments{bytes};
  arguments.insert(arguments.end(), syntax.placement.begin(), syntax.placement.end());
  const std::string_view name = syntax.is_array ? "operator new[]" : "operator new";
  const OverloadSet set{.identifier = context.names.intern(name),
                        .declarations = allocation_functions(context, name, syntax.type, syntax.is_global, where),
                        .arguments = {}};
  const Expression* allocation = check_call(context, make_overloads(context, set, where), arguments, where);
  if (!allocation->type->is_pointer()) throw Rejection(where, "'{}' must return a pointer", name);
  const Expression* storage = rewriter.name(allocation);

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
  // On the device an allocation that fails gives null.
  const bool may_fail = !is_in_place || allocation->function->owner();
  return rewriter.finish(
      may_fail ? check_conditional(context, storage, result, make_zero(context, result->type, where), where) : result);
}

const Expression* parse_delete(Context& context) {
  const bool is_global = context.accept(colon_colon);
  const SourceLocation where = context.expect(kw_delete)->location;
  const bool is_array = context.at(left_bracket) && context.token[1].is(right_bracket);
  if (is_array) context.token += 2;
  const Expression* operand = decay(context, parse_cast_expression(context));
  if (!operand->type->is_pointer() || operand->type->element->is_function())
    throw Rejection(where, "cannot delete expression of type '{}'", to_string(operand->type));
  const Type* type = operand->type->element;
  const Type* nothing = context.builtin(TypeKind::Void);
  Rewriter rewriter(context, where);
  const Expression* pointer = rewriter.name(operand);
  Function* destructor = nontrivial_destructor(context, type);
  Function& deallocation = select_deallocation(context, type, is_array, is_global, where);

  const Expression* storage = pointer;
  const Expression* bytes = rewriter.size(type->is_void() ? 0 : size_of(context.unit, type));
  const Expression* destruction = make_zero(context, nothing, where);
  Rewriter inner(context, where);
  if (destructor && is_array) {
    note_use(context, *destructor, where);
    const Type* element = type->without_arrays();
    const Expression* count = inner.name(decay(context, rewriter.cookie_before(pointer)));
    const Expression* elements =
        rewriter.binary(star, count, rewriter.size(bytes->integer / size_of(context.unit, element)));
    Expression* loop = make_prvalue(context, ExpressionKind::Destroy, nothing, where,
                                    {rewriter.as_pointer_to(element, pointer), elements});
    loop->function = destructor;
    destruction = loop;
    storage = rewriter.add_bytes(pointer, minus, cookie_bytes(context, type));
    bytes = rewriter.binary(plus, rewriter.binary(star, count, bytes), rewriter.size(cookie_bytes(context, type)));
  } else if (destructor) {
    if (destructor->is_virtual)
      storage = inner.name(make_cast(context, CastKind::ToCompleteObject, pointer, context.types.pointer_to(nothing)));
    destruction = build_call(context, *destructor, make_dereference(context, pointer), {}, where);
  }
  const Expression* arguments[] = {rewriter.as_pointer_to(nothing, storage), bytes};
  const Expression* release =
      build_call(context, deallocation, nullptr, {arguments, deallocation.type->parameters.size()}, where);
  return rewriter.finish(check_conditional(context, pointer,
                                           inner.finish(make_comma(context, destruction, discard(context, release))),
                                           make_zero(context, nothing, where), where));
}

}  // namespace wavecc::sema
