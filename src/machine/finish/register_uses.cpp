// Collects an instruction's registers from its operands and its row of the table.
#include "machine/finish/register_uses.h"

namespace wavecc::machine {

using namespace isa;

UnitRange units_of(const Operand& operand) {
  if (operand.is_vgpr()) return unit_range(kFirstVgprUnit + operand.index, operand.count);
  if (operand.is_agpr()) return unit_range(kFirstAgprUnit + operand.index, operand.count);
  if (!operand.is_sgpr() || operand.index == kNull) return {};
  if (operand.index < kScalarRegisterCount) return unit_range(operand.index, operand.count);
  if (operand.index == kVccz) return kVccUnits;
  if (operand.index == kExecz) return kExecUnits;
  return operand.index == kScc ? unit_range(kSccUnit, 1) : UnitRange{};
}

UnitRanges reads_of(const Instruction& instruction) {
  const OpInfo& row = info(instruction.op);
  UnitRanges reads;
  for (const Operand& source : instruction.src) reads.add(units_of(source));
  // A result that fills only some lanes or some bits keeps the rest.
  const bool keeps_part = instruction.extension != Extension::None || (instruction.op_sel & kOpSelDestination) != 0;
  if (row.has(kReadsDestination) || keeps_part) reads.add(units_of(instruction.dst[0]));
  if (row.has(kReadsScc)) reads.add(unit_range(kSccUnit, 1));
  if (row.has(kReadsVcc)) reads.add(kVccUnits);
  if (row.has(kReadsExec)) reads.add(kExecUnits);
  if (row.has(kReadsM0)) reads.add(unit_range(kM0, 1));
  if (row.format == Format::FLAT || row.format == Format::SCRATCH) reads.add(unit_range(kFlatScratch, 2));
  if (instruction.is_dual()) {
    for (const Operand& source : instruction.dual.src) reads.add(units_of(source));
    if (info(instruction.dual.op).has(kReadsDestination)) reads.add(units_of(instruction.dual.dst));
  }
  return reads;
}

UnitRanges writes_of(const Instruction& instruction) {
  const OpInfo& row = info(instruction.op);
  UnitRanges writes;
  for (const Operand& result : instruction.dst) writes.add(units_of(result));
  writes.add(units_of(instruction.dual.dst));
  if (instruction.op == Op::v_swap_b32 || instruction.op == Op::v_swap_b16) writes.add(units_of(instruction.src[0]));
  if (row.has(kWritesScc)) writes.add(unit_range(kSccUnit, 1));
  if (row.has(kWritesExec)) writes.add(kExecUnits);
  return writes;
}

}  // namespace wavecc::machine
