// Counts the holders of contexts, and clears up after them.
#include "runtime/core/context_lifetime.h"

#include <algorithm>
#include <mutex>

#include "runtime/core/array.h"
#include "runtime/core/capture.h"
#include "runtime/core/peers.h"
#include "runtime/core/registry.h"
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"

namespace wavecc::core {
namespace {

// So that no context starts on a GPU while the end of the last one resets it.
struct Lifetimes {
  std::mutex mutex;
};

std::mutex& lifetimes_mutex() { return immortal<Lifetimes>().mutex; }

void remove_objects_of(Context& context) {
  captures().abandon_all_on(context);
  Streams::remove_if([&](const Stream& stream) { return &stream.context() == &context; });
  Events::remove_if([&](const Event& event) { return &event.context() == &context; });
  Textures::remove_if([&](const Texture& texture) { return texture.context == &context; });
  Mipmaps::remove_if([&](const Mipmap& mipmap) { return mipmap.levels.front()->memory.owner == &context; });
  Arrays::remove_if([&](const Array& array) { return array.memory.owner == &context; });
  registry().unload_all_from(context);
  runtime().memory().remove_all_of(context);
  forget_peers_of(context);
}

}  // namespace

Context& create_context(int device, unsigned flags) {
  Gpu& gpu = runtime().gpu(device);
  require((flags & ~cudaDeviceMask) == 0);
  const std::lock_guard lock(lifetimes_mutex());
  Context& context = runtime().add_context(gpu);
  context.set_flags(flags);
  context.holders = 1;
  return context;
}

Context& find_context(const void* handle) {
  require(handle != nullptr);
  const std::vector<Context*> contexts = runtime().contexts();
  const auto found = std::find(contexts.begin(), contexts.end(), handle);
  require(found != contexts.end() && ((*found)->is_primary() || (*found)->is_active()), cudaErrorDeviceUninitialized);
  return **found;
}

void retain(Context& context) {
  const std::lock_guard lock(lifetimes_mutex());
  context.activate();
  ++context.holders;
}

void release(Context& context) {
  std::unique_lock lock(lifetimes_mutex());
  require(context.holders > 0 || context.is_held_by_runtime_api, cudaErrorDeviceUninitialized);
  if (context.holders > 0) --context.holders;
  const bool was_last = context.holders == 0 && !context.is_held_by_runtime_api;
  lock.unlock();
  if (was_last) end_context(context);
}

void hold_for_runtime_api(Context& primary) {
  if (primary.is_held_by_runtime_api) return;
  const std::lock_guard lock(lifetimes_mutex());
  primary.activate();
  primary.is_held_by_runtime_api = true;
}

void end_context(Context& context) {
  // Kernels of other contexts may be using its memory.
  for (Context* user : runtime().contexts())
    if (&user->gpu() == &context.gpu() || has_peer_access(*user, context)) user->wait_until_idle();
  context.device().services().flush();
  const std::lock_guard lock(lifetimes_mutex());
  remove_objects_of(context);
  context.is_held_by_runtime_api = false;
  context.deactivate();
  const std::vector<Context*> users = runtime().contexts_on(context.gpu());
  if (std::any_of(users.begin(), users.end(), [](const Context* user) { return user->is_active(); })) return;
  // Questions about a library's kernels load it into the primary context, active or not.
  registry().unload_all_from(runtime().primary_context(context.ordinal()));
  context.gpu().reset();
}

void synchronize(Context& context) {
  captures().forbid_all_on(context);
  context.wait_until_idle();
  context.finish_waiting();
}

}  // namespace wavecc::core
