// The driver API: launching kernels, and asking about them.
#include <algorithm>

#include "runtime/core/kernel_calls.h"
#include "runtime/core/registry.h"
#include "runtime/driver/call.h"

using namespace wavecc::core;
using namespace wavecc::driver_api;

namespace {

int attribute_of(const void* kernel, Context& context, CUfunction_attribute attribute) {
  const cudaFuncAttributes all = attributes_of(kernel, context);
  const int in_order[] = {all.maxThreadsPerBlock,
                          static_cast<int>(all.sharedSizeBytes),
                          static_cast<int>(all.constSizeBytes),
                          static_cast<int>(all.localSizeBytes),
                          all.numRegs,
                          all.ptxVersion,
                          all.binaryVersion,
                          all.cacheModeCA,
                          all.maxDynamicSharedSizeBytes,
                          all.preferredShmemCarveout,
                          all.clusterDimMustBeSet,
                          all.requiredClusterWidth,
                          all.requiredClusterHeight,
                          all.requiredClusterDepth,
                          all.nonPortableClusterSizeAllowed,
                          all.clusterSchedulingPolicyPreference};
  require(static_cast<size_t>(attribute) < std::size(in_order));
  return in_order[attribute];
}

// A module's kernel answers for its own context, whichever is current.
Context& context_for(CUfunction function) {
  Context* home = registry().find_function(function).program.home();
  return home != nullptr ? *home : current_context();
}

const char* name_of(const void* kernel) { return registry().find_function(kernel).name.c_str(); }

PreparedLaunch& prepared(CUfunction function) { return registry().find_function(function).prepared; }

void set_argument(CUfunction function, int offset, const void* value, size_t size) {
  require(offset >= 0 && offset + size <= wavecc::hsa::kMaxArgumentBytes && (value != nullptr || size == 0));
  std::vector<std::byte>& arguments = prepared(function).arguments;
  arguments.resize(std::max(arguments.size(), offset + size));
  std::copy_n(static_cast<const std::byte*>(value), size, arguments.begin() + offset);
}

}  // namespace

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void** arguments,
                        void** extra) {
  const LaunchShape shape = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes};
  return call(launch, function, shape, stream, arguments, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                   CUstream stream, void** arguments) {
  LaunchShape shape = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes};
  shape.is_cooperative = true;
  return call(launch, function, shape, stream, arguments, nullptr);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra) {
  return call([&] {
    const CUlaunchConfig& c = deref(config);
    const LaunchShape shape = {
        {c.gridDimX, c.gridDimY, c.gridDimZ}, {c.blockDimX, c.blockDimY, c.blockDimZ}, c.sharedMemBytes};
    launch(function, with_attributes(shape, as<const cudaLaunchAttribute*>(c.attrs), c.numAttrs), c.hStream, arguments,
           extra);
  });
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  return answer(module, [&] { return as<CUmodule>(&registry().find_function(function).program); });
}

CUresult cuFuncGetName(const char** name, CUfunction function) { return answer(name, name_of, function); }

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t* offset, size_t* size) {
  return call(report_parameter, function, index, offset, size);
}

CUresult cuFuncLoad(CUfunction function) { return call(check_kernel, function); }

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return answer(value, [&] { return attribute_of(function, context_for(function), attribute); });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return call([&] { set_attribute(function, context_for(function), as<cudaFuncAttribute>(attribute), value); });
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache /*config*/) { return call(check_kernel, function); }

CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig /*config*/) {
  return call(check_kernel, function);
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  return answer(function, [&] {
    check_kernel(kernel);
    return as<CUfunction>(kernel);
  });
}

CUresult cuKernelGetName(const char** name, CUkernel kernel) { return answer(name, name_of, kernel); }

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t* offset, size_t* size) {
  return call(report_parameter, kernel, index, offset, size);
}

CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device) {
  return answer(value, [&] { return attribute_of(kernel, runtime().primary_context(device), attribute); });
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device) {
  return call(
      [&] { set_attribute(kernel, runtime().primary_context(device), as<cudaFuncAttribute>(attribute), value); });
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache /*config*/, CUdevice device) {
  return call([&] { attributes_of(kernel, runtime().primary_context(device)); });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int block_size,
                                                     size_t shared_bytes) {
  return answer(blocks, occupancy_of, function, block_size, shared_bytes);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, CUfunction function, int block_size,
                                                              size_t shared_bytes, unsigned /*flags*/) {
  return answer(blocks, occupancy_of, function, block_size, shared_bytes);
}

CUresult cuOccupancyMaxPotentialBlockSize(int* min_grid_size, int* block_size, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int block_size_limit) {
  const auto need = [&](int threads) { return shared_bytes_for ? shared_bytes_for(threads) : shared_bytes; };
  return call(choose_block_size, min_grid_size, block_size, function, need, block_size_limit);
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* min_grid_size, int* block_size, CUfunction function,
                                                   CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                                   int block_size_limit, unsigned /*flags*/) {
  return cuOccupancyMaxPotentialBlockSize(min_grid_size, block_size, function, shared_bytes_for, shared_bytes,
                                          block_size_limit);
}

CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, CUfunction function, int blocks,
                                                 int block_size) {
  return answer(shared_bytes, shared_bytes_available, function, blocks, block_size);
}

// Launches that are prepared piece by piece.

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  return call([&] { prepared(function).block = dim3(x, y, z); });
}

CUresult cuFuncSetSharedSize(CUfunction function, unsigned bytes) {
  return call([&] { prepared(function).shared_bytes = bytes; });
}

CUresult cuParamSetSize(CUfunction function, unsigned bytes) {
  return call([&] {
    require(bytes <= wavecc::hsa::kMaxArgumentBytes);
    prepared(function).argument_bytes = bytes;
  });
}

CUresult cuParamSeti(CUfunction function, int offset, unsigned value) {
  return call(set_argument, function, offset, &value, sizeof value);
}

CUresult cuParamSetf(CUfunction function, int offset, float value) {
  return call(set_argument, function, offset, &value, sizeof value);
}

CUresult cuParamSetv(CUfunction function, int offset, void* value, unsigned bytes) {
  return call(set_argument, function, offset, value, bytes);
}

CUresult cuLaunch(CUfunction function) { return cuLaunchGrid(function, 1, 1); }

CUresult cuLaunchGrid(CUfunction function, int width, int height) {
  return cuLaunchGridAsync(function, width, height, nullptr);
}

CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream) {
  return call([&] {
    PreparedLaunch pieces = prepared(function);
    pieces.arguments.resize(pieces.argument_bytes + 1);
    void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, pieces.arguments.data(), CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &pieces.argument_bytes, CU_LAUNCH_PARAM_END};
    launch(function, {dim3(width, height), pieces.block, pieces.shared_bytes}, stream, nullptr, extra);
  });
}
