// What each thread has chosen: its stack of contexts, its GPU, and what the null stream means.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "runtime/core/context.h"
#include "runtime/core/handle_table.h"

namespace wavecc::core {

// How the call in progress wants its context and its null stream found.
struct CallStyle {
  // The runtime API starts the primary context when it needs one. The driver API wants one to be current.
  bool starts_primary_context = true;
  cudaStream_t default_stream = cudaStreamLegacy;
};

CallStyle& call_style();

// Changes the style of the calls on this thread until the end of the scope.
class InStyle {
 public:
  explicit InStyle(CallStyle style) : earlier_(std::exchange(call_style(), style)) {}
  ~InStyle() { call_style() = earlier_; }
  InStyle(const InStyle&) = delete;
  InStyle& operator=(const InStyle&) = delete;

 private:
  CallStyle earlier_;
};

// Null if the stack is empty. It may have been destroyed.
Context* top_context();
void push_context(Context& context);
Context& pop_context();
void replace_top_context(Context& context);

// The GPU of the top context, or else the one that was last chosen.
int current_device();
void choose_device(int ordinal);

// The context that calls work in. The first also throws the sticky error, if a kernel has failed there.
Context& current_context();
Context& current_context_even_if_faulted();

using Streams = HandleTable<Stream>;

// Also knows the default streams. Throws the sticky error of the stream's GPU.
std::shared_ptr<Stream> find_stream(cudaStream_t handle);

}  // namespace wavecc::core
