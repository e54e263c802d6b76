// A GPU's memory is shared as a whole, for as long as any pair of contexts or any pool wants that.
#include "runtime/core/peers.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "runtime/core/runtime.h"

namespace wavecc::core {
namespace {

struct Grant {
  const Context* user;
  const Context* owner;

  auto operator<=>(const Grant&) const = default;
};

struct Grants {
  std::mutex mutex;
  std::set<Grant> of_contexts;
  std::set<std::pair<const Gpu*, const Gpu*>> for_good;  // The owner, and then the user.

  void revoke(Grant grant) {
    of_contexts.erase(grant);
    Gpu& owner = grant.owner->gpu();
    const Gpu& user = grant.user->gpu();
    const bool is_still_wanted = std::any_of(of_contexts.begin(), of_contexts.end(), [&](const Grant& other) {
      return &other.owner->gpu() == &owner && &other.user->gpu() == &user;
    });
    if (!is_still_wanted && !for_good.contains({&owner, &user})) owner.set_shared_with(user, false);
  }
};

Grants& grants() { return immortal<Grants>(); }

}  // namespace

bool can_access_peer(int device, int peer) {
  return runtime().gpu(device).device().can_reach(runtime().gpu(peer).device()) && device != peer;
}

int peer_attribute(cudaDeviceP2PAttr attribute, int device, int peer) {
  require(device != peer, cudaErrorInvalidDevice);
  const bool is_access =
      attribute == cudaDevP2PAttrAccessSupported || attribute == cudaDevP2PAttrCudaArrayAccessSupported;
  return can_access_peer(device, peer) && is_access;
}

bool has_peer_access(const Context& user, const Context& owner) {
  const std::lock_guard lock(grants().mutex);
  return grants().of_contexts.contains({&user, &owner});
}

void enable_peer_access(Context& user, Context& owner, unsigned flags) {
  require(flags == 0);
  require(can_access_peer(user.ordinal(), owner.ordinal()), cudaErrorPeerAccessUnsupported);
  const std::lock_guard lock(grants().mutex);
  require(grants().of_contexts.insert({&user, &owner}).second, cudaErrorPeerAccessAlreadyEnabled);
  owner.gpu().set_shared_with(user.gpu(), true);
}

void disable_peer_access(Context& user, Context& owner) {
  require(has_peer_access(user, owner), cudaErrorPeerAccessNotEnabled);
  user.wait_until_idle();
  const std::lock_guard lock(grants().mutex);
  grants().revoke({&user, &owner});
}

void forget_peers_of(const Context& context) {
  const std::lock_guard lock(grants().mutex);
  for (const Grant& grant : std::set(grants().of_contexts))
    if (grant.user == &context || grant.owner == &context) grants().revoke(grant);
}

void share_for_good(Gpu& owner, const Gpu& user) {
  const std::lock_guard lock(grants().mutex);
  grants().for_good.emplace(&owner, &user);
  owner.set_shared_with(user, true);
}

bool is_shared_for_good(const Gpu& owner, const Gpu& user) {
  const std::lock_guard lock(grants().mutex);
  return grants().for_good.contains({&owner, &user});
}

}  // namespace wavecc::core
