// Rebuilds, in the device pass's terms, the template arguments that a host symbol spells.
#pragma once

#include <span>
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
  ArgumentBuilder(sema::Unit& unit, std::span<const Token> device_tokens, std::span<const LambdaSite> lambdas)
      : unit_(unit), device_tokens_(device_tokens), lambdas_(lambdas) {}

  // Errors are reported at `where`.
  sema::TemplateArguments build(std::span<const MangledNode* const> nodes, SourceLocation where);

 private:
  sema::TemplateArguments arguments(std::span<const MangledNode* const> nodes);
  sema::TemplateArgument argument(const MangledNode& node);
  sema::TemplateArgument address_of(const MangledNode& entity, bool is_pointer);
  const sema::Type* type(const MangledNode& node);
  std::vector<const sema::Type*> parameter_types(const MangledNode& function);
  sema::Declaration& function(const MangledNode& entity);
  const sema::Type* type_of(sema::Declaration& declaration) const;
  sema::Declaration& declaration(const MangledNode& node);
  sema::Declaration& closure(const MangledNode& node);
  std::vector<sema::HostBinding> constants(const LambdaSite& site, const MangledNode& lists);

  sema::Unit& unit_;
  std::span<const Token> device_tokens_;
  std::span<const LambdaSite> lambdas_;
  std::vector<const Token*> device_lambdas_;  // filled on first use
  SourceLocation where_;
};

}  // namespace wavecc::host
