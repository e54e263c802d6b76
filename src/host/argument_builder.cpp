#include "host/argument_builder.h"

#include <algorithm>
#include <utility>

#include "support/diagnostics.h"
#include "support/error.h"

namespace wavecc::host {
namespace {

using Kind = MangledNode::Kind;
using sema::ArgumentKind;
using sema::TemplateArgument;

// Whether this is a specialization of the given template of host_launch.h.
bool is_glue(const MangledNode& node, std::string_view name) {
  return node.kind == Kind::specialization && node.first->text == name && node.first->first &&
         node.first->first->text == "__wavecc";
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
      return TemplateArgument::of_integer(type(*node.first), static_cast<int64_t>(node.value));
    case Kind::address:
      return address_of(*node.first, true);
    case Kind::entity:
      return address_of(node, false);
    case Kind::name: {
      sema::Declaration& named = declaration(node);
      if (named.as<sema::Template>()) return {.kind = ArgumentKind::Template, .declaration = &named};
      return TemplateArgument::of_type(type_of(named));
    }
    default:
      return is_glue(node, "Value") ? argument(*node.children[1]) : TemplateArgument::of_type(type(node));
  }
}

TemplateArgument ArgumentBuilder::address_of(const MangledNode& entity, bool is_pointer) {
  if (entity.kind != Kind::entity) throw InputError("this template argument is not supported for a kernel", where_);
  sema::TypeTable& types = unit_.types();
  sema::Declaration& named = entity.children.empty() ? declaration(*entity.first) : function(entity);
  const sema::Type* result = nullptr;
  if (const auto* field = named.as<sema::Field>()) {
    result = types.member_pointer(field->owner().type, field->type);
  } else {
    auto* function = named.as<sema::Function>();
    const auto* variable = named.as<sema::Variable>();
    if (!function && !variable) throw InputError(formatted("'{}' has no address in device code", named.name), where_);
    const sema::Type* target = function ? unit_.type_with_noexcept(*function) : variable->type;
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
  if (node.kind == Kind::name) {
    sema::Declaration& scope = node.first ? declaration(*node.first) : unit_.global_namespace();
    return require(unit_.find_member(scope, node.text, where_));
  }
  if (node.kind != Kind::specialization) {
    throw InputError(formatted("a kernel's template argument cannot be {}", node.text), where_);
  }
  if (is_glue(node, "Closure")) return closure(node);
  auto* primary = declaration(*node.first).as<sema::Template>();
  if (!primary) throw InputError(formatted("'{}' is not a template in device code", node.first->text), where_);
  return require(unit_.specialize_class(*primary, arguments(node.children), where_));
}

std::vector<sema::HostBinding> ArgumentBuilder::constants(const LambdaSite& site, const MangledNode& lists) {
  std::vector<sema::HostBinding> bindings;
  for (const LambdaConstant& constant : site.constants) {
    const sema::TemplateArguments values = arguments(items_of(*items_of(lists)[bindings.size()]));
    bindings.push_back({constant.name, constant.is_pack
                                           ? TemplateArgument{.kind = ArgumentKind::Pack, .elements = values}
                                           : values[0]});
  }
  return bindings;
}

// Closure<Site<number>, constants, signature, indices, captures...>
sema::Declaration& ArgumentBuilder::closure(const MangledNode& node) {
  const LambdaSite& site = lambdas_[node.children[0]->children[0]->value];
  if (device_lambdas_.empty()) {
    for (const Token& token : device_tokens_) {
      if (starts_device_lambda(&token)) device_lambdas_.push_back(&token);
    }
  }
  std::vector<const Site*> sites(lambdas_.size());
  std::transform(lambdas_.begin(), lambdas_.end(), sites.begin(), [](const Site& each) { return &each; });
  const Token* introducer = find_counterpart(site, sites, device_lambdas_, unit_.diagnostics().sources());
  if (!introducer) {
    throw InputError(
        formatted("the __device__ lambda at {}:{} is missing when __CUDA_ARCH__ is defined", site.path, site.line),
        where_);
  }
  const SourceLocation where = std::exchange(where_, introducer->location);
  const std::span<const MangledNode* const> captured = node.children[4]->children;
  if (captured.size() != site.captures.size()) {
    throw InputError("an extended lambda cannot capture a parameter pack", where_);
  }
  std::vector<sema::HostBinding> captures;
  captures.reserve(site.captures.size());
  for (const std::string& name : site.captures) captures.push_back({name, argument(*captured[captures.size()])});
  const std::vector<sema::HostBinding> bound = constants(site, *node.children[1]);
  where_ = where;
  const auto ordinal = std::count_if(device_lambdas_.begin(), device_lambdas_.end(), [&](const Token* other) {
    return other < introducer && other->location == introducer->location;
  });
  return require(unit_.extended_lambda(introducer->location, ordinal, captures, bound));
}

}  // namespace wavecc::host
