#include "driver/back_end.h"

#include <algorithm>
#include <span>
#include <utility>

#include "driver/function_back_end.h"
#include "ir/register_limit.h"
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
  BackEnd(ir::Module& module, const TargetKin& kin, ir::PassRunner& passes, const BackEndOptions& options,
          simt::GeneralForms forms)
      : module_(module),
        kin_(kin),
        passes_(passes),
        options_(options),
        forms_(std::move(forms)),
        layout_(module, kin.common) {}

  std::vector<BackEndResult> run() {
    const size_t functions = module_.functions.size();
    std::vector<Draft> drafts;
    for (const Twins& twins : kin_.twins) {
      drafts.push_back({twins, passes_, layout_.start_program(), std::vector<machine::Resources>(functions),
                        register_limits(twins.common)});
      drafts.back().program.functions.resize(functions);
    }
    for_each_in_parallel(functions, passes_.is_watching() ? 1 : options_.threads, [&](size_t index) {
      FunctionBackEnd selected(module_, module_.functions[index], layout_, kin_.common, /*limit=*/{}, passes_);
      for (Draft& draft : std::span(drafts).first(drafts.size() - 1)) allocate(selected, index, draft);
      allocate(std::move(selected), index, drafts.back());
    });

    std::vector<BackEndResult> results;
    for (Draft& draft : drafts) {
      machine::describe_kernels(module_, layout_.calls(), draft.resources, draft.twins.common, draft.program);
      const std::span members = draft.twins.members;
      for (const isa::Target* target : members.first(members.size() - 1))
        results.push_back(finish(draft.program, *target, draft.passes));
      results.push_back(finish(std::move(draft.program), *members.back(), draft.passes));
    }
    return results;
  }

 private:
  // The program of some twins, on its way.
  struct Draft {
    const Twins& twins;
    ir::PassRunner passes;
    machine::AllocatedProgram program;
    std::vector<machine::Resources> resources;
    std::vector<ir::RegisterLimit> limits;
  };

  // By function. One that is called must suit every kernel that may call it.
  std::vector<ir::RegisterLimit> register_limits(const isa::Target& target) const {
    const unsigned all = target.addressable_vgprs;
    std::vector<ir::RegisterLimit> limits(module_.functions.size(), {all, all, all});
    for (uint32_t index = 0; index < limits.size(); ++index) {
      if (!module_.functions[index].is_kernel) continue;
      limits[index] = ir::register_limit(module_.functions[index], target, options_.max_registers);
      if (layout_.calls().callees(index).empty()) continue;
      for (const uint32_t reached : layout_.calls().reachable_from(index)) limits[reached].keep_within(limits[index]);
    }
    return limits;
  }

  // Matrix instructions and assembly may need more registers at once than a kernel's attributes ask for.
  static machine::PlacedFunction place(FunctionBackEnd selected, ir::RegisterLimit limit, Draft& draft) {
    if (limit.wanted < limit.most) {
      try {
        return FunctionBackEnd(FunctionBackEnd(selected), draft.twins.common, limit, draft.passes).finish();
      } catch (const InputError&) {
        limit.wanted = limit.most;  // any other fault is met again
      }
    }
    return FunctionBackEnd(std::move(selected), draft.twins.common, limit, draft.passes).finish();
  }

  void allocate(FunctionBackEnd selected, size_t index, Draft& draft) const {
    const ir::Function& function = module_.functions[index];
    machine::PlacedFunction placed = place(std::move(selected), draft.limits[index], draft);
    machine::Resources& resources = draft.resources[index] = placed.resources;
    resources.shared_bytes = layout_.shared(function).fixed_bytes;
    resources.reserved_shared_bytes = layout_.shared(function).reserved_bytes;
    resources.reaches_dynamic_shared = layout_.shared(function).has_dynamic;
    if (const auto form = forms_.find(function.name); form != forms_.end())
      resources.thread_stack_bytes = form->second.thread_stack_bytes.value_or(0);
    machine::AllocatedFunction& allocated = draft.program.functions[index];
    allocated.name = function.name;
    allocated.location = function.location;
    allocated.is_kernel = function.is_kernel;
    allocated.blocks = machine::lay_out_branches(std::move(placed.blocks));
  }

  BackEndResult finish(machine::AllocatedProgram program, const isa::Target& target, ir::PassRunner passes) const {
    BackEndResult result;
    result.target = &target;
    result.general_forms = forms_;
    for (const machine::AllocatedFunction& function : program.functions) {
      if (function.is_kernel) result.kernels.push_back(function.metadata);
    }
    machine::FinishedProgram finished = machine::finish(std::move(program), target, passes,
                                                        {.wants_listing = options_.wants_listing,
                                                         .waits_after_each_access = options_.waits_after_each_access,
                                                         .line_info = options_.line_info});
    result.code_object = std::move(finished.code_object);
    result.listing = std::move(finished.listing);
    result.stop = passes.describe_stop();
    return result;
  }

  ir::Module& module_;
  const TargetKin& kin_;
  ir::PassRunner& passes_;
  const BackEndOptions& options_;
  const simt::GeneralForms forms_;
  const isel::ModuleLayout layout_;
};

}  // namespace

std::vector<BackEndResult> run_back_end(ir::Module& module, const TargetKin& kin, ir::PassRunner& passes,
                                        const BackEndOptions& options) {
  require_named_instructions(module, kin.common);
  simt::GeneralForms forms;
  passes.run(ir::Pass::Structure, ir::IrSubject(module),
             [&] { forms = simt::bring_into_lockstep(module, kin.common, options.threads); });
  return BackEnd(module, kin, passes, options, std::move(forms)).run();
}

}  // namespace wavecc::driver
