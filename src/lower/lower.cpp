// Finds the roots from which lowering starts.
#include "lower/lower.h"

#include "lower/symbols.h"
#include "sema/unit.h"

namespace wavecc::lower {

ir::Module lower(sema::Unit& unit, const Options& options, const ExtraRoots& extra) {
  Symbols symbols(unit, options);
  for (sema::Function* kernel : unit.kernels()) symbols.export_function(*kernel);
  for (sema::Function* kernel : extra.kernels) symbols.export_function(*kernel);
  if (options.is_relocatable) {
    for (sema::Function* function : unit.exported_functions()) symbols.export_function(*function);
  }
  const auto add_variable = [&](sema::Variable& variable) {
    if (unit.require_definition(variable) && !variable.is_extern) symbols.variable(variable, variable.location);
  };
  for (sema::Variable* variable : unit.device_variables()) add_variable(*variable);
  for (sema::Variable* variable : extra.variables) add_variable(*variable);
  std::vector<uint32_t> routines(extra.routines.size());
  for (size_t index = 0; index < routines.size(); ++index)
    routines[index] = symbols.function({&symbols.routine(extra.routines[index])}, {});
  ir::Module module = symbols.finish();
  for (size_t index = 0; index < routines.size(); ++index) {
    module.functions[routines[index]].name = extra.routines[index];
    module.functions[routines[index]].linkage = ir::Linkage::Shareable;
  }
  return module;
}

}  // namespace wavecc::lower
