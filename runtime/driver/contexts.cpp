// The driver API: contexts, and each thread's stack of them.
#include "runtime/core/context_lifetime.h"
#include "runtime/core/peers.h"
#include "runtime/core/stream_calls.h"
#include "runtime/driver/call.h"

using namespace wavecc::core;
using namespace wavecc::driver_api;

namespace {

// The version in which contexts took their present form.
constexpr unsigned kContextVersion = 3020;

Context& given_or_current(CUcontext context) { return context != nullptr ? find_context(context) : current_context(); }

Context& find_created_context(CUcontext handle) {
  Context& context = find_context(handle);
  require(!context.is_primary(), cudaErrorDeviceUninitialized);
  return context;
}

// It stays on the stacks of other threads, and lower down on this one's.
void pop_if_ended(const Context& context) {
  if (!context.is_active() && top_context() == &context) pop_context();
}

}  // namespace

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return answer(context, [&] {
    Context& primary = runtime().primary_context(device);
    retain(primary);
    return as<CUcontext>(&primary);
  });
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  return call([&] { release(runtime().primary_context(device)); });
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) {
  return call([&] { end_context(runtime().primary_context(device)); });
}

CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned flags) {
  return call([&] { runtime().primary_context(device).set_flags(flags); });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
  return call([&] {
    const Context& primary = runtime().primary_context(device);
    deref(flags) = primary.flags();
    deref(is_active) = primary.is_active();
  });
}

CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device) {
  return answer(context, [&] {
    push_context(create_context(device, flags));
    return as<CUcontext>(top_context());
  });
}

CUresult cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam* /*affinities*/, int count, unsigned flags,
                        CUdevice device) {
  return count != 0 ? CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY : cuCtxCreate_v2(context, flags, device);
}

CUresult cuCtxDestroy_v2(CUcontext handle) {
  return call([&] {
    Context& context = find_created_context(handle);
    end_context(context);
    pop_if_ended(context);
  });
}

CUresult cuCtxAttach(CUcontext* context, unsigned flags) {
  return answer(context, [&] {
    require(flags == 0);
    retain(current_context());
    return as<CUcontext>(top_context());
  });
}

CUresult cuCtxDetach(CUcontext handle) {
  return call([&] {
    Context& context = find_context(handle);
    release(context);
    pop_if_ended(context);
  });
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
  return call([&] { push_context(find_context(context)); });
}

CUresult cuCtxPopCurrent_v2(CUcontext* context) {
  return call([&] { store_if_wanted(context, as<CUcontext>(&pop_context())); });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return call([&] {
    if (context != nullptr) return replace_top_context(find_context(context));
    if (top_context() != nullptr) pop_context();
  });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return answer(context, [&] { return as<CUcontext>(top_context()); });
}

CUresult cuCtxGetDevice(CUdevice* device) {
  return answer(device, [&] { return current_context_even_if_faulted().ordinal(); });
}

CUresult cuCtxGetFlags(unsigned* flags) {
  return answer(flags, [&] { return current_context().flags(); });
}

CUresult cuCtxSetFlags(unsigned flags) {
  return call([&] { current_context().set_flags(flags); });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return answer(id, [&] { return given_or_current(context).id(); });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  return answer(version, [&] {
    given_or_current(context);
    return kContextVersion;
  });
}

CUresult cuCtxSynchronize() {
  return call([&] { synchronize(current_context_even_if_faulted()); });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return call([&] { current_context().set_limit(as<cudaLimit>(limit), value); });
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return answer(value, [&] { return current_context().limit(as<cudaLimit>(limit)); });
}

// As in the runtime API, these five have nothing to configure.

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
  return call([&] { current_context().cache_preference = as<cudaFuncCache>(config); });
}

CUresult cuCtxGetCacheConfig(CUfunc_cache* config) {
  return answer(config, [&] { return as<CUfunc_cache>(current_context().cache_preference.load()); });
}

CUresult cuCtxSetSharedMemConfig(CUsharedconfig /*config*/) { return call(current_context); }

CUresult cuCtxGetSharedMemConfig(CUsharedconfig* config) {
  return answer(config, [&] { return CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE; });
}

CUresult cuCtxResetPersistingL2Cache() { return call(current_context); }

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) { return call(report_priority_range, least, greatest); }

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return call([&] { enable_peer_access(current_context(), find_context(peer), flags); });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return call([&] { disable_peer_access(current_context(), find_context(peer)); });
}
