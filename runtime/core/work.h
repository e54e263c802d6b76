// The things that a stream can do. Each is plain data, so that it can be put into a graph instead.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "runtime/core/address_space.h"
#include "runtime/core/handle_table.h"
#include "runtime/core/kernel_launch.h"
#include "runtime/core/transfer.h"

namespace wavecc::core {

class Condition;
class ExecutableGraph;
class SharedEvent;

class Event {
 public:
  Event(Context& context, unsigned flags, std::shared_ptr<SharedEvent> shared = nullptr)
      : context_(context), flags_(flags), shared_(std::move(shared)) {}

  Context& context() const { return context_; }
  unsigned flags() const { return flags_; }
  // Null unless other processes may have it.
  const SharedEvent* shared() const { return shared_.get(); }
  // Of its latest record; null if it has had none.
  std::shared_ptr<Completion> completion() const;
  void record(Stream& stream);

 private:
  Context& context_;
  const unsigned flags_;
  const std::shared_ptr<SharedEvent> shared_;
  mutable std::mutex mutex_;
  std::shared_ptr<Completion> completion_;
};

using Events = HandleTable<Event>;

struct Nothing {};

struct ChildGraph {
  std::shared_ptr<const ExecutableGraph> graph;
};

struct EventWait {
  std::shared_ptr<Event> event;
};

struct EventRecord {
  std::shared_ptr<Event> event;
};

// A graph's allocation has one address for as long as the graph lives, but is the program's only between these two.
struct MemoryAllocation {
  Allocation allocation;
};

struct MemoryRelease {
  Allocation allocation;
};

// Until the graph is instantiated, the bodies are its node's.
struct Conditional {
  std::shared_ptr<Condition> condition;
  cudaGraphConditionalNodeType type = cudaGraphCondTypeIf;
  std::vector<std::shared_ptr<const ExecutableGraph>> bodies = {};
};

using Work = std::variant<KernelLaunch, Copy, Fill, cudaHostNodeParams, ChildGraph, Nothing, EventWait, EventRecord,
                          MemoryAllocation, MemoryRelease, Conditional>;

cudaGraphNodeType type_of(const Work& work);

// Puts it into the stream, or into the graph that the stream is capturing.
void submit(Stream& stream, Work work);
// Never captures, and leaves the default stream's rules to the caller.
void enqueue(Stream& stream, Work work);

// Applies the rules of the legacy default stream, ahead of new work in `stream`.
void order(Stream& stream);
// Waits for the stream as cudaStreamSynchronize does.
void synchronize(Stream& stream);

// cudaMemcpy, and cudaMemcpyAsync with its special rules for pageable memory.
void copy_and_wait(const Copy& copy);
void copy_in_stream(cudaStream_t handle, Copy copy);
// cudaMemset
void fill_in_default_stream(const Fill& fill);
// cudaMemPrefetchAsync, for part of a managed allocation. A null destination is the host.
void prefetch(Stream& stream, const Allocation& allocation, std::span<const std::byte> memory,
              const hsa::Device* destination);

}  // namespace wavecc::core
