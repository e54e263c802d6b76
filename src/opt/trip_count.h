// Finds how many times a loop runs.
#pragma once

#include <optional>
#include <span>

#include "ir/loops.h"
#include "ir/value_facts.h"
#include "opt/passes.h"

namespace wavecc::opt {

// The header runs at most `trips` times: on the last of them, if not sooner by another way, `exiting` leaves.
struct TripBound {
  uint32_t trips = 0;
  BlockId exiting = kNoBlock;
  bool is_exact = false;  // no thread leaves sooner
};

// Steps through the loop with whatever values are known, for up to `limit` trips.
std::optional<TripBound> bound_trips(const Function& function, const Module& module, const Dominators& dominators,
                                     const LoopForest& loops, LoopId loop, uint32_t limit,
                                     std::optional<ValueFacts>& facts);

// A loop whose one exit is a test in its latch, `counter + stride < limit`, where only the counter changes.
// A counter that falls has a constant stride.
struct CountedLoop {
  Value counter;  // a phi
  Value start;
  Value next;
  Value limit;
  Value stride;
  int64_t step = 0;           // the stride if that is a constant. Its sign says whether the counter rises or falls
  Op order = Op::SignedLess;  // or UnsignedLess
  bool includes_limit = false;
  BlockId exit = kNoBlock;
};

// The limit may be one of the loop's own instructions if it is among those that the caller knows to be `fixed`.
std::optional<CountedLoop> match_counted_loop(const Function& function, const LoopForest& loops, LoopId loop,
                                              std::span<const Value> fixed = {});

}  // namespace wavecc::opt
