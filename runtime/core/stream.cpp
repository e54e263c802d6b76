// Orders kernels and host-side tasks.
#include "runtime/core/stream.h"

#include <exception>
#include <utility>

#include "runtime/core/context.h"

namespace wavecc::core {
namespace {

thread_local bool is_stream_thread = false;

}  // namespace

void Completion::complete() {
  const std::lock_guard lock(mutex_);
  time_ = std::chrono::steady_clock::now();
  is_done_ = true;
  done_.notify_all();
}

bool Completion::is_done() const {
  const std::lock_guard lock(mutex_);
  return is_done_;
}

Completion::Time Completion::wait() const {
  std::unique_lock lock(mutex_);
  done_.wait(lock, [&] { return is_done_; });
  return time_;
}

Stream::~Stream() {
  std::unique_lock lock(mutex_);
  is_closing_ = true;
  has_task_.notify_one();
  lock.unlock();
  if (thread_.joinable()) thread_.join();
}

bool Stream::is_on_stream_thread() { return is_stream_thread; }

void Stream::launch(hsa::Launch launch) {
  const std::lock_guard lock(mutex_);
  if (finished_tasks_ == accepted_tasks_) return submit(launch);
  push([this, launch = std::move(launch)] {
    const std::lock_guard guard(mutex_);
    submit(launch);
  });
}

// The GPU has one grid barrier, so these launches take turns.
void Stream::launch_cooperative(hsa::Launch launch) {
  run([this, launch = std::move(launch)] {
    const std::lock_guard turn(context_.gpu().cooperative_mutex());
    hsa::Services& services = context_.device().services();
    services.set_cooperative(true);
    std::unique_lock lock(mutex_);
    submit(launch);
    lock.unlock();
    wait_for_kernels();
    services.set_cooperative(false);
  });
}

void Stream::run(std::function<void()> action) {
  const std::lock_guard lock(mutex_);
  push([this, action = std::move(action)] {
    wait_for_kernels();
    action();
  });
}

void Stream::run_quickly(std::function<void()> action) {
  std::unique_lock lock(mutex_);
  if (is_idle_while_locked()) return action();
  lock.unlock();
  run(std::move(action));
}

std::shared_ptr<Completion> Stream::mark() {
  auto completion = std::make_shared<Completion>();
  run_quickly([completion] { completion->complete(); });
  return completion;
}

void Stream::wait_for(std::shared_ptr<Completion> completion) {
  if (completion->is_done()) return;
  const std::lock_guard lock(mutex_);
  push([completion = std::move(completion)] { completion->wait(); });
}

void Stream::follow(Stream& other) {
  if (&other != this && !other.is_idle()) wait_for(other.mark());
}

bool Stream::is_idle() {
  const std::lock_guard lock(mutex_);
  return is_idle_while_locked();
}

void Stream::wait() {
  std::unique_lock lock(mutex_);
  has_finished_task_.wait(lock, [this, wanted = accepted_tasks_] { return finished_tasks_ >= wanted; });
  lock.unlock();
  wait_for_kernels();
}

bool Stream::is_idle_while_locked() const {
  return finished_tasks_ == accepted_tasks_ && (!queue_ || queue_->is_done(last_ticket_));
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
      context_.device().record_fault(hsa::Fault::Other);
    }
    // What the task holds, such as memory being freed, is gone by the time anyone sees it finished.
    task = nullptr;
    lock.lock();
    ++finished_tasks_;
    has_finished_task_.notify_all();
  }
}

void Stream::submit(const hsa::Launch& launch) {
  if (!queue_) queue_ = context_.gpu().acquire_queue();
  last_ticket_ = queue_->submit(launch);
}

void Stream::wait_for_kernels() {
  std::unique_lock lock(mutex_);
  const hsa::Queue* queue = queue_.get();
  const hsa::Queue::Ticket ticket = last_ticket_;
  lock.unlock();
  if (queue != nullptr) queue->wait(ticket);
}

}  // namespace wavecc::core
