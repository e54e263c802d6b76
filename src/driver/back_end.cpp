#include "driver/back_end.h"

#include <algorithm>
#include <utility>

#include "driver/function_back_end.h"
#include "isa/opcode.h"
#include "isel/select.h"
#include "machine/describe_kernels.h"
#include "machine/finish/finish.h"
#include "support/error.h"
#include "support/format.h"
#include "support/threads.h"

namespace wavecc::driver {
namespace {

// Inline assembly and the device library name instructions before there is a target.
void require_named_instructions(const ir::Module& module, const isa::Target& target) {
  for (const ir::Function& function : module.functions) {
    for (const ir::Block& block : function.blocks) {
      for (const ir::Value value : block.body) {
        const ir::Instruction& instruction = function[value];
        const auto op = static_cast<isa::Op>(instruction.immediate);
        if (!ir::names_instruction(instruction.op) || isel::can_select(op, target)) continue;
        throw InputError(formatted("'{}' does not exist on {}", isa::info(op).name, target.name), instruction.location);
      }
    }
  }
}

class BackEnd {
 public:
  BackEnd(ir::Module& module, const isa::Target& target, ir::PassRunner& passes, const BackEndOptions& options,
          simt::GeneralForms forms)
      : module_(module),
        target_(target),
        passes_(passes),
        options_(options),
        forms_(std::move(forms)),
        layout_(module, target) {
    for (const ir::Function& function : module.functions) {
      if (function.is_kernel && !layout_.calls().callees(layout_.index_of(function)).empty())
        callee_threads_ = std::max(callee_threads_, function.max_block_threads);
    }
  }

  BackEndResult run() {
    machine::AllocatedProgram program = layout_.start_program();
    std::vector<machine::Resources> resources(module_.functions.size());
    program.functions.resize(resources.size());
    for_each_in_parallel(resources.size(), passes_.is_watching() ? 1 : options_.threads, [&](size_t index) {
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
    machine::FinishedProgram finished = machine::finish(std::move(program), target_, passes_,
                                                        {.wants_listing = options_.wants_listing,
                                                         .waits_after_each_access = options_.waits_after_each_access,
                                                         .line_info = options_.line_info});
    result.code_object = std::move(finished.code_object);
    result.listing = std::move(finished.listing);
    return result;
  }

 private:
  machine::PlacedFunction compile(const ir::Function& source) const {
    // A called function must suit every kernel that may call it.
    const unsigned threads = source.is_kernel ? source.max_block_threads : callee_threads_;
    const unsigned limit = vgpr_limit(target_, threads, options_.max_registers);
    return FunctionBackEnd(module_, source, layout_, target_, limit, passes_).finish();
  }

  ir::Module& module_;
  const isa::Target& target_;
  ir::PassRunner& passes_;
  const BackEndOptions& options_;
  const simt::GeneralForms forms_;
  const isel::ModuleLayout layout_;
  unsigned callee_threads_ = 1;
};

}  // namespace

BackEndResult run_back_end(ir::Module& module, const isa::Target& target, ir::PassRunner& passes,
                           const BackEndOptions& options) {
  require_named_instructions(module, target);
  simt::GeneralForms forms;
  passes.run(ir::Pass::Structure, ir::IrSubject(module),
             [&] { forms = simt::bring_into_lockstep(module, target, options.threads); });
  return BackEnd(module, target, passes, options, std::move(forms)).run();
}

unsigned vgpr_limit(const isa::Target& target, unsigned block_threads, unsigned max_registers) {
  constexpr unsigned kFewestRegisters = 24;  // nvcc too raises a smaller limit to this
  const unsigned limit = machine::vgpr_limit_for_block(target, block_threads);
  return max_registers == 0 ? limit : std::min(limit, std::max(max_registers, kFewestRegisters));
}

}  // namespace wavecc::driver
