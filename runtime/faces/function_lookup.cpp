// cuGetProcAddress and the runtime API's calls for it: the driver's functions by their plain names and a version.
#include <string_view>

#include "runtime/faces/entries.h"
// After the entries, whose names must be the true ones.
#include "runtime/cudart/call.h"
#include "runtime/driver/call.h"
#include "support/format.h"

using namespace wavecc;

namespace {

struct Form {
  std::string_view symbol;
  const char* per_thread_suffix;
  unsigned since;
  CUresult (*refusal)();  // Null if it is implemented.
};

#define ENTRY(symbol, suffix, since) {#symbol, "" IF_PER_THREAD_##suffix("_" #suffix), since, nullptr},
#define FORMER(symbol, suffix, function, since) ENTRY(symbol, suffix, since)
#define MISSING(symbol, suffix, since) {#symbol, "", since, [] { return __wavecc_refuse_driver_call(#symbol); }},

constexpr Form kForms[] = {
#include "runtime/faces/driver.def"
};

bool wants_per_thread_form(uint64_t flags) {
  if (flags != CU_GET_PROC_ADDRESS_DEFAULT) return flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  return core::call_style().default_stream == cudaStreamPerThread;
}

CUdriverProcAddressQueryResult look_up(const char* name, void** function, unsigned version, uint64_t flags) {
  core::require(name != nullptr && function != nullptr && version <= CUDA_VERSION);
  core::require(flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  *function = nullptr;
  bool is_known = false;
  const Form* latest = nullptr;
  for (const Form& form : kForms) {
    if (form.symbol.substr(0, form.symbol.find('_')) != name) continue;
    is_known = true;
    if (form.since <= version && (latest == nullptr || form.since > latest->since)) latest = &form;
  }
  if (latest == nullptr)
    return is_known ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  const std::string symbol =
      formatted("{}{}", latest->symbol, wants_per_thread_form(flags) ? latest->per_thread_suffix : "");
  *function = latest->refusal ? reinterpret_cast<void*>(latest->refusal) : __wavecc_find_own_entry(symbol.c_str());
  return CU_GET_PROC_ADDRESS_SUCCESS;
}

}  // namespace

CUresult cuGetProcAddress_v2(const char* name, void** function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult* status) {
  return driver_api::call_at_any_time([&] { core::store_if_wanted(status, look_up(name, function, version, flags)); });
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags, cudaDriverEntryPointQueryResult* status) {
  return cudart::call([&] {
    // Programs go on to call the driver API, with no cuInit.
    core::runtime();
    core::store_if_wanted(status,
                          driver_api::as<cudaDriverEntryPointQueryResult>(look_up(name, function, version, flags)));
  });
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, status);
}
