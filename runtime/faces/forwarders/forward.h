// Defines a library's symbols as calls of the chosen runtime's functions.
#pragma once

#include <atomic>
#include <type_traits>

#include "runtime/faces/entries.h"
#include "wavecc/hip/host_abi.h"

namespace wavecc::faces {

template <typename Function>
Function* entry_named(const char* name) {
  return reinterpret_cast<Function*>(__wavecc_find_entry(name));
}

template <typename Result>
Result refuse(const char* name) {
  if constexpr (std::is_same_v<Result, cudaError_t>) {
    return entry_named<decltype(__wavecc_refuse_runtime_call)>("__wavecc_refuse_runtime_call")(name);
  } else {
    [[maybe_unused]] const CUresult result =
        entry_named<decltype(__wavecc_refuse_driver_call)>("__wavecc_refuse_driver_call")(name);
    if constexpr (std::is_same_v<Result, CUresult>) return result;
    if constexpr (std::is_same_v<Result, nvmlReturn_t>) return NVML_ERROR_FUNCTION_NOT_FOUND;
    return Result();
  }
}

template <typename Result, typename... Parameters>
Result forward(std::atomic<Result (*)(Parameters...)>& known, const char* name, Parameters... arguments) {
  auto* function = known.load(std::memory_order_relaxed);
  if (function == nullptr) {
    function = entry_named<Result(Parameters...)>(name);
    // The chosen copy is from an earlier release.
    if (function == nullptr) return refuse<Result>(name);
    known.store(function, std::memory_order_relaxed);
  }
  return function(arguments...);
}

}  // namespace wavecc::faces

// A friend is the one kind of function that can take its parameters from a template's and still have a C name.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define FORWARD(symbol, function)                                           \
  extern "C" decltype(function) symbol;                                     \
  static std::atomic<decltype(function)*> known_##symbol;                   \
  template <typename>                                                       \
  struct Forwarder_##symbol;                                                \
  template <typename Result, typename... Parameters>                        \
  struct Forwarder_##symbol<Result(Parameters...)> {                        \
    friend Result symbol(Parameters... arguments) {                         \
      return wavecc::faces::forward(known_##symbol, #symbol, arguments...); \
    }                                                                       \
  };                                                                        \
  template struct Forwarder_##symbol<decltype(function)>;                   \
  __attribute__((used)) static auto* const emit_##symbol = &symbol;

#define FORWARD_FORMS(symbol, suffix, function) \
  FORWARD(symbol, function) IF_PER_THREAD_##suffix(FORWARD(symbol##_##suffix, function))

#define REFUSE(Result, symbol) \
  extern "C" Result symbol() { return wavecc::faces::refuse<Result>(#symbol); }

#define REFUSE_FORMS(Result, symbol, suffix) \
  REFUSE(Result, symbol) IF_PER_THREAD_##suffix(REFUSE(Result, symbol##_##suffix))
// NOLINTEND(bugprone-macro-parentheses)
