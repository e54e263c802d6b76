#include "simt/flags.h"

#include <vector>

#include "ir/queries.h"
#include "simt/writer.h"

namespace wavecc::simt {
namespace {

using ir::Op;

bool may_access_flag_in_lds(const ir::Function& function, const ir::Instruction& access) {
  if (access.space != ir::AddressSpace::Shared && access.space != ir::AddressSpace::Generic) return false;
  if (access.op == Op::AtomicAdd || access.op == Op::AtomicOr) return only_reads_flag(function, access);
  return access.op == Op::AtomicLoad || access.op == Op::AtomicStore ||
         (ir::is_access(access.op) && access.has(ir::kVolatile));
}

}  // namespace

bool only_reads_flag(const ir::Function& function, const ir::Instruction& atomic) {
  const bool adds = atomic.op == Op::AtomicAdd || atomic.op == Op::AtomicOr;
  return atomic.op == Op::AtomicLoad || (adds && ir::is_constant(function, atomic.operands[1], 0));
}

void pause_before_flags(ir::Module& module, const ir::CallGraph& calls, const Waits& waits) {
  std::vector<bool> may_have_flags(module.functions.size());
  for (uint32_t index = 0; index < module.functions.size(); ++index) {
    if (!module.functions[index].is_kernel || (waits.of_function(index) & kWaitsInLoop) == 0) continue;
    for (const uint32_t reached : calls.reachable_from(index)) may_have_flags[reached] = true;
  }
  for (uint32_t index = 0; index < module.functions.size(); ++index) {
    if (!may_have_flags[index]) continue;
    ir::Function& function = module.functions[index];
    auto is_flag = [&](const ir::Instruction& access) { return may_access_flag_in_lds(function, access); };
    expand_in_order(function, is_flag, [](Writer& out, ir::Value value, const ir::Instruction&) {
      out.emit(Op::Sleep, ir::Type::Void, {}, 1);
      out.place(value);
      return value;
    });
  }
}

}  // namespace wavecc::simt
