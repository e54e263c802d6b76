// Maps host addresses to kernels and variables.
#include "runtime/core/registry.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "runtime/core/runtime.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"

namespace wavecc::core {
namespace {

// The kernels of our own libraries, which a replacement for the program's code would not have.
constexpr std::string_view kLibraryPrefix = "_ZN6wavecc";

std::unique_ptr<Program> program_in_file(std::string path) {
  return std::make_unique<Program>([path = std::move(path), file = std::string()]() mutable {
    try {
      file = read_file(path);
    } catch (const InputError& error) {
      throw hsa::Error(hsa::ErrorKind::BadCodeObject, formatted("WAVECC_CODE_OBJECT: {}", error.what()));
    }
    return as_bytes(file);
  });
}

}  // namespace

Registry& registry() { return immortal<Registry>(); }

Registry::Registry() {
  const char* path = std::getenv("WAVECC_CODE_OBJECT");
  if (path != nullptr && *path != '\0') replacement_ = program_in_file(path);
}

Program& Registry::program_of(const void* bundle, std::string_view symbol) {
  std::unique_ptr<Program>& program = programs_[bundle];
  if (!program) {
    program = std::make_unique<Program>([bundle] { return hsa::image_at(bundle); });
    bundles_.push_back(bundle);
  }
  return replacement_ && !symbol.starts_with(kLibraryPrefix) ? *replacement_ : *program;
}

void Registry::add_bundle(const void* bundle) {
  const std::lock_guard lock(mutex_);
  program_of(bundle, "");
}

void Registry::remove_bundle(const void* bundle) { remove_program(bundle); }

void Registry::add_kernel(const void* bundle, const void* stub, const char* name) {
  const std::lock_guard lock(mutex_);
  Function& function = program_of(bundle, name).function(name);
  function.stub = stub;
  functions_.emplace(stub, &function);
}

void Registry::add_variable(const void* bundle, const void* shadow, const char* name) {
  const std::lock_guard lock(mutex_);
  variables_.emplace(shadow, Variable{&program_of(bundle, name), name});
}

void Registry::add_managed_variable(const void* bundle, void* storage, const char* name, size_t size) {
  const std::lock_guard lock(mutex_);
  Program& program = program_of(bundle, name);
  program.add_managed_variable(storage, name, size);
  variables_.emplace(storage, Variable{&program, name, size});
}

Program& Registry::add_module(std::vector<uint8_t> image) {
  auto program = std::make_unique<Program>([image = std::move(image)] { return std::span(image); });
  Program& module = *program;
  const std::lock_guard lock(mutex_);
  programs_.emplace(&module, std::move(program));
  return module;
}

Program& Registry::find_module(const void* handle) {
  const std::lock_guard lock(mutex_);
  const auto found = programs_.find(handle);
  require(found != programs_.end() && found->second.get() == handle, cudaErrorInvalidResourceHandle);
  return *found->second;
}

void Registry::remove_module(const void* handle) { remove_program(&find_module(handle)); }

void Registry::remove_program(const void* key) {
  // A stream's own thread cannot wait for it. That thread gets here only by ending the process.
  if (Stream::is_on_stream_thread() || hsa::is_forked_child()) return;
  if (const Runtime* started = runtime_if_started()) started->wait_until_idle();
  const std::lock_guard lock(mutex_);
  const auto node = programs_.extract(key);
  if (!node) return;
  const Program* program = node.mapped().get();
  std::erase(bundles_, key);
  std::erase_if(functions_, [&](const auto& entry) { return &entry.second->program == program; });
  std::erase_if(variables_, [&](const auto& entry) { return entry.second.program == program; });
}

Function& Registry::publish(Function& function) {
  const std::lock_guard lock(mutex_);
  functions_.emplace(&function, &function);
  return function;
}

Function& Registry::function(const void* bundle, const char* name) {
  const std::lock_guard lock(mutex_);
  return program_of(bundle, name).function(name);
}

Function& Registry::find_function(const void* handle) {
  const std::lock_guard lock(mutex_);
  const auto found = functions_.find(handle);
  require(found != functions_.end(), cudaErrorInvalidResourceHandle);
  return *found->second;
}

std::span<std::byte> Registry::find_variable(const void* shadow, Context& context) {
  std::unique_lock lock(mutex_);
  const auto found = variables_.find(shadow);
  require(found != variables_.end(), cudaErrorInvalidSymbol);
  const Variable variable = found->second;
  lock.unlock();
  const hsa::Module& module = variable.program->on(context);
  if (variable.managed_size != 0) return {static_cast<std::byte*>(const_cast<void*>(shadow)), variable.managed_size};
  const std::optional<std::span<std::byte>> bytes = module.find_variable(variable.name);
  require(bytes.has_value(), cudaErrorInvalidSymbol);
  return *bytes;
}

std::vector<const isa::Target*> Registry::common_targets() {
  const std::lock_guard lock(mutex_);
  if (replacement_) return replacement_->targets();
  std::vector<const isa::Target*> common;
  for (const void* bundle : bundles_) {
    const std::vector<const isa::Target*> targets = programs_.at(bundle)->targets();
    std::vector<const isa::Target*> shared = common;
    std::erase_if(shared, [&](const isa::Target* target) {
      return std::find(targets.begin(), targets.end(), target) == targets.end();
    });
    // Where they have nothing in common, the first launch that finds no code says so.
    if (common.empty()) common = targets;
    if (!shared.empty()) common = shared;
  }
  return common;
}

void Registry::unload_all_from(int device) {
  const std::lock_guard lock(mutex_);
  if (replacement_) replacement_->unload_from(device);
  for (const auto& [key, program] : programs_) program->unload_from(device);
}

}  // namespace wavecc::core
