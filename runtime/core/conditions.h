// The conditions of graphs' conditional nodes. Kernels set them in host memory, and the stream's thread chooses what
// runs.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/core/work.h"
#include "runtime/hsa/platform.h"
#include "wavecc/graph_condition.h"

namespace wavecc::core {

class Condition {
 public:
  explicit Condition(std::optional<unsigned> value_at_launch);

  cudaGraphConditionalHandle handle() const { return reinterpret_cast<uintptr_t>(memory_.get()); }
  unsigned value() const { return shared().value; }
  // At the start of a launch. What kernels then store through this handle goes to `successor`, which may be this.
  void lead_to(const Condition& successor) const;
  void assign_default() const;

  bool has_node = false;
  std::weak_ptr<Stream> last_stream;  // Under the lock that `start_conditions` takes.

 private:
  __wavecc_graph_condition_1& shared() const { return *reinterpret_cast<__wavecc_graph_condition_1*>(memory_.get()); }

  const hsa::Buffer memory_;
  const std::optional<unsigned> value_at_launch_;
};

using Conditions = std::vector<std::shared_ptr<Condition>>;

// Begins a launch of a graph that was instantiated with the conditions `first`, and whose updates have put `current` in
// their places. Kernels may hold either's handles. Other graphs may have the same conditions, so their launches take
// turns: keep the lock until all of this one is in the stream.
[[nodiscard]] std::unique_lock<std::mutex> start_conditions(const std::shared_ptr<Stream>& stream,
                                                            const Conditions& first, const Conditions& current);

void enqueue_conditional(Stream& stream, Conditional conditional);

}  // namespace wavecc::core
