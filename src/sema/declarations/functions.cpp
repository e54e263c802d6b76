// Function declarations, and the search for the declaration that holds a function's body.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/declarations/declarations.h"
#include "sema/expressions/overloads.h"
#include "sema/templates/binder.h"
#include "sema/templates/signatures.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

ExecutionSpace space_of(const Attributes& attributes) {
  if (attributes.has(skim::kGlobal)) return ExecutionSpace::Kernel;
  if (!attributes.has(skim::kDevice)) return ExecutionSpace::Host;
  return attributes.has(skim::kHost) ? ExecutionSpace::HostDevice : ExecutionSpace::Device;
}

void apply_attributes(Function& function, const Attributes& attributes) {
  const ExecutionSpace space = space_of(attributes);
  if (function.space == ExecutionSpace::Host) function.space = space;
  function.is_constexpr |= attributes.has(skim::kConstexpr);
  function.is_consteval |= attributes.has(skim::kConsteval);
  function.is_inline |= attributes.has(skim::kInline | skim::kForceInline | skim::kConstexpr);
  function.is_noreturn |= attributes.is_noreturn;
  if (attributes.has(skim::kForceInline)) function.inlining = Inlining::Always;
  if (attributes.has(skim::kNoInline)) function.inlining = Inlining::Never;
  if (!attributes.builtin.name.empty()) function.builtin = attributes.builtin;
}

void check_member_kind(const Function& function, const Item& item, bool is_member) {
  if (is_member && !function.has_this && function.function_kind != FunctionKind::Ordinary)
    throw Rejection(function.location, "a constructor, destructor or conversion function cannot be static");
  const bool takes_nothing =
      function.function_kind == FunctionKind::Destructor || function.function_kind == FunctionKind::Conversion;
  if (takes_nothing && (!function.type->parameters.empty() || function.type->is_variadic))
    throw Rejection(function.location, "a destructor or conversion function cannot have parameters");
  const bool may_be_virtual =
      function.has_this && item.headers.empty() && function.function_kind != FunctionKind::Constructor;
  if (function.is_virtual && !may_be_virtual)
    throw Rejection(function.location, "'{}' cannot be virtual", function.name);
}

bool defines(const FunctionDeclaration& declaration) { return declaration.item->body || declaration.is_defaulted; }

void add_declaration(Function& function, const FunctionDeclaration& declaration) {
  FunctionSource& source = *function.source;
  source.declarations.push_back(declaration);
  if (!defines(declaration)) return;
  if (source.definition) {
    throw Rejection(declaration.item->name_token->location, "redefinition of '{}'", function.name)
        .note(source.definition->item->name_token->location, "previous definition is here")
        .hard();
  }
  source.definition = declaration;
}

bool same_parameters(const Type* a, const Type* b) {
  return std::equal(a->parameters.begin(), a->parameters.end(), b->parameters.begin(), b->parameters.end()) &&
         a->is_variadic == b->is_variadic && a->this_qualifiers == b->this_qualifiers &&
         a->this_reference == b->this_reference;
}

// A host function and a device function may share a signature, and the user's functions stand beside the library's.
bool redeclares(const Context& context, const Function& earlier, const Item& item, const Declarator& declarator) {
  if (!same_parameters(earlier.type, declarator.type) || earlier.source->declarations.empty()) return false;
  if (context.is_built_in(earlier.location) != context.is_built_in(item.name_token->location)) return false;
  const bool differs_in_space =
      (earlier.space == ExecutionSpace::Host) != (space_of(declarator.attributes) == ExecutionSpace::Host);
  return !(differs_in_space && earlier.source->definition && item.body);
}

bool has_parameters(const skim::TemplateHeader& header) { return !header.parameters.empty(); }

// Whether a header belongs to a class in the qualifier, rather than to the member ([temp.mem.func]).
bool is_used_by_qualifier(const Item& item, const skim::TemplateHeader& header) {
  return std::any_of(item.qualifier, item.name_token, [&](const Token& token) {
    if (!token.is(TokenKind::identifier) || (&token)[-1].is(TokenKind::colon_colon)) return false;
    return std::ranges::any_of(header.parameters, [&](auto& parameter) { return parameter.name == token.identifier; });
  });
}

// The last identifier of a qualifier, without its template arguments.
std::string_view innermost_qualifier(const Item& item) {
  std::string_view name;
  for (const Token* token = item.qualifier; token && token < item.name_token;) {
    if (token->is(identifier)) name = token->text();
    token = token->is(less) ? skim::skip_angles(token) : skim::skip_one(token);
  }
  return name;
}

// Among members that differ only in their constraints, a specialization means the one that a call would.
bool is_better_match(Context& context, const Function& function, const Function* earlier) {
  const FunctionSource& source = *function.source;
  if (!source.constraint) return earlier == nullptr;
  return is_satisfied(context, function) && (!earlier || is_more_constrained(context, function, *earlier));
}

Function* match_declared(Context& context, const Item& item, const Declarator& declarator, Declarations declarations) {
  std::optional<WrittenArguments> written;
  if (item.arguments) {
    context.token = item.arguments;
    written = parse_template_arguments(context);
  }
  const bool may_specialize = item.is_explicit_instantiation || !item.headers.empty();
  Function* best = nullptr;
  Function* plain = nullptr;
  for (Declaration* declaration : declarations) {
    auto* function = declaration->as<Function>();
    const bool is_plain = function && !written && (!may_specialize || function->owner());
    if (is_plain && function->source->declared_type == declarator.type) {
      if (is_better_match(context, *function, plain)) plain = function;
      continue;
    }
    auto* pattern = declaration->as<Template>();
    if (!pattern || !may_specialize || !is_function_or_template(*pattern)) continue;
    function = deduce_for_type(context, *pattern, written, declarator.type);
    if (function && (!best || is_more_specialized(context, *function, *best, SIZE_MAX))) best = function;
  }
  if (plain) return plain;
  if (!best) throw Rejection(item.name_token->location, "'{}' does not match any declaration", item.name->text());
  return best;
}

// A member of a class template's specialization, defined outside the template.
void find_templated_definition(Context& context, Function& function, const Placed& placed) {
  const Item& item = *placed.item;
  Scope* scope = enter_qualifier(context, placed, *function.parent, 0);
  if (!scope || with_template_parameters(context, &item, scope)->headers.back().parameters.size() !=
                    item.headers.back().parameters.size())
    return;
  const Detour detour(context, nullptr, scope);
  const Declarator declarator = parse_item(context, item);
  const FunctionSource& source = *function.source;
  if (declarator.type != source.declared_type || source.declarations.empty()) return;
  const Constraints declared{.trailing_clause = source.constraint, .parameter_scope = source.declarations[0].scope};
  const Constraints defined{.trailing_clause = trailing_clause_of(item),
                            .parameter_scope = declarator.parameter_scope ? declarator.parameter_scope : scope};
  if (!have_same_constraints(context, declared, defined)) return;
  add_declaration(function, finish_declaration(context, item, declarator, function));
}

// Whether a definition that is written elsewhere is of some member of `parent`, or of an inline namespace around that.
bool belongs_to(Context& context, const Placed& placed, const Declaration* parent) {
  const Detour detour(context, placed.item->qualifier, placed.scope);
  const Declaration* named =
      placed.item->qualifier ? &parse_qualifier(context, placed.item->name_token) : placed.scope->owner;
  while (parent != named && parent->as<Namespace>() && parent->as<Namespace>()->is_inline) parent = parent->parent;
  return parent == named;
}

// A friend may be defined in any class that befriends it ([class.friend]). Those in its signature are the likely ones.
void find_definition_as_friend(Context& context, Function& function) {
  FunctionSource& source = *function.source;
  SmallVector<const Type*, 8> types(function.type->parameters);
  types.push_back(function.result_type());
  for (const Type* type : types) {
    while (type->element && !type->is_function()) type = type->element;
    Scope* friends = type->is_class() && has_members(context, *type->record) ? type->record->source->friends : nullptr;
    for (Entry* entry = friends ? friends->find(source.identifier) : nullptr; entry && !source.definition;
         entry = entry->next) {
      const Item& item = *entry->placed.item;
      if (!item.body || !item.headers.empty() || enclosing_namespace(friends)->owner != function.parent) continue;
      resolve(context, *entry);
      const auto* other = entry->declarations.empty() ? nullptr : entry->declarations[0]->as<Function>();
      if (!other || other->source->declared_type != source.declared_type) continue;
      const Detour detour(context, nullptr, entry->placed.scope);
      function.is_inline = true;
      add_declaration(function, finish_declaration(context, item, parse_item(context, item), function));
    }
  }
}

void instantiate_definition(Context& context, Function& function) {
  find_template_definition(context, *function.primary);
  const std::optional<Placed>& placed = function.primary->source->definition;
  std::optional<FunctionDeclaration>& definition = function.source->definition;
  if (!placed || (definition && definition->item->body == placed->item->body)) return;
  definition.reset();  // the one in the class has been replaced for this specialization of it
  const Item& item = *placed->item;
  const Detour detour(context, nullptr,
                      bind_parameters(context, item.headers.back(), placed->scope, function.template_arguments));
  add_declaration(function, finish_declaration(context, item, parse_item(context, item), function));
}

}  // namespace

Function* make_bare_function(Context& context, const Identifier* name, const Type* type, Declaration& parent,
                             SourceLocation location) {
  auto* function = context.make_declaration<Function>(name, location, &parent);
  function->type = type;
  function->source = context.arena.make<FunctionSource>();
  function->source->identifier = name;
  function->source->declared_type = type;
  function->has_internal_linkage = has_internal_linkage(*function);
  if (name == context.names.constructor) {
    function->function_kind = FunctionKind::Constructor;
    function->name = parent.name;
  } else if (name == context.names.destructor) {
    function->function_kind = FunctionKind::Destructor;
    function->name = context.arena.copy_string(formatted("~{}", parent.name));
  } else if (name == context.names.conversion) {
    function->function_kind = FunctionKind::Conversion;
    function->name = context.arena.copy_string("operator " + to_string(type->element));
  }
  return function;
}

Function* make_function(Context& context, const Item& item, const Declarator& declarator, Scope& home) {
  const bool is_member = home.kind == ScopeKind::Class;
  Declaration& parent = is_member ? *home.owner : *enclosing_namespace(&home)->owner;
  const Attributes& attributes = declarator.attributes;
  Function* function = make_bare_function(context, item.name, declarator.type, parent, item.name_token->location);
  const bool allocates =
      item.name->text().starts_with("operator new") || item.name->text().starts_with("operator delete");
  function->has_this = is_member && !attributes.has(skim::kStatic) && !allocates;
  function->has_c_linkage = item.has_c_linkage && !is_member && item.headers.empty();
  function->has_internal_linkage |= !is_member && attributes.has(skim::kStatic);
  function->is_inline = context.scope->is_instantiation || (item.body && home.kind != ScopeKind::Namespace);
  function->is_virtual = item.has(skim::kVirtual);
  check_member_kind(*function, item, is_member);
  function->source->home = &home;
  function->source->is_explicit = attributes.has(skim::kExplicit);
  const FunctionDeclaration declaration = finish_declaration(context, item, declarator, *function);
  if (declaration.is_defaulted) {
    if (!item.headers.empty()) throw Rejection(function->location, "a function template cannot be defaulted");
    function->source->is_defaulted = function->is_inline = function->is_constexpr = true;
    function->space = ExecutionSpace::HostDevice;
  }
  add_declaration(*function, declaration);
  if (function->space == ExecutionSpace::Kernel && !function->result_type()->is_void() &&
      !contains_auto(function->result_type())) {
    throw Rejection(function->location, "kernel function type '{}' must have void return type",
                    to_string(function->type));
  }
  return function;
}

FunctionDeclaration finish_declaration(Context& context, const Item& item, const Declarator& declarator,
                                       Function& function) {
  FunctionDeclaration declaration{.item = &item,
                                  .scope = declarator.parameter_scope,
                                  .parameters = declarator.parameters,
                                  .exception_specification = declarator.exception_specification};
  Attributes attributes = declarator.attributes;
  while (context.at_word("override") || context.at_word("final")) {
    function.is_final |= (context.token++)->text() == "final";
    parse_attributes(context, attributes);
  }
  apply_attributes(function, attributes);
  if (function.space == ExecutionSpace::Host && !attributes.has(skim::kHost) &&
      context.defaults_to_device(function.location))
    function.space = ExecutionSpace::Device;
  if (function.space == ExecutionSpace::Kernel && function.has_this)
    throw Rejection(item.name_token->location, "a kernel cannot be a non-static member function");
  declaration.launch_bounds = attributes.launch_bounds;
  declaration.max_registers = attributes.max_registers;
  if (!declaration.scope) declaration.scope = make_scope(context, ScopeKind::Parameters, context.scope);
  declaration.scope->owner = &function;
  if (item.kind != ItemKind::Lambda) {
    const Type* object =
        function.has_this ? context.types.qualified(function.owner()->type, function.type->this_qualifiers) : nullptr;
    declaration.scope->this_type = object ? context.types.pointer_to(object) : nullptr;
  }
  for (const Parameter& parameter : declaration.parameters) parameter.variable->parent = &function;
  if (context.accept(kw_requires)) {
    if (function.source->declarations.empty()) function.source->constraint = context.token;
    while (!skim::is_barrier(context.token) && context.token != item.body && !context.at(equal)) {
      context.token = skim::skip_one(context.token);
    }
  }
  if (context.accept(equal)) {
    declaration.is_defaulted = context.at(kw_default);
    function.source->is_deleted |= context.at(kw_delete);
    function.is_pure |= context.at(number);
  } else if (context.token != item.body && !context.at(semicolon) && !context.at(comma)) {
    throw Rejection(context.here(), "expected function body after function declarator").hard();
  }
  return declaration;
}

Function* declare_function(Context& context, Entry& entry, const Declarator& declarator) {
  const Item& item = *entry.placed.item;
  for (Entry* other = entry.home->find(item.name); other && entry.home->kind == ScopeKind::Namespace;
       other = other->next) {
    if (other->progress != Progress::Done || !other->placed.item || other->placed.item->kind != ItemKind::Declarator)
      continue;
    auto* earlier = other->declarations[0]->as<Function>();
    if (!earlier || !redeclares(context, *earlier, item, declarator)) continue;
    if (earlier->source->declared_type != declarator.type) {
      throw Rejection(item.name_token->location, "functions that differ only in their return type cannot be overloaded")
          .note(earlier->location, "previous declaration is here");
    }
    earlier->has_c_linkage |= item.has_c_linkage;
    earlier->has_internal_linkage |= item.has(skim::kStatic);
    add_declaration(*earlier, finish_declaration(context, item, declarator, *earlier));
    return earlier;
  }
  return make_function(context, item, declarator, *entry.home);
}

Function* resolve_function_elsewhere(Context& context, const Placed& placed) {
  const Item& item = *placed.item;
  if (const auto known = context.functions_elsewhere.find(&item); known != context.functions_elsewhere.end())
    return known->second;
  const Detour detour(context, item.qualifier, placed.scope);
  Declaration& parent = item.qualifier ? parse_qualifier(context, item.name_token) : *placed.scope->owner;
  context.scope = scope_of(context, parent, item.name_token->location);
  const Declarator declarator = parse_item(context, item);
  if (!declarator.type->is_function())
    throw Rejection(item.name_token->location, "'{}' is not a function", item.name->text());
  const Token* end = context.token;
  const Found found = lookup_qualified(context, parent, {item.name, nullptr, item.name_token->location});
  Function* function = match_declared(context, item, declarator, found.declarations);
  context.token = end;
  if (!item.is_explicit_instantiation) {
    FunctionSource& source = *function->source;
    if (!item.headers.empty() && !std::exchange(source.is_specialized, true)) {
      source.definition.reset();
      source.is_deleted = function->is_inline = false;
    }
    add_declaration(*function, finish_declaration(context, item, declarator, *function));
  }
  return context.functions_elsewhere[&item] = function;
}

std::vector<Placed> items_elsewhere(Context& context, const Identifier* name) {
  const auto found = context.elsewhere.find(name);
  if (found == context.elsewhere.end()) return {};
  for (const Placed& placed : found->second) {
    if (placed.item->kind == ItemKind::Unreadable) throw unreadable(*placed.item, name);
  }
  return found->second;
}

void find_definition(Context& context, Function& function) {
  FunctionSource& source = *function.source;
  if (!source.home || (source.definition && !source.definition->scope->is_instantiation)) return;
  for (Entry* entry = source.home->find(source.identifier); entry && !source.definition; entry = entry->next) {
    resolve(context, *entry);
  }
  std::vector<Placed> elsewhere = items_elsewhere(context, source.identifier);
  if (const Class* owner = function.owner()) {
    // Those written with the class's own name come first, so that others are seldom parsed.
    std::stable_partition(elsewhere.begin(), elsewhere.end(),
                          [&](auto& each) { return innermost_qualifier(*each.item) == owner->name; });
    for (const Placed& inside : owner->source->specializations) {
      if (inside.item->name == source.identifier) elsewhere.push_back(inside);
    }
  }
  for (const Placed& placed : elsewhere) {
    const Item& item = *placed.item;
    if (item.kind != ItemKind::Declarator || !item.is_function || item.is_explicit_instantiation) continue;
    if (std::any_of(item.headers.begin(), item.headers.end(), has_parameters)) {
      if (!source.definition && !function.primary) find_templated_definition(context, function, placed);
    } else if (!source.definition || !item.headers.empty()) {
      if (belongs_to(context, placed, function.parent)) resolve_function_elsewhere(context, placed);
    }
  }
  if (!source.definition && !function.primary && !function.owner()) find_definition_as_friend(context, function);
  if (function.primary && !source.is_specialized) instantiate_definition(context, function);
}

Scope* enter_qualifier(Context& context, const Placed& placed, Declaration& parent, size_t own_headers) {
  const Item& item = *placed.item;
  if (!item.qualifier || item.headers.size() < own_headers) return nullptr;
  if (own_headers != 0 && is_used_by_qualifier(item, item.headers.back())) return nullptr;
  SmallVector<TemplateArguments, 2> levels;  // innermost first
  for (const Class* outer = parent.as<Class>(); outer; outer = outer->parent->as<Class>()) {
    if (!outer->source->bindings.empty()) levels.push_back(outer->source->bindings);
  }
  const std::span<const skim::TemplateHeader> headers = item.headers.first(item.headers.size() - own_headers);
  if (static_cast<size_t>(std::count_if(headers.begin(), headers.end(), has_parameters)) > levels.size())
    return nullptr;
  auto bind_in = [&](Scope* scope) {
    for (size_t index = 0; index < headers.size(); ++index) {
      if (!has_parameters(headers[index])) continue;
      const size_t level = headers.size() - 1 - index;
      if (level >= levels.size() || headers[index].parameters.size() != levels[level].size())
        return static_cast<Scope*>(nullptr);
      scope = bind_parameters(context, headers[index], scope, levels[level]);
    }
    return scope;
  };
  const bool has_own_parameters = std::any_of(headers.begin(), headers.end(), has_parameters);
  if (has_own_parameters && innermost_qualifier(item) != parent.name) return nullptr;
  const Detour detour(context, item.qualifier, bind_in(placed.scope));
  if (!context.scope) return nullptr;
  // The arguments may be those of another template or partial specialization, which they need not suit.
  const Declaration* named = nullptr;
  const std::optional<Rejection> failure =
      substitution_failure([&] { named = &parse_qualifier(context, item.name_token); });
  if (failure && !has_own_parameters) throw failure->hard();
  if (named != &parent) return nullptr;
  return bind_in(scope_of(context, parent, item.name_token->location));
}

}  // namespace wavecc::sema
