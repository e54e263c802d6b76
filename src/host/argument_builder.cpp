#include "host/argument_builder.h"

#include <algorithm>
#include <utility>

#include "sema/classes/outline.h"
#include "support/diagnostics.h"
#include "support/error.h"

namespace wavecc::host {
namespace {

using Kind = MangledNode::Kind;
using sema::ArgumentKind;
using sema::TemplateArgument;

// Whether this is the given type of host_launch.h, or a specialization of the given template.
bool is_glue(const MangledNode& node, std::string_view name) {
  const MangledNode& named = node.kind == Kind::specialization ? *node.first : node;
  return named.kind == Kind::name && named.text == name && named.first && named.first->text == "__wavecc";
}

// The items of a __wavecc::List.
std::span<const MangledNode* const> items_of(const MangledNode& list) {
  WAVECC_ASSERT(is_glue(list, "List"));
  return list.children[0]->children;
}

sema::Declaration& require(sema::Declaration* found) {
  if (!found) throw CompilationStopped();
  return *found;
}

}  // namespace

sema::TemplateArguments ArgumentBuilder::build(std::span<const MangledNode* const> nodes, SourceLocation where) {
  where_ = where;
  return arguments(nodes);
}

void ArgumentBuilder::build_variable(const MangledNode& specialization) {
  where_ = {};
  where_ = primary_of(specialization).location;
  variable(specialization);
}

sema::TemplateArguments ArgumentBuilder::arguments(std::span<const MangledNode* const> nodes) {
  const std::span<TemplateArgument> built = unit_.arena().make_array<TemplateArgument>(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) built[i] = argument(*nodes[i]);
  return built;
}

TemplateArgument ArgumentBuilder::argument(const MangledNode& node) {
  switch (node.kind) {
    case Kind::pack:
      return {.kind = ArgumentKind::Pack, .elements = arguments(node.children)};
    case Kind::literal:
      return TemplateArgument::of_integer(type(*node.first)->unqualified, static_cast<int64_t>(node.value));
    case Kind::object:
      return object(type(*node.first), node.children);
    case Kind::address:
      return address_of(*node.first, /*is_pointer=*/true);
    case Kind::entity:
      return address_of(node, /*is_pointer=*/false);
    case Kind::name: {
      sema::Declaration& named = declaration(node);
      if (named.as<sema::Template>()) return {.kind = ArgumentKind::Template, .declaration = &named};
      return TemplateArgument::of_type(type_of(named));
    }
    default:
      if (is_glue(node, "TemplateIn")) return argument(*node.children[0]->children[0]);
      return is_glue(node, "Value") ? argument(*node.children[1]) : TemplateArgument::of_type(type(node));
  }
}

// The ABI leaves out the parts at the end that are zero, and compilers also leave out empty ones.
TemplateArgument ArgumentBuilder::object(const sema::Type* type, std::span<const MangledNode* const> given) {
  type = type->unqualified;
  std::vector<const sema::Type*> part_types;
  if (type->is_array()) {
    part_types.assign(type->count, type->element);
  } else if (type->is_class() && !type->record->is_union) {
    unit_.require_complete(*type->record);
    for (const sema::BaseClass& base : type->record->bases) part_types.push_back(base.record->type);
    for (const sema::Field* field : type->record->fields) {
      if (!field->is_padding()) part_types.push_back(field->type);
    }
  } else {
    throw InputError("this template argument is not supported for a kernel", where_);
  }
  const std::span<TemplateArgument> parts = unit_.arena().make_array<TemplateArgument>(part_types.size());
  for (size_t index = 0; index < parts.size(); ++index) {
    const sema::Type* wanted = part_types[index]->unqualified;
    if (!given.empty()) parts[index] = argument(*given[0]);
    if (parts[index].type == wanted) {
      given = given.subspan(1);
    } else if (given.empty() || (wanted->is_class() && wanted->record->is_empty)) {
      parts[index] = wanted->is_scalar() ? TemplateArgument::of_integer(wanted, 0) : object(wanted, {});
    } else {
      break;
    }
  }
  if (!given.empty()) throw InputError("the host and the device see different members in a template argument", where_);
  return {.kind = ArgumentKind::Object, .type = type, .elements = parts};
}

TemplateArgument ArgumentBuilder::address_of(const MangledNode& entity, bool is_pointer) {
  if (entity.kind != Kind::entity) throw InputError("this template argument is not supported for a kernel", where_);
  sema::TypeTable& types = unit_.types();
  sema::Declaration& named = entity.children.empty() ? variable(*entity.first) : function(entity);
  const sema::Type* result = nullptr;
  if (const auto* field = named.as<sema::Field>()) {
    result = types.member_pointer(field->owner().type, field->type);
  } else {
    auto* function = named.as<sema::Function>();
    const auto* object = named.as<sema::Variable>();
    if (!function && !object) throw InputError(formatted("'{}' has no address in device code", named.name), where_);
    const sema::Type* target = function ? unit_.type_with_noexcept(*function) : object->type;
    result = function && function->has_this ? types.member_pointer(function->owner()->type, target)
             : is_pointer                   ? types.pointer_to(target)
                                            : types.lvalue_reference_to(target);
  }
  return {.kind = ArgumentKind::Address, .type = result, .declaration = &named};
}

const sema::Type* ArgumentBuilder::type(const MangledNode& node) {
  sema::TypeTable& types = unit_.types();
  switch (node.kind) {
    case Kind::builtin:
      return types.builtin(node.builtin);
    case Kind::qualified:
      return types.qualified(type(*node.first), node.value);
    case Kind::pointer:
      return types.pointer_to(type(*node.first));
    case Kind::lvalue_reference:
      return types.lvalue_reference_to(type(*node.first));
    case Kind::rvalue_reference:
      return types.rvalue_reference_to(type(*node.first));
    case Kind::array:
      return types.array_of(type(*node.first), node.value);
    case Kind::member_pointer:
      return types.member_pointer(type(*node.first), type(*node.children[0]));
    case Kind::function:
      return types.function(type(*node.first), parameter_types(node), node.value != 0);
    case Kind::noexcept_function:
      return types.with_noexcept(type(*node.first));
    default:
      return type_of(declaration(node));
  }
}

std::vector<const sema::Type*> ArgumentBuilder::parameter_types(const MangledNode& function) {
  std::vector<const sema::Type*> parameters(function.children.size());
  for (size_t i = 0; i < parameters.size(); ++i) parameters[i] = type(*function.children[i]);
  if (parameters.size() == 1 && parameters[0]->is_void()) parameters.clear();
  return parameters;
}

// A template's parameter types are spelled in terms of its template parameters, so its arguments must do.
sema::Declaration& ArgumentBuilder::function(const MangledNode& entity) {
  const bool is_template = entity.first->kind == Kind::specialization;
  const MangledNode& name = is_template ? *entity.first->first : *entity.first;
  if (name.kind != Kind::name) return declaration(name);
  sema::Declaration& scope = name.first ? declaration(*name.first) : unit_.global_namespace();
  if (is_template) return require(unit_.find_function(scope, name.text, arguments(entity.first->children), {}, where_));
  return require(unit_.find_function(scope, name.text, {}, parameter_types(entity), where_));
}

const sema::Type* ArgumentBuilder::type_of(sema::Declaration& declaration) const {
  if (const auto* record = declaration.as<sema::Class>()) return record->type;
  if (const auto* enumeration = declaration.as<sema::Enumeration>()) return enumeration->type;
  throw InputError(formatted("'{}' is a type in host code but not in device code", declaration.name), where_);
}

sema::Declaration& ArgumentBuilder::declaration(const MangledNode& node) {
  if (is_glue(node, "UnknownResult")) {
    throw InputError(
        "a template argument is the result type of a __device__ lambda, which host code does not know; give the lambda "
        "a trailing result type that names no parameter",
        where_);
  }
  if (node.kind == Kind::name) {
    sema::Declaration& scope = node.first ? declaration(*node.first) : unit_.global_namespace();
    return require(unit_.find_member(scope, node.text, where_));
  }
  if (node.kind != Kind::specialization) {
    throw InputError(formatted("a kernel's template argument cannot be {}", node.text), where_);
  }
  if (is_glue(node, "Closure")) return closure(node);
  return require(unit_.specialize_class(primary_of(node), arguments(node.children), where_));
}

sema::Template& ArgumentBuilder::primary_of(const MangledNode& specialization) {
  auto* primary = declaration(*specialization.first).as<sema::Template>();
  if (primary) return *primary;
  throw InputError(formatted("'{}' is not a template in device code", specialization.first->text), where_);
}

sema::Declaration& ArgumentBuilder::variable(const MangledNode& node) {
  if (node.kind != Kind::specialization) return declaration(node);
  return require(unit_.specialize_variable(primary_of(node), arguments(node.children), where_));
}

size_t ArgumentBuilder::identity_of(const MangledNode& node) {
  if (const auto known = identities_.find(&node); known != identities_.end()) return known->second;
  std::vector<uint64_t> parts{static_cast<uint64_t>(node.kind), static_cast<uint64_t>(node.builtin), node.value,
                              node.first ? identity_of(*node.first) + 1 : 0};
  for (const MangledNode* child : node.children) parts.push_back(identity_of(*child));
  const size_t next = identities_by_parts_.size();
  return identities_[&node] = identities_by_parts_.try_emplace({node.text, std::move(parts)}, next).first->second;
}

sema::HostLambda ArgumentBuilder::find_lambda(const LambdaSite& site) {
  if (device_lambdas_.empty()) {
    for (const Token& token : device_tokens_) {
      if (sema::outline::starts_device_lambda(&token)) device_lambdas_.push_back(token.location);
    }
  }
  std::vector<const Site*> sites(lambdas_.size());
  std::transform(lambdas_.begin(), lambdas_.end(), sites.begin(), [](const Site& each) { return &each; });
  const std::optional<size_t> index = pairing_.find(site, sites, device_lambdas_);
  if (!index) {
    throw InputError(formatted("the __device__ lambda at {}:{} has no one counterpart when __CUDA_ARCH__ is defined",
                               site.path, site.line),
                     where_);
  }
  const std::span<const SourceLocation> earlier = std::span(device_lambdas_).first(*index);
  const SourceLocation introducer = device_lambdas_[*index];
  return {introducer, static_cast<unsigned>(std::count(earlier.begin(), earlier.end(), introducer)), site.holder};
}

// Closure<Site<number>, List<Name<is_constant, items...>...>, OnDevice<...> or OnBoth<size, alignment, ...>, ...>
sema::Declaration& ArgumentBuilder::closure(const MangledNode& node) {
  const auto [known, is_new] = closures_.try_emplace(identity_of(node));
  if (!is_new) return *known->second;
  const LambdaSite& site = lambdas_[node.children[0]->children[0]->value];
  sema::HostLambda lambda = find_lambda(site);
  lambda.closure_number = closures_.size();
  if (const MangledNode& host = *node.children[2]; is_glue(host, "OnBoth")) {
    lambda.host_bytes = host.children[0]->value;
    lambda.host_alignment = host.children[1]->value;
  }
  const std::span<const MangledNode* const> names = items_of(*node.children[1]);
  WAVECC_ASSERT(names.size() == site.names.size());
  for (size_t index = 0; index < names.size(); ++index) {
    const std::span<const MangledNode* const> parts = names[index]->children;
    lambda.bindings.push_back({site.names[index].kind, site.names[index].name, parts[0]->value != 0,
                               [this, parts] { return arguments(parts[1]->children); }});
  }
  const SourceLocation where = std::exchange(where_, lambda.introducer);
  known->second = &require(unit_.extended_lambda(lambda));
  where_ = where;
  return *known->second;
}

}  // namespace wavecc::host
