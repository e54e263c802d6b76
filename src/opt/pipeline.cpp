#include "opt/pipeline.h"

#include <algorithm>

#include "ir/cfg.h"
#include "ir/loops.h"
#include "ir/queries.h"
#include "ir/verify.h"
#include "opt/expansion.h"
#include "opt/module_passes.h"
#include "opt/passes.h"
#include "support/error.h"
#include "support/threads.h"

namespace wavecc::opt {
namespace {

// Each round of these can only reveal work for the next, so the limits cost no more than missed chances.
constexpr int kMaxPromotionRounds = 6;
constexpr int kMaxUnrollRounds = 8;
constexpr int kMaxTwinRounds = 2;
constexpr int kMaxUnswitchRounds = 2;
constexpr int kMaxStoreRounds = 3;
constexpr uint32_t kSharedAlignment = 16;
constexpr uint32_t kWordAlignment = 4;

using FunctionPass = bool (*)(Function&, const Context&);

FunctionPass body_of(Pass pass) {
  // clang-format off
  switch (pass) {
    case Pass::Reducible:         return make_reducible;
    case Pass::ConstantsInPlace:  return read_constants_in_place;
    case Pass::LoadChoices:       return load_before_choosing;
    case Pass::Promote:           return promote_stack_slots;
    case Pass::Simplify:          return simplify;
    case Pass::DeadCode:          return remove_dead_code;
    case Pass::ControlFlow:       return simplify_control_flow;
    case Pass::IfConvert:         return convert_branches_to_selects;
    case Pass::RecoverPointers:   return recover_pointers;
    case Pass::ExpandThreadState: return expand_thread_state;
    case Pass::LateQuestions:     return answer_late_questions;
    case Pass::Unroll:            return unroll_loops_fully;
    case Pass::SlotPointers:      return index_slot_pointers;
    case Pass::SplitSlots:        return split_off_unindexed;
    case Pass::IndexBySelects:    return index_slots_by_selects;
    case Pass::ShadowSlots:       return shadow_unindexed;
    case Pass::ShareSlots:        return share_stack_slots;
    case Pass::TwinBranches:      return merge_twin_branches;
    case Pass::JoinBranches:      return join_branches;
    case Pass::ExpandCopies:      return expand_bulk_accesses;
    case Pass::AddressSpaces:     return infer_address_spaces;
    case Pass::TwinCounters:      return merge_twin_counters;
    case Pass::Rotate:            return rotate_loops;
    case Pass::RedundantAccesses: return remove_redundant_accesses;
    case Pass::MergeArmStores:    return merge_arm_stores;
    case Pass::ExpandProducts:    return expand_warp_products;
    case Pass::ExpandAtomics:     return expand_private_atomics;
    case Pass::ExpandDivision:    return expand_division;
    case Pass::ExpandWide:        return expand_wide_operations;
    case Pass::Hoist:             return hoist_invariants;
    case Pass::Unswitch:          return unswitch_loops;
    case Pass::VersionLoops:      return version_loops;
    case Pass::SinkStores:        return sink_stores;
    case Pass::BitLoops:          return count_bit_loops;
    case Pass::IdleLoops:         return remove_idle_loops;
    case Pass::UnrollPartly:      return unroll_loops_partly;
    case Pass::NarrowAddresses:   return narrow_addresses;
    case Pass::AddressOffsets:    return expose_address_offsets;
    case Pass::ReusePastStores:   return reuse_past_stores;
    case Pass::Fuse:              return fuse_multiply_adds;
    case Pass::ReduceStrength:    return reduce_strength;
    case Pass::MergeAccesses:     return merge_accesses;
    case Pass::Sink:              return sink_into_arms;
    case Pass::OverlapLoads:      return overlap_guarded_loads;
    case Pass::LoopForm:          return canonicalise_loops;
    case Pass::Remake:            return remake_distant_values;
    case Pass::Unclobbered:       return mark_unclobbered_loads;
    default:                      WAVECC_UNREACHABLE("not a pass over a function of IR");
  }
  // clang-format on
}

// The order of the passes over one function.
class FunctionPipeline {
 public:
  FunctionPipeline(const Module& module, Function& function, WatchedTarget target, PassRunner& passes,
                   unsigned max_registers = 0)
      : function_(function),
        context_(module, function, target, max_registers),
        subject_(module, &function),
        passes_(passes) {}

  bool run(Pass pass) {
    const bool changed = passes_.run(pass, subject_, [&] { return body_of(pass)(function_, context_); });
    if (changed && info(pass).keeps != PassInfo::Keeps::Values) context_.analyses.forget_values();
    return changed;
  }

  // A slot can be promoted once the slots that held its address have been, and its indices have been folded.
  void tidy(unsigned level) {
    promote();
    clean();
    if (function_.has_integer_addresses && run(Pass::RecoverPointers)) clean();
    for (int round = 0; round < kMaxPromotionRounds && (promote() || run(Pass::LoadChoices)); ++round) clean();
    if (level > 0 && function_.blocks.size() > 1 && run(Pass::IfConvert)) {
      clean();
      // A choice between two locals that was a phi may be a select now, and its loads can be anywhere.
      if (!function_.stack_slots.empty() && run(Pass::LoadChoices) && promote()) clean();
    }
    auto is_indirect_call = [&](const Instruction& call) {
      return call.op == Op::Call && function_[call.operands[0]].op != Op::FunctionAddress;
    };
    if (contains(function_, is_indirect_call) && run(Pass::RedundantAccesses)) clean();
  }

  void finish(unsigned level) {
    if (run({Pass::ExpandThreadState, Pass::LateQuestions})) tidy(level);
    if (level > 0) unroll_and_promote(level);
    if (run(Pass::ShareSlots)) clean();
    level == 0 ? legalise() : optimise_and_legalise();
  }

 private:
  // Runs them all, and gives whether any changed something.
  bool run(std::initializer_list<Pass> passes) {
    bool changed = false;
    for (const Pass pass : passes) changed |= run(pass);
    return changed;
  }

  void clean() { run({Pass::Simplify, Pass::DeadCode, Pass::ControlFlow}); }
  bool promote() { return !function_.stack_slots.empty() && run({Pass::ConstantsInPlace, Pass::Promote}); }

  bool has_loops() const {
    for (BlockId block = 0; block < function_.blocks.size(); ++block)
      for (const BlockId successor : function_.blocks[block].successors)
        if (successor <= block) return true;
    return false;
  }

  bool has_loop_with_arms() const {
    return std::ranges::any_of(context_.analyses.loops().loops(),
                               [](const Loop& loop) { return loop.blocks.size() > 3; });
  }

  void unroll_and_promote(unsigned level) {
    for (int round = 0; round < kMaxUnrollRounds && has_loops() && run(Pass::Unroll); ++round) {
      run(Pass::ControlFlow);
      tidy(level);
    }
    if (function_.stack_slots.empty()) return;
    if (run(Pass::SlotPointers)) clean();
    if (run(Pass::SplitSlots)) tidy(level);
    if (run(Pass::IndexBySelects)) tidy(level);
    if (run(Pass::ShadowSlots)) {
      // With its fields in registers, more is known of the indices, which are often among them.
      tidy(level);
      if (run(Pass::SplitSlots)) tidy(level);
    }
    // An array that is no longer read must go before it comes to share a slot with one that is.
    if (!function_.stack_slots.empty() && run(Pass::RedundantAccesses)) clean();
  }

  void optimise_and_legalise() {
    for (int round = 0; round < kMaxTwinRounds && run(Pass::TwinBranches); ++round) {
      run(Pass::DeadCode);
      run(Pass::ControlFlow);
      clean();
    }
    bool changed = run({Pass::JoinBranches, Pass::ExpandCopies});
    const bool asks_space = contains(function_, [](const Instruction& each) { return each.op == Op::IsInSpace; });
    if (run(Pass::AddressSpaces) && asks_space) {
      clean();
      changed = true;
    }
    if (has_loops() && run(Pass::TwinCounters)) clean();
    if (has_loops()) changed |= run(Pass::Rotate);
    changed |= run(Pass::RedundantAccesses);
    // A value that is clamped where it lies is loaded again after each bound.
    for (int round = 0; round < kMaxStoreRounds && run(Pass::MergeArmStores); ++round) {
      clean();
      changed = run(Pass::RedundantAccesses);
    }
    if (changed) clean();
    if (run({Pass::ExpandProducts, Pass::ExpandAtomics, Pass::ExpandDivision, Pass::ExpandWide})) clean();
    if (has_loops()) {
      // What came from different arms may now be the same.
      if (run(Pass::Hoist)) {
        if (has_loop_with_arms()) run(Pass::Simplify);
        run(Pass::ControlFlow);
      }
      for (int round = 0; round < kMaxUnswitchRounds && run(Pass::Unswitch); ++round) {
        clean();
        run(Pass::Hoist);
      }
      if (run(Pass::VersionLoops)) {
        clean();
        run(Pass::Hoist);
      }
      if (run({Pass::SinkStores, Pass::BitLoops, Pass::IdleLoops})) clean();
      if (run(Pass::UnrollPartly)) clean();
    }
    if (run(Pass::NarrowAddresses)) run(Pass::Simplify);
    if (run(Pass::AddressOffsets)) run(Pass::Simplify);
    run(Pass::DeadCode);
    changed = run(Pass::ReusePastStores);
    run(Pass::Fuse);
    if (has_loops()) changed |= run({Pass::Hoist, Pass::ReduceStrength});
    if (run(Pass::MergeAccesses) || changed) run(Pass::Simplify);
    run({Pass::DeadCode, Pass::ControlFlow});
    run({Pass::Sink, Pass::OverlapLoads, Pass::LoopForm, Pass::Remake, Pass::Unclobbered});
  }

  void legalise() {
    run({Pass::ExpandCopies, Pass::AddressSpaces, Pass::ExpandProducts, Pass::ExpandAtomics, Pass::ExpandDivision,
         Pass::ExpandWide, Pass::NarrowAddresses, Pass::Fuse});
    clean();
    run(Pass::LoopForm);
  }

  Function& function_;
  const Context context_;
  const IrSubject subject_;
  PassRunner& passes_;
};

// Wide shared accesses need their natural alignment. Scalars gain nothing by it, so they are left to pack. The scalar
// unit reads the other variables in whole words.
void align_variables(Module& module) {
  for (Global& global : module.globals) {
    if (global.space != AddressSpace::Shared) global.alignment = std::max(global.alignment, kWordAlignment);
    if (global.space == AddressSpace::Shared && (global.is_dynamic_shared || global.size % kSharedAlignment == 0))
      global.alignment = std::max(global.alignment, kSharedAlignment);
  }
}

// The other passes that it needs are run in between, so it is reported for each function that it has worked on.
void inline_and_tidy(Module& module, WatchedTarget target, PassRunner& passes, const Options& options) {
  mark_for_inlining(module);
  inline_calls(
      module, options.line_info,
      [&](Function& function) {
        remove_unreachable_blocks(function);
        FunctionPipeline(module, function, target, passes).run(Pass::Reducible);
      },
      [&](Function& function) {
        passes.run(Pass::Inline, IrSubject(module, &function), [] {});
        FunctionPipeline(module, function, target, passes).tidy(options.level);
      });
}

bool reads_clock(const Function& function) {
  return contains(function, [](const Instruction& instruction) { return instruction.op == Op::Clock; });
}

}  // namespace

TargetDependence optimise(Module& module, const isa::Target& target, PassRunner& passes, const Options& options) {
  if (passes.verifies()) verify(module);
  TargetDependence dependence;
  passes.run(Pass::ChooseTarget, IrSubject(module), [&] { dependence.answers = choose_target(module, target); });
  std::atomic<bool> was_seen = false;
  const WatchedTarget watched(target, &was_seen);
  align_variables(module);
  inline_and_tidy(module, watched, passes, options);
  // After inlining, no pass looks at another function.
  const std::vector<uint8_t> is_live = find_live_functions(module);
  for_each_in_parallel(is_live.size(), passes.is_watching() ? 1 : options.threads, [&](size_t index) {
    if (is_live[index] && module.functions[index].is_defined())
      FunctionPipeline(module, module.functions[index], watched, passes, options.max_registers).finish(options.level);
  });
  passes.run(Pass::DeadSymbols, IrSubject(module), [&] { remove_dead_symbols(module); });
  passes.run(Pass::ScaleClocks, IrSubject(module), [&] {
    if (std::ranges::any_of(module.functions, reads_clock)) scale_shader_clocks(module, watched);
  });
  dependence.is_total = was_seen;
  return dependence;
}

void run_alone(Pass pass, Module& module, const isa::Target& target, PassRunner& passes) {
  const IrSubject whole(module);
  switch (pass) {
    case Pass::ChooseTarget:
      return void(passes.run(pass, whole, [&] { choose_target(module, target); }));
    case Pass::Inline:
      return inline_and_tidy(module, target, passes, {.level = 0});
    case Pass::DeadSymbols:
      return void(passes.run(pass, whole, [&] { remove_dead_symbols(module); }));
    case Pass::ScaleClocks:
      return void(passes.run(pass, whole, [&] { scale_shader_clocks(module, target); }));
    default:
      WAVECC_ASSERT(info(pass).level == PassInfo::Level::Function);
  }
  for (Function& function : module.functions) {
    if (!function.is_defined()) continue;
    remove_unreachable_blocks(function);
    FunctionPipeline(module, function, target, passes).run(pass);
  }
}

}  // namespace wavecc::opt
