// The device code of one translation unit, module or library, loaded into each context when it is first needed there.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/context.h"
#include "runtime/core/device_code.h"

namespace wavecc::core {

class Program;

// What the driver API's oldest calls set up for a launch, piece by piece.
struct PreparedLaunch {
  dim3 block;
  unsigned shared_bytes = 0;
  std::vector<std::byte> arguments;
  size_t argument_bytes = 0;
};

// A kernel, in whichever context.
struct Function {
  Function(Program& owner, std::string_view kernel_name) : program(owner), name(kernel_name) {}

  const hsa::Kernel& on(Context& context) const;

  Program& program;
  const std::string name;
  std::atomic<const void*> stub = nullptr;
  std::atomic<int> dynamic_shared_limit = -1;  // Until the program opts in to more.
  std::atomic<int> carveout = cudaSharedmemCarveoutDefault;
  PreparedLaunch prepared;
};

// All members may be called from any thread.
class Program {
 public:
  enum class Kind : uint8_t { Unit, Module, Library };

  // The bytes are fetched once, when first needed, and must stay where they are. A module has a `home`, which is the
  // only context that can use it.
  explicit Program(std::function<std::span<const uint8_t>()> fetch, Kind kind = Kind::Unit, Context* home = nullptr)
      : fetch_(std::move(fetch)), kind_(kind), home_(home) {}
  ~Program();

  Kind kind() const { return kind_; }
  Context* home() const { return home_; }
  // Those that it has code objects for.
  std::vector<const isa::Target*> targets();
  bool is_portable();
  // Sorted, and without their variants. It loads nothing.
  const std::vector<std::string>& kernel_names();

  const hsa::Module& on(Context& context);
  // None of its kernels may be running there.
  void unload_from(const Context& context);

  // It need not exist until it is used.
  Function& function(std::string_view name);
  void add_managed_variable(void* storage, const char* name, size_t size);

  struct Variable {
    std::span<std::byte> bytes;
    bool is_managed = false;
  };

  std::optional<Variable> find_variable(std::string_view name, Context& context);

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

  DeviceCode& code();
  void add_own_managed_variables(const hsa::Module& module, Context& context);

  const std::function<std::span<const uint8_t>()> fetch_;
  const Kind kind_;
  Context* const home_;
  std::mutex mutex_;
  std::optional<DeviceCode> code_;
  std::optional<std::vector<std::string>> kernel_names_;
  std::map<const Context*, Loaded> loaded_;
  std::map<std::string, Function, std::less<>> functions_;
  std::vector<ManagedVariable> managed_variables_;
};

}  // namespace wavecc::core
