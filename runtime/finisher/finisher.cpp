// The optimiser and the back end, as programs carry them. This is a member of the static runtime by itself, so that
// only the links that need it take it.
#include <exception>
#include <string>
#include <vector>

#include "driver/machine_targets.h"
#include "driver/portable_code.h"
#include "runtime/core/finisher_abi.h"
#include "runtime/core/loaded_notes.h"
#include "support/error.h"
#include "support/threads.h"

using namespace wavecc;

extern "C" {

// host/embedding.h
char __wavecc_needs_finisher = 0;

__attribute__((used, visibility("hidden"))) void __wavecc_finish(const char* code, size_t size, const char* target_name,
                                                                 FinishedReceiver receive, void* receiver) {
  std::vector<uint8_t> code_object;
  std::string error;
  try {
    const isa::Target* target = isa::find_target(target_name);
    if (target == nullptr) throw InputError("the wavecc that built it did not know this GPU");
    run_on_large_stack(
        [&] { code_object = driver::finish_portable_code({code, size}, *driver::suited_to_machine(target)); });
  } catch (const std::exception& failure) {
    error = failure.what();
  }
  receive(receiver, code_object.data(), code_object.size(), error.c_str());
}
}

WAVECC_DEFINE_NOTE(WAVECC_FINISHER_NOTE, __wavecc_finish);
