#include "driver/back_end.h"

#include <algorithm>
#include <utility>

#include "ir/print.h"
#include "ir/verify.h"
#include "isel/module_layout.h"
#include "isel/select.h"
#include "machine/describe_kernels.h"
#include "machine/finish/finish.h"
#include "machine/passes.h"
#include "machine/placed_function.h"
#include "regalloc/allocate.h"
#include "regalloc/check.h"
#include "regalloc/place.h"
#include "support/threads.h"

namespace wavecc::driver {
namespace {

// nvcc too raises a smaller limit to this.
constexpr unsigned kFewestRegisters = 24;

class BackEnd {
 public:
  BackEnd(ir::Module& module, const isa::Target& target, const BackEndOptions& options, simt::GeneralForms forms)
      : module_(module), target_(target), options_(options), forms_(std::move(forms)), layout_(module, target) {
    for (const ir::Function& function : module.functions) {
      if (function.is_kernel && !layout_.calls().callees(layout_.index_of(function)).empty())
        callee_threads_ = std::max(callee_threads_, function.max_block_threads);
    }
  }

  BackEndResult run() {
    machine::AllocatedProgram program = layout_.start_program();
    std::vector<machine::Resources> resources(module_.functions.size());
    program.functions.resize(resources.size());
    for_each_in_parallel(resources.size(), options_.threads, [&](size_t index) {
      ir::Function& function = module_.functions[index];
      machine::PlacedFunction placed = compile(function);
      resources[index] = placed.resources;
      resources[index].shared_bytes = layout_.shared(function).fixed_bytes;
      resources[index].reserved_shared_bytes = layout_.shared(function).reserved_bytes;
      resources[index].reaches_dynamic_shared = layout_.shared(function).has_dynamic;
      if (const auto form = forms_.find(function.name); form != forms_.end())
        resources[index].thread_stack_bytes = form->second.thread_stack_bytes.value_or(0);
      machine::AllocatedFunction& allocated = program.functions[index];
      allocated.name = function.name;
      allocated.location = function.location;
      allocated.is_kernel = function.is_kernel;
      allocated.blocks = machine::lay_out_branches(std::move(placed.blocks));
    });
    machine::describe_kernels(module_, layout_.calls(), resources, target_, program);

    BackEndResult result;
    result.general_forms = forms_;
    for (const machine::AllocatedFunction& function : program.functions) {
      if (function.is_kernel) result.kernels.push_back(function.metadata);
    }
    machine::FinishedProgram finished = machine::finish(
        std::move(program), target_, {.wants_listing = options_.wants_listing, .line_info = options_.line_info});
    after("finish", [&] { return finished.listing; });
    result.code_object = std::move(finished.code_object);
    result.listing = std::move(finished.listing);
    return result;
  }

 private:
  void after(std::string_view pass, const std::function<std::string()>& text) const {
    if (options_.after_pass) options_.after_pass(pass, text);
  }

  // A called function must suit every kernel that may call it.
  unsigned vgpr_limit(const ir::Function& function) const {
    const unsigned threads = function.is_kernel ? function.max_block_threads : callee_threads_;
    const unsigned limit = machine::vgpr_limit_for_block(target_, threads);
    return options_.max_registers == 0 ? limit : std::min(limit, std::max(options_.max_registers, kFewestRegisters));
  }

  machine::PlacedFunction compile(const ir::Function& source) const {
    const unsigned limit = vgpr_limit(source);
    after("structure", [&] { return ir::print(module_, source); });

    machine::Function function = isel::select_instructions(module_, source, layout_, target_);
    auto text = [&] { return machine::to_text(function); };
    machine::remove_dead_code(function);
    after("select", text);
    machine::fold_lane_moves(function, target_);
    machine::pack_float_operations(function, target_);
    machine::schedule(function, target_, limit);
    after("schedule", text);

    const regalloc::Allocation allocation = regalloc::allocate_registers(function, target_, limit);
    after("allocate", text);
    regalloc::check_allocation(function, allocation, target_);
    machine::PlacedFunction placed =
        regalloc::place_registers(function, allocation, layout_.frame_alignment(), target_);
    machine::shrink_instructions(placed, target_);
    after("place", text);
    return placed;
  }

  ir::Module& module_;
  const isa::Target& target_;
  const BackEndOptions& options_;
  const simt::GeneralForms forms_;
  const isel::ModuleLayout layout_;
  unsigned callee_threads_ = 1;
};

}  // namespace

BackEndResult run_back_end(ir::Module& module, const isa::Target& target, const BackEndOptions& options) {
  simt::GeneralForms forms = simt::bring_into_lockstep(module, target, options.threads);
  if (options.verifies_ir) ir::verify(module);
  return BackEnd(module, target, options, std::move(forms)).run();
}

std::span<const std::string_view> back_end_pass_names() {
  static constexpr std::string_view kNames[] = {"structure", "select", "schedule", "allocate", "place", "finish"};
  return kNames;
}

}  // namespace wavecc::driver
