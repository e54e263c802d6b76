// Finds the functions and variables that a program can reach, and drops the rest.
#include <vector>

#include "ir/cfg.h"
#include "ir/link.h"
#include "opt/module_passes.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::opt {
namespace {

class Reachability {
 public:
  explicit Reachability(const Module& module) : functions(module.functions.size()), globals(module.globals.size()) {
    for (uint32_t i = 0; i < functions.size(); ++i)
      if (module.functions[i].is_kernel && module.functions[i].is_defined()) mark(/*is_function=*/true, i, {});
    for (uint32_t i = 0; i < globals.size(); ++i)
      if (module.globals[i].is_host_visible && module.globals[i].is_defined) mark(/*is_function=*/false, i, {});
    for (size_t next = 0; next < references.size(); ++next) {
      const Reference reference = references[next];
      if (reference.is_function) {
        scan(module.functions[reference.index]);
        continue;
      }
      const Global& global = module.globals[reference.index];
      for (const PointerInitialiser& pointer : global.pointers)
        mark(pointer.is_function, pointer.target, global.location);
    }
  }

  struct Reference {
    bool is_function;
    uint32_t index;
    SourceLocation location;
  };

  std::vector<uint8_t> functions;
  std::vector<uint8_t> globals;
  std::vector<Reference> references;  // the first to each symbol

 private:
  void mark(bool is_function, uint32_t index, SourceLocation location) {
    uint8_t& is_live = (is_function ? functions : globals)[index];
    if (!is_live) references.push_back({is_function, index, location});
    is_live = 1;
  }

  void scan(const Function& function) {
    for (const Block& block : function.blocks) {
      for (const Value value : block.body) {
        for (const Value operand : function[value].operands) {
          const Instruction& leaf = function[operand];
          if (leaf.op == Op::FunctionAddress || leaf.op == Op::GlobalAddress)
            mark(leaf.op == Op::FunctionAddress, leaf.immediate, function[value].location);
        }
      }
    }
  }
};

// Gives each symbol's new index.
template <typename Symbol>
std::vector<uint32_t> keep_live(std::vector<Symbol>& symbols, const std::vector<uint8_t>& is_live) {
  std::vector<uint32_t> indices(symbols.size());
  std::vector<Symbol> kept;
  for (size_t i = 0; i < symbols.size(); ++i) {
    indices[i] = kept.size();
    if (is_live[i]) kept.push_back(std::move(symbols[i]));
  }
  symbols = std::move(kept);
  return indices;
}

}  // namespace

std::vector<uint8_t> find_live_functions(const Module& module) { return Reachability(module).functions; }

void remove_dead_symbols(Module& module) {
  const Reachability live(module);
  for (const auto& [is_function, index, location] : live.references) {
    const bool is_defined = is_function ? module.functions[index].is_defined()
                                        : module.globals[index].is_defined || module.globals[index].is_dynamic_shared;
    if (is_defined) continue;
    throw InputError(
        formatted("undefined reference to '{}' in device code; a definition in another file needs -rdc=true",
                  is_function ? module.functions[index].name : module.globals[index].name),
        location);
  }
  const SymbolNumbering numbering{keep_live(module.functions, live.functions), keep_live(module.globals, live.globals)};
  for (Function& function : module.functions) {
    compact_values(function);
    numbering.apply(function);
  }
  for (Global& global : module.globals) numbering.apply(global);
}

}  // namespace wavecc::opt
