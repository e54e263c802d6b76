// Hands each kind of work to a stream.
#include "runtime/core/work.h"

#include <utility>

#include "runtime/core/capture.h"
#include "runtime/core/graph.h"
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"

namespace wavecc::core {
namespace {

// Moving this much takes about as long as waking another thread.
constexpr size_t kQuickTransferBytes = 64 << 10;
constexpr size_t kLargestSnapshotBytes = 4 << 20;

class Enqueuer {
 public:
  explicit Enqueuer(Stream& stream) : stream_(stream) {}

  void operator()(KernelLaunch& kernel) const {
    if (kernel.is_cooperative) return stream_.launch_cooperative(std::move(kernel.launch));
    stream_.launch(std::move(kernel.launch));
  }

  void operator()(const Copy& copy) const { transfer(copy); }
  void operator()(const Fill& fill) const { transfer(fill); }

  void operator()(const cudaHostNodeParams& host) const {
    stream_.run(unless_faulted([host] { host.fn(host.userData); }));
  }

  void operator()(const ChildGraph& child) const { child.graph->enqueue_in(stream_); }
  void operator()(const Nothing&) const {}

  void operator()(const EventWait& wait) const {
    if (std::shared_ptr<Completion> completion = wait.event->completion()) stream_.wait_for(std::move(completion));
  }

  void operator()(const EventRecord& record) const { record.event->record(stream_); }
  void operator()(const MemoryAllocation& memory) const { runtime().memory().add(memory.allocation); }

  // The task does nothing but keep the block from its pool until earlier work is over.
  void operator()(const MemoryRelease& memory) const {
    runtime().memory().take(memory.allocation.start, {memory.allocation.kind});
    stream_.run_quickly([block = memory.allocation.block] {});
  }

 private:
  std::function<void()> unless_faulted(std::function<void()> action) const {
    return [&device = stream_.context().device(), action = std::move(action)] {
      if (device.fault() == hsa::Fault::None) action();
    };
  }

  template <typename Transfer>
  void transfer(const Transfer& what) const {
    std::function<void()> action = unless_faulted([what] { perform(what); });
    if (volume(what.extent) <= kQuickTransferBytes) return stream_.run_quickly(std::move(action));
    stream_.run(std::move(action));
  }

  Stream& stream_;
};

}  // namespace

std::shared_ptr<Completion> Event::completion() const {
  const std::lock_guard lock(mutex_);
  return completion_;
}

void Event::record(Stream& stream) {
  std::shared_ptr<Completion> completion = stream.mark();
  const std::lock_guard lock(mutex_);
  completion_ = std::move(completion);
}

cudaGraphNodeType type_of(const Work& work) {
  constexpr cudaGraphNodeType kTypes[std::variant_size_v<Work>] = {
      cudaGraphNodeTypeKernel,   cudaGraphNodeTypeMemcpy, cudaGraphNodeTypeMemset,    cudaGraphNodeTypeHost,
      cudaGraphNodeTypeGraph,    cudaGraphNodeTypeEmpty,  cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeEventRecord,
      cudaGraphNodeTypeMemAlloc, cudaGraphNodeTypeMemFree};
  return kTypes[work.index()];
}

void submit(Stream& stream, Work work) {
  if (captures().add_work(stream, work)) return;
  order(stream);
  enqueue(stream, std::move(work));
}

void enqueue(Stream& stream, Work work) { std::visit(Enqueuer(stream), work); }

void order(Stream& stream) {
  for (const std::shared_ptr<Stream>& other : stream.context().implicit_predecessors(stream)) {
    captures().forbid(*other, cudaErrorStreamCaptureImplicit);
    stream.follow(*other);
  }
}

// Waiting for the other streams here, and not in the stream, spares a program that only synchronises a thread.
void synchronize(Stream& stream) {
  captures().forbid(stream, cudaErrorStreamCaptureUnsupported);
  if (stream.context().is_legacy(stream)) {
    for (const std::shared_ptr<Stream>& other : stream.context().implicit_predecessors(stream)) {
      captures().forbid(*other, cudaErrorStreamCaptureImplicit);
      other->wait();
    }
  }
  stream.wait();
  stream.context().finish_waiting();
}

namespace {

void copy_on_this_thread(Stream& stream, const Copy& copy) {
  if (!stream.context().is_legacy(stream)) order(stream);
  synchronize(stream);
  perform(copy);
}

}  // namespace

void copy_and_wait(const Copy& copy) { copy_on_this_thread(*find_stream(nullptr), copy); }

// On return a pageable source has been read, and a pageable destination has been written.
void copy_in_stream(cudaStream_t handle, Copy copy) {
  const std::shared_ptr<Stream> stream = find_stream(handle);
  if (!captures().is_capturing(*stream)) {
    const bool has_pageable_source = copy.source.residence == Residence::Pageable;
    if (copy.destination.residence == Residence::Pageable ||
        (has_pageable_source &&
         (copy.destination.residence != Residence::Device || volume(copy.extent) > kLargestSnapshotBytes)))
      return copy_on_this_thread(*stream, copy);
    if (has_pageable_source) take_snapshot(copy);
  }
  submit(*stream, std::move(copy));
}

// CUDA lets this return early for device memory. Programs then use that memory from non-blocking streams, and get away
// with it there because the fill has already started; so here it is complete on return unless the stream is busy.
void fill_in_default_stream(const Fill& fill) {
  const std::shared_ptr<Stream> stream = find_stream(nullptr);
  if (captures().is_capturing(*stream)) return submit(*stream, fill);
  order(*stream);
  if (!stream->is_idle() && fill.destination.residence == Residence::Device) return enqueue(*stream, fill);
  synchronize(*stream);
  perform(fill);
}

}  // namespace wavecc::core
