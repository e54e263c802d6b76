// The runtime's call into the compiler that finishes portable code. A note points to the function (loaded_notes.h).
#pragma once

#include <cstddef>

namespace wavecc {

// The code object is empty if there is an error.
using FinishedReceiver = void (*)(void* receiver, const void* code_object, size_t size, const char* error);

using Finisher = void (*)(const char* code, size_t size, const char* target, FinishedReceiver receive, void* receiver);

}  // namespace wavecc
