// The state of an event that several processes may record and wait for.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include "cuda_runtime_api.h"
#include "runtime/core/stream.h"
#include "support/shared_file.h"

namespace wavecc::core {

// All members may be called from any thread.
class SharedEvent : public std::enable_shared_from_this<SharedEvent> {
 public:
  static std::shared_ptr<SharedEvent> create();
  static std::shared_ptr<SharedEvent> open(const cudaIpcEventHandle_t& handle);

  explicit SharedEvent(SharedFile file);
  ~SharedEvent();
  SharedEvent(const SharedEvent&) = delete;
  SharedEvent& operator=(const SharedEvent&) = delete;

  cudaIpcEventHandle_t handle() const;
  void record(Stream& stream);
  // Whether a record has yet to come about, in a process that still lives.
  bool is_pending() const;
  // Of the latest record in any process; null if that is over, or there has been none.
  std::shared_ptr<Completion> completion(Context& context);

 private:
  struct Records;

  bool is_over(uint64_t record) const;
  // False if its process ended first.
  bool wait_for(uint64_t record) const;

  SharedFile file_;
  Records* records_;
  std::mutex mutex_;
  uint64_t awaited_ = 0;  // The record that `completion_` is of.
  std::shared_ptr<Completion> completion_;
};

}  // namespace wavecc::core
