#include "driver/code_generation.h"

#include <algorithm>
#include <utility>

#include "opt/pipeline.h"
#include "support/threads.h"

namespace wavecc::driver {
namespace {

ir::Module copy_if_shared(ir::Module& module, size_t users) {
  if (users > 1) return module;
  return std::move(module);
}

}  // namespace

unsigned threads_for(const ir::Module& module, const ir::PassRunner& passes, unsigned available) {
  constexpr size_t kValuesWorthAThread = 2000;
  if (passes.is_watching()) return 1;
  size_t values = 0;
  for (const ir::Function& function : module.functions) values += function.value_count();
  return std::max<size_t>(1, std::min<size_t>(available, values / kValuesWorthAThread));
}

std::vector<BackEndResult> generate_code(ir::Module module, std::span<const isa::Target* const> targets,
                                         const ir::PassRunner& passes, unsigned level, BackEndOptions options) {
  const unsigned threads = passes.is_watching() ? 1 : options.threads;
  const opt::Options optimising{.level = level,
                                .threads = threads_for(module, passes, threads),
                                .line_info = options.line_info,
                                .max_registers = options.max_registers};
  std::vector<BackEndResult> results(targets.size());
  std::vector<TargetKin> groups = group_into_kin(targets);
  for (std::span<TargetKin> waiting = groups; !waiting.empty();) {
    ir::Module optimised = copy_if_shared(module, waiting.size());
    ir::PassRunner optimiser = passes;
    const opt::TargetDependence dependence = opt::optimise(optimised, waiting[0].common, optimiser, optimising);
    auto is_served = [&](const TargetKin& kin) { return dependence.holds_for(kin.common); };
    const size_t served = std::stable_partition(waiting.begin() + 1, waiting.end(), is_served) - waiting.begin();

    options.threads = threads_for(optimised, passes, threads / served);
    for_each_in_parallel(served, threads, [&](size_t index) {
      ir::Module own = copy_if_shared(optimised, served);
      ir::PassRunner back_end = optimiser;
      for (BackEndResult& result : run_back_end(own, waiting[index], back_end, options)) {
        const size_t place = std::ranges::find(targets, result.target) - targets.begin();
        results[place] = std::move(result);
      }
    });
    waiting = waiting.subspan(served);
  }
  return results;
}

}  // namespace wavecc::driver
