// One function on its way through the passes over machine IR.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "ir/pass_runner.h"
#include "ir/register_limit.h"
#include "isa/target.h"
#include "isel/module_layout.h"
#include "machine/placed_function.h"
#include "regalloc/allocate.h"

namespace wavecc::driver {

class FunctionBackEnd final : public ir::PassSubject {
 public:
  // Selects the function's instructions.
  FunctionBackEnd(const ir::Module& module, const ir::Function& source, const isel::ModuleLayout& layout,
                  const isa::Target& target, const ir::RegisterLimit& limit, ir::PassRunner& passes);
  FunctionBackEnd(machine::Function function, const isa::Target& target, const ir::RegisterLimit& limit,
                  ir::PassRunner& passes)
      : target_(target), limit_(limit), passes_(passes), function_(std::move(function)) {}
  // Goes on from a function that has just been selected, for one of the targets that it was selected for.
  FunctionBackEnd(FunctionBackEnd&& selected, const isa::Target& target, const ir::RegisterLimit& limit,
                  ir::PassRunner& passes)
      : FunctionBackEnd(std::move(selected.function_), target, limit, passes) {
    frame_alignment_ = selected.frame_alignment_;
  }

  // Any pass over machine IR but selection. Throws InputError if the function is not at the stage that it takes.
  void run(ir::Pass pass);
  // Runs all that follow selection.
  machine::PlacedFunction finish();

  std::string_view name() const override { return function_.name; }
  std::string text() const override;
  void verify() const override;

 private:
  void transform(ir::Pass pass);

  const isa::Target& target_;
  ir::RegisterLimit limit_;
  unsigned frame_alignment_ = sizeof(uint32_t);
  ir::PassRunner& passes_;
  machine::Function function_;
  std::optional<regalloc::Allocation> allocation_;
  std::optional<machine::PlacedFunction> placed_;
};

}  // namespace wavecc::driver
