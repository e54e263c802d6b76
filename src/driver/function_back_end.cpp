#include "driver/function_back_end.h"

#include "isel/select.h"
#include "machine/passes.h"
#include "machine/text.h"
#include "machine/verify.h"
#include "regalloc/check.h"
#include "regalloc/place.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::driver {

using ir::Pass;

FunctionBackEnd::FunctionBackEnd(const ir::Module& module, const ir::Function& source, const isel::ModuleLayout& layout,
                                 const isa::Target& target, const ir::RegisterLimit& limit, ir::PassRunner& passes)
    : target_(target), limit_(limit), frame_alignment_(layout.frame_alignment()), passes_(passes) {
  passes_.run(Pass::Select, *this, [&] {
    function_ = isel::select_instructions(module, source, layout, target);
    machine::remove_dead_code(function_);
  });
}

void FunctionBackEnd::run(Pass pass) {
  const bool is_in_turn = pass <= Pass::Allocate ? !allocation_
                          : pass == Pass::Place  ? allocation_ && !placed_
                                                 : placed_.has_value();
  if (!is_in_turn)
    throw InputError(formatted("'{}' cannot run at this stage; --list-passes gives the order", info(pass).name));
  passes_.run(pass, *this, [&] { transform(pass); });
}

void FunctionBackEnd::transform(Pass pass) {
  switch (pass) {
    case Pass::FoldLanes:
      return machine::fold_lane_moves(function_, target_);
    case Pass::PackFloats:
      return machine::pack_float_operations(function_, target_);
    case Pass::FoldLiterals:
      return machine::fold_literals(function_, target_);
    case Pass::FoldParts:
      return machine::fold_parts(function_, target_);
    case Pass::LowerPressure:
      return machine::lower_pressure(function_, target_, limit_.wanted);
    case Pass::Schedule:
      return machine::schedule(function_, target_, limit_.wanted);
    case Pass::Allocate:
      allocation_ = regalloc::allocate_registers(function_, target_, limit_.wanted);
      return regalloc::check_allocation(function_, *allocation_, target_);
    case Pass::Place:
      placed_ = regalloc::place_registers(function_, *allocation_, frame_alignment_, limit_.combined, target_);
      return;
    case Pass::Shrink:
      return machine::shrink_instructions(*placed_, target_);
    default:
      WAVECC_UNREACHABLE("not a pass over machine IR");
  }
}

machine::PlacedFunction FunctionBackEnd::finish() {
  for (const ir::PassInfo& row : ir::all_passes())
    if (row.level == ir::PassInfo::Level::Machine && row.pass != Pass::Select) run(row.pass);
  return std::move(*placed_);
}

std::string FunctionBackEnd::text() const {
  if (!placed_) return machine::to_text(function_);
  return machine::to_text(function_.name, machine::lay_out_branches(placed_->blocks), target_);
}

// Its text must also read back as the same function.
void FunctionBackEnd::verify() const {
  if (placed_) return;
  std::string fault = machine::find_fault(function_, target_);
  const std::string written = text();
  if (fault.empty() && machine::to_text(machine::parse(written, target_).front()) != written)
    fault = "its text reads back as another";
  if (!fault.empty()) throw InternalError(formatted("malformed machine IR: {}, in\n{}", fault, written));
}

}  // namespace wavecc::driver
