// Starts the runtime, ends it with the process, and keeps each thread's current GPU and default stream.
#include "runtime/core/runtime.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <map>
#include <utility>

#include "runtime/core/registry.h"

namespace wavecc::core {
namespace {

constexpr int kCheckFailedStatus = 1;

std::atomic<Runtime*> started_runtime = nullptr;
std::atomic<bool> is_default_stream_per_thread = false;

// Kernels still running would use memory that static destructors free, and the checker has yet to judge them.
void finish_process(int status, void* /*unused*/) {
  if (hsa::is_forked_child()) return;
  Runtime& instance = *started_runtime;
  if (!Stream::is_on_stream_thread()) instance.wait_until_idle();
  for (int ordinal = 0; ordinal < instance.device_count(); ++ordinal)
    instance.context(ordinal).device().services().flush();
  if (status != 0 || hsa::check_finding_count() == 0) return;
  std::fflush(nullptr);
  _exit(kCheckFailedStatus);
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

// The context keeps the stream for as long as the table does. So a reset ends it, whichever thread it belongs to.
class PerThreadStreams {
 public:
  ~PerThreadStreams() {
    if (hsa::is_forked_child()) return;
    for (const auto& [key, stream] : streams_)
      Streams::remove_if([own = stream.lock()](const Stream& other) { return &other == own.get(); });
  }

  std::shared_ptr<Stream> on(Context& context) {
    std::weak_ptr<Stream>& slot = streams_[{context.ordinal(), context.generation()}];
    std::shared_ptr<Stream> stream = slot.lock();
    if (!stream) {
      slot = stream = context.create_stream(cudaStreamDefault, 0);
      Streams::add_as(stream.get(), stream);
    }
    return stream;
  }

 private:
  std::map<std::pair<int, unsigned>, std::weak_ptr<Stream>> streams_;
};

// A thread's own objects are destroyed before static ones, whose destructors may still name its stream.
std::shared_ptr<Stream> per_thread_stream(Context& context) {
  thread_local bool has_ended = false;
  struct Owner {
    ~Owner() { has_ended = true; }
    PerThreadStreams streams;
  };
  if (has_ended) return context.legacy_stream();
  thread_local Owner owner;
  return owner.streams.on(context);
}

}  // namespace

Runtime::Runtime(const hsa::Settings& settings, std::span<const isa::Target* const> targets)
    : platform_(settings, targets),
      host_pool_([this](size_t size) { return platform_.allocate_host(size); }, platform_.wants_exact_allocations()),
      managed_pool_([this](size_t size) { return platform_.allocate_managed(size); },
                    platform_.wants_exact_allocations()) {
  for (const std::unique_ptr<hsa::Device>& device : platform_.devices()) {
    gpus_.push_back(std::make_unique<Gpu>(*device, device_count()));
    contexts_.push_back(std::make_unique<Context>(*gpus_.back()));
  }
}

Context& Runtime::context(int ordinal) const {
  require(ordinal >= 0 && ordinal < device_count(), cudaErrorInvalidDevice);
  return *contexts_[ordinal];
}

void Runtime::wait_until_idle() const {
  for (const std::unique_ptr<Context>& context : contexts_) context->wait_until_idle();
}

Allocation Runtime::allocate(Context& context, MemoryKind kind, size_t size, unsigned flags) {
  Allocation allocation = {nullptr, size, kind, context.ordinal(), flags};
  if (size == 0) return allocation;
  Pool& on_host = kind == MemoryKind::Managed ? managed_pool_ : host_pool_;
  allocation.block = (allocation.is_on_device() ? context.pool() : on_host).allocate(size);
  allocation.start = allocation.block.get();
  require(memory_.add(allocation), cudaErrorMemoryAllocation);
  return allocation;
}

Allocation Runtime::pin(int device, MemoryKind kind, void* start, size_t size, unsigned flags) {
  require(!memory_.find(start), cudaErrorHostMemoryAlreadyRegistered);
  const Block alias(static_cast<std::byte*>(platform_.lock(start, size)),
                    [this, start](std::byte*) { platform_.unlock(start); });
  Allocation allocation = {static_cast<std::byte*>(start), size, kind, device, flags, alias};
  require(memory_.add(allocation), cudaErrorHostMemoryAlreadyRegistered);
  return allocation;
}

Runtime& runtime() {
  if (const std::exception_ptr& failure = immortal<Start>().failure) std::rethrow_exception(failure);
  return *started_runtime;
}

Runtime* runtime_if_started() { return started_runtime; }

int& current_device() {
  thread_local int ordinal = 0;
  return ordinal;
}

Context& current_context() {
  Context& context = runtime().context(current_device());
  context.require_healthy();
  return context;
}

std::shared_ptr<Stream> find_stream(cudaStream_t handle) {
  if (handle == nullptr) handle = is_default_stream_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy) return current_context().legacy_stream();
  if (handle == cudaStreamPerThread) return per_thread_stream(current_context());
  std::shared_ptr<Stream> stream = Streams::get(handle);
  stream->context().require_healthy();
  return stream;
}

}  // namespace wavecc::core

void __wavecc_use_per_thread_default_stream() { wavecc::core::is_default_stream_per_thread = true; }
