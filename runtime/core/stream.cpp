// Orders the GPU's work and the host's. The GPU is never made to wait for the host: what follows a callback is held
// back here, so that it cannot block a queue or an engine that other streams share.
#include "runtime/core/stream.h"

#include <exception>
#include <utility>

#include "runtime/core/context.h"

namespace wavecc::core {
namespace {

thread_local bool is_stream_thread = false;

}  // namespace

void Completion::set_signal(hsa::SignalPointer signal) {
  const std::lock_guard lock(mutex_);
  if (!signal_) signal_ = std::move(signal);
  has_signal_.notify_all();
}

std::optional<hsa::SignalPointer> Completion::signal_if_set() const {
  const std::lock_guard lock(mutex_);
  return signal_;
}

hsa::SignalPointer Completion::wait_for_signal() const {
  std::unique_lock lock(mutex_);
  has_signal_.wait(lock, [&] { return signal_.has_value(); });
  return *signal_;
}

bool Completion::is_done() const {
  const std::optional<hsa::SignalPointer> signal = signal_if_set();
  if (!signal || (*signal && !(*signal)->poll())) return false;
  gpu_.release_finished();
  return true;
}

Completion::Time Completion::wait() const {
  const hsa::SignalPointer signal = wait_for_signal();
  if (signal) signal->wait();
  gpu_.release_finished();
  const std::lock_guard lock(mutex_);
  if (*signal_ && timing_ == Timing::Timed && gpu_.device().fault() == hsa::Fault::None) time_ = signal->times().end;
  // The kernel driver has events for only a few thousand signals.
  signal_ = hsa::SignalPointer();
  return time_;
}

Stream::Stream(Context& context, uint64_t id, unsigned flags, int priority)
    : context_(context),
      gpu_(context.gpu()),
      id_(id),
      flags_(flags),
      priority_(priority),
      sequence_(gpu_.device(), hsa::QueueUse::Stream) {}

Stream::~Stream() {
  std::unique_lock lock(mutex_);
  is_closing_ = true;
  has_task_.notify_one();
  lock.unlock();
  if (thread_.joinable()) thread_.join();
}

bool Stream::is_on_stream_thread() { return is_stream_thread; }

template <typename Step>
void Stream::in_turn(Step step) {
  const std::lock_guard lock(mutex_);
  if (!has_tasks()) return step();
  push([this, step = std::move(step)] {
    const std::lock_guard guard(mutex_);
    step();
  });
}

void Stream::launch(hsa::Launch launch) {
  in_turn([this, launch = std::move(launch)] { sequence_.launch(launch); });
}

// The GPU has one grid barrier, so these launches take turns.
void Stream::launch_cooperative(hsa::Launch launch) {
  run([this, launch = std::move(launch)] {
    const std::lock_guard turn(gpu_.cooperative_mutex());
    launch_within_action(launch, Residency::WholeGrid);
  });
}

void Stream::launch_within_action(const hsa::Launch& launch, Residency residency) {
  hsa::Services& services = gpu_.device().services();
  if (residency == Residency::WholeGrid) services.set_cooperative(true);
  std::unique_lock lock(mutex_);
  sequence_.launch(launch);
  lock.unlock();
  wait_for_gpu();
  if (residency == Residency::WholeGrid) services.set_cooperative(false);
}

void Stream::copy(const hsa::BoxCopy& copy) {
  const std::lock_guard lock(mutex_);
  if (!has_tasks() && sequence_.try_copy(copy)) return;
  push([this, copy] {
    std::unique_lock guard(mutex_);
    while (!sequence_.try_copy(copy)) {
      guard.unlock();
      wait_for_gpu();
      guard.lock();
    }
  });
}

void Stream::fill(const hsa::BoxFill& fill) {
  in_turn([this, fill] { sequence_.fill(fill); });
}

void Stream::prefetch(std::span<const std::byte> memory, const hsa::Device* destination) {
  in_turn([this, memory, destination] { sequence_.prefetch(memory, destination); });
}

void Stream::keep(std::shared_ptr<const void> thing) {
  in_turn([this, thing = std::move(thing)] {
    if (hsa::SignalPointer end = sequence_.end()) gpu_.retention().keep(this, std::move(end), thing);
  });
  gpu_.release_finished();
}

void Stream::run(std::function<void()> action) {
  const std::lock_guard lock(mutex_);
  push([this, action = std::move(action)] {
    wait_for_gpu();
    action();
  });
}

void Stream::run_quickly(std::function<void()> action) {
  std::unique_lock lock(mutex_);
  if (!has_tasks() && !sequence_.end()) return action();
  lock.unlock();
  run(std::move(action));
}

std::shared_ptr<Completion> Stream::mark(Timing timing) {
  auto completion = std::make_shared<Completion>(gpu_, timing);
  // A step that fails must not leave anyone waiting.
  const std::shared_ptr<Completion> promised(completion.get(),
                                             [completion](Completion*) { completion->set_signal(nullptr); });
  in_turn(
      [this, promised, timing] { promised->set_signal(timing == Timing::Timed ? sequence_.mark() : sequence_.end()); });
  return completion;
}

void Stream::wait_for(std::shared_ptr<Completion> completion) {
  if (const std::optional<hsa::SignalPointer> signal = completion->signal_if_set()) {
    if (*signal && !(*signal)->has_ended()) in_turn([this, signal] { sequence_.wait_for(*signal); });
    return;
  }
  const std::lock_guard lock(mutex_);
  push([this, completion = std::move(completion)] {
    hsa::SignalPointer signal = completion->wait_for_signal();
    const std::lock_guard guard(mutex_);
    sequence_.wait_for(std::move(signal));
  });
}

void Stream::follow(Stream& other) {
  if (&other == this) return;
  std::unique_lock lock(other.mutex_);
  const bool is_over = !other.has_tasks() && !other.sequence_.end();
  lock.unlock();
  if (!is_over) wait_for(other.mark());
}

bool Stream::is_idle() {
  std::unique_lock lock(mutex_);
  if (has_tasks()) return false;
  const hsa::SignalPointer end = sequence_.end();
  lock.unlock();
  if (end && !end->poll()) return false;
  gpu_.release_finished();
  return true;
}

void Stream::wait() {
  wait_for_host_work();
  wait_for_gpu();
}

void Stream::wait_for_host_work() {
  std::unique_lock lock(mutex_);
  has_finished_task_.wait(lock, [this, wanted = accepted_tasks_] { return finished_tasks_ >= wanted; });
}

void Stream::push(std::function<void()> task) {
  if (!thread_.joinable()) thread_ = std::thread([this] { work(); });
  tasks_.push_back(std::move(task));
  ++accepted_tasks_;
  has_task_.notify_one();
}

void Stream::work() {
  is_stream_thread = true;
  std::unique_lock lock(mutex_);
  while (true) {
    has_task_.wait(lock, [&] { return is_closing_ || !tasks_.empty(); });
    if (tasks_.empty()) return;
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    try {
      task();
    } catch (const std::exception& error) {
      hsa::tell_user(error.what());
      gpu_.device().record_fault(hsa::Fault::Other);
    }
    // What the task holds, such as memory being freed, is gone by the time anyone sees it finished.
    task = nullptr;
    lock.lock();
    ++finished_tasks_;
    has_finished_task_.notify_all();
  }
}

// Other threads may add work meanwhile, except after a fault, when the engines must be waited for as well.
void Stream::wait_for_gpu() {
  std::unique_lock lock(mutex_);
  const hsa::SignalPointer end = sequence_.end();
  lock.unlock();
  if (end) end->wait();
  if (gpu_.device().fault() != hsa::Fault::None) {
    const std::lock_guard guard(mutex_);
    sequence_.wait();
  } else if (end && lock.try_lock()) {
    // Whoever else has the lock is adding work, and may be waiting for room.
    sequence_.forget_what_has_ended();
    lock.unlock();
  }
  gpu_.release_finished();
}

}  // namespace wavecc::core
