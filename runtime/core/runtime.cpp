// Starts the runtime, and ends it with the process.
#include "runtime/core/runtime.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "runtime/core/leaks.h"
#include "runtime/core/registry.h"

namespace wavecc::core {
namespace {

constexpr int kCheckFailedStatus = 1;

std::atomic<Runtime*> started_runtime = nullptr;
std::atomic<bool> has_begun_to_exit = false;

[[noreturn]] void fail_checks() {
  std::fflush(nullptr);
  _exit(kCheckFailedStatus);
}

// Kernels still running would use memory that static destructors free, and the checker has yet to judge them.
void finish_process(int status, void* /*unused*/) {
  if (hsa::is_forked_child()) return;
  Runtime& instance = *started_runtime;
  has_begun_to_exit = true;
  if (!Stream::is_on_stream_thread()) instance.wait_until_idle();
  for (int ordinal = 0; ordinal < instance.device_count(); ++ordinal) instance.gpu(ordinal).device().services().flush();
  if (status == 0 && hsa::check_finding_count() != 0) fail_checks();
}

// Many correct programs leave their memory to the system, so a leak fails only the strict checks. A program that has
// failed is not expected to clear up.
void report_leaks(int status, void* /*unused*/) {
  if (status != 0 || hsa::is_forked_child()) return;
  finish_process(status, nullptr);
  Runtime& instance = *started_runtime;
  const std::string leaks = describe_leaks(instance.memory().all());
  if (leaks.empty()) return;
  hsa::tell_user(leaks);
  if (instance.platform().settings().is_strict) fail_checks();
}

// Static objects that are older than the runtime, in the program or its libraries, free their memory after
// finish_process. The loader runs the last of their destructors, and this function too, from the oldest exit handler.
// A handler that is registered meanwhile runs after that one (C11 7.22.4.4).
[[gnu::destructor]] void await_static_destructors() {
  const Runtime* instance = started_runtime;
  if (instance != nullptr && instance->platform().is_emulated() && instance->platform().settings().check)
    on_exit(report_leaks, nullptr);
}

// A managed variable is one for all contexts, and ends with its program.
const Context* owner_of(MemoryKind kind, const Context& context) {
  return kind == MemoryKind::ManagedVariable ? nullptr : &context;
}

struct Start {
  Start() {
    try {
      started_runtime = new Runtime(hsa::settings_from_environment(), registry().common_targets());
      on_exit(finish_process, nullptr);
    } catch (...) {
      failure = std::current_exception();
    }
  }

  std::exception_ptr failure;
};

}  // namespace

Runtime::Runtime(const hsa::Settings& settings, std::span<const isa::Target* const> targets)
    : platform_(settings, targets),
      host_pool_([this](size_t size) { return platform_.allocate_host(size); }, platform_.wants_exact_allocations()),
      managed_pool_([this](size_t size) { return platform_.allocate_managed(size); },
                    platform_.wants_exact_allocations()) {
  for (const std::unique_ptr<hsa::Device>& device : platform_.devices()) {
    gpus_.push_back(std::make_unique<Gpu>(*device, device_count()));
    primary_contexts_.push_back(std::make_unique<Context>(*gpus_.back(), Context::Kind::Primary));
  }
}

Context& Runtime::primary_context(int ordinal) const {
  require(ordinal >= 0 && ordinal < device_count(), cudaErrorInvalidDevice);
  return *primary_contexts_[ordinal];
}

Context& Runtime::add_context(Gpu& gpu) {
  const std::lock_guard lock(created_contexts_mutex_);
  auto unused = std::find_if(created_contexts_.begin(), created_contexts_.end(),
                             [&](const auto& context) { return &context->gpu() == &gpu && !context->is_active(); });
  if (unused == created_contexts_.end())
    unused = created_contexts_.insert(unused, std::make_unique<Context>(gpu, Context::Kind::Created));
  (*unused)->activate();
  return **unused;
}

std::vector<Context*> Runtime::contexts() const {
  const std::lock_guard lock(created_contexts_mutex_);
  std::vector<Context*> all;
  all.reserve(primary_contexts_.size() + created_contexts_.size());
  for (const auto* kind : {&primary_contexts_, &created_contexts_})
    for (const std::unique_ptr<Context>& context : *kind) all.push_back(context.get());
  return all;
}

std::vector<Context*> Runtime::contexts_on(const Gpu& gpu) const {
  std::vector<Context*> users = contexts();
  std::erase_if(users, [&](const Context* context) { return &context->gpu() != &gpu; });
  return users;
}

void Runtime::wait_until_idle() const {
  for (Context* context : contexts()) context->wait_until_idle();
}

Allocation Runtime::allocate(Context& context, MemoryKind kind, size_t size, unsigned flags) {
  Allocation allocation = {nullptr, size, kind, context.ordinal(), flags, {}, owner_of(kind, context)};
  if (size == 0) return allocation;
  platform_.tell_if_emulating();
  Pool& on_host = kind == MemoryKind::Managed ? managed_pool_ : host_pool_;
  allocation.is_withheld = kind == MemoryKind::Pinned && context.device().loses_host_atomics();
  allocation.block = allocation.is_withheld ? Block(platform_.allocate_unshared_host(size))
                                            : (allocation.is_on_device() ? context.pool() : on_host).allocate(size);
  allocation.start = allocation.block.get();
  require(memory_.add(allocation), cudaErrorMemoryAllocation);
  return allocation;
}

Allocation Runtime::pin(Context& context, MemoryKind kind, void* start, size_t size, unsigned flags) {
  require(!memory_.find(start), cudaErrorHostMemoryAlreadyRegistered);
  auto* bytes = static_cast<std::byte*>(start);
  Allocation allocation = {bytes, size, kind, context.ordinal(), flags, {}, owner_of(kind, context)};
  allocation.is_withheld = context.device().loses_host_atomics();
  allocation.block = allocation.is_withheld ? Block(Block(), bytes) : lock(start, size);
  require(memory_.add(allocation), cudaErrorHostMemoryAlreadyRegistered);
  return allocation;
}

void Runtime::reveal(const Allocation& allocation) {
  if (allocation.kind != MemoryKind::Pinned)
    return memory_.note_revealed(allocation, lock(allocation.start, allocation.size));
  platform_.share(allocation.start);
  memory_.note_revealed(allocation, allocation.block);
}

Block Runtime::lock(void* start, size_t size) {
  return {static_cast<std::byte*>(platform_.lock(start, size)), [this, start](std::byte*) { platform_.unlock(start); }};
}

Runtime& runtime() {
  if (const std::exception_ptr& failure = immortal<Start>().failure) std::rethrow_exception(failure);
  return *started_runtime;
}

Runtime* runtime_if_started() { return started_runtime; }

bool is_waiting_to_exit() { return has_begun_to_exit; }

}  // namespace wavecc::core
