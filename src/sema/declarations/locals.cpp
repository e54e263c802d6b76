// Declarations inside a function, which are checked as they come.
#include <algorithm>

#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/constants/constant.h"
#include "sema/declarations/declarations.h"
#include "sema/expressions/build.h"
#include "sema/expressions/expressions.h"
#include "sema/host_survey.h"
#include "sema/layout.h"
#include "sema/statements/statements.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

void declare_local(Context& context, const Token* name, Declaration* declaration) {
  for (const Entry* entry = context.scope->find(name->identifier); entry; entry = entry->next) {
    if (entry->declarations.empty()) continue;
    const Declaration& earlier = *entry->declarations[0];
    const bool is_tag = earlier.as<Class>() || earlier.as<Enumeration>();
    const bool repeats_type = declaration->as<Alias>() && type_named_by(earlier) == type_named_by(*declaration);
    const auto* variable = earlier.as<Variable>();
    if (auto* alias = repeats_type ? entry->declarations[0]->as<Alias>() : nullptr)
      alias->alignment = std::max(alias->alignment, declaration->as<Alias>()->alignment);
    if (repeats_type || (variable && variable->is_extern)) return;
    if (is_tag) continue;
    throw Rejection(name->location, "redefinition of '{}'", name->text())
        .note(earlier.location, "previous definition is here");
  }
  declare(context, *context.scope, name->identifier, name, declaration);
}

void require_plain_name(const Declarator& declarator) {
  if (!declarator.name->is(identifier))
    throw Rejection(declarator.name->location, "only a function can have this name; expected a parameter list");
}

void add_statement(Context& context, Variable& variable, Statements& out) {
  if (variable.storage == Storage::Static) return;
  Statement* statement = make_statement(context, StatementKind::Declaration, variable.location);
  statement->variable = &variable;
  out.push_back(statement);
}

void make_static_if_needed(Context& context, Variable& variable, const Attributes& attributes) {
  if (attributes.has(skim::kThreadLocal)) reject_unsupported(variable.location, "thread-local storage is");
  if (attributes.has(skim::kStatic | skim::kExtern)) variable.storage = Storage::Static;
  if (variable.storage != Storage::Static) return;
  context.assign_discriminator(variable);
  variable.is_extern = attributes.has(skim::kExtern);
  variable.has_internal_linkage = has_internal_linkage(variable);
  variable.is_inline = context.user && context.user->is_inline;
}

// Its initializer is manifestly constant-evaluated if it can be ([expr.const]), which std::is_constant_evaluated sees.
void settle_constant_integer(Context& context, Variable& variable) {
  const Type* type = variable.type;
  if (!type->is_const() || type->is_volatile() || !type->is_integer_or_enumeration()) return;
  if (!variable.initializer || size_of(context.unit, type) > sizeof(int64_t)) return;
  if (const std::optional<int64_t> value = evaluate_integer(context.unit, *variable.initializer))
    variable.initializer = make_integer(context, type, *value, variable.location);
}

void finish_variable(Context& context, Variable& variable, Template* deduced, const Initializer& initializer,
                     Statements& out) {
  initialize_variable(context, variable, deduced, initializer);
  NotConstant why;
  if (variable.is_constexpr && !has_constant_initializer(context.unit, variable, &why)) {
    throw Rejection(variable.location, "constexpr variable '{}' must be initialized by a constant expression",
                    variable.name)
        .note(why.location, "{}", why.reason);
  }
  if (context.preprocessor.standard() >= 20) settle_constant_integer(context, variable);
  add_statement(context, variable, out);
}

// A function, or an extern variable that is not shared memory, means the one in the enclosing namespace.
void redeclare_external(Context& context, const Item& item, const Declarator& declarator,
                        const Specifiers& specifiers) {
  Scope& outer = *enclosing_namespace(context.scope);
  const Query query{declarator.identifier, nullptr, declarator.name->location};
  for (Declaration* declaration : lookup_qualified(context, *outer.owner, query).declarations) {
    const auto* function = declaration->as<Function>();
    if (function ? function->source->declared_type != declarator.type : !declaration->as<Variable>()) continue;
    declare(context, *context.scope, declarator.identifier, declarator.name, declaration);
    return;
  }
  Declaration* declaration = nullptr;
  if (declarator.type->is_function()) {
    declaration = make_function(context, item, declarator, outer);
  } else {
    declaration = make_static_variable(context, item, declarator, specifiers, outer);
  }
  declare(context, *context.scope, declarator.identifier, declarator.name, declaration);
}

Variable* parse_variable(Context& context, const Specifiers& specifiers, const Declarator& declarator,
                         const Expression* given, Statements& out) {
  if (declarator.type->is_function()) throw Rejection(declarator.name->location, "a function cannot be declared here");
  require_plain_name(declarator);
  Variable* variable = make_variable(context, declarator, specifiers);
  make_static_if_needed(context, *variable, declarator.attributes);
  declare_local(context, declarator.name, variable);
  if (variable->is_extern) {
    require_complete(context, variable->type->without_arrays(), variable->location, "variable has");
    return variable;
  }
  if (const Token* end = given ? nullptr : end_of_omitted(context)) {
    if (specifiers.deduced_template || variable->type->is_array()) context.preprocessor.require_full_headers();
    context.token = end;
    return variable;
  }
  try {
    const Initializer initializer = given ? copy_initializer(context, given) : parse_initializer(context);
    finish_variable(context, *variable, specifiers.deduced_template, initializer, out);
  } catch (const Rejection&) {
    // Its type or value may be missing, so any use of it could only cause another error.
    Entry* entry = context.scope->find(declarator.identifier)->last;
    entry->progress = Progress::Failed;
    entry->failure = context.arena.make<Rejection>();
    throw;
  }
  return variable;
}

void parse_init_declarator(Context& context, const Specifiers& specifiers, Statements& out) {
  const Declarator declarator = parse_declarator(context, specifiers, DeclaratorKind::Named);
  const Attributes& attributes = declarator.attributes;
  const bool is_operator = declarator.name->is(kw_operator) && declarator.identifier != context.names.conversion;
  if (attributes.has(skim::kTypedef) || !declarator.type->is_function() || !is_operator) require_plain_name(declarator);
  if (attributes.has(skim::kTypedef)) {
    Alias* alias = make_alias(context, declarator.identifier, declarator.name->location,
                              TemplateArgument::of_type(declarator.type));
    alias->alignment = std::max(attributes.alignment, specifiers.alignment_for(declarator.type));
    declare_local(context, declarator.name, alias);
  } else if (declarator.type->is_function() || (attributes.has(skim::kExtern) && !attributes.has(skim::kShared))) {
    Item* item = context.arena.make<Item>();
    item->name = declarator.identifier;
    item->name_token = declarator.name;
    item->keywords = attributes.keywords;
    redeclare_external(context, *item, declarator, specifiers);
  } else {
    parse_variable(context, specifiers, declarator, nullptr, out);
  }
}

// The class, of `record` and its bases, that has all of the fields.
Class& class_with_fields(Class& record, SourceLocation where) {
  Class* holder = record.fields.empty() ? nullptr : &record;
  for (const BaseClass& base : record.bases) {
    if (base.record->is_empty) continue;
    if (holder)
      throw Rejection(where, "cannot decompose '{}': more than one class in it has data members",
                      qualified_name(record));
    holder = &class_with_fields(*base.record, where);
  }
  return holder ? *holder : record;
}

// std::name<arguments>::member, or null if that class is not defined.
Declaration* standard_trait(Context& context, std::string_view name, TemplateArguments arguments,
                            std::string_view member, SourceLocation where) {
  // The brief headers have no tuple, so only the program's own specializations call for the host's.
  if (!items_elsewhere(context, context.names.intern(name)).empty() && !lookup_standard(context, name, where))
    context.preprocessor.require_full_headers();
  Declaration* pattern = lookup_standard(context, name, where);
  if (!pattern || !pattern->as<Template>()) return nullptr;
  const Type* type = specialize_type(context, {.kind = ArgumentKind::Template, .declaration = pattern},
                                     as_written(arguments, where), where);
  if (!has_members(context, *type->record) || is_defined_later(context, *type->record)) return nullptr;
  return lookup_member(context, *type->record, {context.names.intern(member), nullptr, where}).single();
}

class Decomposition {
 public:
  Decomposition(Context& context, Variable& whole, Statements& out)
      : context_(context), whole_(whole), type_(whole.type->without_reference()), out_(out) {}

  void bind(std::span<const Token* const> names) {
    const size_t count = count_parts();
    if (count != names.size()) {
      throw Rejection(whole_.location, "type '{}' decomposes into {} elements, but {} names were provided",
                      to_string(type_), count, names.size());
    }
    for (size_t index = 0; index < count; ++index) {
      auto* binding =
          context_.make_declaration<Binding>(names[index]->identifier, names[index]->location, whole_.parent);
      binding->variable = &whole_;
      if (type_->is_array()) {
        binding->element = index;
        binding->declared_type = type_->element;
      } else if (is_tuple_) {
        bind_tuple_element(*binding, index);
      } else {
        binding->field = fields_[index];
        binding->declared_type =
            context_.types.qualified(binding->field->type, binding->field->is_mutable ? 0 : type_->qualifiers);
      }
      declare_local(context_, names[index], binding);
    }
  }

 private:
  size_t count_parts() {
    const SourceLocation where = whole_.location;
    if (type_->is_array()) return type_->count;
    if (!type_->is_class()) throw Rejection(where, "cannot decompose non-class, non-array type '{}'", to_string(type_));
    require_complete(context_, *type_->record, where);
    const TemplateArgument argument = TemplateArgument::of_type(type_->unqualified);
    if (Declaration* size = standard_trait(context_, "tuple_size", {&argument, 1}, "value", where)) {
      is_tuple_ = true;
      if (const auto* enumerator = size->as<Enumerator>()) return enumerator->value;
      if (!size->as<Variable>())
        throw Rejection(where, "'std::tuple_size<{}>::value' is not a constant", to_string(type_));
      return constant_integer(context_, refer_to_variable(context_, *size->as<Variable>(), where), "tuple size");
    }
    for (Field* field : class_with_fields(*type_->record, where).fields) {
      if (!field->is_padding()) fields_.push_back(field);
    }
    return fields_.size();
  }

  void bind_tuple_element(Binding& binding, size_t index) {
    const SourceLocation where = binding.location;
    TypeTable& types = context_.types;
    const TemplateArgument arguments[] = {TemplateArgument::of_integer(types.size_type(), index),
                                          TemplateArgument::of_type(type_)};
    const Declaration* member = standard_trait(context_, "tuple_element", arguments, "type", where);
    const Type* element = member ? type_named_by(*member) : nullptr;
    if (!element)
      throw Rejection(where, "'std::tuple_element<{}, {}>::type' does not name a type", index, to_string(type_));
    binding.declared_type = element;

    const Expression* object = make_variable_reference(context_, whole_, where);
    if (!whole_.type->is(TypeKind::LvalueReference)) object = as_xvalue(context_, object);
    const Found get = lookup_member(context_, *type_->record, {context_.names.intern("get"), nullptr, where});
    const bool is_member = !get.declarations.empty() && get.declarations[0]->as<Template>();
    const WrittenArgument written{.value = arguments[0], .location = where};
    const Expression* value = call_member_or_free(context_, object, "get", is_member, WrittenArguments(&written, 1));
    const Type* reference =
        value->is_lvalue() ? types.lvalue_reference_to(element) : types.rvalue_reference_to(element);
    binding.variable = declare_hidden_variable(context_, reference, value, out_);
  }

  Context& context_;
  Variable& whole_;
  const Type* type_;
  Statements& out_;
  bool is_tuple_ = false;
  std::vector<Field*> fields_;
};

bool at_structured_binding(const Context& context) {
  const Token* token = context.token->is_any_of(amp, amp_amp) ? context.token + 1 : context.token;
  return token->is(left_bracket) && token[1].is(identifier);
}

void parse_structured_binding(Context& context, const Specifiers& specifiers, const Expression* given,
                              Statements& out) {
  if (!specifiers.type || !specifiers.type->is(TypeKind::Auto))
    throw Rejection(context.here(), "a structured binding must be declared with 'auto'");
  Declarator declarator = parse_declarator(context, specifiers, DeclaratorKind::Conversion);
  declarator.name = context.expect(left_bracket);
  std::vector<const Token*> names;
  do names.push_back(context.expect(identifier));
  while (context.accept(comma));
  context.expect(right_bracket);
  Variable* whole = make_variable(context, declarator, specifiers);
  make_static_if_needed(context, *whole, declarator.attributes);
  const Initializer initializer = given ? copy_initializer(context, given) : parse_initializer(context);
  const Expression* first = initializer.arguments.size() == 1 ? initializer.arguments[0] : nullptr;
  if (first && first->type->is_array() && !whole->type->is_reference()) {
    whole->type = context.types.qualified(first->type, whole->type->qualifiers);
    whole->initializer = copy_object(context, materialize(context, first), initializer.form != Initializer::Form::Copy);
    add_statement(context, *whole, out);
  } else {
    finish_variable(context, *whole, nullptr, initializer, out);
  }
  Decomposition(context, *whole, out).bind(names);
}

void declare_anonymous_members(Context& context, Variable& variable, Class& record) {
  for (Field* field : record.fields) {
    if (field->name.empty()) {
      if (field->type->is_class()) declare_anonymous_members(context, variable, *field->type->record);
      continue;
    }
    auto* binding = context.make_declaration<Binding>(field->source->identifier, field->location, variable.parent);
    binding->variable = &variable;
    binding->field = field;
    binding->declared_type = field->type;
    declare(context, *context.scope, field->source->identifier, context.token, binding);
  }
}

void declare_anonymous_union(Context& context, const Specifiers& specifiers, Statements& out) {
  Declarator declarator;
  declarator.type = specifiers.type;
  declarator.name = context.token;
  declarator.attributes = specifiers.attributes;
  Variable* variable = make_variable(context, declarator, specifiers);
  make_static_if_needed(context, *variable, declarator.attributes);
  finish_variable(context, *variable, nullptr, {.arguments = {}, .location = variable->location}, out);
  declare_anonymous_members(context, *variable, *specifiers.type->record);
}

// using-declarations and the like are indexed as they are anywhere else, but then checked at once.
void parse_skimmed(Context& context) {
  for (const Item& item : context.skimmer.skim_declaration(context.token)) {
    Entry* entry = index_item(context, *context.scope, item);
    if (!entry) continue;
    if (item.kind == ItemKind::Alias) entry->where = skim::skip_statement(item.begin) - 1;
    resolve(context, *entry);
    if (entry->progress != Progress::Failed) continue;
    throw Rejection(*std::exchange(entry->failure, context.arena.make<Rejection>()));
  }
  while (!skim::is_barrier(context.token)) context.token = skim::skip_one(context.token);
}

}  // namespace

void parse_local_declaration(Context& context, Statements& out) {
  if (context.at(kw_using) || context.at(kw_namespace)) {
    parse_skimmed(context);
  } else if (context.at(kw_static_assert)) {
    if (const std::optional<Rejection> failure = check_static_assertion(context)) throw Rejection(*failure);
  } else if (const Specifiers specifiers = parse_specifiers(context); context.at(semicolon)) {
    const Class* record = specifiers.type ? specifiers.type->record : nullptr;
    if (record && record->is_union && record->name.empty()) declare_anonymous_union(context, specifiers, out);
  } else if (at_structured_binding(context)) {
    parse_structured_binding(context, specifiers, nullptr, out);
  } else {
    do parse_init_declarator(context, specifiers, out);
    while (context.accept(comma));
  }
  context.expect_semicolon("declaration");
}

void parse_range_declaration(Context& context, const Expression* element, Statements& out) {
  const Specifiers specifiers = parse_specifiers(context);
  if (at_structured_binding(context)) return parse_structured_binding(context, specifiers, element, out);
  parse_variable(context, specifiers, parse_declarator(context, specifiers, DeclaratorKind::Named), element, out);
}

Variable* parse_condition_declaration(Context& context, Statements& out) {
  const Specifiers specifiers = parse_specifiers(context);
  const Declarator declarator = parse_declarator(context, specifiers, DeclaratorKind::Named);
  if (!context.at(equal) && !context.at(left_brace)) {
    throw Rejection(context.here(), "variable declaration in condition must have an initializer");
  }
  return parse_variable(context, specifiers, declarator, nullptr, out);
}

Variable* declare_hidden_variable(Context& context, const Type* type, const Expression* value, Statements& out) {
  auto* variable = context.make_declaration<Variable>(nullptr, value->location, context.scope->owner);
  variable->type = type;
  finish_variable(context, *variable, nullptr, copy_initializer(context, value), out);
  return variable;
}

void poison_declaration(Context& context, const Token* first) {
  auto poison = [&](const Token* name) {
    if (context.scope->find(name->identifier)) return;
    Entry* entry = add_entry(context, *context.scope, name->identifier, name, {});
    entry->progress = Progress::Failed;
    entry->failure = context.arena.make<Rejection>();
  };
  for (const Item& item : context.skimmer.skim_declaration(first)) {
    const bool has_type = item.declarator != item.begin;
    if (item.name && item.name_token->is(identifier) && has_type && !item.qualifier) poison(item.name_token);
    if (item.kind != ItemKind::Malformed || !has_type || !item.name_token->is(left_bracket)) continue;
    for (const Token* name = item.name_token + 1; name->is_any_of(identifier, comma); ++name) {
      if (name->is(identifier)) poison(name);
    }
  }
}

}  // namespace wavecc::sema
