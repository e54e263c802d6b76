#include "runtime/driver/jit_options.h"

#include <cstdint>
#include <cstring>

#include "runtime/core/call.h"

namespace wavecc::driver_api {

JitOptions::JitOptions(unsigned count, const CUjit_option* options, void** values) {
  core::require(count == 0 || (options != nullptr && values != nullptr));
  for (unsigned index = 0; index < count; ++index) {
    const CUjit_option option = options[index];
    if (option == CU_JIT_WALL_TIME) wall_time_ = &values[index];
    if (option == CU_JIT_INFO_LOG_BUFFER) information_.text = static_cast<char*>(values[index]);
    if (option == CU_JIT_ERROR_LOG_BUFFER) errors_.text = static_cast<char*>(values[index]);
    if (option != CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES && option != CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) continue;
    Log& log = option == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES ? information_ : errors_;
    log.room = static_cast<unsigned>(reinterpret_cast<uintptr_t>(values[index]));
    log.size = &values[index];
  }
  write(information_, "");
  write(errors_, "");
  if (wall_time_ != nullptr) *wall_time_ = nullptr;
}

JitOptions::Stopwatch::~Stopwatch() {
  if (total == nullptr) return;
  float milliseconds = 0;
  std::memcpy(&milliseconds, static_cast<const void*>(total), sizeof milliseconds);
  milliseconds += std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count();
  std::memcpy(static_cast<void*>(total), &milliseconds, sizeof milliseconds);
}

void JitOptions::write(const Log& log, std::string_view text) {
  if (log.text == nullptr || log.room == 0) return;
  const size_t length = text.copy(log.text, log.room - 1);
  log.text[length] = '\0';
  *log.size = reinterpret_cast<void*>(length);
}

}  // namespace wavecc::driver_api
