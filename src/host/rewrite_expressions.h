// The rewriting that happens inside host functions: launches and extended lambdas.
#pragma once

#include <vector>

#include "host/host_names.h"
#include "host/host_text.h"
#include "host/sites.h"
#include "skim/skimmer.h"

namespace wavecc::host {

// Whether this is the start of `<<<`.
bool starts_launch(const Token* token);
// A malformed launch is left for the host compiler to report.
void rewrite_launch(HostText& text, const Token* chevrons);

// What surrounds a lambda.
struct LambdaContext {
  const LocalNames& locals;
  const std::vector<const skim::TemplateParameter*>& template_parameters;
};

// Makes the lambda a __wavecc::Closure and fills in `site`, unless it cannot be passed to a kernel anyway.
void rewrite_lambda(HostText& text, const Token* introducer, const LambdaContext& context, size_t number,
                    LambdaSite& site);

}  // namespace wavecc::host
