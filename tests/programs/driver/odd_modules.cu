// The driver API's answers to modules and links that are empty, damaged, or loaded more than once.
// flags: -lcuda
#include <cuda.h>

#include <cstdio>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

const std::string kHeader = "// a comment first\r\n.version 7.0\r\n.target sm_52\r\n.address_size 64\r\n";
const std::string kKernel = kHeader + ".visible .global .u32 count = 5;\r\n.visible .entry bump() { red.global.add.u32 [count], 1; }\r\n";

int load(const std::string& text) {
  CUmodule module;
  return cuModuleLoadData(&module, text.c_str());
}

unsigned bumped(CUmodule module) {
  CUfunction kernel;
  CUdeviceptr address;
  unsigned count = 0;
  cuModuleGetFunction(&kernel, module, "bump");
  cuLaunchKernel(kernel, 2, 1, 1, 3, 1, 1, 0, nullptr, nullptr, nullptr);
  cuModuleGetGlobal(&address, nullptr, module, "count");
  cuMemcpyDtoH(&count, address, sizeof count);
  return count;
}

void try_link(const std::vector<std::string>& parts) {
  CUlinkState state;
  void* image;
  size_t size;
  int result = cuLinkCreate(0, nullptr, nullptr, &state);
  for (const std::string& part : parts)
    if (result == 0) result = cuLinkAddData(state, CU_JIT_INPUT_PTX, (void*)part.c_str(), part.size() + 1, nullptr, 0, nullptr, nullptr);
  const bool was_added = result == 0;
  if (was_added) result = cuLinkComplete(state, &image, &size);
  cuLinkDestroy(state);
  printf("link of %zu: added %d, failed %d\n", parts.size(), was_added, result != 0);
}

int main() {
  CUcontext context;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  printf("empty %d, prose %d, header alone %d, no header %d\n", load(""), load("hello"), load(kHeader), load(".entry k() { ret; }"));
  printf("cut short %d\n", load(kKernel.substr(0, kKernel.size() - 9)));

  CUmodule first, second;
  cuModuleLoadData(&first, kKernel.c_str());
  cuModuleLoadData(&second, kKernel.c_str());
  const unsigned counts[] = {bumped(first), bumped(first), bumped(second)};
  printf("each module has its variable: %u %u %u\n", counts[0], counts[1], counts[2]);

  CUlibrary library;
  CUmodule module;
  cuLibraryLoadData(&library, kKernel.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  cuLibraryGetModule(&module, library);
  printf("library: %u\n", bumped(module));

  unsigned results[4] = {};
  std::vector<std::thread> threads;
  for (unsigned& result : results) {
    threads.emplace_back([&] {
      CUmodule own;
      cuCtxSetCurrent(context);
      if (cuModuleLoadData(&own, kKernel.c_str()) == 0) result = bumped(own);
    });
  }
  for (std::thread& thread : threads) thread.join();
  printf("threads: %u %u %u %u\n", results[0], results[1], results[2], results[3]);

  try_link({kKernel});
  try_link({kHeader + ".entry k() { nonsense; }"});
  try_link({kHeader + ".extern .func f(); .visible .entry k() { call f; }"});

  char log[200] = "stale";
  float milliseconds = -1;
  CUjit_option options[] = {CU_JIT_WALL_TIME, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_MAX_REGISTERS};
  void* values[] = {nullptr, log, (void*)sizeof log, (void*)32};
  memcpy(&values[0], &milliseconds, sizeof milliseconds);
  const int result = cuModuleLoadDataEx(&module, kKernel.c_str(), 4, options, values);
  memcpy(&milliseconds, &values[0], sizeof milliseconds);
  printf("with options: %d, timed %d\n", result, milliseconds >= 0);
}
