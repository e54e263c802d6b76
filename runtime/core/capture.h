// Stream capture: while it lasts, the work given to a stream, and to those that wait for it, becomes a graph.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <vector>

#include "runtime/core/graph.h"

namespace wavecc::core {

// All members may be called from any thread, and cost one atomic load while nothing is being captured.
class Captures {
 public:
  struct Info {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    uint64_t id = 0;
    Graph* graph = nullptr;
    std::span<Node* const> tail = {};
  };

  // Into a new graph, unless one is given, with the nodes that the first work depends on.
  void begin(const Stream& stream, cudaStreamCaptureMode mode, std::shared_ptr<Graph> graph = {},
             std::vector<Node*> tail = {});
  std::shared_ptr<Graph> end(const Stream& stream);
  Info info(const Stream& stream);
  bool is_capturing(const Stream& stream) { return info(stream).status != cudaStreamCaptureStatusNone; }

  // Each returns false if the call has nothing to do with a capture, and so must happen for real.
  bool add_work(const Stream& stream, Work& work);
  bool record_event(const Stream& stream, const Event& event);
  bool wait_for_event(const Stream& stream, const Event& event);

  // If the stream or event belongs to a capture, spoils that and throws.
  void forbid(const Stream& stream, cudaError_t error);
  void forbid(const Event& event);
  void forbid_all_on(const Context& context);
  // For a call that a graph could not replay: the same for this thread's own captures and, in global mode, for other
  // threads' global ones. Relaxed captures and threads allow it.
  void forbid_on_this_thread();

  // Changes what the next node in the stream depends on.
  void set_tail(const Stream& stream, std::span<const cudaGraphNode_t> nodes, bool keeps_old);

  // For a stream or an event that is being destroyed.
  void forget(const Stream& stream);
  void forget(const Event& event);
  void abandon_all_on(const Context& context);

 private:
  struct Capture {
    const Stream* origin = nullptr;
    uint64_t id = 0;
    std::thread::id thread = {};  // None if any thread may end it.
    std::shared_ptr<Graph> graph = {};
    bool is_global = false;
    bool has_own_graph = false;  // Not one of the program's.
    bool is_spoilt = false;
  };

  // A point in a capture: the nodes that whatever comes next depends on.
  struct Point {
    std::shared_ptr<Capture> capture;
    std::vector<Node*> tail;
    bool is_stream = true;
  };

  Point* point_of(const void* stream_or_event);
  [[noreturn]] static void spoil(Capture& capture, cudaError_t error);
  void spoil_where(const std::function<bool(const Capture&)>& is_affected);
  void dissolve(const Capture& capture);

  std::atomic<size_t> count_ = 0;
  std::mutex mutex_;
  uint64_t last_id_ = 0;
  std::unordered_map<const void*, Point> points_;  // Of streams, and of events.
};

Captures& captures();
cudaStreamCaptureMode& thread_capture_mode();

}  // namespace wavecc::core
