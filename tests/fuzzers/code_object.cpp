// libFuzzer's entry to everything that reads a code object. `make fuzz-code-object` builds and runs it.
#include <cstddef>
#include <cstdint>
#include <vector>

#include "elf/code_object_reader.h"
#include "explain/disassembler.h"
#include "explain/explain_code_object.h"
#include "support/error.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace wavecc;
  constexpr uint64_t kLargestImage = 1 << 20;
  try {
    const elf::CodeObject object = elf::read_code_object({bytes, size});
    if (object.image_size <= kLargestImage) {
      std::vector<uint8_t> image(object.image_size);
      object.load(image, 0);
    }
    explain::explain_code_object(object);
    explain::disassemble(object);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
