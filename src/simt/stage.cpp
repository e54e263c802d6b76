#include "simt/stage.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "elf/launch_protocol.h"
#include "ir/assembly.h"
#include "ir/call_graph.h"
#include "ir/cfg.h"
#include "opt/module_passes.h"
#include "simt/atomics.h"
#include "simt/block_tickets.h"
#include "simt/calls.h"
#include "simt/collectives.h"
#include "simt/flags.h"
#include "simt/flat_accesses.h"
#include "simt/general_form.h"
#include "simt/large_shared.h"
#include "simt/lock_turns.h"
#include "simt/named_barriers.h"
#include "simt/prepare_calls.h"
#include "simt/quad_products.h"
#include "simt/structure.h"
#include "support/threads.h"

namespace wavecc::simt {
namespace {

using ir::Op;
using ir::Value;

static_assert(elf::kRegularRowThreads == ir::kWarpSize && elf::kMaxRegularBlocks == ir::kMaxRegularBlocks);

// Our runtime launches the variant instead. Under another launcher, this is an error and not a wrong result.
void refuse_irregular_launches(ir::Function& kernel) {
  prepend(kernel, [](Writer& out) {
    const Value odd_threads = out.binary(Op::And, out.word(Op::BlockSize), ir::kWarpSize - 1);
    const Value last_block = out.binary(Op::Subtract, out.word(Op::GridSize), 1);
    const Value excess_blocks = out.binary(Op::And, last_block, -uint64_t{ir::kMaxRegularBlocks});
    out.when(out.unequal(out.binary(Op::Or, odd_threads, excess_blocks), 0),
             [&] { out.emit(Op::Trap, ir::Type::Void); });
  });
}

// These name no threads to wait for: they take the lanes that lockstep brings, as under hipcc. The general form would
// let some of those run ahead.
bool relies_on_lockstep(const ir::Function& function) {
  return std::ranges::any_of(function.blocks, [&](const ir::Block& block) {
    return std::ranges::any_of(block.body, [&](Value value) {
      const ir::Instruction& instruction = function[value];
      return instruction.op == Op::WaveBallot || instruction.op == Op::WaveShuffle ||
             (ir::is_assembly(instruction.op) && ir::assembly_numbered(instruction.immediate).spans_lanes());
    });
  });
}

class Stage {
 public:
  Stage(ir::Module& module, const isa::Target& target, unsigned threads)
      : module_(module), target_(target), threads_(threads) {}

  GeneralForms run() {
    expand_named_barriers(module_);
    for_each_function(structure_control_flow);
    choose_forms();
    keep_atomics_from_scratch(module_);
    lower_atomics(module_, target_);
    add_large_shared_variants();
    if (!forms_.empty() || has_variants_) opt::remove_dead_symbols(module_);
    guard_recursion();
    for_each_function([&](ir::Function& function) { expand_quad_products(function, target_); });
    if (target_.family->strict_segments) for_each_function(keep_wide_accesses_from_scratch);
    prepare_calls(module_);
    for (ir::Function& function : module_.functions)
      if (function.needs_tickets) number_blocks_as_they_start(module_, function, target_);
    return std::move(forms_);
  }

 private:
  void for_each_function(const std::function<void(ir::Function&)>& work) {
    for_each_in_parallel(module_.functions.size(), threads_, [&](size_t index) {
      if (module_.functions[index].is_defined()) work(module_.functions[index]);
    });
  }

  // A kernel that is proved only for regular launches keeps its lockstep code, and gets a variant for the others.
  void choose_forms() {
    const ir::CallGraph calls(module_);
    const Waits waits(module_, calls);
    const auto count = static_cast<uint32_t>(module_.functions.size());
    auto keeps_step = [&](uint32_t index) {
      return std::ranges::any_of(calls.reachable_from(index),
                                 [&](uint32_t reached) { return relies_on_lockstep(module_.functions[reached]); });
    };
    for (uint32_t index = 0; index < count && target_.wave_size > ir::kWarpSize; ++index) {
      if ((waits.of_function(index) & kWaitsInLoop) != 0 && !keeps_step(index))
        let_warps_take_turns_at_locks(module_.functions[index], waits);
    }
    pause_before_flags(module_, calls, waits);
    const auto conflicts = find_conflicts(module_, calls, waits, target_.wave_size, ir::LaunchShape::Any);
    std::vector<uint32_t> doubtful;
    if (target_.features.several_dies) mark_waiting_kernels(waits);
    for (uint32_t index = 0; index < count; ++index) {
      if (module_.functions[index].is_kernel && conflicts[index] && !keeps_step(index)) doubtful.push_back(index);
    }
    const auto regular_conflicts =
        doubtful.empty() ? conflicts
                         : find_conflicts(module_, calls, waits, target_.wave_size, ir::LaunchShape::Regular);

    std::vector<GeneralKernel> general(doubtful.size());
    for_each_in_parallel(doubtful.size(), threads_, [&](size_t position) {
      const uint32_t index = doubtful[position];
      general[position] = write_general_form(module_, index, conflicts[index]->block, calls, waits);
    });
    for (size_t position = 0; position < doubtful.size(); ++position) {
      const uint32_t index = doubtful[position];
      ir::Function& function = general[position].function;
      if (!regular_conflicts[index]) function.name += elf::kAnyShapeSuffix;
      forms_[function.name] = {regular_conflicts[index].value_or(*conflicts[index]),
                               general[position].thread_stack_bytes};
      if (regular_conflicts[index]) {
        module_.functions[index] = std::move(function);
      } else {
        refuse_irregular_launches(module_.functions[index]);
        any_shape_variants_[index] = module_.functions.size();
        module_.functions.push_back(std::move(function));
      }
    }
    for_each_in_parallel(module_.functions.size(), threads_, [&](size_t index) {
      if (index < count && (waits.of_function(index) & kAnyWait) == 0) return;
      lower_syncs_in_lockstep(module_.functions[index]);
      opt::remove_dead_code(module_.functions[index], {module_, module_.functions[index], target_});
    });
  }

  void mark_waiting_kernels(const Waits& waits) {
    for (uint32_t index = 0; index < module_.functions.size(); ++index) {
      ir::Function& function = module_.functions[index];
      function.needs_tickets = function.is_kernel && (waits.of_function(index) & kWaitsInLoop) != 0;
    }
  }

  void add_large_shared_variants() {
    if (std::ranges::none_of(module_.globals, &ir::Global::is_dynamic_shared)) return;
    LargeShared large_shared(module_);
    const auto count = static_cast<uint32_t>(module_.functions.size());
    for (uint32_t index = 0; index < count; ++index) {
      const std::string name = module_.functions[index].name;
      if (!module_.functions[index].is_kernel || elf::is_variant(name) || !large_shared.may_need_variant(index))
        continue;
      const uint32_t source = any_shape_variants_.contains(index) ? any_shape_variants_[index] : index;
      const std::string variant_name = name + std::string(elf::kLargeSharedSuffix);
      if (const auto form = forms_.find(module_.functions[source].name); form != forms_.end())
        forms_.emplace(variant_name, GeneralForm(form->second));
      large_shared.add_variant(source, variant_name);
      has_variants_ = true;
    }
  }

  // The hardware does not check accesses to scratch memory, so a stack that overflowed would overwrite another wave's.
  void guard_recursion() {
    if (std::ranges::all_of(module_.functions, &ir::Function::is_kernel)) return;
    const ir::CallGraph calls(module_);
    for (uint32_t index = 0; index < module_.functions.size(); ++index) {
      if (!calls.is_recursive(index)) continue;
      prepend(module_.functions[index], [](Writer& out) {
        out.when(out.emit(Op::IsStackFull, ir::Type::I1), [&] { write_stack_overflow(out); });
      });
    }
  }

  ir::Module& module_;
  const isa::Target& target_;
  unsigned threads_;
  GeneralForms forms_;
  std::unordered_map<uint32_t, uint32_t> any_shape_variants_;  // by kernel
  bool has_variants_ = false;
};

}  // namespace

GeneralForms bring_into_lockstep(ir::Module& module, const isa::Target& target, unsigned threads) {
  return Stage(module, target, threads).run();
}

}  // namespace wavecc::simt
