// Which contexts may reach the memory of which others.
#pragma once

#include "runtime/core/context.h"

namespace wavecc::core {

bool can_access_peer(int device, int peer);
int peer_attribute(cudaDeviceP2PAttr attribute, int device, int peer);

// Whether the kernels of `user` may reach the memory of `owner`.
bool has_peer_access(const Context& user, const Context& owner);
void enable_peer_access(Context& user, Context& owner, unsigned flags);
void disable_peer_access(Context& user, Context& owner);
void forget_peers_of(const Context& context);

// Opens a GPU's memory to another for good, as a pool's access does.
void share_for_good(Gpu& owner, const Gpu& user);
bool is_shared_for_good(const Gpu& owner, const Gpu& user);

}  // namespace wavecc::core
