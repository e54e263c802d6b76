// Runs the front end, and the lowering that drives it, on a piece of text.
#include "tests/sema/front_end.h"

#include <cstdlib>

#include "lexer/preprocessor.h"
#include "lower/lower.h"
#include "sema/unit.h"
#include "support/diagnostics.h"
#include "support/error.h"
#include "support/threads.h"

namespace wavecc::testing {

std::string diagnose(const std::string& source, int standard) {
  const char* build = std::getenv("WAVECC_BUILD");
  SourceManager sources;
  IdentifierTable identifiers;
  Diagnostics diagnostics(sources);
  PreprocessorOptions options;
  options.built_in_folder = std::string(build ? build : "build") + "/include";
  options.standard = standard;
  Preprocessor preprocessor(options, sources, identifiers, diagnostics);
  try {
    run_on_large_stack([&] {
      const TokenArray tokens = preprocessor.preprocess_text("t.cu", source);
      diagnostics.stop_if_errors();
      sema::Unit unit(tokens, preprocessor, diagnostics);
      lower::lower(unit, {});
    });
  } catch (const InputError& error) {
    diagnostics.error(error.location, "{}", error.what());
  } catch (const CompilationStopped&) {
    return diagnostics.render();
  }
  return diagnostics.render();
}

}  // namespace wavecc::testing
