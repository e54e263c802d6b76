// libFuzzer's entry to the reader of NumPy files. `make fuzz-npy` builds and runs it.
#include "runtime/launcher/npy.h"

#include <cstddef>
#include <cstdint>

#include "support/error.h"
#include "support/file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace wavecc;
  using namespace wavecc::launcher;
  try {
    const Array array = parse_npy(as_text({bytes, size}));
    WAVECC_ASSERT(summarise(parse_npy(to_npy(array))) == summarise(array));
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
