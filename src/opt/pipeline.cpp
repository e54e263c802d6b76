#include "opt/pipeline.h"

#include <algorithm>
#include <array>

#include "ir/cfg.h"
#include "ir/queries.h"
#include "ir/verify.h"
#include "opt/expansion.h"
#include "opt/module_passes.h"
#include "opt/passes.h"
#include "support/threads.h"

namespace wavecc::opt {
namespace {

using PassFunction = bool (*)(Function&, const Context&);

struct Pass {
  std::string_view name;
  PassFunction run;
};

constexpr Pass kPasses[] = {
    {"reducible", make_reducible},
    {"inline", nullptr},
    {"constants-in-place", read_constants_in_place},
    {"promote", promote_stack_slots},
    {"load-choices", load_before_choosing},
    {"simplify", simplify},
    {"dead-code", remove_dead_code},
    {"control-flow", simplify_control_flow},
    {"if-convert", convert_branches_to_selects},
    {"recover-pointers", recover_pointers},
    {"expand-thread-state", expand_thread_state},
    {"expand-products", expand_warp_products},
    {"dead-symbols", nullptr},
    {"unroll", unroll_loops_fully},
    {"split-slots", split_off_unindexed},
    {"index-by-selects", index_slots_by_selects},
    {"share-slots", share_stack_slots},
    {"expand-copies", expand_bulk_accesses},
    {"address-spaces", infer_address_spaces},
    {"rotate", rotate_loops},
    {"redundant-accesses", remove_redundant_accesses},
    {"expand-atomics", expand_private_atomics},
    {"expand-division", expand_division},
    {"expand-wide", expand_wide_operations},
    {"fuse", fuse_multiply_adds},
    {"hoist", hoist_invariants},
    {"sink-stores", sink_stores},
    {"idle-loops", remove_idle_loops},
    {"reduce-strength", reduce_strength},
    {"unroll-partly", unroll_loops_partly},
    {"narrow-addresses", narrow_addresses},
    {"address-offsets", expose_address_offsets},
    {"merge-accesses", merge_accesses},
    {"merge-arm-stores", merge_arm_stores},
    {"sink", sink_into_arms},
    {"overlap-loads", overlap_guarded_loads},
    {"loop-form", canonicalise_loops},
    {"unclobbered", mark_unclobbered_loads},
};

constexpr auto kPassNames = [] {
  std::array<std::string_view, std::size(kPasses)> names;
  std::ranges::transform(kPasses, names.begin(), &Pass::name);
  return names;
}();

// Each round of these can only reveal work for the next, so the limits cost no more than missed chances.
constexpr int kMaxPromotionRounds = 6;
constexpr int kMaxUnrollRounds = 8;
constexpr uint32_t kSharedAlignment = 16;

class Pipeline {
 public:
  Pipeline(Module& module, const isa::Target& target, const Options& options)
      : module_(module), context_{module, target}, options_(options) {}

  void run() {
    if (options_.verify) verify(module_);
    align_shared_variables();
    mark_for_inlining(module_);
    inline_calls(
        module_,
        [&](Function& function) {
          remove_unreachable_blocks(function);
          run(function, make_reducible);
        },
        [&](Function& function) {
          report("inline", &function);
          tidy(function);
        });
    for_each_live_function([&](Function& function) {
      if (run(function, expand_thread_state)) tidy(function);
      if (options_.level > 0) unroll_and_promote(function);
      if (run(function, share_stack_slots)) clean(function);
      options_.level == 0 ? legalise(function) : optimise_and_legalise(function);
    });
    remove_dead_symbols(module_);
    report("dead-symbols", nullptr);
    scale_shader_clocks(module_, context_.target);
  }

 private:
  // After inlining, no pass looks at another function.
  void for_each_live_function(const std::function<void(Function&)>& work) {
    const std::vector<uint8_t> is_live = find_live_functions(module_);
    for_each_in_parallel(is_live.size(), options_.threads, [&](size_t index) {
      if (is_live[index] && module_.functions[index].is_defined()) work(module_.functions[index]);
    });
  }

  // Wide shared accesses need their natural alignment. Scalars gain nothing by it, so they are left to pack.
  void align_shared_variables() {
    for (Global& global : module_.globals) {
      if (global.space == AddressSpace::Shared && (global.is_dynamic_shared || global.size % kSharedAlignment == 0))
        global.alignment = std::max(global.alignment, kSharedAlignment);
    }
  }

  void report(std::string_view pass, const Function* function) const {
    if (options_.verify) function ? verify(module_, *function) : verify(module_);
    if (options_.after_pass) options_.after_pass(pass, module_, function);
  }

  bool run(Function& function, PassFunction pass) const {
    const bool changed = pass(function, context_);
    if (options_.verify || options_.after_pass) report(std::ranges::find(kPasses, pass, &Pass::run)->name, &function);
    return changed;
  }

  void clean(Function& function) const {
    run(function, simplify);
    run(function, remove_dead_code);
    run(function, simplify_control_flow);
  }

  bool promote(Function& function) const {
    if (function.stack_slots.empty()) return false;
    bool changed = run(function, read_constants_in_place);
    changed |= run(function, promote_stack_slots);
    return changed;
  }

  // A slot can be promoted once the slots that held its address have been, and its indices have been folded.
  void tidy(Function& function) const {
    promote(function);
    clean(function);
    if (options_.has_integer_addresses && run(function, recover_pointers)) clean(function);
    for (int round = 0; round < kMaxPromotionRounds; ++round) {
      if (!promote(function) && !run(function, load_before_choosing)) break;
      clean(function);
    }
    if (options_.level > 0 && function.blocks.size() > 1 && run(function, convert_branches_to_selects)) clean(function);
    auto is_indirect_call = [&](const Instruction& call) {
      return call.op == Op::Call && function[call.operands[0]].op != Op::FunctionAddress;
    };
    if (contains(function, is_indirect_call) && run(function, remove_redundant_accesses)) clean(function);
  }

  static bool has_loops(const Function& function) {
    for (BlockId block = 0; block < function.blocks.size(); ++block)
      for (const BlockId successor : function.blocks[block].successors)
        if (successor <= block) return true;
    return false;
  }

  void unroll_and_promote(Function& function) const {
    for (int round = 0; round < kMaxUnrollRounds && has_loops(function) && run(function, unroll_loops_fully); ++round) {
      run(function, simplify_control_flow);
      tidy(function);
    }
    if (function.stack_slots.empty()) return;
    if (run(function, split_off_unindexed)) tidy(function);
    if (run(function, index_slots_by_selects)) tidy(function);
  }

  void optimise_and_legalise(Function& function) const {
    bool changed = run(function, expand_bulk_accesses);
    run(function, infer_address_spaces);
    if (has_loops(function)) changed |= run(function, rotate_loops);
    changed |= run(function, remove_redundant_accesses);
    changed |= run(function, merge_arm_stores);
    if (changed) clean(function);
    changed = run(function, expand_warp_products);
    changed |= run(function, expand_private_atomics);
    changed |= run(function, expand_division);
    changed |= run(function, expand_wide_operations);
    if (changed) clean(function);
    if (has_loops(function)) {
      run(function, hoist_invariants);
      changed = run(function, sink_stores);
      changed |= run(function, remove_idle_loops);
      if (changed) clean(function);
      if (run(function, unroll_loops_partly)) clean(function);
    }
    if (run(function, narrow_addresses)) run(function, simplify);
    run(function, expose_address_offsets);
    run(function, simplify);
    run(function, remove_dead_code);
    run(function, remove_redundant_accesses);
    run(function, fuse_multiply_adds);
    if (has_loops(function)) {
      run(function, hoist_invariants);
      run(function, reduce_strength);
    }
    run(function, merge_accesses);
    clean(function);
    run(function, sink_into_arms);
    run(function, overlap_guarded_loads);
    run(function, canonicalise_loops);
    run(function, mark_unclobbered_loads);
  }

  void legalise(Function& function) const {
    for (const PassFunction pass : {expand_bulk_accesses, infer_address_spaces, expand_warp_products, expand_private_atomics, expand_division,
                                    expand_wide_operations, narrow_addresses, fuse_multiply_adds})
      run(function, pass);
    clean(function);
    run(function, canonicalise_loops);
  }

  Module& module_;
  const Context context_;
  const Options& options_;
};

}  // namespace

void optimise(Module& module, const isa::Target& target, const Options& options) {
  Pipeline(module, target, options).run();
}

std::span<const std::string_view> pass_names() { return kPassNames; }

}  // namespace wavecc::opt
