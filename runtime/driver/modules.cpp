// The driver API: modules and their kernels.
#include <optional>
#include <span>

#include "runtime/core/registry.h"
#include "runtime/core/work.h"
#include "runtime/driver/call.h"
#include "support/file.h"
#include "support/format.h"

using namespace wavecc;
using namespace wavecc::core;

namespace {

void load(CUmodule* module, std::span<const uint8_t> image) {
  require(module != nullptr);
  Program& program = registry().add_module({image.begin(), image.end()});
  try {
    program.on(current_context());
  } catch (...) {
    registry().remove_module(&program);
    throw;
  }
  *module = reinterpret_cast<CUmodule>(&program);
}

void launch(CUfunction function, const LaunchShape& shape, CUstream handle, void** arguments, void** extra) {
  const std::shared_ptr<Stream> stream = find_stream(handle);
  submit(*stream, make_launch(stream->context(), registry().find_function(function), shape, arguments, extra));
}

}  // namespace

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return driver_call([&] {
    const std::optional<std::string> file = try_read_file(&deref(path));
    require(file.has_value(), cudaErrorFileNotFound);
    load(module, as_bytes(*file));
  });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return driver_call([&] {
    require(image != nullptr);
    load(module, hsa::image_at(image));
  });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values) {
  if (count != 0 && (options == nullptr || values == nullptr)) return CUDA_ERROR_INVALID_VALUE;
  for (unsigned index = 0; index < count; ++index) {
    const bool is_log = options[index] == CU_JIT_INFO_LOG_BUFFER || options[index] == CU_JIT_ERROR_LOG_BUFFER;
    if (is_log && values[index] != nullptr) *static_cast<char*>(values[index]) = '\0';
  }
  return cuModuleLoadData(module, image);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) { return cuModuleLoadData(module, image); }

CUresult cuModuleUnload(CUmodule module) {
  return driver_call([&] { registry().remove_module(module); });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return driver_call([&] {
    Program& program = registry().find_module(module);
    require(program.on(current_context()).find_kernel(&deref(name)) != nullptr, cudaErrorSymbolNotFound);
    deref(function) = reinterpret_cast<CUfunction>(&registry().publish(program.function(name)));
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* pointer, size_t* size, CUmodule module, const char* name) {
  return driver_call([&] {
    const hsa::Module& loaded = registry().find_module(module).on(current_context());
    const std::string_view plain = &deref(name);
    auto variable = loaded.find_variable(plain);
    // NVIDIA's compiler does not mangle the name of a static variable.
    if (!variable) variable = loaded.find_variable(formatted("_ZL{}{}", plain.size(), plain));
    require(variable.has_value(), cudaErrorSymbolNotFound);
    store_if_wanted(pointer, address_of(variable->data()));
    store_if_wanted(size, variable->size());
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void** arguments,
                        void** extra) {
  return driver_call([&] {
    launch(function, {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes}, stream, arguments, extra);
  });
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                   CUstream stream, void** arguments) {
  return forward([&] {
    return cudaLaunchCooperativeKernel(function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, arguments,
                                       shared_bytes, stream);
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return driver_call([&] {
    cudaFuncAttributes all;
    require_success(cudaFuncGetAttributes(&all, function));
    const int in_order[] = {all.maxThreadsPerBlock,
                            static_cast<int>(all.sharedSizeBytes),
                            static_cast<int>(all.constSizeBytes),
                            static_cast<int>(all.localSizeBytes),
                            all.numRegs,
                            all.ptxVersion,
                            all.binaryVersion,
                            all.cacheModeCA,
                            all.maxDynamicSharedSizeBytes,
                            all.preferredShmemCarveout};
    require(static_cast<size_t>(attribute) < std::size(in_order));
    deref(value) = in_order[attribute];
  });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return forward([&] { return cudaFuncSetAttribute(function, static_cast<cudaFuncAttribute>(attribute), value); });
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  return forward([&] { return cudaFuncSetCacheConfig(function, static_cast<cudaFuncCache>(config)); });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int block_size,
                                                     size_t shared_bytes) {
  return forward(
      [&] { return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, block_size, shared_bytes); });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* min_grid_size, int* block_size, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int block_size_limit) {
  auto need = [&](int threads) { return shared_bytes_for ? shared_bytes_for(threads) : shared_bytes; };
  const auto ask = [](int threads, void* data) { return (*static_cast<decltype(need)*>(data))(threads); };
  return forward(
      [&] { return __wavecc_best_block_size(min_grid_size, block_size, function, ask, &need, block_size_limit); });
}
