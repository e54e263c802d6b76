// libFuzzer's entry to the assembler. `make fuzz-listing` builds and runs it.
#include <cstddef>
#include <cstdint>

#include "assembly/assembler.h"
#include "elf/code_object_reader.h"
#include "support/error.h"
#include "support/file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace wavecc;
  try {
    elf::read_code_object(assembly::assemble(as_text({bytes, size}), "fuzzed.s", nullptr));
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
