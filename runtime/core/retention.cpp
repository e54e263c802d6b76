// A line of things for each owner, of which only the first needs looking at.
#include "runtime/core/retention.h"

#include <iterator>
#include <utility>

namespace wavecc::core {

void Retention::keep(const void* owner, hsa::SignalPointer until, std::shared_ptr<const void> thing) {
  const std::lock_guard lock(mutex_);
  kept_[owner].push_back({std::move(until), std::move(thing)});
  is_empty_ = false;
}

// Things are destroyed under the lock, so that they are gone when this returns on any thread.
void Retention::release_finished() {
  if (is_empty_) return;
  const std::lock_guard lock(mutex_);
  for (auto owner = kept_.begin(); owner != kept_.end();) {
    std::deque<Kept>& line = owner->second;
    while (!line.empty() && line.front().until->has_ended()) line.pop_front();
    owner = line.empty() ? kept_.erase(owner) : std::next(owner);
  }
  is_empty_ = kept_.empty();
}

}  // namespace wavecc::core
