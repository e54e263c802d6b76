// This copy's functions, by their symbols.
#include <cstring>

#include "runtime/faces/entries.h"
// After the entries, whose names must be the true ones.
#include "runtime/cudart/call.h"
#include "runtime/driver/call.h"
#include "wavecc/hip/host_abi.h"

using namespace wavecc;

namespace {

// The form of a function for which the null stream is the calling thread's own.
template <auto Function>
struct PerThread;

template <typename Result, typename... Parameters, Result (*Function)(Parameters...)>
struct PerThread<Function> {
  static Result call(Parameters... arguments) {
    const core::InStyle style({.default_stream = cudaStreamPerThread});
    return Function(arguments...);
  }
};

}  // namespace

cudaError_t __wavecc_refuse_runtime_call(const char* name) { return cudart::call(core::refuse_function, name); }

CUresult __wavecc_refuse_driver_call(const char* name) {
  return driver_api::call_at_any_time(core::refuse_function, name);
}

#define ROW(name, function) {name, reinterpret_cast<void*>(&(function))},
#define FORMER(symbol, suffix, function, ...) \
  ROW(#symbol, function) IF_PER_THREAD_##suffix(ROW(#symbol "_" #suffix, PerThread<&(function)>::call))
#define ENTRY(symbol, suffix, ...) FORMER(symbol, suffix, symbol)
#define MISSING(...)

void* __wavecc_find_own_entry(const char* name) {
  static const struct {
    const char* name;
    void* function;
  } kRows[] = {
#include "runtime/faces/cudart.def"
#include "runtime/faces/driver.def"
#include "runtime/faces/nvml.def"
      ENTRY(__wavecc_refuse_runtime_call, none) ENTRY(__wavecc_refuse_driver_call, none)};
  for (const auto& row : kRows)
    if (std::strcmp(row.name, name) == 0) return row.function;
  return nullptr;
}
