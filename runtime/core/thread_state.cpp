// Keeps each thread's contexts and default streams.
#include "runtime/core/thread_state.h"

#include <pthread.h>

#include <map>
#include <vector>

#include "runtime/core/context_lifetime.h"
#include "runtime/core/runtime.h"

namespace wavecc::core {
namespace {

struct StackEntry {
  Context* context = nullptr;
  uint64_t id = 0;
};

struct ThreadState {
  ~ThreadState() {
    if (hsa::is_forked_child()) return;
    for (const auto& [context_id, stream] : streams)
      Streams::remove_if([own = stream.lock()](const Stream& other) { return &other == own.get(); });
  }

  std::vector<StackEntry> stack;
  int device = 0;
  // By the context's id. The table of handles keeps them, so they end with their context, whichever thread ends that.
  std::map<uint64_t, std::weak_ptr<Stream>> streams;
};

thread_local ThreadState* this_thread_state = nullptr;

// Destructors of static and thread_local objects call CUDA. A pthread key's destructor runs after the latter, and not
// at all for the thread that ends the process.
struct ThreadStateKey {
  ThreadStateKey() {
    pthread_key_create(&key, [](void*) { delete std::exchange(this_thread_state, nullptr); });
  }

  pthread_key_t key = {};
};

ThreadState& thread_state() {
  if (this_thread_state == nullptr) {
    this_thread_state = new ThreadState;
    pthread_setspecific(immortal<ThreadStateKey>().key, this_thread_state);
  }
  return *this_thread_state;
}

std::shared_ptr<Stream> per_thread_stream(Context& context) {
  auto& streams = thread_state().streams;
  if (std::shared_ptr<Stream> stream = streams[context.id()].lock()) return stream;
  std::erase_if(streams, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<Stream> stream = context.create_stream(cudaStreamDefault, 0);
  Streams::add_as(stream.get(), stream);
  streams[context.id()] = stream;
  return stream;
}

}  // namespace

CallStyle& call_style() {
  thread_local CallStyle style;
  return style;
}

Context* top_context() {
  const std::vector<StackEntry>& stack = thread_state().stack;
  return stack.empty() ? nullptr : stack.back().context;
}

void push_context(Context& context) { thread_state().stack.push_back({&context, context.id()}); }

Context& pop_context() {
  Context* top = top_context();
  require(top != nullptr, cudaErrorDeviceUninitialized);
  thread_state().stack.pop_back();
  return *top;
}

void replace_top_context(Context& context) {
  if (top_context() != nullptr) pop_context();
  push_context(context);
}

int current_device() {
  const Context* top = top_context();
  return top != nullptr ? top->ordinal() : thread_state().device;
}

void choose_device(int ordinal) {
  Context& context = runtime().primary_context(ordinal);
  hold_for_runtime_api(context);
  replace_top_context(context);
  thread_state().device = ordinal;
}

Context& current_context_even_if_faulted() {
  runtime();
  const bool starts_primary = call_style().starts_primary_context;
  ThreadState& state = thread_state();
  if (state.stack.empty() && starts_primary) choose_device(state.device);
  require(!state.stack.empty(), cudaErrorDeviceUninitialized);
  const auto [context, id] = state.stack.back();
  if (context->is_primary() && starts_primary) hold_for_runtime_api(*context);
  const bool exists = context->is_primary() ? context->is_active() : context->id() == id;
  require(exists, starts_primary ? cudaErrorDeviceUninitialized : cudaErrorContextIsDestroyed);
  return *context;
}

Context& current_context() {
  Context& context = current_context_even_if_faulted();
  context.require_healthy();
  return context;
}

std::shared_ptr<Stream> find_stream(cudaStream_t handle) {
  if (handle == nullptr) handle = call_style().default_stream;
  if (handle == cudaStreamLegacy) return current_context().legacy_stream();
  if (handle == cudaStreamPerThread) return per_thread_stream(current_context());
  runtime();
  std::shared_ptr<Stream> stream = Streams::get(handle);
  stream->context().require_healthy();
  return stream;
}

}  // namespace wavecc::core
