// The builtins that <type_traits> rests on, and the noexcept operator.
#include <algorithm>

#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/classes/extended_lambdas.h"
#include "sema/declarations/declarations.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

using Types = std::span<const Type* const>;

struct Question {
  const Type* type() const { return types[0]; }
  // Complete; null if the type, with any array bounds removed, is no class.
  Class* record(bool through_arrays = false) const {
    Class* found = (through_arrays ? type()->without_arrays() : type())->record;
    if (found) require_complete(context, *found, where);
    return found;
  }
  const Expression* value(size_t index) const {
    const Type* given = types[index];
    if (given->is_void() || is_method_type(*given)) throw Rejection(where, "no value has type '{}'", to_string(given));
    return make_placeholder(context, context.types.rvalue_reference_to(given), where);
  }

  Context& context;
  Types types;
  SourceLocation where;
};

enum class Demand : uint8_t { Valid, Trivial, Nothrow };

template <typename Predicate>
bool all_calls(const Expression& expression, const Predicate& accepts) {
  using enum ExpressionKind;
  const bool calls = expression.is(Call) || expression.is(Construct) || expression.is(IndirectCall) ||
                     expression.is(MemberPointerCall) || expression.is(Temporary);
  if (expression.is(Throw) || (calls && !accepts(expression))) return false;
  return std::all_of(expression.operands.begin(), expression.operands.end(),
                     [&](auto* operand) { return all_calls(*operand, accepts); });
}

bool is_noexcept_function(Context& context, Function* function);

// To a program, our sqrtf or memcpy is the C library's, so it has that one's exception specification.
bool is_noexcept_on_host(Context& context, const Function& ours) {
  context.preprocessor.require_full_headers();
  const Query query{context.names.intern(ours.name), nullptr, ours.location};
  return std::ranges::any_of(lookup_qualified(context, *context.global, query).declarations, [&](Declaration* each) {
    auto* hosts = each->as<Function>();
    return hosts && context.origin_of(hosts->location) == FileOrigin::system &&
           std::ranges::equal(hosts->type->parameters, ours.type->parameters) && is_noexcept_function(context, hosts);
  });
}

// A destructor that does not say may throw if that of a base or member may ([except.spec]).
bool destroys_parts_without_throwing(Context& context, Class& record) {
  require_complete(context, record, record.location);
  auto is_safe = [&](const Type* part) {
    Function* destructor = nontrivial_destructor(context, part);
    return !destructor || is_noexcept_function(context, destructor);
  };
  return std::ranges::all_of(record.bases, [&](const BaseClass& base) { return is_safe(base.record->type); }) &&
         std::ranges::all_of(record.fields, [&](const Field* field) { return is_safe(field->type); });
}

// A default member initializer is part of the constructor ([except.spec]).
bool has_throwing_initializer(Context& context, const Class& record) {
  const Override unevaluated(context.is_unevaluated, true);
  return std::ranges::any_of(record.fields, [&](Field* field) {
    return field->source->initializer && !is_noexcept(context, *default_member_initializer(context, *field));
  });
}

bool is_noexcept_function(Context& context, Function* function) {
  if (!function) return false;
  if (function->type->is_noexcept) return true;  // declared through a typedef
  const FunctionSource& source = *function->source;
  const Token* written = source.declarations.empty() ? nullptr : source.declarations[0].exception_specification;
  if (!written && source.is_defaulted) {
    const std::vector<Function*> called = members_called_by(context, *function);
    if (source.is_noexcept) return *source.is_noexcept;
    if (source.special == Special::DefaultConstructor && has_throwing_initializer(context, *function->owner()))
      return false;
    return std::all_of(called.begin(), called.end(),
                       [&](Function* each) { return is_noexcept_function(context, each); });
  }
  if (!written && source.forwards_to)
    return function->function_kind == FunctionKind::Conversion || is_noexcept_function(context, source.forwards_to);
  if (!written && function->parent == context.global && context.is_built_in(function->location))
    return function->name.starts_with("__builtin_") || is_noexcept_on_host(context, *function);
  if (!written)
    return function->function_kind == FunctionKind::Destructor &&
           destroys_parts_without_throwing(context, *function->owner());
  const Detour detour(context, written, source.declarations[0].scope);
  const Instantiating may_recurse(context, written->location);
  return parse_exception_specification(context);
}

bool is_noexcept_call(Context& context, const Expression& call) {
  if (call.is(ExpressionKind::Temporary)) {
    Function* destructor = nontrivial_destructor(context, call.type);
    return !destructor || is_noexcept_function(context, destructor);
  }
  if (call.is(ExpressionKind::IndirectCall)) return call.operand(0).type->element->is_noexcept;
  if (call.is(ExpressionKind::MemberPointerCall)) return call.operand(1).type->element->is_noexcept;
  return is_noexcept_function(context, call.function);
}

// Whether `make` gives a valid expression that meets the demand.
template <typename Make>
bool meets(const Question& question, Demand demand, const Make& make) {
  const Expression* expression = nullptr;
  if (substitution_failure([&] { expression = make(); })) return false;
  if (!expression || demand == Demand::Valid) return true;
  return all_calls(*expression, [&](const Expression& call) {
    if (demand == Demand::Trivial && call.is(ExpressionKind::Temporary))
      return !nontrivial_destructor(question.context, call.type);
    return demand == Demand::Nothrow && is_noexcept_call(question.context, call);
  });
}

bool is_destructible(const Question& question, Demand demand) {
  const Type* type = question.type();
  if (type->is_void() || type->is_function() || (type->is_array() && type->count == Type::kUnknownBound)) return false;
  if (Class* record = question.record(/*through_arrays=*/true);
      record && !is_accessible(question.context, *record, *find_destructor(question.context, *record)))
    return false;
  Function* destructor = nontrivial_destructor(question.context, type);
  if (!destructor || demand == Demand::Trivial || is_deleted(question.context, *destructor)) return !destructor;
  return demand == Demand::Valid || is_noexcept_function(question.context, destructor);
}

// g++ and libstdc++ extend C++20's aggregates from parentheses ([dcl.init.general]) to the temporary of a reference.
bool may_bind_to_new_aggregate(const Question& question) {
  const Type* type = question.type();
  if (!type->is_reference() || question.types.size() != 2 || question.context.preprocessor.standard() < 20)
    return false;
  const Type* referee = type->element;
  const bool takes_temporary = type->is(TypeKind::RvalueReference) || (referee->is_const() && !referee->is_volatile());
  const bool is_complete = !referee->is_class() || has_members(question.context, *referee->record);
  return takes_temporary && is_complete && is_aggregate(question.context, referee) &&
         !is_reference_related(question.context, question.types[1]->without_reference(), referee);
}

bool is_constructible(const Question& question, Demand demand) {
  if (!is_destructible(question, demand) || (question.record() && is_abstract(*question.record()))) return false;
  auto construct = [&](const Type* type) {
    std::vector<const Expression*> arguments;
    for (size_t index = 1; index < question.types.size(); ++index) arguments.push_back(question.value(index));
    return direct_initialize(question.context, type, arguments, question.where);
  };
  const Type* type = question.type();
  if (may_bind_to_new_aggregate(question) && substitution_failure([&] { construct(type); }))
    type = type->element->unqualified;
  return meets(question, demand, [&] { return construct(type); });
}

bool is_assignable(const Question& question, Demand demand) {
  return meets(question, demand, [&] {
    return check_binary(question.context, equal, question.value(0), question.value(1), question.context.token);
  });
}

bool is_convertible(const Question& question, Demand demand) {
  const Type* to = question.types[1];
  if (to->is_void()) return question.type()->is_void();
  if (to->is_class() && has_members(question.context, *to->record)) {
    const Question about_target{question.context, question.types.subspan(1), question.where};
    if (is_abstract(*about_target.record()) || !is_destructible(about_target, Demand::Valid)) return false;
  }
  return !to->is_array() && !to->is_function() &&
         meets(question, demand, [&] { return copy_initialize(question.context, to, question.value(0)); });
}

// Whoever may call it.
bool has_trivial_destructor(const Question& question) {
  return !question.type()->is_void() && !question.type()->is_function() &&
         !nontrivial_destructor(question.context, question.type());
}

// As g++ reads [class.prop], one that is deleted or private counts.
bool has_trivial_default_constructor(Context& context, const Type* type) {
  Class* record = type->without_arrays()->record;
  if (!record) return true;
  const auto is_not_user_provided = [&](Declaration* each) {
    auto* function = each->as<Function>();
    return function && function->parent == record && function->type->parameters.empty() &&
           (function->source->is_defaulted || function->source->is_deleted);
  };
  const auto is_plain_field = [&](const Field* field) {
    return !field->source->initializer && has_trivial_default_constructor(context, field->type);
  };
  const auto is_plain_base = [&](auto& base) { return has_trivial_default_constructor(context, base.record->type); };
  return !record->is_dynamic() &&
         std::ranges::any_of(constructors_of(context, *record, record->location), is_not_user_provided) &&
         std::ranges::all_of(record->bases, is_plain_base) && std::ranges::all_of(record->fields, is_plain_field);
}

bool is_trivial_type(const Question& question) {
  question.record(/*through_arrays=*/true);
  return is_trivially_copyable(question.context, question.type()) &&
         has_trivial_default_constructor(question.context, question.type());
}

bool has_standard_layout(const Question& question) {
  question.record(/*through_arrays=*/true);
  return is_standard_layout(question.type());
}

bool is_base_of(const Question& question) {
  Class* base = question.type()->record;
  Class* derived = question.types[1]->record;
  if (!base || !derived || base->is_union || derived->is_union) return false;
  if (base != derived) require_members(question.context, *derived, question.where);
  return base == derived || is_derived_from(question.context, *derived, *base);
}

bool is_unique(const Question& question) {
  question.record(/*through_arrays=*/true);
  return has_unique_representations(question.context, question.type());
}

bool is_layout_compatible(const Question& question) {
  if (question.type()->unqualified == question.types[1]->unqualified) return true;
  for (const Type* type : question.types) {
    if (Class* record = type->without_arrays()->record) require_complete(question.context, *record, question.where);
  }
  return are_layout_compatible(question.context, question.type(), question.types[1]);
}

// Every base of a standard-layout class has its address ([basic.compound]).
bool is_interconvertible_base(const Question& question) {
  if (!is_base_of(question)) return false;
  return question.type()->record == question.types[1]->record ||
         has_standard_layout({question.context, question.types.subspan(1), question.where});
}

bool has_constexpr_constructor(Context& context, Class& record) {
  return std::ranges::any_of(constructors_of(context, record, record.location), [&](Declaration* each) {
    auto* function = each->as<Function>();
    if (!function) return each->as<Template>()->source->item().has(skim::kConstexpr);
    const Special special = classify_special(context, *function);
    return function->is_constexpr && special != Special::CopyConstructor && special != Special::MoveConstructor;
  });
}

// [basic.types.general]
bool is_literal(const Question& question) {
  Context& context = question.context;
  Class* record = question.record(/*through_arrays=*/true);
  if (!record) return !question.type()->is_function();
  const Function* destructor = nontrivial_destructor(context, record->type);
  auto is_literal_part = [&](const Type* part) {
    return !part->is_volatile() && is_literal({context, {&part, 1}, question.where});
  };
  auto is_literal_field = [&](const Field* field) { return is_literal_part(field->type); };
  return (!destructor || destructor->source->is_deleted ||
          (destructor->is_constexpr && context.preprocessor.standard() >= 20)) &&
         !record->has_virtual_bases &&
         (record->is_closure || is_aggregate(context, record->type) || has_constexpr_constructor(context, *record)) &&
         std::ranges::all_of(record->bases, [&](auto& base) { return is_literal_part(base.record->type); }) &&
         std::ranges::all_of(record->fields, is_literal_field);
}

// The old traits, which ask about one special member.
template <bool (*Answer)(const Question&, Demand), Demand Asked>
bool copies(const Question& question) {
  TypeTable& types = question.context.types;
  const Type* type = question.type()->without_arrays();
  const Type* source = types.lvalue_reference_to(types.qualified(type, kConst));
  const Type* operands[] = {Answer == is_assignable ? types.lvalue_reference_to(type) : type, source};
  return !type->is_void() && Answer({question.context, operands, question.where}, Asked);
}

// Whether a reference of the first type, initialised from the second, would bind to a temporary ([meta.unary.prop]).
template <bool kIsDirect>
bool binds_temporary(const Question& question) {
  Context& context = question.context;
  if (!question.type()->is_reference() || question.types[1]->is_void()) return false;
  const Expression* bound = nullptr;
  substitution_failure([&] {
    const Expression* source = make_placeholder(context, question.types[1], question.where);
    bound = kIsDirect ? direct_initialize(context, question.type(), {&source, 1}, question.where)
                      : copy_initialize(context, question.type(), source);
  });
  while (bound && bound->is(ExpressionKind::Cast) && bound->is_glvalue()) bound = bound->operands[0];
  return bound && bound->is(ExpressionKind::Temporary);
}

// INVOKE, of [func.require].
const Expression* invoke(const Question& question) {
  Context& context = question.context;
  std::vector<const Expression*> operands(question.types.size());
  for (size_t index = 0; index < operands.size(); ++index) operands[index] = question.value(index);
  const Expressions all = operands;
  const Type* callee = all[0]->type;
  if (!callee->is_member_pointer()) return check_call(context, all[0], all.subspan(1), question.where);
  if (all.size() < 2 || (!callee->element->is_function() && all.size() > 2))
    throw Rejection(question.where, "wrong number of arguments");
  const Expression* object = all[1];
  const Class* record = object->type->record;
  if (record && record->primary && record->primary == lookup_standard(context, "reference_wrapper", question.where)) {
    object = make_placeholder(context, context.types.lvalue_reference_to(record->template_arguments[0].type),
                              question.where);
  } else if (!is_reference_related(context, object->type, callee->owner)) {
    object = check_unary(context, star, object, context.token);
  }
  const Expression* member = built_in_binary(context, dot_star, object, all[0], question.where);
  return callee->element->is_function() ? check_call(context, member, all.subspan(2), question.where) : member;
}

bool is_invocable(const Question& question, Demand demand) {
  return meets(question, demand, [&] { return invoke(question); });
}

struct Trait {
  std::string_view name;
  size_t arity;  // 0 for one or more
  bool (*answer)(const Question&);
};

template <bool (*Answer)(const Question&, Demand), Demand Asked>
bool with_demand(const Question& question) {
  return Answer(question, Asked);
}

constexpr Trait kTraits[] = {
    {"__is_same", 2, [](const Question& asked) { return asked.types[0] == asked.types[1]; }},
    {"__is_class", 1,
     [](const Question& asked) { return asked.type()->is_class() && !asked.type()->record->is_union; }},
    {"__is_union", 1, [](const Question& asked) { return asked.type()->is_class() && asked.type()->record->is_union; }},
    {"__is_enum", 1, [](const Question& asked) { return asked.type()->is_enumeration(); }},
    {"__is_function", 1, [](const Question& asked) { return asked.type()->is_function(); }},
    {"__is_empty", 1,
     [](const Question& asked) { return asked.record() && asked.record()->is_empty && !asked.record()->is_union; }},
    {"__is_polymorphic", 1, [](const Question& asked) { return asked.record() && asked.record()->is_polymorphic; }},
    {"__is_abstract", 1, [](const Question& asked) { return asked.record() && is_abstract(*asked.record()); }},
    {"__is_final", 1, [](const Question& asked) { return asked.record() && asked.record()->is_final; }},
    {"__is_aggregate", 1, [](const Question& asked) { return is_aggregate(asked.context, asked.type()); }},
    {"__is_pod", 1, [](const Question& asked) { return is_trivial_type(asked) && has_standard_layout(asked); }},
    {"__is_trivial", 1, is_trivial_type},
    {"__is_standard_layout", 1, has_standard_layout},
    {"__is_layout_compatible", 2, is_layout_compatible},
    {"__is_pointer_interconvertible_base_of", 2, is_interconvertible_base},
    {"__is_literal_type", 1, is_literal},
    {"__is_trivially_copyable", 1,
     [](const Question& asked) { return is_trivially_copyable(asked.context, asked.type()); }},
    {"__has_virtual_destructor", 1,
     [](const Question& asked) {
       return asked.record() && find_destructor(asked.context, *asked.record())->is_virtual;
     }},
    {"__has_trivial_destructor", 1, has_trivial_destructor},
    {"__nv_is_extended_device_lambda_closure_type", 1,
     [](const Question& asked) { return is_extended_device_lambda(asked.type()); }},
    {"__nv_is_extended_host_device_lambda_closure_type", 1,
     [](const Question& asked) { return is_extended_host_device_lambda(asked.type()); }},
    {"__nv_is_extended_device_lambda_with_preserved_return_type", 1,
     [](const Question& asked) { return is_extended_device_lambda_with_result(asked.context, asked.type()); }},
    {"__has_trivial_constructor", 1, with_demand<is_constructible, Demand::Trivial>},
    {"__has_trivial_copy", 1, copies<is_constructible, Demand::Trivial>},
    {"__has_trivial_assign", 1, copies<is_assignable, Demand::Trivial>},
    {"__has_nothrow_constructor", 1, with_demand<is_constructible, Demand::Nothrow>},
    {"__has_nothrow_copy", 1, copies<is_constructible, Demand::Nothrow>},
    {"__has_nothrow_assign", 1, copies<is_assignable, Demand::Nothrow>},
    {"__has_unique_object_representations", 1, is_unique},
    {"__reference_constructs_from_temporary", 2, binds_temporary<true>},
    {"__reference_converts_from_temporary", 2, binds_temporary<false>},
    {"__is_invocable", 0, with_demand<is_invocable, Demand::Valid>},
    {"__is_nothrow_invocable", 0, with_demand<is_invocable, Demand::Nothrow>},
    {"__is_same_as", 2, [](const Question& asked) { return asked.types[0] == asked.types[1]; }},
    {"__is_array", 1, [](const Question& asked) { return asked.type()->is_array() && asked.type()->count != 0; }},
    {"__is_bounded_array", 1,
     [](const Question& asked) {
       return asked.type()->is_array() && asked.type()->count != 0 && asked.type()->count != Type::kUnknownBound;
     }},
    {"__is_unbounded_array", 1,
     [](const Question& asked) { return asked.type()->is_array() && asked.type()->count == Type::kUnknownBound; }},
    {"__is_const", 1, [](const Question& asked) { return asked.type()->is_const(); }},
    {"__is_volatile", 1, [](const Question& asked) { return asked.type()->is_volatile(); }},
    {"__is_pointer", 1, [](const Question& asked) { return asked.type()->is_pointer(); }},
    {"__is_reference", 1, [](const Question& asked) { return asked.type()->is_reference(); }},
    {"__is_object", 1,
     [](const Question& asked) {
       return !asked.type()->is_reference() && !asked.type()->is_function() && !asked.type()->is_void();
     }},
    {"__is_member_pointer", 1, [](const Question& asked) { return asked.type()->is_member_pointer(); }},
    {"__is_member_function_pointer", 1,
     [](const Question& asked) { return asked.type()->is_member_pointer() && asked.type()->element->is_function(); }},
    {"__is_member_object_pointer", 1,
     [](const Question& asked) { return asked.type()->is_member_pointer() && !asked.type()->element->is_function(); }},
    {"__is_scoped_enum", 1,
     [](const Question& asked) { return asked.type()->is_enumeration() && asked.type()->enumeration->is_scoped; }},
    {"__is_base_of", 2, is_base_of},
    {"__is_convertible", 2, with_demand<is_convertible, Demand::Valid>},
    {"__is_convertible_to", 2, with_demand<is_convertible, Demand::Valid>},
    {"__is_nothrow_convertible", 2, with_demand<is_convertible, Demand::Nothrow>},
    {"__is_constructible", 0, with_demand<is_constructible, Demand::Valid>},
    {"__is_trivially_constructible", 0, with_demand<is_constructible, Demand::Trivial>},
    {"__is_nothrow_constructible", 0, with_demand<is_constructible, Demand::Nothrow>},
    {"__is_assignable", 2, with_demand<is_assignable, Demand::Valid>},
    {"__is_trivially_assignable", 2, with_demand<is_assignable, Demand::Trivial>},
    {"__is_nothrow_assignable", 2, with_demand<is_assignable, Demand::Nothrow>},
    {"__is_destructible", 1, with_demand<is_destructible, Demand::Valid>},
    {"__is_trivially_destructible", 1, with_demand<is_destructible, Demand::Trivial>},
    {"__is_nothrow_destructible", 1, with_demand<is_destructible, Demand::Nothrow>},
};

}  // namespace

bool is_type_trait(std::string_view name) {
  return name.starts_with("__") && std::ranges::find(kTraits, name, &Trait::name) != std::end(kTraits);
}

const Expression* parse_type_trait(Context& context) {
  const Token* name = context.token;
  context.token += 2;
  const Override angles(context.in_template_arguments, false);
  std::vector<const Type*> types;
  do parse_list_element(context, ListKind::Plain, [&] { types.push_back(parse_type_id(context)); });
  while (context.accept(comma));
  context.expect(right_paren);
  return answer_type_trait(context, name, types);
}

const Expression* answer_type_trait(Context& context, const Token* name, std::span<const Type* const> types) {
  const Trait& trait = *std::ranges::find(kTraits, name->text(), &Trait::name);
  if (trait.arity ? types.size() != trait.arity : types.empty())
    throw Rejection(name->location, "wrong number of arguments for '{}'", name->text());
  // Access is checked as if from a context that is unrelated to the types ([meta.unary.prop]).
  const Detour detour(context, name, make_scope(context, ScopeKind::Block, context.global->scope));
  context.scope->is_instantiation = context.is_unevaluated = true;
  return make_bool(context, trait.answer({context, types, name->location}), name->location);
}

bool is_noexcept(Context& context, const Expression& expression) {
  return all_calls(expression, [&](const Expression& call) { return is_noexcept_call(context, call); });
}

bool parse_exception_specification(Context& context) {
  const Token* keyword = context.token++;
  if (keyword->is(kw_throw)) return context.at(left_paren) && keyword[2].is(right_paren);
  if (!context.at(left_paren)) return true;
  const Override angles(context.in_template_arguments, false);
  return constant_condition(context, parse_parenthesized(context), "noexcept specifier argument");
}

bool has_noexcept_types(const Context& context) { return context.preprocessor.standard() >= 17; }

const Type* type_with_noexcept(Context& context, Function& function) {
  const bool is_wanted = has_noexcept_types(context) && is_noexcept_function(context, &function);
  return is_wanted ? context.types.with_noexcept(function.type) : function.type;
}

}  // namespace wavecc::sema
