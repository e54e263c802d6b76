// The compiler's door for the driver API, in libnvrtc.so.12. The two may come from different releases, so any change
// needs a new number in the name.
#pragma once

#include <cstddef>

namespace wavecc {

// PTX, or a bundle of relocatable code.
struct JitInput {
  const char* name;
  const char* bytes;
  size_t size;
};

// The image is empty if there were errors.
using JitReceiver = void (*)(void* receiver, const char* image, size_t size, const char* log);

enum class JitGoal : int { Relocatable, Finished };

// Links the inputs into code for the process's GPUs.
extern "C" void __wavecc_jit_1(const JitInput* inputs, size_t count, JitGoal goal, JitReceiver receive, void* receiver);

}  // namespace wavecc
