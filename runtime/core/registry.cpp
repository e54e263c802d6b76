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
  const bool is_ours = symbol.starts_with(kLibraryPrefix);
  if (is_ours) library_bundles_.insert(bundle);
  return replacement_ && !is_ours ? *replacement_ : *program;
}

void Registry::add_bundle(const void* bundle) {
  const std::lock_guard lock(mutex_);
  program_of(bundle, "");
}

void Registry::remove_bundle(const void* bundle) {
  // A stream's own thread cannot wait for it. That thread gets here only by ending the process.
  if (Stream::is_on_stream_thread()) return;
  if (const Runtime* started = runtime_if_started()) started->wait_until_idle();
  const std::lock_guard lock(mutex_);
  erase(bundle);
}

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
  variables_.emplace(storage, Variable{&program, name});
}

Program& Registry::add_program(std::vector<uint8_t> image, Program::Kind kind, Context* home) {
  auto owned = std::make_unique<Program>([image = std::move(image)] { return std::span(image); }, kind, home);
  Program& program = *owned;
  const std::lock_guard lock(mutex_);
  programs_.emplace(&program, std::move(owned));
  return program;
}

Program& Registry::find_program(const void* handle) {
  const std::lock_guard lock(mutex_);
  if (const auto found = programs_.find(handle); found != programs_.end() && found->second.get() == handle)
    return *found->second;
  const auto bundle = std::find_if(bundles_.begin(), bundles_.end(),
                                   [&](const void* each) { return programs_.at(each).get() == handle; });
  require(bundle != bundles_.end(), cudaErrorInvalidResourceHandle);
  return *programs_.at(*bundle);
}

void Registry::remove_program(Program& program) {
  if (program.home() != nullptr) {
    program.home()->wait_until_idle();
  } else {
    runtime().wait_until_idle();
  }
  const std::lock_guard lock(mutex_);
  erase(&program);
}

void Registry::erase(const void* key) {
  const auto node = programs_.extract(key);
  if (!node) return;
  const Program* program = node.mapped().get();
  std::erase(bundles_, key);
  library_bundles_.erase(key);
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
  const std::optional<Program::Variable> found_there = variable.program->find_variable(variable.name, context);
  require(found_there.has_value(), cudaErrorInvalidSymbol);
  return found_there->bytes;
}

std::vector<const isa::Target*> Registry::common_targets() {
  const std::lock_guard lock(mutex_);
  if (replacement_) return replacement_->targets();
  // Code that is not portable has the first say. Our libraries have none, as their targets are not the user's choice.
  std::vector<const void*> bundles = bundles_;
  std::erase_if(bundles, [&](const void* bundle) { return library_bundles_.contains(bundle); });
  std::ranges::stable_partition(bundles, [&](const void* bundle) { return !programs_.at(bundle)->is_portable(); });
  std::vector<const isa::Target*> common;
  for (const void* bundle : bundles) {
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

void Registry::unload_all_from(const Context& context) {
  const std::lock_guard lock(mutex_);
  if (replacement_) replacement_->unload_from(context);
  std::vector<const void*> modules;
  for (const auto& [key, program] : programs_) {
    program->unload_from(context);
    if (program->home() == &context) modules.push_back(key);
  }
  for (const void* module : modules) erase(module);
}

}  // namespace wavecc::core
