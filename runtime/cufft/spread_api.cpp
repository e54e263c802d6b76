// cuFFT's functions for plans on several GPUs.
#include <algorithm>
#include <span>

#include "runtime/cufft/handles.h"

using namespace wavecc::fft;
using namespace wavecc::numerics;

namespace {

constexpr int kMostDevices = 16;

// The plan's stream may be on a GPU that is not one of its own.
SpreadPlan& spread_plan_of(cufftHandle number) {
  const Handle& handle = find_handle(number);
  refuse_unless(handle.spread != nullptr, CUFFT_INVALID_PLAN);
  if (handle.stream != nullptr) check(cudaStreamSynchronize(handle.stream));
  return *handle.spread;
}

cufftResult execute_spread(cufftHandle number, std::optional<cufftType> type, cudaLibXtDesc* input,
                           cudaLibXtDesc* output, int direction) {
  return call([&] {
    SpreadPlan& plan = spread_plan_of(number);
    refuse_unless(input != nullptr && output != nullptr, CUFFT_INVALID_VALUE);
    refuse_unless(!type || type == find_handle(number).type, CUFFT_INVALID_VALUE);
    plan.run(*input, *output, direction_of(plan.domain(), direction));
  });
}

}  // namespace

cufftResult cufftXtSetGPUs(cufftHandle plan, int count, int* devices) {
  return call([&] {
    Handle& handle = find_handle(plan);
    refuse_unless(!handle.is_made(), CUFFT_INVALID_PLAN);
    refuse_unless(count >= 2 && count <= kMostDevices && devices != nullptr, CUFFT_INVALID_VALUE);
    int present = 0;
    check(cudaGetDeviceCount(&present));
    for (const int device : std::span(devices, count))
      refuse_unless(device >= 0 && device < present, CUFFT_INVALID_DEVICE);
    handle.devices.assign(devices, devices + count);
  });
}

cufftResult cufftXtSetWorkArea(cufftHandle plan, void** /*areas*/) {
  return call([&] { find_handle(plan); });
}

cufftResult cufftXtQueryPlan(cufftHandle plan, void* answer, cufftXtQueryType query) {
  return call([&] {
    const std::optional<cufftXt1dFactors> factors = spread_plan_of(plan).factors();
    if (!factors) throw Refusal<cufftResult>{CUFFT_INVALID_PLAN};
    refuse_unless(answer != nullptr && query == CUFFT_QUERY_1D_FACTORS, CUFFT_INVALID_VALUE);
    *static_cast<cufftXt1dFactors*>(answer) = *factors;
  });
}

cufftResult cufftXtMalloc(cufftHandle plan, cudaLibXtDesc** array, cufftXtSubFormat format) {
  return call([&] {
    if (find_handle(plan).plan) refuse_unimplemented("cufftXtMalloc for a plan on one GPU", CUFFT_NOT_SUPPORTED);
    const SpreadPlan& spread = spread_plan_of(plan);
    refuse_unless(array != nullptr, CUFFT_INVALID_VALUE);
    *array = spread.allocate(format);
  });
}

cufftResult cufftXtFree(cudaLibXtDesc* array) {
  return call([&] { SpreadPlan::release(array); });
}

cufftResult cufftXtMemcpy(cufftHandle plan, void* destination, void* source, cufftXtCopyType type) {
  return call([&] {
    const SpreadPlan& spread = spread_plan_of(plan);
    refuse_unless(destination != nullptr && source != nullptr && type < CUFFT_COPY_UNDEFINED, CUFFT_INVALID_VALUE);
    const auto array = [](void* descriptor) -> cudaLibXtDesc& { return *static_cast<cudaLibXtDesc*>(descriptor); };
    if (type == CUFFT_COPY_HOST_TO_DEVICE) return spread.copy_from_host(array(destination), source);
    if (type == CUFFT_COPY_DEVICE_TO_HOST) return spread.copy_to_host(destination, array(source));
    spread.copy_into_natural_order(array(destination), array(source));
  });
}

cufftResult cufftXtExecDescriptor(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output, int direction) {
  return execute_spread(plan, std::nullopt, input, output, direction);
}

cufftResult cufftXtExecDescriptorC2C(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output, int direction) {
  return execute_spread(plan, CUFFT_C2C, input, output, direction);
}

cufftResult cufftXtExecDescriptorR2C(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output) {
  return execute_spread(plan, CUFFT_R2C, input, output, CUFFT_FORWARD);
}

cufftResult cufftXtExecDescriptorC2R(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output) {
  return execute_spread(plan, CUFFT_C2R, input, output, CUFFT_INVERSE);
}

cufftResult cufftXtExecDescriptorZ2Z(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output, int direction) {
  return execute_spread(plan, CUFFT_Z2Z, input, output, direction);
}

cufftResult cufftXtExecDescriptorD2Z(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output) {
  return execute_spread(plan, CUFFT_D2Z, input, output, CUFFT_FORWARD);
}

cufftResult cufftXtExecDescriptorZ2D(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output) {
  return execute_spread(plan, CUFFT_Z2D, input, output, CUFFT_INVERSE);
}
