#include "driver/single_passes.h"

#include <deque>
#include <utility>

#include "driver/back_end.h"
#include "driver/function_back_end.h"
#include "ir/print.h"
#include "ir/register_limit.h"
#include "opt/pipeline.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::driver {

using ir::Pass;

std::string run_single_passes(std::span<const Pass> list, ir::Module& module, std::vector<machine::Function> functions,
                              const isa::Target& target, unsigned max_registers, ir::PassRunner& passes) {
  std::deque<FunctionBackEnd> selected;
  for (machine::Function& function : functions)
    selected.emplace_back(std::move(function), target, ir::register_limit(ir::Function(), target, max_registers),
                          passes);
  bool is_structured = false;
  for (const Pass pass : list) {
    const bool takes_ir = pass <= Pass::Select;
    if (takes_ir != selected.empty() || (is_structured && pass < Pass::Select) ||
        info(pass).level == ir::PassInfo::Level::Program)
      throw InputError(
          formatted("'{}' cannot run by itself at this stage; --list-passes gives the order", info(pass).name));
    if (pass < Pass::Structure) {
      opt::run_alone(pass, module, target, passes);
    } else if (takes_ir && !std::exchange(is_structured, true)) {
      // Selection takes nothing else, so it brings these along.
      for (const Pass needed : {Pass::ChooseTarget, Pass::Reducible, Pass::LoopForm, Pass::DeadSymbols})
        opt::run_alone(needed, module, target, passes);
      passes.run(Pass::Structure, ir::IrSubject(module), [&] { simt::bring_into_lockstep(module, target, 1); });
    }
    if (pass == Pass::Select) {
      const isel::ModuleLayout layout(module, target);
      for (const ir::Function& function : module.functions)
        selected.emplace_back(module, function, layout, target, ir::register_limit(function, target, max_registers),
                              passes);
    } else if (!takes_ir) {
      for (FunctionBackEnd& function : selected) function.run(pass);
    }
  }
  std::string text = selected.empty() ? ir::print(module) : "";
  for (const FunctionBackEnd& function : selected) text += function.text();
  return text;
}

}  // namespace wavecc::driver
