// A __device__ lambda in a host function. The function is never parsed, so the scope that the lambda's body sees is
// pieced together from what the host compiler reports and from what can be skimmed.
#include <algorithm>
#include <vector>

#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// The innermost namespace around a token of the unit.
Scope* scope_around(Context& context, const Token* token, const Token*& first) {
  Scope* scope = context.global->scope;
  first = context.tokens.data();
  for (const Placed& block : context.namespace_blocks) {
    const Token* open = block.item->body;
    if (skim::is_library_token(open) || open < first || open > token || open->closer() < token) continue;
    scope = block.scope;
    first = open + 1;
  }
  return scope;
}

bool is_usable_without_capture(const Item& item) {
  if (item.kind != ItemKind::Declarator) return item.kind != ItemKind::Malformed && item.kind != ItemKind::Namespace;
  const bool is_constant =
      item.has(skim::kConstexpr) || (item.begin->is_any_of(kw_const, kw_static) && item.declarator == item.name_token);
  return item.has(skim::kTypedef) || (is_constant && !item.is_function);
}

// Indexes the types and constants of the host function's blocks around a lambda.
Scope* index_host_blocks(Context& context, Scope* scope, const Token* token, const Token* introducer) {
  while (token < introducer) {
    if (!token->is_opening_bracket() || token->closer() < introducer) {
      token = skim::skip_one(token);
    } else if ((token++)->is(left_brace)) {
      scope = make_scope(context, ScopeKind::Block, scope);
      for (const Item& item : context.skimmer.skim_namespace(token, false)) {
        if (is_usable_without_capture(item) && !item.qualifier) index_item(context, *scope, item);
      }
    }
  }
  return scope;
}

// The class of a definition, or its specialization for the template parameters that `constants` binds.
Class* class_defined_by(Context& context, const Item& item, Scope& home, Scope& constants) {
  const Detour detour(context, item.name_token, &constants);
  if (item.arguments || item.qualifier) {
    context.token = item.qualifier ? item.qualifier : item.name_token;
    const Type* type = parse_name(context, Wanted::Tag).type;
    return type ? type->record : nullptr;
  }
  const Found found =
      lookup_qualified(context, *home.owner, {item.name, nullptr, item.name_token->location, Wanted::Tag});
  if (!found.as<Template>() || item.headers.empty()) return found.as<Class>();
  std::vector<TemplateArgument> arguments;
  for (const skim::TemplateParameter& parameter : item.headers.back().parameters) {
    const Entry* entry = parameter.name ? constants.find(parameter.name) : nullptr;
    if (!entry) return nullptr;
    arguments.push_back(entry->declarations[0]->as<Alias>()->value);
  }
  const SourceLocation where = item.name_token->location;
  return specialize_type(context, {.kind = ArgumentKind::Template, .declaration = found.single()},
                         as_written(arguments, where), where)
      ->record;
}

// Moves `constants` inside the classes or namespace that the host function is a member of, and `first` past their
// heads.
void enter_owners(Context& context, Scope& constants, const Token*& first, const Token* introducer) {
  std::span<const Item> items = context.skimmer.skim_namespace(first, false);
  while (true) {
    const auto after =
        std::find_if(items.begin(), items.end(), [&](const Item& item) { return item.begin > introducer; });
    auto around = std::find_if(items.begin(), after, [&](const Item& item) {
      return item.kind == ItemKind::Class && item.body && item.body < introducer && introducer < item.body->closer();
    });
    if (around == after) {
      if (after == items.begin() || !after[-1].qualifier) return;
      const Detour detour(context, after[-1].qualifier, &constants);
      constants.parent = scope_of(context, parse_qualifier(context, after[-1].name_token), introducer->location);
      return;
    }
    Class* record = class_defined_by(context, *around, *constants.parent, constants);
    if (!record) return;
    constants.parent = scope_of(context, *record, introducer->location);
    items = record->source->items;
    first = around->body + 1;
  }
}

Scope* bind_constants(Context& context, Scope* parent, std::span<const HostBinding> constants, SourceLocation where) {
  Scope* scope = make_scope(context, ScopeKind::TemplateParameters, parent);
  scope->is_instantiation |= !constants.empty();
  for (const HostBinding& constant : constants) {
    const Identifier* name = context.names.intern(constant.name);
    declare(context, *scope, name, nullptr,
            make_alias(context, name, where, context.types.keep({&constant.value, 1})[0]));
    scope->has_packs |= constant.value.kind == ArgumentKind::Pack;
  }
  return scope;
}

// A constant that the host captures as well must still be usable as one. But the capture is the safe choice, so it is
// taken if anything after the constant even looks like another declaration of its name.
bool names_constant(Context& context, const Variable& captured, const Token* introducer) {
  const Identifier* name = context.names.intern(captured.name);
  Variable* constant = nullptr;
  attempt(
      [&] { constant = lookup_local(context, context.scope, {name, introducer, captured.location}).as<Variable>(); });
  if (!constant || constant->type->unqualified != captured.type->unqualified || !is_local_constant(context, *constant))
    return false;
  const Token* declared = constant->source->initializer;
  if (constant->source->home->kind != ScopeKind::Block || !declared) return false;
  return std::none_of(declared, introducer->closer(), [&](const Token& token) {
    const Token* at = &token;
    if (!at->is(identifier) || at->identifier != name) return false;
    const bool follows_type = at[-1].is_any_of(identifier, kw_const) || skim::is_type_keyword(at[-1].kind);
    const bool follows_reference =
        at[-1].is_any_of(amp, amp_amp) && !at[-2].is_any_of(number, right_paren, right_bracket);
    const bool is_bound =
        at[-1].is_any_of(left_bracket, comma) && at[1].is_any_of(comma, right_bracket) && at < introducer;
    return follows_type || follows_reference || is_bound || at[1].is(equal);
  });
}

}  // namespace

Class* make_extended_lambda(Context& context, const Token* introducer, std::span<const HostBinding> captures,
                            std::span<const HostBinding> constants) {
  const SourceLocation where = introducer->location;
  const Token* first = nullptr;
  const Detour detour(context, introducer, scope_around(context, introducer, first));
  Scope* parameters = bind_constants(context, context.scope, constants, where);
  attempt([&] { enter_owners(context, *parameters, first, introducer); });
  for (const HostBinding& capture : captures) {
    const Type* object = capture.value.type->is_pointer() ? capture.value.type->element : capture.value.type;
    if (capture.name != "this" || !object->is_class()) continue;
    parameters->parent = scope_of(context, *object->record, where);
    parameters->this_type = context.types.pointer_to(object);
  }
  context.scope = make_scope(context, ScopeKind::Block, index_host_blocks(context, parameters, first, introducer));
  std::vector<Variable*> variables;
  for (const HostBinding& capture : captures) {
    const Identifier* name = capture.name == "this" ? nullptr : context.names.intern(capture.name);
    Variable* variable = variables.emplace_back(context.make_declaration<Variable>(name, where, context.scope->owner));
    variable->type = capture.value.type;
    if (name && !names_constant(context, *variable, introducer))
      declare(context, *context.scope, name, nullptr, variable);
  }
  return make_closure(context, introducer, variables);
}

}  // namespace wavecc::sema
