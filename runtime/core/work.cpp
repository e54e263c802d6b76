// Hands each kind of work to a stream.
#include "runtime/core/work.h"

#include <utility>

#include "runtime/core/capture.h"
#include "runtime/core/conditions.h"
#include "runtime/core/graph.h"
#include "runtime/core/host_atomics.h"
#include "runtime/core/ipc_event.h"
#include "runtime/core/nested_launches.h"
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"

namespace wavecc::core {
namespace {

// Moving this much takes about as long as waking another thread.
constexpr size_t kQuickTransferBytes = 64 << 10;
// Beyond this much pinned memory for copies that have yet to run, the caller waits, as CUDA allows.
constexpr size_t kMaxStagedBytes = 64 << 20;

bool is_on_host(const Copy& copy) {
  return copy.destination.residence != Residence::Device && copy.source.residence != Residence::Device;
}

// Whether the stream's GPU can do it with no help from the host.
bool suits_gpu(Stream& stream, const Copy& copy) {
  return !is_on_host(copy) && reaches(stream.gpu(), copy.destination) && reaches(stream.gpu(), copy.source);
}

// Whether it could, if the pageable end were in the staging pool.
bool suits_staging_pool(Stream& stream, const Copy& copy, Place Copy::* pageable) {
  const Place& other = pageable == &Copy::source ? copy.destination : copy.source;
  return (copy.*pageable).residence == Residence::Pageable && other.residence == Residence::Device &&
         reaches(stream.gpu(), other) && volume(copy.extent) <= Pool::kLargestPooledBytes;
}

class Enqueuer {
 public:
  explicit Enqueuer(Stream& stream) : stream_(stream) {}

  void operator()(KernelLaunch& kernel) const {
    if (!kernel.launch.kernel->may_lose_atomics) return launch(kernel);
    launch_unless_atomics_may_be_lost(stream_, *kernel.launch.kernel, [&] { launch(kernel); });
  }

  void operator()(const Copy& copy) const {
    if (volume(copy.extent) == 0) return;
    watch_copy(copy);
    if (suits_gpu(stream_, copy)) {
      stream_.copy(box_of(copy));
      if (copy.staged) stream_.keep(copy.staged);
    } else if (is_on_host(copy) && volume(copy.extent) <= kQuickTransferBytes) {
      stream_.run_quickly(by_host(copy));
    } else {
      stream_.run(by_host(copy));
    }
  }

  void operator()(const Fill& fill) const {
    if (volume(fill.extent) == 0) return;
    reaches(stream_.gpu(), fill.destination) ? stream_.fill(box_of(fill)) : stream_.run(by_host(fill));
  }

  void operator()(const cudaHostNodeParams& host) const {
    stream_.run(unless_faulted([host] { host.fn(host.userData); }));
  }

  void operator()(const ChildGraph& child) const { child.graph->enqueue_in(stream_); }
  void operator()(const Nothing&) const {}
  void operator()(Conditional& conditional) const { enqueue_conditional(stream_, std::move(conditional)); }

  void operator()(const EventWait& wait) const {
    if (std::shared_ptr<Completion> completion = wait.event->completion()) stream_.wait_for(std::move(completion));
  }

  void operator()(const EventRecord& record) const { record.event->record(stream_); }
  void operator()(const MemoryAllocation& memory) const { runtime().memory().add(memory.allocation); }

  void operator()(const MemoryRelease& memory) const {
    runtime().memory().take(memory.allocation.start, {memory.allocation.kind});
    stream_.keep(memory.allocation.block);
  }

 private:
  void launch(KernelLaunch& kernel) const {
    if (kernel.launch.kernel->launch_queue_variable) return launch_with_descendants(stream_, std::move(kernel));
    if (kernel.is_cooperative) return stream_.launch_cooperative(std::move(kernel.launch));
    stream_.launch(std::move(kernel.launch));
  }

  std::function<void()> unless_faulted(std::function<void()> action) const {
    return [&device = stream_.context().device(), action = std::move(action)] {
      if (device.fault() == hsa::Fault::None) action();
    };
  }

  // If another GPU's fault prevents it, this one must not go on as though it had been done.
  template <typename Transfer>
  std::function<void()> by_host(const Transfer& what) const {
    return unless_faulted([&device = stream_.gpu().device(), what] {
      try {
        perform(what);
      } catch (const Failure&) {
        device.record_fault(hsa::Fault::Other);
      }
    });
  }

  Stream& stream_;
};

}  // namespace

std::shared_ptr<Completion> Event::completion() const {
  if (shared_) return shared_->completion(context_);
  const std::lock_guard lock(mutex_);
  return completion_;
}

void Event::record(Stream& stream) {
  if (shared_) return shared_->record(stream);
  std::shared_ptr<Completion> completion =
      stream.mark((flags_ & cudaEventDisableTiming) != 0 ? Timing::Untimed : Timing::Timed);
  const std::lock_guard lock(mutex_);
  completion_ = std::move(completion);
}

cudaGraphNodeType type_of(const Work& work) {
  constexpr cudaGraphNodeType kTypes[std::variant_size_v<Work>] = {
      cudaGraphNodeTypeKernel,   cudaGraphNodeTypeMemcpy,  cudaGraphNodeTypeMemset,     cudaGraphNodeTypeHost,
      cudaGraphNodeTypeGraph,    cudaGraphNodeTypeEmpty,   cudaGraphNodeTypeWaitEvent,  cudaGraphNodeTypeEventRecord,
      cudaGraphNodeTypeMemAlloc, cudaGraphNodeTypeMemFree, cudaGraphNodeTypeConditional};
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

void stage_source(Stream& stream, Copy& copy) {
  const Place source = stage(stream.gpu(), copy, &Copy::source);
  perform(Copy{copy.source, source, copy.extent});
}

// A copy that the stream can take is waited for together with the work before it.
void copy_on_this_thread(Stream& stream, Copy copy) {
  watch_copy(copy);
  const bool is_download = suits_staging_pool(stream, copy, &Copy::destination);
  const bool is_upload = suits_staging_pool(stream, copy, &Copy::source);
  if (!is_download && !is_upload && !suits_gpu(stream, copy)) {
    if (!stream.context().is_legacy(stream)) order(stream);
    synchronize(stream);
    return perform(copy);
  }
  captures().forbid(stream, cudaErrorStreamCaptureUnsupported);
  order(stream);
  if (is_upload) {
    stream.wait_for_host_work();  // A callback may write the source.
    stage_source(stream, copy);
  }
  const Place destination = is_download ? stage(stream.gpu(), copy, &Copy::destination) : copy.destination;
  stream.copy(box_of(copy));
  stream.wait();
  stream.context().finish_waiting();
  if (is_download) perform(Copy{destination, copy.destination, copy.extent});
}

}  // namespace

void copy_and_wait(const Copy& copy) { copy_on_this_thread(*find_stream(nullptr), copy); }

// On return a pageable source has been read, and a pageable destination has been written.
void copy_in_stream(cudaStream_t handle, Copy copy) {
  const std::shared_ptr<Stream> stream = find_stream(handle);
  const bool is_pageable =
      copy.source.residence == Residence::Pageable || copy.destination.residence == Residence::Pageable;
  if (is_pageable && !captures().is_capturing(*stream)) {
    if (!suits_staging_pool(*stream, copy, &Copy::source) ||
        stream->gpu().staging_pool().reserved_bytes() > kMaxStagedBytes)
      return copy_on_this_thread(*stream, copy);
    stage_source(*stream, copy);
  }
  submit(*stream, std::move(copy));
}

// CUDA lets this return early for device memory. Programs then use that memory from non-blocking streams, and get away
// with it there because the fill has already started; so here it is complete on return unless the stream is busy.
void fill_in_default_stream(const Fill& fill) {
  const std::shared_ptr<Stream> stream = find_stream(nullptr);
  if (captures().is_capturing(*stream)) return submit(*stream, fill);
  order(*stream);
  const bool may_return_early = fill.destination.residence == Residence::Device && !stream->is_idle();
  enqueue(*stream, fill);
  if (!may_return_early) synchronize(*stream);
}

// A prefetch is a hint, so a graph does without it. A managed variable is pinned where it is.
void prefetch(Stream& stream, const Allocation& allocation, std::span<const std::byte> memory,
              const hsa::Device* destination) {
  if (!stream.gpu().device().platform().can_move_pages() || allocation.kind != MemoryKind::Managed || memory.empty() ||
      captures().is_capturing(stream))
    return;
  order(stream);
  stream.prefetch(memory, destination);
}

}  // namespace wavecc::core
