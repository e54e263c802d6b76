// One function for each kind of first instruction. The rules are the tables "Required Software-inserted Wait States"
// and "VOP3P-Matrix Opcodes Required NOPs" of AMD's guides; the names are those of LLVM's GCNHazardRecognizer.
#include "machine/finish/wait_states.h"

#include <algorithm>

#include "machine/finish/register_uses.h"

namespace wavecc::machine {
namespace {

using namespace isa;

constexpr unsigned kLongestRule = 5;

bool is_setreg(Op op) { return op == Op::s_setreg_b32 || op == Op::s_setreg_imm32_b32; }
bool selects_lane(Op op) { return op == Op::v_readlane_b32 || op == Op::v_writelane_b32; }
bool moves_accumulator(Op op) { return op == Op::v_accvgpr_read_b32 || op == Op::v_accvgpr_write_b32; }

bool reads_zero_flag(const Instruction& instruction) {
  return std::any_of(instruction.src.begin(), instruction.src.end(),
                     [](const Operand& source) { return source.is_sgpr(kVccz) || source.is_sgpr(kExecz); });
}

bool reads_vcc_as_data(const Instruction& instruction) {
  for (unsigned slot = 0; slot < instruction.src.size(); ++slot)
    if (info(instruction.op).src[slot] != Type::Mask && units_of(instruction.src[slot]).overlaps(kVccUnits))
      return true;
  return false;
}

bool writes_part_of_register(const Instruction& instruction) {
  return (instruction.extension == Extension::Sdwa && instruction.sdwa.dst != SdwaSelect::Dword) ||
         (instruction.op_sel & kOpSelDestination) != 0 || info(instruction.op).format == Format::VOP3P;
}

class Rules {
 public:
  Rules(const Instruction& first, const Instruction& second, const Target& target)
      : first_(first), second_(second), first_row_(info(first.op)), second_row_(info(second.op)), target_(target) {}

  unsigned run() {
    if (first_row_.is_valu()) after_valu();
    if (first_row_.is_salu()) after_salu();
    if (first_row_.is_vmem() && first_.src[1].count > 2) after_wide_store();
    if (second_.extension == Extension::Dpp16) need(2, writes_of(first_).overlaps(reads_of(second_), kVectorUnits));
    return needed_;
  }

 private:
  void need(unsigned states, bool applies = true) {
    if (applies) needed_ = std::max(needed_, states);
  }

  // checkSetRegHazards, checkGetRegHazards and checkReadM0Hazards
  void after_salu() {
    if (is_setreg(first_.op))
      need(2, is_setreg(second_.op) || second_.op == Op::s_getreg_b32 || leaves_function(second_));
    if (second_row_.has(kReadsM0)) need(1, first_.dst[0].is_sgpr(kM0));
  }

  // The store reads its data late (createsVALUHazard).
  void after_wide_store() {
    const bool overwrites = second_row_.is_valu() && writes_of(second_).overlaps(units_of(first_.src[1]));
    need(target_.hazards.valu_forwarding ? 2 : 1, overwrites || leaves_function(second_));
  }

  // checkVALUHazards and checkMAIVALUHazards
  void after_valu() {
    if (leaves_function(second_)) return need(first_row_.has(kMatrix) ? kMaxWaitStatesAfterMatrix : kLongestRule);
    if (!second_row_.is_vector()) return;
    const UnitRanges written = writes_of(first_);
    const UnitRanges read = reads_of(second_);
    if (written.overlaps(kScalarUnits)) after_scalar_result(written, read);
    const bool reads_result = written.overlaps(read, kVectorUnits);
    const bool touches_result = reads_result || written.overlaps(writes_of(second_), kVectorUnits);
    if (target_.hazards.valu_forwarding && second_row_.is_valu()) {
      need(1, reads_result && (second_row_.has(kCrossLane) ||
                               (first_row_.has(kTranscendental) && !second_row_.has(kTranscendental))));
      need(1, touches_result && writes_part_of_register(first_));
    }
    if (target_.hazards.dot_result && first_row_.has(kDot)) need(3, touches_result && !only_accumulates(written));
    if (first_row_.has(kMatrix)) return after_matrix(written, touches_result);
    need(2, reads_result && second_row_.has(kMatrix));
    if (target_.accumulators == Accumulators::Separate) around_accumulator_moves(reads_result);
  }

  // checkVMEMHazards, checkRWLaneHazards, checkDivFMasHazards, checkDPPHazards and checkVALUHazards
  void after_scalar_result(const UnitRanges& written, const UnitRanges& read) {
    const bool writes_exec = written.overlaps(kExecUnits);
    const bool writes_vcc = written.overlaps(kVccUnits);
    const bool reads_result = written.overlaps(read, kScalarUnits);
    need(5, second_row_.is_vmem() && (reads_result || writes_exec));
    if (!second_row_.is_valu()) return;
    need(4, selects_lane(second_.op) && written.overlaps(units_of(second_.src[1])));
    need(4, second_row_.has(kReadsVcc) && writes_vcc);
    need(5, second_.extension == Extension::Dpp16 && writes_exec);
    need(5, reads_zero_flag(second_) && (writes_vcc || writes_exec));
    need(1, writes_vcc && reads_vcc_as_data(second_));
    need(4, writes_exec && (second_row_.has(kMatrix) || second_.op == Op::v_accvgpr_write_b32));
    if (!target_.hazards.valu_forwarding) return;
    need(2, reads_result);
    need(4, writes_exec && second_row_.has(kCrossLane));
  }

  // A chain of one dot or matrix instruction passes its sum along without waiting.
  bool only_accumulates(const UnitRanges& written) const {
    const Operand& addend = second_row_.has(kReadsDestination) ? second_.dst[0] : second_.src[2];
    return first_.op == second_.op && addend == first_.dst[0] && !written.overlaps(units_of(second_.src[0])) &&
           !written.overlaps(units_of(second_.src[1]));
  }

  // checkMAIHazards90A and checkMAIVALUHazards
  void after_matrix(const UnitRanges& written, bool touches_result) {
    if (first_row_.src[0] == Type::F64) after_double_matrix();
    if (only_accumulates(written)) return need(first_row_.passes == 2 ? 2 : 0);
    const bool overwrites_addend = writes_of(second_).overlaps(units_of(first_.src[2]));
    const unsigned latency = first_row_.passes + (target_.hazards.later_matrix_result ? 4U : 3U);
    need(first_row_.src[0] == Type::F64 ? kMaxWaitStatesAfterMatrix : std::min(latency, kMaxWaitStatesAfterMatrix),
         touches_result || overwrites_addend);
  }

  // Whatever the registers (LLVM's checkMAIVALUHazards). On gfx90a it also makes the hardware forget the two wait
  // states that it owes between a VALU write before it and a memory read after it; it is itself one of them.
  void after_double_matrix() {
    need(2, second_.op == Op::v_fma_f64 || second_.op == Op::v_fmac_f64);
    need(1, target_.instruction_set == InstructionSet::Gfx90a && !second_row_.is_valu());
  }

  // checkMAIHazards908 and checkMAILdStHazards
  void around_accumulator_moves(bool reads_result) {
    need(2, reads_result && second_.op == Op::v_accvgpr_write_b32);
    need(3, reads_result && first_.op == Op::v_accvgpr_write_b32);
    if (!second_row_.is_valu() && moves_accumulator(first_.op)) need(reads_result ? 2 : 1);
  }

  const Instruction& first_;
  const Instruction& second_;
  const OpInfo& first_row_;
  const OpInfo& second_row_;
  const Target& target_;
  unsigned needed_ = 0;
};

}  // namespace

unsigned wait_states_between(const Instruction& first, const Instruction& second, const Target& target) {
  return Rules(first, second, target).run();
}

unsigned most_wait_states_before(const Instruction& second, const Target& target) {
  const OpInfo& row = info(second.op);
  if (leaves_function(second) || row.is_vmem()) return kLongestRule;
  if (!row.is_vector()) return is_setreg(second.op) || second.op == Op::s_getreg_b32 || row.has(kReadsM0) ? 2 : 0;
  if (row.has(kCrossLane | kReadsVcc | kMatrix) || second.extension == Extension::Dpp16 ||
      moves_accumulator(second.op) || reads_zero_flag(second))
    return kLongestRule;
  return target.accumulators == Accumulators::None ? 1 : 3;
}

}  // namespace wavecc::machine
