// Work that happens in order. Kernels, copies, fills, events and waits go straight to the GPU from the caller's thread,
// unless work for the host, such as a callback, is ahead of them. That runs on a thread of the stream's own, which most
// programs never start.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <thread>

#include "runtime/hsa/sequence.h"

namespace wavecc::core {

class Context;
class Gpu;

enum class Timing : uint8_t { Untimed, Timed };
// A cooperative launch has its whole grid on the GPU at once.
enum class Residency : uint8_t { Any, WholeGrid };

// The moment at which a stream reaches some point. All members may be called from any thread.
class Completion {
 public:
  using Time = std::chrono::nanoseconds;

  Completion(Gpu& gpu, Timing timing) : gpu_(gpu), timing_(timing) {}

  bool is_done() const;
  // Gives the GPU's clock at that moment, if the mark is timed and the GPU has not faulted.
  Time wait() const;

 private:
  friend class Stream;

  // The stream has given the GPU all the work before the point. A null signal says that it is over. Only the first
  // counts.
  void set_signal(hsa::SignalPointer signal);
  std::optional<hsa::SignalPointer> signal_if_set() const;
  hsa::SignalPointer wait_for_signal() const;

  Gpu& gpu_;
  const Timing timing_;
  mutable std::mutex mutex_;
  mutable std::condition_variable has_signal_;
  mutable std::optional<hsa::SignalPointer> signal_;
  mutable Time time_ = {};  // ROCr recalibrates the clock, so that a second reading could differ.
};

// All members may be called from any thread.
class Stream {
 public:
  Stream(Context& context, uint64_t id, unsigned flags, int priority);
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  Context& context() const { return context_; }
  Gpu& gpu() const { return gpu_; }
  uint64_t id() const { return id_; }
  unsigned flags() const { return flags_; }
  int priority() const { return priority_; }

  void launch(hsa::Launch launch);
  void launch_cooperative(hsa::Launch launch);
  // For an action of `run` that holds the GPU's cooperative mutex. It goes ahead of later work, and waits for the end.
  void launch_within_action(const hsa::Launch& launch, Residency residency);
  // The stream's GPU must be able to reach the places of these two.
  void copy(const hsa::BoxCopy& copy);
  void fill(const hsa::BoxFill& fill);
  // Moves managed memory to a GPU, or with null to the host.
  void prefetch(std::span<const std::byte> memory, const hsa::Device* destination);
  // Lets go of `thing` once all earlier work is over. Later work does not wait for that.
  void keep(std::shared_ptr<const void> thing);

  // Runs `action` after all earlier work, even if the GPU has faulted.
  void run(std::function<void()> action);
  // The same for an action so short that the caller may as well do it, if the stream is idle.
  void run_quickly(std::function<void()> action);

  // Completes after all the work so far.
  std::shared_ptr<Completion> mark(Timing timing = Timing::Untimed);
  void wait_for(std::shared_ptr<Completion> completion);
  // Later work here waits for the work that `other` has so far.
  void follow(Stream& other);

  bool is_idle();
  void wait();
  // Waits only until the GPU has been given all the work so far, so that no callback is left among it.
  void wait_for_host_work();

  static bool is_on_stream_thread();

 private:
  bool has_tasks() const { return finished_tasks_ != accepted_tasks_; }
  // Calls `step`, which uses the sequence, in its turn and under the lock.
  template <typename Step>
  void in_turn(Step step);
  void push(std::function<void()> task);
  void work();
  void wait_for_gpu();

  Context& context_;
  Gpu& gpu_;
  const uint64_t id_;
  const unsigned flags_;
  const int priority_;

  std::mutex mutex_;
  hsa::Sequence sequence_;
  std::condition_variable has_task_;
  std::condition_variable has_finished_task_;
  std::deque<std::function<void()>> tasks_;
  uint64_t accepted_tasks_ = 0;
  uint64_t finished_tasks_ = 0;
  bool is_closing_ = false;
  std::thread thread_;
};

}  // namespace wavecc::core
