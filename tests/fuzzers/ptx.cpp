// libFuzzer's entry to the PTX front end. `make fuzz-ptx` builds and runs it.
#include <cstddef>
#include <cstdint>
#include <string>

#include "ir/verify.h"
#include "ptx/module.h"
#include "support/error.h"
#include "support/file.h"

// An error with a position in the input is the expected outcome. Anything else that is thrown is a crash.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace wavecc;
  constexpr SourceLocation kStart = {1};
  try {
    ir::verify(ptx::translate_module({as_text({bytes, size}), kStart}, {}).module);
  } catch (const InputError& error) {
    WAVECC_ASSERT(error.location.is_valid() && error.location.offset <= kStart.offset + size);
  }
  return 0;
}
