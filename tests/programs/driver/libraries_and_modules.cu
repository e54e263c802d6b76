// Libraries, which every context loads for itself, beside modules, the linker, old-style launches and -default-device.
// flags: -lcuda -lnvrtc
#include <algorithm>

#include "steps.h"

const char* source = R"(
__device__ int total = 5;
__managed__ int shared_total = 40;
int twice(int x) { return 2 * x; }
struct Scale { int by; int operator()(int x) const { return by * x; } };
template <class T> T plus_one(T x) { return [](T y) { return y + 1; }(x); }
int unmarked[2] = {3, 4};
extern "C" __global__ void add(int amount) { total += twice(amount); shared_total += 1; }
extern "C" __global__ void store(int* out, char tag, double factor) {
  out[blockIdx.y * gridDim.x * blockDim.x + blockIdx.x * blockDim.x + threadIdx.x] =
      Scale{tag}(plus_one(threadIdx.x)) * factor + unmarked[1];
}
)";

int total_of(CUlibrary library) {
  CUdeviceptr address;
  MUST(cuLibraryGetGlobal(&address, nullptr, library, "total"));
  return read_at(address);
}

void add(CUfunction function, int amount) {
  void* arguments[] = {&amount};
  MUST(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
}

int main() {
  MUST(cuInit(0));
  std::vector<char> image = compile(source, "-default-device");
  CUlibrary library;
  CUmodule module, other_module;
  CUkernel kernel, storing;
  CUfunction function;
  CUdeviceptr address;
  size_t size, offset;
  unsigned count;
  int value;
  const char* name;
  STEP(cuModuleLoadData(&module, image.data()));
  STEP(cuLibraryLoadData(&library, image.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  STEP(cuLibraryLoadFromFile(&library, "no such file", nullptr, nullptr, 0, nullptr, nullptr, 0));
  MUST(cuLibraryLoadData(&library, image.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  STEP(cuLibraryGetKernel(&kernel, library, "missing"));
  STEP(cuLibraryGetKernel(&kernel, library, "add") | cuLibraryGetKernel(&storing, library, "store"));
  STEP(cuLibraryGetKernelCount(&count, library));
  STEP(cuKernelGetName(&name, kernel));
  printf("%u kernels, among them %s\n", count, name);
  STEP(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000, kernel, 0));
  STEP(cuKernelGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel, 0));
  printf("dynamic shared %d\n", value);
  STEP(cuKernelGetFunction(&function, kernel));
  STEP(cuLibraryGetGlobal(&address, &size, library, "total"));

  CUcontext first = start_in_own_context();
  STEP(cuKernelGetParamInfo(storing, 2, &offset, &size));
  printf("offset %zu, size %zu\n", offset, size);
  STEP(cuKernelGetParamInfo(storing, 3, &offset, &size));
  add((CUfunction)kernel, 1);
  MUST(cuKernelGetFunction(&function, kernel));
  add(function, 10);
  printf("first context %d\n", total_of(library));
  STEP(cuLibraryGetModule(&module, library) | cuFuncGetModule(&other_module, function));
  STEP(module == other_module);
  STEP(cuModuleGetGlobal(&address, &size, module, "total"));
  printf("through its module %d, size %zu\n", read_at(address), size);
  STEP(cuModuleUnload(module));
  MUST(cuModuleLoadData(&module, image.data()));
  MUST(cuModuleGetFunction(&function, module, "add"));
  add(function, 100);
  MUST(cuModuleGetGlobal(&address, nullptr, module, "total"));
  printf("a module of the same code %d, the library still %d\n", read_at(address), total_of(library));
  STEP(cuModuleGetGlobal(&address, &size, module, "shared_total"));
  printf("the module's managed variable %d, size %zu\n", *(int*)address, size);

  CUcontext second = start_in_own_context();
  add((CUfunction)kernel, 2);
  printf("second context %d\n", total_of(library));
  STEP(cuLibraryGetManaged(&address, &size, library, "shared_total"));
  printf("managed, for both %d, size %zu\n", *(int*)address, size);
  STEP(cuLibraryGetManaged(&address, &size, library, "total"));
  STEP(cuLibraryGetGlobal(&address, &size, library, "missing"));
  void* no_arguments[] = {&value};
  STEP(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, no_arguments, nullptr));
  MUST(cuCtxDestroy(second));
  STEP(current() == first);

  STEP(cuModuleGetFunctionCount(&count, module));
  std::vector<CUfunction> functions(count);
  std::vector<std::string> names;
  STEP(cuModuleEnumerateFunctions(functions.data(), count, module));
  for (CUfunction each : functions) names.push_back(cuFuncGetName(&name, each) ? "?" : name);
  std::sort(names.begin(), names.end());
  for (const std::string& each : names) puts(each.c_str());

  CUdeviceptr out;
  MUST(cuMemAlloc(&out, 4096));
  MUST(cuModuleGetFunction(&function, module, "store"));
  const double factor = 1.5;
  STEP(cuFuncSetBlockShape(function, 4, 1, 1) | cuFuncSetSharedSize(function, 0));
  STEP(cuParamSetv(function, 0, &out, 8) | cuParamSeti(function, 8, 6) | cuParamSetv(function, 16, (void*)&factor, 8));
  STEP(cuParamSetSize(function, 24) | cuLaunchGrid(function, 2, 3));
  printf("old launch %d %d\n", read_at(out), read_at(out, 23));

  char tag = 2;
  void* arguments[] = {&out, &tag, (void*)&factor};
  CUlaunchAttribute attribute = {};
  attribute.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
  attribute.value.cooperative = 1;
  const CUlaunchConfig config = {2, 1, 1, 8, 1, 1, 0, nullptr, &attribute, 1};
  STEP(cuLaunchKernelEx(&config, function, arguments, nullptr));
  printf("extended launch %d\n", read_at(out, 15));
  STEP(cuLaunchKernel(function, 1, 1, 1, 2048, 1, 1, 0, nullptr, arguments, nullptr));
  STEP(cuLaunchKernel(function, 0, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  STEP(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
  STEP(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, function));
  printf("cluster %d\n", value);

  STEP(cuLibraryUnload(library));
  STEP(cuModuleUnload(module));
}
