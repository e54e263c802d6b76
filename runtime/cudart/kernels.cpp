// The runtime API: launching kernels, and asking about them.
#include "runtime/core/kernel_calls.h"
#include "runtime/core/registry.h"
#include "runtime/core/thread_state.h"
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return call(launch, kernel, LaunchShape{grid, block, shared_bytes}, stream, arguments, nullptr);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  const LaunchShape shape = {.grid = grid, .block = block, .shared_bytes = shared_bytes, .is_cooperative = true};
  return call(launch, kernel, shape, stream, arguments, nullptr);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  return call([&] {
    const LaunchShape shape = {deref(config).gridDim, config->blockDim, config->dynamicSmemBytes};
    launch(kernel, with_attributes(shape, config->attrs, config->numAttrs), config->stream, arguments, nullptr);
  });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* kernel) {
  return call([&] {
    deref(function) = reinterpret_cast<cudaFunction_t>(&registry().publish(registry().find_function(kernel)));
  });
}

cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  return call([&] { deref(name) = registry().find_function(kernel).name.c_str(); });
}

cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* size) {
  return call(report_parameter, kernel, index, offset, size);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return answer(attributes, [&] { return attributes_of(kernel, current_context()); });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return call([&] { set_attribute(kernel, current_context(), attribute, value); });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache /*config*/) { return call(check_kernel, kernel); }

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig /*config*/) {
  return call(check_kernel, kernel);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int block_size,
                                                          size_t shared_bytes) {
  return answer(blocks, occupancy_of, kernel, block_size, shared_bytes);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int block_size,
                                                                   size_t shared_bytes, unsigned /*flags*/) {
  return answer(blocks, occupancy_of, kernel, block_size, shared_bytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* kernel, int blocks,
                                                      int block_size) {
  return answer(shared_bytes, shared_bytes_available, kernel, blocks, block_size);
}

cudaError_t cudaOccupancyMaxActiveClusters(int*, const void*, const cudaLaunchConfig_t*) {
  return call(
      [] { throw wavecc::hsa::Error(wavecc::hsa::ErrorKind::NotSupported, "clusters need compute capability 9.0"); });
}

cudaError_t __wavecc_best_block_size(int* min_grid_size, int* block_size, const void* kernel,
                                     size_t (*shared_bytes)(int, void*), void* data, int block_size_limit) {
  const auto need = [&](int threads) { return shared_bytes(threads, data); };
  return call(choose_block_size, min_grid_size, block_size, kernel, need, block_size_limit);
}
