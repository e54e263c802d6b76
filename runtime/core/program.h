// The device code of one translation unit or driver-API module, loaded onto each GPU when it is first needed there.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/context.h"
#include "runtime/hsa/image.h"

namespace wavecc::core {

class Program;

// A kernel, on whichever GPU.
struct Function {
  Function(Program& owner, std::string_view kernel_name) : program(owner), name(kernel_name) {}

  const hsa::Kernel& on(Context& context) const;

  Program& program;
  const std::string name;
  std::atomic<const void*> stub = nullptr;
  std::atomic<int> dynamic_shared_limit = -1;  // Until the program opts in to more.
  std::atomic<int> carveout = cudaSharedmemCarveoutDefault;
};

// All members may be called from any thread.
class Program {
 public:
  // The bytes are fetched once, when first needed, and must stay where they are.
  explicit Program(std::function<std::span<const uint8_t>()> fetch) : fetch_(std::move(fetch)) {}
  ~Program();

  std::vector<const isa::Target*> targets();
  const hsa::Module& on(Context& context);
  // None of its kernels may be running there.
  void unload_from(int device);

  // It need not exist until it is used.
  Function& function(std::string_view name);
  void add_managed_variable(void* storage, const char* name, size_t size);

 private:
  struct ManagedVariable {
    void* storage;
    std::string name;
    size_t size;
  };

  struct Loaded {
    std::unique_ptr<hsa::Module> module;
    size_t bound_variables = 0;
  };

  const hsa::Image& image();

  const std::function<std::span<const uint8_t>()> fetch_;
  std::mutex mutex_;
  std::unique_ptr<hsa::Image> image_;
  std::map<int, Loaded> loaded_;
  std::map<std::string, Function, std::less<>> functions_;
  std::vector<ManagedVariable> managed_variables_;
};

}  // namespace wavecc::core
