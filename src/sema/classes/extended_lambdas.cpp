// The host function is never checked, so the scope that the lambda sees is pieced together. The host compiler gives the
// template arguments and the types of variables; every other local declaration is read from its own tokens, if needed.
#include "sema/classes/extended_lambdas.h"

#include <algorithm>
#include <map>
#include <optional>

#include "sema/classes/classes.h"
#include "sema/classes/surroundings.h"
#include "sema/expressions/expressions.h"
#include "sema/templates/templates.h"
#include "support/error.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

using outline::LocalName;

outline::Lambda find_lambda(const Context& context, const HostLambda& host) {
  unsigned earlier = host.ordinal;
  for (const Token& token : context.tokens) {
    if (!token.is(left_bracket) || token.location != host.introducer || earlier-- != 0) continue;
    if (std::optional<outline::Lambda> lambda = outline::read_lambda(&token)) return *lambda;
    break;
  }
  throw Rejection(host.introducer, "the host passes a lambda that the device pass does not see");
}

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

// The function or variable, among `items` or in their classes, whose text holds the lambda.
const Item& find_holder(Context& context, std::span<const Item> items, const HostLambda& host,
                        const Token* introducer) {
  const auto holder = std::find_if(items.rbegin(), items.rend(),
                                   [&](const Item& item) { return item.name_token && item.name_token < introducer; });
  if (holder != items.rend() && holder->kind == ItemKind::Class && holder->body)
    return find_holder(context, context.skimmer.skim_class(*holder), host, introducer);
  if (holder == items.rend() || !holder->name || holder->name->text() != host.holder) {
    throw Rejection(host.introducer, "host code has this lambda in '{}', but device code does not", host.holder)
        .note(host.introducer, "the place of an extended lambda must not depend on __CUDA_ARCH__");
  }
  return *holder;
}

class ClosureBuilder {
 public:
  ClosureBuilder(Context& context, const HostLambda& host, const outline::Lambda& lambda, const Item& holder)
      : context_(context),
        host_(host),
        lambda_(lambda),
        holder_(holder),
        surroundings_(holder, lambda, context.skimmer, [](const Identifier*) { return false; }),
        uses_(surroundings_.uses([&](const LocalName& local) { return is_read_from_tokens(local); })) {}

  Class* build(Scope* enclosing_namespace) {
    Scope* scope = enter_function(enter_class(enclosing_namespace));
    const std::vector<Variable*> fields = make_captures(*scope);
    const LocalName* previous = nullptr;
    for (const LocalName* local : surroundings_.in_scope()) {
      const bool is_parameter = local->kind == LocalName::Kind::TemplateParameter;
      if (!previous || previous->scope_end != local->scope_end ||
          is_parameter != (previous->kind == LocalName::Kind::TemplateParameter)) {
        scope = make_scope(context_, is_parameter ? ScopeKind::TemplateParameters : ScopeKind::Block, scope);
      }
      add_local(*scope, *(previous = local));
    }
    // The host also has the variables whose declarations look like expressions to whoever does not know the types.
    context_.scope = make_scope(context_, ScopeKind::Block, scope);
    for (const HostBinding& binding : host_.bindings) {
      const Identifier* name = context_.names.intern(binding.name);
      const bool is_variable =
          binding.kind == HostBinding::Kind::Variable || binding.kind == HostBinding::Kind::Capture;
      const LocalName* local = surroundings_.find(name);
      if (!is_variable || (local && local->kind == LocalName::Kind::Variable) || !mentions(name)) continue;
      const std::vector<Variable*> variables = variables_of(*context_.scope, binding);
      add_variables(*context_.scope, {.name = name, .is_pack = variables.size() != 1}, variables);
    }
    Class* closure = make_closure(context_, lambda_.introducer, fields);
    closure->source->converts_to_pointer = lambda_.introducer[1].is(right_bracket);
    return closure;
  }

 private:
  const HostBinding* find_binding(HostBinding::Kind kind) const {
    const auto found = std::find_if(host_.bindings.begin(), host_.bindings.end(),
                                    [&](const HostBinding& binding) { return binding.kind == kind; });
    return found == host_.bindings.end() ? nullptr : &*found;
  }

  // The host can speak only of the names that nothing hides.
  const HostBinding* binding_of(const LocalName& local) const {
    if (surroundings_.find(local.name) != &local) return nullptr;
    const auto found = std::find_if(host_.bindings.begin(), host_.bindings.end(),
                                    [&](const HostBinding& binding) { return binding.name == local.name->text(); });
    return found == host_.bindings.end() ? nullptr : &*found;
  }

  // A constant needs no capture ([expr.prim.lambda.capture], [basic.def.odr]), and must stay usable as a constant.
  // nvcc extends that to floating constants.
  bool is_read_from_tokens(const LocalName& local) const {
    if (local.kind != LocalName::Kind::Variable || !local.item) return local.item != nullptr;
    const HostBinding* binding = binding_of(local);
    if (binding && binding->is_constant) return true;
    if (!local.is_declared_const()) return false;
    return !binding || (binding->kind == HostBinding::Kind::Variable && binding->values()[0].type->is_floating());
  }

  bool mentions(const Identifier* name) const {
    return std::any_of(lambda_.introducer, lambda_.body->closer(),
                       [&](const Token& token) { return token.is(identifier) && token.identifier == name; });
  }

  bool is_used(const LocalName& local) const {
    return std::any_of(uses_.begin(), uses_.end(), [&](const outline::Use& use) { return use.local == &local; });
  }

  Scope* enter_class(Scope* enclosing_namespace) {
    if (const HostBinding* owner = find_binding(HostBinding::Kind::Class)) {
      const Type* type = owner->values()[0].type;
      if (!type->is_class())
        throw Rejection(host_.introducer, "a member of this lambda's class hides the class's name");
      return scope_of(context_, *type->record, host_.introducer);
    }
    if (!holder_.qualifier) return enclosing_namespace;
    Scope* parameters = make_scope(context_, ScopeKind::TemplateParameters, enclosing_namespace);
    for (const LocalName* local : surroundings_.in_scope()) {
      if (local->visible_from < holder_.qualifier) add_local(*parameters, *local);
    }
    const Detour detour(context_, holder_.qualifier, parameters);
    return scope_of(context_, parse_qualifier(context_, holder_.name_token), host_.introducer);
  }

  // A function stands in for the host's, so that local constants and classes have symbols of their own.
  Scope* enter_function(Scope* parent) {
    const Identifier* name = context_.names.intern(formatted("__lambda_{}", host_.closure_number));
    const Type* type = context_.types.function(context_.builtin(TypeKind::Void), {});
    Function* function = make_bare_function(context_, name, type, *parent->owner, holder_.name_token->location);
    function->has_internal_linkage = true;
    Scope* scope = make_scope(context_, ScopeKind::Block, parent, function);
    scope->is_instantiation |= !holder_.headers.empty();
    return scope;
  }

  Variable* make_local(Scope& scope, std::string_view name, const Type* type) {
    const Identifier* identifier = name.empty() ? nullptr : context_.names.intern(name);
    auto* variable = context_.make_declaration<Variable>(identifier, host_.introducer, scope.owner);
    variable->type = type;
    return variable;
  }

  std::vector<Variable*> make_locals(Scope& scope, const HostBinding& binding) {
    std::vector<Variable*> variables;
    for (const TemplateArgument& value : binding.values())
      variables.push_back(make_local(scope, binding.name, value.type));
    return variables;
  }

  std::vector<Variable*> make_captures(Scope& scope) {
    std::vector<Variable*> fields;
    if (host_.host_bytes != 0) {
      const Type* bytes = context_.types.array_of(context_.builtin(TypeKind::UnsignedChar), host_.host_bytes);
      fields.emplace_back(make_local(scope, "__host_lambda", bytes))->alignment = host_.host_alignment;
    }
    for (const HostBinding& binding : host_.bindings) {
      if (binding.kind == HostBinding::Kind::Capture) {
        const std::vector<Variable*>& variables = captures_[&binding] = make_locals(scope, binding);
        fields.insert(fields.end(), variables.begin(), variables.end());
      } else if (binding.kind == HostBinding::Kind::This) {
        const Type* type = binding.values()[0].type;
        scope.this_type = context_.types.pointer_to(type->element);
        fields.push_back(make_local(scope, "", type));
      }
    }
    return fields;
  }

  void add_variables(Scope& scope, const LocalName& local, const std::vector<Variable*>& variables) {
    if (!local.is_pack) {
      WAVECC_ASSERT(variables.size() == 1);
      declare(context_, scope, local.name, local.visible_from, variables[0]);
      return;
    }
    auto* pack = context_.make_declaration<Binding>(local.name, host_.introducer, scope.owner);
    pack->pack = variables;
    declare(context_, scope, local.name, local.visible_from, pack);
  }

  void add_template_parameter(Scope& scope, const LocalName& local, TemplateArguments values) {
    const TemplateArgument value =
        local.is_pack ? TemplateArgument{.kind = ArgumentKind::Pack, .elements = values} : values[0];
    const SourceLocation where = local.visible_from->location;
    declare(context_, scope, local.name, nullptr,
            make_alias(context_, local.name, where, context_.types.keep({&value, 1})[0]));
    scope.is_instantiation = true;
  }

  // It must still hide any outer declaration of its name.
  void add_unknown(Scope& scope, const LocalName& local) {
    Entry* entry = add_entry(context_, scope, local.name, local.visible_from, {});
    entry->progress = Progress::Failed;
    const bool is_hidden = surroundings_.find(local.name) != &local;
    entry->failure = context_.arena.make<Rejection>(
        Rejection(local.visible_from->location, "an extended lambda cannot use '{}', which {}", local.name->text(),
                  is_hidden ? "a later declaration hides" : "it mentions only when __CUDA_ARCH__ is defined"));
  }

  void add_local(Scope& scope, const LocalName& local) {
    if (local.kind != LocalName::Kind::Declaration && !is_used(local)) return;
    if (is_read_from_tokens(local)) {
      if (Entry* entry = index_item(context_, scope, *local.item)) entry->where = local.visible_from;
      return;
    }
    const HostBinding* binding = binding_of(local);
    const bool is_parameter = local.kind == LocalName::Kind::TemplateParameter;
    if (!binding || is_parameter != (binding->kind == HostBinding::Kind::TemplateParameter))
      return add_unknown(scope, local);
    if (!local.is_pack && binding->values().size() != 1) return add_unknown(scope, local);
    scope.has_packs |= local.is_pack;
    if (is_parameter) return add_template_parameter(scope, local, binding->values());
    add_variables(scope, local, variables_of(scope, *binding));
  }

  std::vector<Variable*> variables_of(Scope& scope, const HostBinding& binding) {
    const auto captured = captures_.find(&binding);
    return captured != captures_.end() ? captured->second : make_locals(scope, binding);
  }

  Context& context_;
  const HostLambda& host_;
  const outline::Lambda& lambda_;
  const Item& holder_;
  outline::Surroundings surroundings_;
  std::vector<outline::Use> uses_;
  std::map<const HostBinding*, std::vector<Variable*>> captures_;
};

// The lambda of a closure type, if it is marked __device__ and is written in code that the host compiles.
std::optional<outline::Lambda> extended_lambda_of(const Type* type) {
  if (!type->is_class() || !type->record->is_closure) return std::nullopt;
  const Declaration* call = type->record->source->call_operator;
  if (!call) return std::nullopt;
  const auto* function = call->as<Function>();
  const Item& item = function ? *function->source->declarations[0].item : call->as<Template>()->source->item();
  if (!outline::starts_device_lambda(item.name_token)) return std::nullopt;
  for (const Declaration* outer = type->record->parent; outer; outer = outer->parent) {
    const auto* holder = outer->as<Function>();
    if (!holder) continue;
    const bool is_on_device = holder->space == ExecutionSpace::Device || holder->space == ExecutionSpace::Kernel;
    if (is_on_device || (holder->owner() && holder->owner()->is_closure)) return std::nullopt;
  }
  return outline::read_lambda(item.name_token);
}

}  // namespace

Class* make_extended_lambda(Context& context, const HostLambda& host) {
  const outline::Lambda lambda = find_lambda(context, host);
  const Token* first = nullptr;
  Scope* scope = scope_around(context, lambda.introducer, first);
  const Detour detour(context, lambda.introducer, scope);
  const Item& holder =
      find_holder(context, context.skimmer.skim_namespace(first, /*has_c_linkage=*/false), host, lambda.introducer);
  return ClosureBuilder(context, host, lambda, holder).build(scope);
}

bool is_extended_device_lambda(const Type* type) {
  const std::optional<outline::Lambda> lambda = extended_lambda_of(type);
  return lambda && !lambda->has(skim::kHost);
}

bool is_extended_host_device_lambda(const Type* type) {
  const std::optional<outline::Lambda> lambda = extended_lambda_of(type);
  return lambda && lambda->has(skim::kHost);
}

bool is_extended_device_lambda_with_result(Context& context, const Type* type) {
  const std::optional<outline::Lambda> lambda = extended_lambda_of(type);
  return lambda && !lambda->has(skim::kHost) && outline::shows_result_type(*lambda, context.skimmer);
}

}  // namespace wavecc::sema
