#include "simt/local_ranges.h"

#include <algorithm>
#include <bit>
#include <cstddef>

#include "elf/load_protocol.h"
#include "ir/cfg.h"
#include "opt/addresses.h"
#include "opt/module_passes.h"

namespace wavecc::simt {
namespace {

using ir::AddressSpace;
using ir::Instruction;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr ir::Access kTableAccess = {.alignment = alignof(elf::LocalRange), .space = AddressSpace::Constant};
constexpr uint64_t kSecondHalf = 2;  // of four words
// Programs pass pointers to just before their arrays, to count from 1 or to skip a halo, and arrays start granules.
constexpr uint64_t kLookAheadBytes = 4096;

// A code object's variables are loaded into device memory. A managed one is reached through a pointer.
bool is_device_variable(const ir::Module& module, const Instruction& pointer) {
  return pointer.op == Op::GlobalAddress && module.globals[pointer.immediate].space != AddressSpace::Shared;
}

}  // namespace

std::optional<LocalRange> LocalRanges::find_for(Value access) {
  const Value address = function_[access].operands[0];
  const Value key = key_of(address);
  if (is_device_variable(module_, function_[key]) &&
      opt::is_safe_to_speculate(module_, function_, function_[access], address))
    return std::nullopt;
  for (const Lookup& lookup : lookups_)
    if (lookup.key == key && dominators_.dominates(lookup.block, function_[access].block)) return lookup.range;
  move_to_place_for(key, access);
  return lookups_.emplace_back(Lookup{key, builder_.block(), write_lookup(key)}).range;
}

// A pointer that steps through a loop is looked up by where it starts.
Value LocalRanges::key_of(Value address) const {
  const Value key = opt::underlying_pointer(function_, address);
  const Instruction& pointer = function_[key];
  if (pointer.op == Op::Constant) return address;
  if (pointer.op != Op::Phi || !loops_.is_header(pointer.block)) return key;
  const ir::Loop& loop = loops_[loops_.loop_of(pointer.block)];
  const bool steps = opt::underlying_pointer(function_, ir::incoming_value(function_, key, loop.latch)) == key;
  return steps ? key_of(ir::incoming_value(function_, key, loop.preheader)) : key;
}

void LocalRanges::move_to_place_for(Value key, Value access) {
  const ir::BlockId block = function_[access].block;
  const std::vector<Value>& body = function_.blocks[block].body;
  builder_.insert_at(block, std::ranges::find(body, access) - body.begin());
  builder_.set_location(function_[access].location);
  for (ir::LoopId loop = loops_.loop_of(block); loop != ir::kNoLoop && !loops_.contains(loop, function_[key].block);
       loop = loops_[loop].parent)
    builder_.insert_before_terminator(loops_[loop].preheader);
}

LocalRange LocalRanges::write_lookup(Value key) {
  ir::Builder& b = builder_;
  if (is_device_variable(module_, function_[key]))
    return {key, b.pointer_add(key, static_cast<int64_t>(module_.globals[function_[key].immediate].size))};

  constexpr elf::LocalMemoryWords kUnknown;
  const Value variable =
      b.global_address(opt::runtime_variable(module_, elf::kLocalMemorySymbol, std::as_bytes(std::span(&kUnknown, 1))));
  const Value words = b.load(Type::Words4, variable, kTableAccess);
  const Value table = b.pointer_add(variable, b.emit(Op::Extract, Type::I64, {words}));
  const Value ahead = b.binary(Op::Add, b.convert(Op::Bitcast, Type::I64, key), kLookAheadBytes);
  const Value shifted =
      b.binary(Op::ShiftRightLogical, ahead, elf::kLocalGranuleBits - std::countr_zero(sizeof(elf::LocalRange)));
  const Value mask = b.emit(Op::Extract, Type::I32, {words}, kSecondHalf);
  const Value offset = b.binary(Op::And, b.convert(Op::Truncate, Type::I32, shifted), mask);
  const Value entry = b.pointer_add(table, b.convert(Op::ZeroExtend, Type::I64, offset));
  const Value range =
      b.load(Type::Words4, b.pointer_add(entry, int64_t{offsetof(elf::LocalMemoryWords, empty)}), kTableAccess);
  const Value start = b.emit(Op::Extract, Type::Ptr, {range});
  return {start, b.emit(Op::Extract, Type::Ptr, {range}, kSecondHalf)};
}

Value write_is_outside(ir::Builder& b, const Instruction& access, LocalRange range) {
  const Value address = access.operands[0];
  const Value is_below = b.compare(Op::UnsignedLess, address, range.start);
  const Value is_outside = b.binary(Op::Or, is_below, b.compare(Op::UnsignedLessEqual, range.end, address));
  if (access.space != AddressSpace::Generic) return is_outside;
  const Value is_shared = b.emit(Op::IsInSpace, Type::I1, {address}, static_cast<uint64_t>(AddressSpace::Shared));
  return b.binary(Op::And, is_outside, b.bitwise_not(is_shared));
}

}  // namespace wavecc::simt
