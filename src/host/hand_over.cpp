#include "host/hand_over.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "host/argument_builder.h"
#include "host/launch_origins.h"
#include "host/mangled_name.h"
#include "lexer/literal.h"
#include "sema/mangle.h"
#include "support/demangle.h"
#include "support/diagnostics.h"
#include "support/error.h"

namespace wavecc::host {
namespace {

// Finds a symbol by its mangled name or else by its demangled one, since compilers differ over details such as the
// marking of internal linkage.
template <typename T>
class SymbolMap {
 public:
  void add(const std::string& symbol, T value) { by_symbol_.emplace(symbol, value); }

  T find(const std::string& symbol) {
    if (const auto exact = by_symbol_.find(symbol); exact != by_symbol_.end()) return exact->second;
    if (by_demangled_.empty()) {
      for (const auto& [known, value] : by_symbol_) by_demangled_.emplace(demangle(known), value);
    }
    const auto alike = by_demangled_.find(demangle(symbol));
    return alike == by_demangled_.end() ? T() : alike->second;
  }

 private:
  std::map<std::string, T> by_symbol_;
  std::unordered_map<std::string, T> by_demangled_;
};

class KernelFinder {
 public:
  KernelFinder(const HostHalf& host, sema::Unit& unit, std::span<const Token> device_tokens, SitePairing& pairing,
               ArgumentBuilder& arguments)
      : host_(host), unit_(unit), device_tokens_(device_tokens), pairing_(pairing), arguments_(arguments) {
    for (sema::Function* kernel : unit.kernels()) by_symbol_.add(sema::mangled_name(*kernel), kernel);
    unit.diagnostics().stop_if_errors();
  }

  sema::Function* find(const Stub& stub) {
    if (sema::Function* kernel = by_symbol_.find(stub.symbol)) return kernel;
    const KernelSite& site = host_.source.kernels.at(stub.site);
    const SourceLocation where = find_definition(site);
    const MangledNode* tree = stub.symbol.starts_with("_Z") ? &parse_mangled_name(stub.symbol, unit_.arena()) : nullptr;
    if (!tree || tree->kind != MangledNode::Kind::specialization) {
      throw InputError(
          formatted("the host's kernel '{}' has other parameters when __CUDA_ARCH__ is defined", demangle(stub.symbol)),
          where);
    }
    const sema::TemplateArguments arguments = arguments_.build(tree->children, where);
    sema::Function* kernel = unit_.specialize_kernel(site.name, site.is_template ? where : SourceLocation(), arguments);
    if (!kernel) throw CompilationStopped();
    return kernel;
  }

 private:
  SourceLocation find_definition(const KernelSite& wanted) {
    if (!definitions_) definitions_ = find_kernel_definitions(device_tokens_);
    std::vector<const Site*> sites;
    for (const KernelSite& site : host_.source.kernels) {
      if (site.qualified_name == wanted.qualified_name) sites.push_back(&site);
    }
    std::vector<SourceLocation> candidates;
    for (const KernelDefinition& kernel : *definitions_) {
      if (kernel.qualified_name == wanted.qualified_name) candidates.push_back(kernel.name.location);
    }
    if (sites.size() == 1 && candidates.size() == 1) return candidates[0];
    if (const std::optional<size_t> index = pairing_.find(wanted, sites, candidates)) return candidates[*index];
    throw InputError(formatted("kernel '{}' at {}:{} has no one counterpart when __CUDA_ARCH__ is defined", wanted.name,
                               wanted.path, wanted.line),
                     candidates.empty() ? SourceLocation() : candidates[0]);
  }

  const HostHalf& host_;
  sema::Unit& unit_;
  std::span<const Token> device_tokens_;
  SitePairing& pairing_;
  ArgumentBuilder& arguments_;
  std::optional<std::vector<KernelDefinition>> definitions_;
  SymbolMap<sema::Function*> by_symbol_;
};

// As Declaration::qualified_name spells it; "?" stands for a part that is no plain name.
std::string qualified_name_of(const MangledNode& name) {
  if (name.kind != MangledNode::Kind::name) return "?";
  return (name.first ? qualified_name_of(*name.first) + "::" : "") + std::string(name.text);
}

// The host may copy to and from a specialization that no kernel names.
void specialize_variables(const HostHalf& host, sema::Unit& unit, ArgumentBuilder& arguments) {
  for (const std::string& name : host.source.variable_templates) {
    const std::string last_name = name.substr(name.rfind(':') + 1);
    const std::string mangled_name = formatted("{}{}", last_name.size(), last_name);
    for (const auto& [symbol, size] : host.symbols.variable_sizes) {
      // Virtual tables, guards and local statics are objects too.
      const bool is_special = symbol.starts_with("_ZT") || symbol.starts_with("_ZG") || symbol.starts_with("_ZZ");
      if (!symbol.starts_with("_Z") || is_special || symbol.find(mangled_name) == std::string::npos) continue;
      const MangledNode& tree = parse_mangled_name(symbol, unit.arena());
      if (tree.kind == MangledNode::Kind::specialization && qualified_name_of(*tree.first) == name)
        arguments.build_variable(tree);
    }
  }
}

void compare_parameters(const Stub& stub, const ir::Function& kernel, Diagnostics& diagnostics) {
  const std::vector<ir::KernelArgument>& arguments = kernel.kernel_arguments;
  if (arguments.size() != stub.parameter_sizes.size()) {
    diagnostics.error(kernel.location, "kernel '{}' has {} parameters in host code but {} in device code",
                      demangle(kernel.name), stub.parameter_sizes.size(), arguments.size());
    return;
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].size == stub.parameter_sizes[i]) continue;
    diagnostics
        .error(kernel.location, "parameter {} of kernel '{}' has {} bytes in host code but {} in device code", i + 1,
               demangle(kernel.name), stub.parameter_sizes[i], arguments[i].size)
        .help("the type's members must not depend on __CUDA_ARCH__ or on options that only the host compiler sees");
  }
}

void add_variables(const HostHalf& host, sema::Unit& unit, const ir::Module& module, std::vector<Registration>& rows) {
  std::unordered_set<std::string> managed;
  for (const sema::Variable* variable : unit.device_variables()) {
    if (variable->space == sema::MemorySpace::Managed) managed.insert(sema::mangled_name(*variable));
  }
  SymbolMap<const std::pair<const std::string, uint64_t>*> shadows;
  for (const auto& shadow : host.symbols.variable_sizes) shadows.add(shadow.first, &shadow);
  for (const ir::Global& global : module.globals) {
    const auto* shadow = global.is_host_visible && global.is_defined ? shadows.find(global.name) : nullptr;
    if (!shadow) continue;
    const bool is_managed = managed.contains(global.name);
    rows.push_back({is_managed ? Registration::Kind::managed : Registration::Kind::variable, shadow->first, global.name,
                    is_managed ? shadow->second : global.size});
  }
}

sema::TemplateArgument argument_spelled_by(const Token& token, const sema::TypeTable& types) {
  using sema::TemplateArgument;
  using sema::TypeKind;
  if (token.is(TokenKind::number)) {
    const NumberLiteral literal = decode_number(token);
    if (literal.is_floating()) throw InputError("a kernel's template argument cannot be floating", token.location);
    const TypeKind kind = literal.type == NumberType::int_           ? TypeKind::Int
                          : literal.type == NumberType::unsigned_int ? TypeKind::UnsignedInt
                                                                     : TypeKind::Long;
    return TemplateArgument::of_integer(types.builtin(kind), static_cast<int64_t>(literal.integer));
  }
  if (token.is_any_of(TokenKind::kw_true, TokenKind::kw_false)) {
    return TemplateArgument::of_integer(types.builtin(TypeKind::Bool), token.is(TokenKind::kw_true));
  }
  const TypeKind kind = token.is(TokenKind::kw_int)        ? TypeKind::Int
                        : token.is(TokenKind::kw_unsigned) ? TypeKind::UnsignedInt
                        : token.is(TokenKind::kw_float)    ? TypeKind::Float
                                                           : TypeKind::Double;
  return TemplateArgument::of_type(types.builtin(kind));
}

}  // namespace

std::vector<sema::Function*> specialize_spelled_uses(std::span<const SpelledUse> uses, sema::Unit& unit) {
  std::vector<sema::Function*> kernels;
  for (const SpelledUse& use : uses) {
    std::vector<sema::TemplateArgument> arguments(use.arguments.size());
    for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = argument_spelled_by(use.arguments[i], unit.types());
    kernels.push_back(unit.specialize_kernel(use.definition.text(), use.definition.location, arguments));
    if (!kernels.back()) throw CompilationStopped();
  }
  return kernels;
}

std::vector<sema::Function*> find_kernels_of_stubs(const HostHalf& host, sema::Unit& unit,
                                                   std::span<const Token> device_tokens) {
  SitePairing pairing(host.source.lines, device_tokens, unit.diagnostics().sources());
  ArgumentBuilder arguments(unit, device_tokens, host.source.lambdas, pairing);
  KernelFinder finder(host, unit, device_tokens, pairing, arguments);
  std::vector<sema::Function*> kernels;
  kernels.reserve(host.symbols.stubs.size());
  for (const Stub& stub : host.symbols.stubs) kernels.push_back(finder.find(stub));
  specialize_variables(host, unit, arguments);
  unit.find_launch_origin = [&host, &unit, device_tokens, kernels,
                             origins = std::optional<LaunchOrigins>()](const sema::Function& kernel) mutable {
    const auto found = std::ranges::find(kernels, &kernel);
    if (found == kernels.end()) return SourceLocation();
    if (!origins) origins.emplace(host.make_assembly(), device_tokens, unit.diagnostics().sources());
    return origins->nearest_to(host.symbols.stubs[found - kernels.begin()].symbol);
  };
  return kernels;
}

std::vector<Registration> list_registrations(const HostHalf& host, std::span<sema::Function* const> kernels,
                                             sema::Unit& unit, const ir::Module& module) {
  std::unordered_map<std::string_view, const ir::Function*> lowered;
  for (const ir::Function& function : module.functions) lowered.emplace(function.name, &function);
  std::vector<Registration> rows;
  for (size_t i = 0; i < kernels.size(); ++i) {
    const Stub& stub = host.symbols.stubs[i];
    const std::string name = sema::mangled_name(*kernels[i]);
    WAVECC_ASSERT(lowered.contains(name));
    compare_parameters(stub, *lowered[name], unit.diagnostics());
    rows.push_back({Registration::Kind::kernel, stub.symbol, name, 0, stub.variable});
  }
  add_variables(host, unit, module, rows);
  return rows;
}

}  // namespace wavecc::host
