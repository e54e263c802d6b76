// The driver API: modules and libraries. A handle of either is a Program, and one of a kernel is a Function.
#include <algorithm>
#include <optional>
#include <span>

#include "runtime/core/registry.h"
#include "runtime/driver/call.h"
#include "runtime/driver/jit.h"
#include "runtime/driver/jit_options.h"
#include "support/format.h"

using namespace wavecc::core;
using namespace wavecc::driver_api;

namespace {

std::vector<uint8_t> image_in(const void* start) { return finish_image({{input_at(start)}}); }

std::vector<uint8_t> image_in_file(const char* path) { return finish_image({{input_in_file(path)}}); }

// What is wrong with the code shows now, and not at its first launch.
Program& add_program(std::vector<uint8_t> image, Program::Kind kind, Context* home) {
  Program& program = registry().add_program(std::move(image), kind, home);
  try {
    program.targets();
    if (home != nullptr) program.on(*home);
  } catch (...) {
    registry().remove_program(program);
    throw;
  }
  return program;
}

CUmodule add_module(std::vector<uint8_t> image) {
  return as<CUmodule>(&add_program(std::move(image), Program::Kind::Module, &current_context()));
}

CUlibrary add_library(std::vector<uint8_t> image) {
  return as<CUlibrary>(&add_program(std::move(image), Program::Kind::Library, nullptr));
}

void unload(const void* handle, Program::Kind kind) {
  Program& program = registry().find_program(handle);
  require(program.kind() == kind, cudaErrorNotPermitted);
  registry().remove_program(program);
}

template <typename Handle>
Handle find_kernel(const void* handle, const char* name) {
  Program& program = registry().find_program(handle);
  require(std::ranges::binary_search(program.kernel_names(), &deref(name)), cudaErrorSymbolNotFound);
  return as<Handle>(&registry().publish(program.function(name)));
}

unsigned count_kernels(const void* handle) { return registry().find_program(handle).kernel_names().size(); }

template <typename Handle>
void list_kernels(Handle* kernels, unsigned room, const void* handle) {
  require(kernels != nullptr);
  Program& program = registry().find_program(handle);
  const std::vector<std::string>& names = program.kernel_names();
  for (size_t index = 0; index < std::min<size_t>(room, names.size()); ++index)
    kernels[index] = as<Handle>(&registry().publish(program.function(names[index])));
}

Program::Variable find_variable(const void* handle, std::string_view name) {
  Program& program = registry().find_program(handle);
  Context& context = program.home() != nullptr ? *program.home() : current_context();
  std::optional<Program::Variable> variable = program.find_variable(name, context);
  // NVIDIA's compiler does not mangle the name of a static variable.
  if (!variable) variable = program.find_variable(wavecc::formatted("_ZL{}{}", name.size(), name), context);
  require(variable.has_value(), cudaErrorSymbolNotFound);
  return *variable;
}

void report(const Program::Variable& variable, CUdeviceptr* pointer, size_t* size) {
  store_if_wanted(pointer, address_of(variable.bytes.data()));
  store_if_wanted(size, variable.bytes.size());
}

}  // namespace

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return answer(module, [&] { return add_module(image_in_file(path)); });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return answer(module, [&] { return add_module(image_in(image)); });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values) {
  return answer(
      module, [&] { return JitOptions(count, options, values).logging([&] { return add_module(image_in(image)); }); });
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) { return cuModuleLoadData(module, image); }

CUresult cuModuleUnload(CUmodule module) { return call(unload, module, Program::Kind::Module); }

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return answer(mode, [&] { return CU_MODULE_LAZY_LOADING; });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return answer(function, find_kernel<CUfunction>, module, name);
}

CUresult cuModuleGetFunctionCount(unsigned* count, CUmodule module) { return answer(count, count_kernels, module); }

CUresult cuModuleEnumerateFunctions(CUfunction* functions, unsigned count, CUmodule module) {
  return call(list_kernels<CUfunction>, functions, count, module);
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr* pointer, size_t* size, CUmodule module, const char* name) {
  return call([&] { report(find_variable(module, &deref(name)), pointer, size); });
}

// The image is always copied, so a library's own options change nothing.
CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* jit_options, void** jit_values,
                           unsigned jit_count, CUlibraryOption* /*options*/, void** /*values*/, unsigned /*count*/) {
  return answer(library, [&] {
    return JitOptions(jit_count, jit_options, jit_values).logging([&] { return add_library(image_in(image)); });
  });
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* jit_options, void** jit_values,
                               unsigned jit_count, CUlibraryOption* /*options*/, void** /*values*/,
                               unsigned /*count*/) {
  return answer(library, [&] {
    return JitOptions(jit_count, jit_options, jit_values).logging([&] { return add_library(image_in_file(path)); });
  });
}

CUresult cuLibraryUnload(CUlibrary library) { return call(unload, library, Program::Kind::Library); }

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  return answer(kernel, find_kernel<CUkernel>, library, name);
}

CUresult cuLibraryGetKernelCount(unsigned* count, CUlibrary library) { return answer(count, count_kernels, library); }

CUresult cuLibraryEnumerateKernels(CUkernel* kernels, unsigned count, CUlibrary library) {
  return call(list_kernels<CUkernel>, kernels, count, library);
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return answer(module, [&] {
    registry().find_program(library).on(current_context());
    return as<CUmodule>(library);
  });
}

CUresult cuLibraryGetGlobal(CUdeviceptr* pointer, size_t* size, CUlibrary library, const char* name) {
  return call([&] { report(find_variable(library, &deref(name)), pointer, size); });
}

CUresult cuLibraryGetManaged(CUdeviceptr* pointer, size_t* size, CUlibrary library, const char* name) {
  return call([&] {
    const Program::Variable variable = find_variable(library, &deref(name));
    require(variable.is_managed, cudaErrorSymbolNotFound);
    report(variable, pointer, size);
  });
}
