// Work that happens in order. A kernel goes straight into an HSA queue from the caller's thread, unless host-side work
// (a copy, a callback, a wait for another stream) is ahead of it. That work runs on a thread of the stream's own, which
// a program that only launches and synchronises never starts.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "runtime/hsa/queue.h"

namespace wavecc::core {

class Context;

// The moment at which a stream reaches some point.
class Completion {
 public:
  using Time = std::chrono::steady_clock::time_point;

  void complete();
  bool is_done() const;
  Time wait() const;

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable done_;
  bool is_done_ = false;
  Time time_;
};

// All members may be called from any thread.
class Stream {
 public:
  Stream(Context& context, uint64_t id, unsigned flags, int priority)
      : context_(context), id_(id), flags_(flags), priority_(priority) {}
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  Context& context() const { return context_; }
  uint64_t id() const { return id_; }
  unsigned flags() const { return flags_; }
  int priority() const { return priority_; }

  void launch(hsa::Launch launch);
  void launch_cooperative(hsa::Launch launch);
  // Runs `action` after all earlier work, even if the GPU has faulted.
  void run(std::function<void()> action);
  // The same for an action so short that the caller may as well do it, if the stream is idle.
  void run_quickly(std::function<void()> action);

  // Completes after all the work so far.
  std::shared_ptr<Completion> mark();
  void wait_for(std::shared_ptr<Completion> completion);
  // Later work here waits for the work that `other` has so far.
  void follow(Stream& other);

  bool is_idle();
  void wait();

  static bool is_on_stream_thread();

 private:
  bool is_idle_while_locked() const;
  void push(std::function<void()> task);
  void work();
  void submit(const hsa::Launch& launch);
  void wait_for_kernels();

  Context& context_;
  const uint64_t id_;
  const unsigned flags_;
  const int priority_;

  std::mutex mutex_;
  std::condition_variable has_task_;
  std::condition_variable has_finished_task_;
  std::deque<std::function<void()>> tasks_;
  uint64_t accepted_tasks_ = 0;
  uint64_t finished_tasks_ = 0;
  std::shared_ptr<hsa::Queue> queue_;
  hsa::Queue::Ticket last_ticket_ = 0;
  bool is_closing_ = false;
  std::thread thread_;
};

}  // namespace wavecc::core
