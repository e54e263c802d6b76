// The pipeline after register allocation.
#include "machine/finish/finish.h"

#include <utility>

#include "elf/code_object_writer.h"
#include "machine/finish/passes.h"
#include "machine/finish/wait_instructions.h"
#include "machine/text.h"

namespace wavecc::machine {
namespace {

using ir::Pass;

// One function, or with none the listing. The encoder verifies both.
class FinishSubject final : public ir::PassSubject {
 public:
  FinishSubject(const AllocatedProgram& program, const AllocatedFunction* function, const isa::Target& target)
      : program_(program), function_(function), target_(target) {}

  std::string_view name() const override {
    return function_ != nullptr ? std::string_view(function_->name) : "the program";
  }
  std::string text() const override {
    return function_ != nullptr ? to_text(function_->name, function_->blocks, target_)
                                : print_listing(program_, target_, nullptr);
  }
  void verify() const override {}

 private:
  const AllocatedProgram& program_;
  const AllocatedFunction* function_;
  const isa::Target& target_;
};

// insert_waits keeps the parts of these that wait for something.
void wait_after_each_access(AllocatedFunction& function, const isa::Target& target) {
  for (AllocatedBlock& block : function.blocks) {
    for (const isa::Instruction& instruction : std::exchange(block.instructions, {})) {
      block.instructions.push_back(instruction);
      if (!isa::info(instruction.op).has(isa::kLoad | isa::kStore | isa::kAtomic)) continue;
      append_wait(block.instructions, kWaitForAll, target, instruction.location);
    }
  }
}

}  // namespace

// Each pass only adds instructions to what the one before it left, apart from the first three.
// Adding instructions can break no wait and bring no hazard closer.
FinishedProgram finish(AllocatedProgram program, const isa::Target& target, ir::PassRunner& passes,
                       const FinishOptions& options) {
  for (AllocatedFunction& function : program.functions) {
    const FinishSubject subject(program, &function, target);
    if (target.family->compute_units_per_multiprocessor > 1)
      passes.run(Pass::CuMode, subject, [&] { choose_cu_mode(function, target); });
    passes.run(Pass::Fences, subject, [&] { expand_fences(function, target); });
    if (target.family->dual_issue) passes.run(Pass::Pair, subject, [&] { pair_instructions(function, target); });
    if (isa::is_available(isa::Op::s_sendmsg_rtn_b32, target))
      passes.run(Pass::ReleaseVgprs, subject, [&] { release_vgprs_early(function, target); });
    if (options.waits_after_each_access) wait_after_each_access(function, target);
    passes.run(Pass::Waits, subject, [&] { insert_waits(function, target); });
    passes.run(Pass::Hazards, subject, [&] { resolve_hazards(function, target); });
    if (isa::is_available(isa::Op::s_clause, target))
      passes.run(Pass::IssueHints, subject, [&] { insert_issue_hints(function, target); });
  }
  FinishedProgram result;
  passes.run(Pass::Finish, FinishSubject(program, nullptr, target), [&] {
    result.code_object = elf::write_code_object(emit_program(program, target, options.line_info));
    if (options.wants_listing) result.listing = print_listing(program, target, options.line_info);
  });
  return result;
}

}  // namespace wavecc::machine
