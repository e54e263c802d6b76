// Every pass over one function. Each gives whether it changed anything. Each expects, and leaves, blocks that are all
// reachable and numbered in reverse post-order, so that a loop over them meets a definition before its uses.
#pragma once

#include "ir/ir.h"
#include "opt/analyses.h"
#include "opt/target_dependence.h"

namespace wavecc::opt {

using namespace ir;

// For the passes over one function.
struct Context {
  Context(const Module& whole, const Function& function, WatchedTarget gpu, unsigned registers = 0)
      : module(whole), target(gpu), max_registers(registers), analyses(whole, function) {}

  const Module& module;
  const WatchedTarget target;
  const unsigned max_registers;  // 0 leaves it to the launch bounds
  mutable Analyses analyses;
};

// Values and control flow.
bool simplify(Function& function, const Context& context);
bool remove_dead_code(Function& function, const Context& context);
bool simplify_control_flow(Function& function, const Context& context);
bool convert_branches_to_selects(Function& function, const Context& context);
bool join_branches(Function& function, const Context& context);
bool merge_twin_branches(Function& function, const Context& context);
bool sink_into_arms(Function& function, const Context& context);
bool remake_distant_values(Function& function, const Context& context);
bool make_reducible(Function& function, const Context& context);
bool fuse_multiply_adds(Function& function, const Context& context);

// Stack slots.
bool read_constants_in_place(Function& function, const Context& context);
bool load_before_choosing(Function& function, const Context& context);
bool index_slot_pointers(Function& function, const Context& context);
bool split_off_unindexed(Function& function, const Context& context);
bool index_slots_by_selects(Function& function, const Context& context);
bool shadow_unindexed(Function& function, const Context& context);
bool promote_stack_slots(Function& function, const Context& context);
bool share_stack_slots(Function& function, const Context& context);

// Loops.
bool canonicalise_loops(Function& function, const Context& context);
bool rotate_loops(Function& function, const Context& context);
bool unroll_loops_fully(Function& function, const Context& context);
bool unroll_loops_partly(Function& function, const Context& context);
bool hoist_invariants(Function& function, const Context& context);
bool unswitch_loops(Function& function, const Context& context);
bool version_loops(Function& function, const Context& context);
bool sink_stores(Function& function, const Context& context);
bool merge_twin_counters(Function& function, const Context& context);
bool count_bit_loops(Function& function, const Context& context);
bool remove_idle_loops(Function& function, const Context& context);
bool reduce_strength(Function& function, const Context& context);

// Memory.
bool infer_address_spaces(Function& function, const Context& context);
bool narrow_addresses(Function& function, const Context& context);
bool expose_address_offsets(Function& function, const Context& context);
bool remove_redundant_accesses(Function& function, const Context& context);
bool reuse_past_stores(Function& function, const Context& context);
bool merge_arm_stores(Function& function, const Context& context);
bool overlap_guarded_loads(Function& function, const Context& context);
bool merge_accesses(Function& function, const Context& context);
bool mark_unclobbered_loads(Function& function, const Context& context);
bool recover_pointers(Function& function, const Context& context);

// What the back end has no instructions for.
bool expand_thread_state(Function& function, const Context& context);
bool answer_late_questions(Function& function, const Context& context);
bool expand_warp_products(Function& function, const Context& context);
bool expand_bulk_accesses(Function& function, const Context& context);
bool expand_division(Function& function, const Context& context);
bool expand_wide_operations(Function& function, const Context& context);
bool expand_private_atomics(Function& function, const Context& context);

}  // namespace wavecc::opt
