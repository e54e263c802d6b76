// What the host half of each translation unit has told us about its device code. Registering needs no GPU.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "runtime/core/program.h"

namespace wavecc::core {

// All members may be called from any thread.
class Registry {
 public:
  Registry();

  void add_bundle(const void* bundle);
  void remove_bundle(const void* bundle);
  void add_kernel(const void* bundle, const void* stub, const char* name);
  void add_variable(const void* bundle, const void* shadow, const char* name);
  void add_managed_variable(const void* bundle, void* storage, const char* name, size_t size);

  // A module or a library of the driver API. Any program's address is a handle for it.
  Program& add_program(std::vector<uint8_t> image, Program::Kind kind, Context* home);
  Program& find_program(const void* handle);
  void remove_program(Program& program);
  // Makes the function's own address a handle for it, beside its stub's.
  Function& publish(Function& function);

  Function& function(const void* bundle, const char* name);
  Function& find_function(const void* handle);
  std::span<std::byte> find_variable(const void* shadow, Context& context);

  // For the emulator to choose from: those that the most bundles, taken in order, all have code objects for.
  std::vector<const isa::Target*> common_targets();
  // Its modules are no more, and other programs are loaded again when they are next needed.
  void unload_all_from(const Context& context);

 private:
  struct Variable {
    Program* program = nullptr;
    std::string name = {};
  };

  Program& program_of(const void* bundle, std::string_view symbol);
  void erase(const void* key);

  std::mutex mutex_;
  std::unique_ptr<Program> replacement_;  // From WAVECC_CODE_OBJECT.
  std::vector<const void*> bundles_;      // In the order of registration.
  std::unordered_set<const void*> library_bundles_;
  std::unordered_map<const void*, std::unique_ptr<Program>> programs_;  // By bundle, or by their own address.
  std::unordered_map<const void*, Function*> functions_;
  std::unordered_map<const void*, Variable> variables_;
};

Registry& registry();

}  // namespace wavecc::core
