// Loads a program lazily, and ties its managed variables to their host definitions.
#include "runtime/core/program.h"

#include <optional>

#include "runtime/core/runtime.h"
#include "support/format.h"

namespace wavecc::core {
namespace {

std::unique_ptr<hsa::Module> load(const hsa::Image& image, Context& context) {
  auto module = std::make_unique<hsa::Module>(context.device(), image.code_for(context.device()));
  const std::span<std::byte> bytes = module->image();
  const Block unowned(Block(), bytes.data());
  if (!bytes.empty())
    runtime().memory().add({bytes.data(), bytes.size(), MemoryKind::Internal, context.ordinal(), 0, unowned});
  return module;
}

void forget(const hsa::Module& module) { runtime().memory().take(module.image().data(), {MemoryKind::Internal}); }

// Two modules may name the same inline variable, so it may be pinned already.
void* managed_address(void* storage, size_t size) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const std::optional<Allocation> known = runtime().memory().find(storage);
  return (known ? *known : runtime().pin(0, MemoryKind::ManagedVariable, storage, size)).device_address(storage);
}

}  // namespace

const hsa::Kernel& Function::on(Context& context) const {
  if (const hsa::Kernel* kernel = program.on(context).find_kernel(name)) return *kernel;
  throw hsa::Error(hsa::ErrorKind::BadCodeObject, formatted("the device code has no kernel {}", name));
}

Program::~Program() {
  for (const auto& [device, loaded] : loaded_) forget(*loaded.module);
  if (loaded_.empty()) return;
  for (const ManagedVariable& variable : managed_variables_)
    runtime().memory().take(variable.storage, {MemoryKind::ManagedVariable});
}

const hsa::Image& Program::image() {
  if (!image_) image_ = std::make_unique<hsa::Image>(fetch_());
  return *image_;
}

std::vector<const isa::Target*> Program::targets() {
  const std::lock_guard lock(mutex_);
  return image().targets();
}

const hsa::Module& Program::on(Context& context) {
  const std::lock_guard lock(mutex_);
  auto found = loaded_.find(context.ordinal());
  if (found == loaded_.end()) found = loaded_.emplace(context.ordinal(), Loaded{load(image(), context)}).first;
  Loaded& loaded = found->second;
  for (; loaded.bound_variables < managed_variables_.size(); ++loaded.bound_variables) {
    const ManagedVariable& variable = managed_variables_[loaded.bound_variables];
    const void* address = managed_address(variable.storage, variable.size);
    const std::optional<std::span<std::byte>> pointer = loaded.module->find_variable(variable.name);
    if (pointer && pointer->size() == sizeof address)
      runtime().platform().copy(pointer->data(), static_cast<const void*>(&address), sizeof address);
  }
  return *loaded.module;
}

void Program::unload_from(int device) {
  const std::lock_guard lock(mutex_);
  if (const auto node = loaded_.extract(device)) forget(*node.mapped().module);
}

Function& Program::function(std::string_view name) {
  const std::lock_guard lock(mutex_);
  const auto found = functions_.find(name);
  return found != functions_.end() ? found->second
                                   : functions_.try_emplace(std::string(name), *this, name).first->second;
}

void Program::add_managed_variable(void* storage, const char* name, size_t size) {
  const std::lock_guard lock(mutex_);
  managed_variables_.push_back({storage, name, size});
}

}  // namespace wavecc::core
