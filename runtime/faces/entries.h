// How a call reaches the process's one runtime.
//
// Each program or library that links the static runtime holds a whole copy of it, and libwavecc.so.1 is one more. What
// their users call are forwarders, which look their function up by name in the one copy that the process has chosen.
// So the copies need agree on nothing but CUDA's own interface, and may come from different releases.
//
// cudart.def, driver.def and nvml.def list the symbols:
//   ENTRY(symbol, suffix, ...)             is declared in our headers, and is in the static and the shared library.
//   FORMER(symbol, suffix, function, ...)  is only in the shared one, and `function` serves it.
//   MISSING(symbol, suffix, ...)           is only in the shared one, and returns "not supported".
// Unless the suffix is `none`, symbol_ptsz or symbol_ptds is its form for the per-thread default stream.
#pragma once

#define __WAVECC_TRUE_NAMES__

#include "cuda.h"
#include "cuda_profiler_api.h"
#include "cuda_runtime_api.h"
#include "nvml.h"
#include "runtime/cudart/former.h"
#include "runtime/driver/former.h"
#include "wavecc/host_abi.h"

#define IF_PER_THREAD_none(...)
#define IF_PER_THREAD_ptsz(...) __VA_ARGS__
#define IF_PER_THREAD_ptds(...) __VA_ARGS__

extern "C" {

// Each gives null for a name that it does not know. The first asks the chosen copy, and the second is this copy's.
void* __wavecc_find_entry(const char* name);
void* __wavecc_find_own_entry(const char* name);

// These say that the function is not implemented, and return "not supported".
cudaError_t __wavecc_refuse_runtime_call(const char* name);
CUresult __wavecc_refuse_driver_call(const char* name);
}
