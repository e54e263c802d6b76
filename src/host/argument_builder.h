// Rebuilds, in the device pass's terms, the template arguments that a host symbol spells.
#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "host/mangled_name.h"
#include "host/sites.h"
#include "lexer/token.h"
#include "sema/unit.h"
#include "support/source_manager.h"

namespace wavecc::host {

// Failures throw: InputError, or CompilationStopped once the unit has reported them.
class ArgumentBuilder {
 public:
  ArgumentBuilder(sema::Unit& unit, std::span<const Token> device_tokens, std::span<const LambdaSite> lambdas,
                  SitePairing& pairing)
      : unit_(unit), device_tokens_(device_tokens), lambdas_(lambdas), pairing_(pairing) {}

  // Errors are reported at `where`.
  sema::TemplateArguments build(std::span<const MangledNode* const> nodes, SourceLocation where);
  // The specialization of a variable template.
  void build_variable(const MangledNode& specialization);

 private:
  sema::TemplateArguments arguments(std::span<const MangledNode* const> nodes);
  sema::TemplateArgument argument(const MangledNode& node);
  sema::TemplateArgument object(const sema::Type* type, std::span<const MangledNode* const> given);
  sema::TemplateArgument address_of(const MangledNode& entity, bool is_pointer);
  const sema::Type* type(const MangledNode& node);
  std::vector<const sema::Type*> parameter_types(const MangledNode& function);
  sema::Declaration& function(const MangledNode& entity);
  const sema::Type* type_of(sema::Declaration& declaration) const;
  sema::Declaration& declaration(const MangledNode& node);
  sema::Declaration& closure(const MangledNode& node);
  sema::Declaration& variable(const MangledNode& node);
  sema::Template& primary_of(const MangledNode& specialization);
  sema::HostLambda find_lambda(const LambdaSite& site);
  size_t identity_of(const MangledNode& node);

  sema::Unit& unit_;
  std::span<const Token> device_tokens_;
  std::span<const LambdaSite> lambdas_;
  SitePairing& pairing_;
  std::vector<SourceLocation> device_lambdas_;  // filled on first use
  // Equal trees have one number, whichever symbols they were read from.
  std::unordered_map<const MangledNode*, size_t> identities_;
  std::map<std::pair<std::string_view, std::vector<uint64_t>>, size_t> identities_by_parts_;
  std::map<size_t, sema::Declaration*> closures_;
  SourceLocation where_;
};

}  // namespace wavecc::host
