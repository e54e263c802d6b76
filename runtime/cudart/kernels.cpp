// The runtime API: launching kernels, and asking about them.
#include <algorithm>
#include <span>

#include "runtime/core/registry.h"
#include "runtime/core/runtime.h"
#include "runtime/core/work.h"

using namespace wavecc;
using namespace wavecc::core;

namespace {

constexpr int kWarpSize = 32;
constexpr int kCapability = 80;

void launch(const void* kernel, const LaunchShape& shape, void** arguments, cudaStream_t handle) {
  const std::shared_ptr<Stream> stream = find_stream(handle);
  submit(*stream, make_launch(stream->context(), registry().find_function(kernel), shape, arguments));
}

// Overlapping a kernel with the one before it, a priority and a cache policy are hints that need not be taken.
void apply(const cudaLaunchAttribute& attribute, LaunchShape& shape) {
  if (attribute.id == cudaLaunchAttributeCooperative) {
    shape.is_cooperative = attribute.val.cooperative != 0;
  } else if (attribute.id == cudaLaunchAttributeClusterDimension) {
    const auto& cluster = attribute.val.clusterDim;
    require(cluster.x <= 1 && cluster.y <= 1 && cluster.z <= 1, cudaErrorNotSupported);
  } else {
    require(attribute.id == cudaLaunchAttributeIgnore || attribute.id == cudaLaunchAttributeAccessPolicyWindow ||
            attribute.id == cudaLaunchAttributePriority ||
            attribute.id == cudaLaunchAttributeProgrammaticStreamSerialization);
  }
}

const hsa::Kernel& current_kernel(const void* kernel) { return registry().find_function(kernel).on(current_context()); }

}  // namespace

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return call([&] { launch(kernel, {grid, block, shared_bytes}, arguments, stream); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return call([&] { launch(kernel, {grid, block, shared_bytes, true}, arguments, stream); });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  return call([&] {
    require(deref(config).attrs != nullptr || config->numAttrs == 0);
    LaunchShape shape = {config->gridDim, config->blockDim, config->dynamicSmemBytes};
    for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) apply(attribute, shape);
    launch(kernel, shape, arguments, config->stream);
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
  return call([&] {
    const std::vector<const elf::KernelArgument*>& parameters = current_kernel(kernel).parameters;
    require(index < parameters.size());
    deref(offset) = parameters[index]->offset;
    store_if_wanted<size_t>(size, parameters[index]->size);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return call([&] {
    const Function& function = registry().find_function(kernel);
    const hsa::Kernel& loaded = function.on(current_context());
    const elf::Kernel& source = *loaded.source;
    deref(attributes) = {};
    attributes->sharedSizeBytes = hsa::declared_shared_bytes(loaded);
    attributes->localSizeBytes = source.descriptor.private_segment_size;
    attributes->maxThreadsPerBlock = hsa::max_block_threads(source);
    attributes->numRegs = std::max(source.metadata.vgpr_count, 1u);
    attributes->ptxVersion = attributes->binaryVersion = kCapability;
    attributes->maxDynamicSharedSizeBytes = dynamic_shared_limit(function, loaded);
    attributes->preferredShmemCarveout = function.carveout;
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return call([&] {
    Function& function = registry().find_function(kernel);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
      function.carveout = value;
      return;
    }
    require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0);
    require(static_cast<uint32_t>(value) <=
            hsa::max_dynamic_shared_bytes(current_kernel(kernel), current_context().device().target()));
    function.dynamic_shared_limit = value;
  });
}

// As with the device-wide calls, there is nothing to configure.
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache /*config*/) {
  return call([&] { current_kernel(kernel); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig /*config*/) {
  return call([&] { current_kernel(kernel); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int block_size,
                                                          size_t shared_bytes) {
  return call([&] {
    deref(blocks) = active_blocks(current_context(), registry().find_function(kernel), block_size, shared_bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int block_size,
                                                                   size_t shared_bytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, block_size, shared_bytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* kernel, int blocks,
                                                      int block_size) {
  return call([&] {
    Context& context = current_context();
    const Function& function = registry().find_function(kernel);
    require(blocks > 0 && active_blocks(context, function, block_size, 0) >= blocks);
    const isa::Target& target = context.device().target();
    const size_t share = target.lds_bytes_per_group / blocks / target.lds_granule * target.lds_granule;
    const hsa::Kernel& loaded = function.on(context);
    deref(shared_bytes) =
        std::min<size_t>(share - loaded.source->descriptor.group_segment_size, dynamic_shared_limit(function, loaded));
  });
}

// Of the sizes that keep most threads resident, the largest.
cudaError_t __wavecc_best_block_size(int* min_grid_size, int* block_size, const void* kernel,
                                     size_t (*shared_bytes)(int, void*), void* data, int block_size_limit) {
  return call([&] {
    Context& context = current_context();
    const Function& function = registry().find_function(kernel);
    int largest = static_cast<int>(hsa::max_block_threads(*function.on(context).source));
    if (block_size_limit > 0) largest = std::min(largest, block_size_limit);
    int best_blocks = 0;
    deref(block_size) = 0;
    for (int threads = largest; threads > 0; threads = (threads - 1) / kWarpSize * kWarpSize) {
      const int blocks = active_blocks(context, function, threads, shared_bytes(threads, data));
      if (blocks * threads <= best_blocks * *block_size) continue;
      best_blocks = blocks;
      *block_size = threads;
    }
    deref(min_grid_size) = best_blocks * static_cast<int>(context.device().info().multiprocessors);
  });
}
