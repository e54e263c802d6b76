// Finds kernels by their handles, and answers from their descriptors.
#include "runtime/core/kernel_calls.h"

#include <algorithm>
#include <span>

#include "runtime/core/registry.h"
#include "runtime/core/thread_state.h"
#include "runtime/core/work.h"

namespace wavecc::core {
namespace {

constexpr int kWarpSize = 32;
constexpr int kCapability = 80;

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

void launch(const void* kernel, const LaunchShape& shape, cudaStream_t handle, void** arguments, void** extra) {
  const std::shared_ptr<Stream> stream = find_stream(handle);
  submit(*stream, make_launch(stream->context(), registry().find_function(kernel), shape, arguments, extra));
}

LaunchShape with_attributes(LaunchShape shape, const cudaLaunchAttribute* attributes, unsigned count) {
  require(attributes != nullptr || count == 0);
  for (const cudaLaunchAttribute& attribute : std::span(attributes, count)) apply(attribute, shape);
  return shape;
}

void report_parameter(const void* kernel, size_t index, size_t* offset, size_t* size) {
  const std::vector<const elf::KernelArgument*>& parameters = current_kernel(kernel).parameters;
  require(index < parameters.size());
  deref(offset) = parameters[index]->offset;
  store_if_wanted<size_t>(size, parameters[index]->size);
}

cudaFuncAttributes attributes_of(const void* kernel, Context& context) {
  const Function& function = registry().find_function(kernel);
  const hsa::Kernel& loaded = function.on(context);
  const elf::Kernel& source = *loaded.source;
  cudaFuncAttributes attributes = {};
  attributes.sharedSizeBytes = hsa::declared_shared_bytes(loaded);
  attributes.localSizeBytes = source.descriptor.private_segment_size;
  attributes.maxThreadsPerBlock = hsa::max_block_threads(source);
  attributes.numRegs = std::max(source.metadata.vgpr_count, 1u);
  attributes.ptxVersion = attributes.binaryVersion = kCapability;
  attributes.maxDynamicSharedSizeBytes = dynamic_shared_limit(function, loaded);
  attributes.preferredShmemCarveout = function.carveout;
  return attributes;
}

void set_attribute(const void* kernel, Context& context, cudaFuncAttribute attribute, int value) {
  Function& function = registry().find_function(kernel);
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
    function.carveout = value;
    return;
  }
  require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0);
  require(static_cast<uint32_t>(value) <=
          hsa::max_dynamic_shared_bytes(function.on(context), context.device().target()));
  function.dynamic_shared_limit = value;
}

void check_kernel(const void* kernel) { current_kernel(kernel); }

int occupancy_of(const void* kernel, int block_size, size_t shared_bytes) {
  return active_blocks(current_context(), registry().find_function(kernel), block_size, shared_bytes);
}

size_t shared_bytes_available(const void* kernel, int blocks, int block_size) {
  Context& context = current_context();
  const Function& function = registry().find_function(kernel);
  require(blocks > 0 && active_blocks(context, function, block_size, 0) >= blocks);
  const isa::Target& target = context.device().target();
  const size_t share = target.lds_bytes_per_group / blocks / target.lds_granule * target.lds_granule;
  const hsa::Kernel& loaded = function.on(context);
  return std::min<size_t>(share - loaded.source->descriptor.group_segment_size, dynamic_shared_limit(function, loaded));
}

void choose_block_size(int* min_grid_size, int* block_size, const void* kernel,
                       const std::function<size_t(int)>& shared_bytes_for, int block_size_limit) {
  Context& context = current_context();
  const Function& function = registry().find_function(kernel);
  int largest = static_cast<int>(hsa::max_block_threads(*function.on(context).source));
  if (block_size_limit > 0) largest = std::min(largest, block_size_limit);
  int best_blocks = 0;
  deref(block_size) = 0;
  for (int threads = largest; threads > 0; threads = (threads - 1) / kWarpSize * kWarpSize) {
    const int blocks = active_blocks(context, function, threads, shared_bytes_for(threads));
    if (blocks * threads <= best_blocks * *block_size) continue;
    best_blocks = blocks;
    *block_size = threads;
  }
  deref(min_grid_size) = best_blocks * static_cast<int>(context.device().info().multiprocessors);
}

}  // namespace wavecc::core
