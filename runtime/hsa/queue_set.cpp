// Shares a few queues out among any number of streams.
#include "runtime/hsa/queue_set.h"

#include <algorithm>

namespace wavecc::hsa {
namespace {

// A GPU has few hardware queues, and its driver shares them out slowly. Further streams share ours, which makes no
// cycle of waits: a packet enters a queue only when everything that it waits for has been given to a GPU.
constexpr size_t kMaxForStreams = 8;
constexpr size_t kMaxForChores = 1;

}  // namespace

std::shared_ptr<Queue> QueueSet::acquire(QueueUse use) {
  const std::lock_guard lock(mutex_);
  auto& queues = use == QueueUse::Stream ? for_streams_ : for_chores_;
  const size_t most = use == QueueUse::Stream ? kMaxForStreams : kMaxForChores;
  const auto least_shared = std::ranges::min_element(queues, {}, [](const auto& queue) { return queue.use_count(); });
  if (least_shared != queues.end() && (least_shared->use_count() == 1 || queues.size() == most)) return *least_shared;
  return queues.emplace_back(std::make_shared<Queue>(device_));
}

void QueueSet::stop_all() {
  const std::lock_guard lock(mutex_);
  for (const auto* queues : {&for_streams_, &for_chores_})
    for (const std::shared_ptr<Queue>& queue : *queues) queue->stop();
}

void QueueSet::trim() {
  const std::lock_guard lock(mutex_);
  for (auto* queues : {&for_streams_, &for_chores_})
    std::erase_if(*queues, [](const auto& queue) { return queue->is_stopped() || queue.use_count() == 1; });
}

}  // namespace wavecc::hsa
