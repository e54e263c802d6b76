#include "machine/finish/wait_instructions.h"

#include <algorithm>
#include <utility>

namespace wavecc::machine {
namespace {

using namespace isa;

// GFX12's, by Counter. The joint ones have the count of LDS accesses in their low byte.
constexpr Op kSingleWaits[kCounterCount] = {Op::s_wait_loadcnt, Op::s_wait_dscnt, Op::s_wait_storecnt,
                                            Op::s_wait_kmcnt};
constexpr std::pair<Counter, Op> kJointWaits[] = {{kLoadCounter, Op::s_wait_loadcnt_dscnt},
                                                  {kStoreCounter, Op::s_wait_storecnt_dscnt}};

uint8_t count_in(unsigned bits) { return static_cast<uint8_t>(std::min<unsigned>(bits, kNoWait)); }

}  // namespace

// A field of all ones means "do not wait".
uint8_t largest_wait(Counter counter, const Target& target) {
  constexpr uint8_t kScalarLimit = 31;
  const WaitCounts limits = wait_count_limits(target);
  return (counter == kScalarCounter ? kScalarLimit : counter == kLdsCounter ? limits.lgkm : limits.vm) - 1;
}

void append_wait(std::vector<Instruction>& code, Wait wait, const Target& target, SourceLocation location) {
  const auto append = [&](Op op, unsigned immediate, Operand source = {}) {
    code.push_back({.op = op, .src = {source}, .immediate = static_cast<uint16_t>(immediate), .location = location});
  };
  if (is_available(Op::s_waitcnt, target)) {
    if (wait[kLoadCounter] != kNoWait || wait[kLdsCounter] != kNoWait)
      append(Op::s_waitcnt, pack_wait_counts({.vm = wait[kLoadCounter], .lgkm = wait[kLdsCounter]}, target));
    if (wait[kStoreCounter] != kNoWait && target.family->store_counter == kStoreCounter)
      append(Op::s_waitcnt_vscnt, wait[kStoreCounter], sgpr(kNull));
    return;
  }
  for (const auto& [counter, op] : kJointWaits)
    if (wait[counter] != kNoWait && wait[kLdsCounter] != kNoWait)
      append(op, std::exchange(wait[counter], kNoWait) << 8 | std::exchange(wait[kLdsCounter], kNoWait));
  for (unsigned counter = 0; counter < kCounterCount; ++counter)
    if (wait[counter] != kNoWait) append(kSingleWaits[counter], wait[counter]);
}

std::optional<Wait> wait_of(const Instruction& instruction, const Target& target) {
  const Format format = info(instruction.op).format;
  if (format != Format::SOPP && format != Format::SOPK) return std::nullopt;
  Wait wait = kWaitForNothing;
  if (instruction.op == Op::s_waitcnt) {
    const WaitCounts counts = unpack_wait_counts(instruction.immediate, target);
    return Wait{counts.vm, counts.lgkm, kNoWait, kNoWait};
  }
  for (const auto& [counter, op] : kJointWaits) {
    if (instruction.op != op) continue;
    wait[counter] = count_in(instruction.immediate >> 8);
    wait[kLdsCounter] = count_in(instruction.immediate & UINT8_MAX);
    return wait;
  }
  const Op single = instruction.op == Op::s_waitcnt_vscnt ? Op::s_wait_storecnt : instruction.op;
  const auto counter = static_cast<size_t>(std::ranges::find(kSingleWaits, single) - std::begin(kSingleWaits));
  if (counter == kCounterCount) return std::nullopt;
  wait[counter] = count_in(instruction.immediate);
  return wait;
}

}  // namespace wavecc::machine
