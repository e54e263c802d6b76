// Runs the bodies of conditional nodes.
#include "runtime/core/conditions.h"

#include <new>
#include <utility>

#include "runtime/core/graph.h"
#include "runtime/core/runtime.h"
#include "support/format.h"

namespace wavecc::core {
namespace {

struct Turns {
  std::mutex mutex;
};

// Null if none is to run.
const ExecutableGraph* chosen_body(const Conditional& conditional) {
  const unsigned value = conditional.condition->value();
  const size_t index = conditional.type == cudaGraphCondTypeSwitch ? value : value != 0 ? 0 : 1;
  return index < conditional.bodies.size() ? conditional.bodies[index].get() : nullptr;
}

// What follows the node is already in `outer`, so the bodies go into a stream of their own.
void run_bodies(Stream& outer, const Conditional& conditional) {
  Stream inner(outer.context(), outer.id(), outer.flags(), outer.priority());
  do {
    const ExecutableGraph* body = chosen_body(conditional);
    if (body == nullptr || outer.gpu().device().fault() != hsa::Fault::None) return;
    try {
      body->enqueue_in(inner);
    } catch (const Failure& failure) {
      inner.wait();
      throw hsa::Error(hsa::ErrorKind::Other, formatted("the body of a conditional node cannot run (error {})",
                                                        static_cast<int>(failure.error)));
    }
    inner.wait();
  } while (conditional.type == cudaGraphCondTypeWhile);
}

}  // namespace

Condition::Condition(std::optional<unsigned> value_at_launch)
    : memory_(runtime().platform().allocate_host(sizeof(__wavecc_graph_condition_1))),
      value_at_launch_(value_at_launch) {
  new (memory_.get()) __wavecc_graph_condition_1();
  lead_to(*this);
}

void Condition::lead_to(const Condition& successor) const { shared().target = &successor.shared().value; }

void Condition::assign_default() const {
  if (value_at_launch_) shared().value = *value_at_launch_;
}

std::unique_lock<std::mutex> start_conditions(const std::shared_ptr<Stream>& stream, const Conditions& first,
                                              const Conditions& current) {
  if (current.empty()) return {};
  std::unique_lock turn(immortal<Turns>().mutex);
  for (const Conditions* conditions : {&first, &current}) {
    for (const std::shared_ptr<Condition>& condition : *conditions)
      if (const std::shared_ptr<Stream> last = std::exchange(condition->last_stream, stream).lock())
        stream->follow(*last);
  }
  stream->run_quickly([first, current] {
    for (size_t index = 0; index < current.size(); ++index) first[index]->lead_to(*current[index]);
    for (const std::shared_ptr<Condition>& condition : current) {
      condition->lead_to(*condition);
      condition->assign_default();
    }
  });
  return turn;
}

void enqueue_conditional(Stream& stream, Conditional conditional) {
  stream.run([&stream, conditional = std::move(conditional)] { run_bodies(stream, conditional); });
}

}  // namespace wavecc::core
