// libFuzzer's entry to the preprocessor, the front end and lowering. `make fuzz-front-end` builds and runs it.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "host/kernel_uses.h"
#include "host/rewrite.h"
#include "ir/verify.h"
#include "lexer/preprocessor.h"
#include "lower/lower.h"
#include "sema/unit.h"
#include "support/diagnostics.h"
#include "support/error.h"
#include "support/file.h"

namespace wavecc {
namespace {

// An error in the input is the expected outcome. Anything else that is thrown, a broken invariant above all, is a
// crash.
void compile_for_device(const std::string& text) {
  const char* build = std::getenv("WAVECC_BUILD");
  SourceManager sources;
  IdentifierTable identifiers;
  Diagnostics diagnostics(sources);
  try {
    Preprocessor preprocessor({.built_in_folder = join_path(build ? build : "build", "include"),
                               .standard = 20,
                               .most_macro_tokens = 100'000},
                              sources, identifiers, diagnostics);
    const TokenArray tokens = preprocessor.preprocess_text("fuzzed.cu", text);
    diagnostics.stop_if_errors();
    host::find_spelled_uses(tokens);
    sema::Unit unit(tokens, preprocessor, diagnostics, {.most_steps = 200'000});
    // Separate compilation checks the device functions that no kernel calls, too.
    const ir::Module module = lower::lower(unit, {.is_relocatable = text.size() % 2 == 0});
    diagnostics.stop_if_errors();
    ir::verify(module);
  } catch (const InputError&) {
    diagnostics.render();
  } catch (const CompilationStopped&) {
    diagnostics.render();
  }
}

void rewrite_for_host(const std::string& text) {
  try {
    host::rewrite_for_host(text, {.extended_lambdas = true});
  } catch (const InputError&) {
    return;
  }
}

}  // namespace
}  // namespace wavecc

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  const std::string text(wavecc::as_text({bytes, size}));
  // Keep the mutated #include lines away from this machine's files and devices.
  for (const std::string_view path_start : {"\"/", "</", "../"}) {
    if (text.find(path_start) != text.npos) return -1;
  }
  wavecc::compile_for_device(text);
  wavecc::rewrite_for_host(text);
  return 0;
}
