#include "simt/block_tickets.h"

#include <algorithm>

#include "ir/cfg.h"
#include "opt/passes.h"
#include "simt/writer.h"

namespace wavecc::simt {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

constexpr unsigned kAxes = 3;

// The counter wraps at the launch's last block, so the next launch finds it at zero. The ticket passes through the
// first word of LDS, which the program has not written yet.
Value take_ticket(Writer& out, Value counter) {
  constexpr ir::Access kInLds = {.alignment = 4, .space = ir::AddressSpace::Shared};
  constexpr ir::Access kInMemory = {.alignment = 4, .space = ir::AddressSpace::Global};
  out.when(out.equal(out.thread_rank(), 0), [&] {
    Value blocks = out.word(Op::GridSize, 0);
    for (unsigned axis = 1; axis < kAxes; ++axis)
      blocks = out.binary(Op::Multiply, blocks, out.word(Op::GridSize, axis));
    const Value last = out.binary(Op::Subtract, blocks, 1);
    out.store(out.i32(0), out.memory(Op::AtomicIncrement, Type::I32, {counter, last}, kInMemory), kInLds);
  });
  out.emit(Op::Barrier, Type::Void);
  const Value ticket = out.load(Type::I32, out.i32(0), kInLds);
  out.emit(Op::Barrier, Type::Void);
  return ticket;
}

// A launcher that gives no counter leaves the hardware's numbers.
State write_block_ids(Writer& out) {
  const Value low = out.word(Op::LaunchWord, static_cast<uint64_t>(ir::LaunchWord::BlockCounterLow));
  const Value high = out.word(Op::LaunchWord, static_cast<uint64_t>(ir::LaunchWord::BlockCounterHigh));
  State ids;
  for (unsigned axis = 0; axis < kAxes; ++axis) ids.push_back(out.word(Op::BlockId, axis));
  out.when(out.unequal(out.binary(Op::Or, low, high), 0), ids, [&] {
    Value rest = take_ticket(out, out.emit(Op::Concatenate, Type::Ptr, {low, high}));
    for (unsigned axis = 0; axis + 1 < kAxes; ++axis) {
      const Value size = out.word(Op::GridSize, axis);
      ids[axis] = out.binary(Op::UnsignedRemainder, rest, size);
      rest = out.binary(Op::UnsignedDivide, rest, size);
    }
    ids.back() = rest;
  });
  return ids;
}

}  // namespace

void number_blocks_as_they_start(const ir::Module& module, ir::Function& kernel, const isa::Target& target) {
  std::vector<Value> uses;
  for (const ir::Block& block : kernel.blocks)
    std::ranges::copy_if(block.body, std::back_inserter(uses),
                         [&](Value each) { return kernel[each].op == Op::BlockId; });
  if (uses.empty()) return;
  State ids;
  prepend(kernel, [&](Writer& out) { ids = write_block_ids(out); });
  ir::Replacements replacements;
  for (const Value use : uses) replacements.replace(use, ids[kernel[use].immediate]);
  replacements.apply(kernel);
  opt::expand_division(kernel, {module, kernel, target});
  opt::remove_dead_code(kernel, {module, kernel, target});
}

}  // namespace wavecc::simt
