// Each rule names the function of LLVM's GCNHazardRecognizer that it comes from. A call or a return stands for any
// instruction that could come next.
#include "machine/finish/separations.h"

#include "isa/immediates.h"
#include "machine/finish/register_uses.h"

namespace wavecc::machine {
namespace {

using namespace isa;
using Distance = LookBack::Distance;

enum class Verdict : uint8_t { Neither, Safe, Hazard };

bool is_permute(Op op) {
  return op == Op::v_permlane16_b32 || op == Op::v_permlanex16_b32 || op == Op::v_permlane64_b32;
}

Instruction wait_for(Dependence dependence) {
  return make_immediate(Op::s_waitcnt_depctr, pack_dependences(dependence));
}

class Separator {
 public:
  Separator(LookBack& code, const Instruction& next, const Target& target)
      : code_(code), next_(next), row_(info(next.op)), target_(target), leaves_(leaves_function(next)) {}

  void run(uint32_t present_flags) {
    const Hazards& hazards = target_.hazards;
    if (hazards.trans_result && (present_flags & kTranscendental) != 0) use_of_transcendental();
    if (hazards.permlane_after_cmpx) permute_after_compare();
    if (!hazards.wait_states && (present_flags & kMatrix) != 0) factor_from_product();
    if (hazards.scalar_write_after_access) scalar_write_after_access();
    if (hazards.valu_write_after_scalar_load) valu_write_after_scalar_load();
    if (hazards.cmpx_after_exec_read) compare_after_exec_read();
    if (hazards.lds_and_memory_across_branch) accesses_across_branch();
  }

 private:
  // Inserts `remedy` unless the nearest verdict on every path is Safe. A search that goes far gives up and inserts it,
  // which also ends the next searches there.
  template <typename Judge>
  void require(const Instruction& remedy, Judge judge) {
    constexpr unsigned kLongestSearch = 512;
    bool is_needed = false;
    unsigned steps = 0;
    code_.search([&](const Instruction& earlier, Distance distance) {
      const Verdict verdict = ++steps > kLongestSearch ? Verdict::Hazard : judge(earlier, distance);
      is_needed = is_needed || verdict == Verdict::Hazard;
      return verdict == Verdict::Neither && !is_needed ? distance : LookBack::kStop;
    });
    if (is_needed) code_.insert(remedy, next_);
  }

  static Verdict hazard_if(bool holds, Verdict otherwise) { return holds ? Verdict::Hazard : otherwise; }

  bool overwrites_sgpr_of(const Instruction& earlier) const {
    return leaves_ || writes_of(next_).overlaps(reads_of(earlier), kScalarUnits);
  }

  // fixVALUTransUseHazard. The result is safe after six VALU instructions, or two more transcendental ones.
  void use_of_transcendental() {
    constexpr Distance kEnoughValu = 6;
    constexpr Distance kOneTranscendental = 8;
    if (!row_.is_valu() && !leaves_) return;
    const UnitRanges read = reads_of(next_);
    require(wait_for(kValuResults), [&](const Instruction& earlier, Distance& distance) {
      const OpInfo& row = info(earlier.op);
      if (waits_for(earlier, kValuResults) || row.is_lds() || (row.is_vmem() && !row.has(kCacheControl)))
        return Verdict::Safe;
      if (!row.is_valu()) return Verdict::Neither;
      if (row.has(kTranscendental) && (leaves_ || read.overlaps(units_of(earlier.dst[0])))) return Verdict::Hazard;
      distance += row.has(kTranscendental) ? kOneTranscendental + 1 : 1;
      const bool is_near = distance % kOneTranscendental < kEnoughValu && distance < 2 * kOneTranscendental;
      return is_near ? Verdict::Neither : Verdict::Safe;
    });
  }

  // fixVcmpxPermlaneHazards. v_nop would be discarded before it reached the VALU.
  void permute_after_compare() {
    if (!is_permute(next_.op) && !leaves_) return;
    const Operand any = leaves_ ? vgpr(0) : next_.src[0];
    require(make_instruction(Op::v_mov_b32, {any}, {any}), [](const Instruction& earlier, Distance) {
      if (!info(earlier.op).is_valu() || earlier.op == Op::v_nop) return Verdict::Neither;
      return hazard_if(writes_of(earlier).overlaps(kExecUnits), Verdict::Safe);
    });
  }

  // fixWMMAHazards
  void factor_from_product() {
    if (!row_.has(kMatrix) && !leaves_) return;
    require({.op = Op::v_nop}, [&](const Instruction& earlier, Distance) {
      if (!info(earlier.op).is_valu()) return Verdict::Neither;
      const bool feeds = leaves_ || earlier.dst[0].overlaps(next_.src[0]) || earlier.dst[0].overlaps(next_.src[1]);
      return hazard_if(info(earlier.op).has(kMatrix) && feeds, Verdict::Safe);
    });
  }

  // fixVMEMtoScalarWriteHazards. Every vector access reads EXEC.
  void scalar_write_after_access() {
    if (row_.is_vector() || (!leaves_ && !writes_of(next_).overlaps(kScalarUnits))) return;
    require(wait_for(kAccessSources), [&](const Instruction& earlier, Distance) {
      const OpInfo& row = info(earlier.op);
      if (row.is_valu() || waits_for(earlier, kAccessSources)) return Verdict::Safe;
      return hazard_if(row.is_vector() && (overwrites_sgpr_of(earlier) || writes_of(next_).overlaps(kExecUnits)),
                       Verdict::Neither);
    });
  }

  // fixSMEMtoVectorWriteHazards. Any instruction of the scalar ALU will do.
  void valu_write_after_scalar_load() {
    if (!leaves_ && (!row_.is_valu() || !writes_of(next_).overlaps(kScalarUnits))) return;
    require(make_instruction(Op::s_mov_b32, {sgpr(kNull)}, {constant(0)}), [&](const Instruction& earlier, Distance) {
      const OpInfo& row = info(earlier.op);
      if (earlier.op == Op::s_waitcnt && unpack_wait_counts(earlier.immediate, target_).lgkm == 0) return Verdict::Safe;
      if (row.is_salu() && row.format != Format::SOPP && earlier.op != Op::s_waitcnt_vscnt) return Verdict::Safe;
      return hazard_if(row.is_smem() && overwrites_sgpr_of(earlier), Verdict::Neither);
    });
  }

  // fixVcmpxExecWARHazard. Selection leaves v_cmpx alone on these targets, so no function starts with one.
  void compare_after_exec_read() {
    if (!row_.is_valu() || !writes_of(next_).overlaps(kExecUnits)) return;
    require(wait_for(kSaluResults), [](const Instruction& earlier, Distance) {
      const OpInfo& row = info(earlier.op);
      if (row.is_valu()) return writes_of(earlier).overlaps(kScalarUnits) ? Verdict::Safe : Verdict::Neither;
      if (waits_for(earlier, kSaluResults)) return Verdict::Safe;
      return hazard_if(row.is_vector() || reads_of(earlier).overlaps(kExecUnits), Verdict::Neither);
    });
  }

  // fixLdsBranchVmemWARHazard. A flat access may be of either kind.
  void accesses_across_branch() {
    constexpr Distance kPastBranch = 1;
    if (!row_.is_lds() && !row_.is_vmem() && !leaves_) return;
    require(wait_for_stores(), [&](const Instruction& earlier, Distance& distance) {
      const OpInfo& row = info(earlier.op);
      if (earlier.op == Op::s_waitcnt_vscnt && earlier.immediate == 0) return Verdict::Safe;
      if (row.has(kBranch)) distance = kPastBranch;
      if (!row.is_lds() && !row.is_vmem()) return Verdict::Neither;
      const bool may_differ =
          row.is_lds() != row_.is_lds() || row.format == Format::FLAT || row_.format == Format::FLAT;
      return hazard_if(leaves_ || (distance == kPastBranch && may_differ), Verdict::Safe);
    });
  }

  LookBack& code_;
  const Instruction& next_;
  const OpInfo& row_;
  const Target& target_;
  bool leaves_;
};

}  // namespace

void separate(LookBack& code, const Instruction& next, uint32_t present_flags, const Target& target) {
  Separator(code, next, target).run(present_flags);
}

Instruction wait_for_stores() { return make_instruction(Op::s_waitcnt_vscnt, {}, {sgpr(kNull)}); }

}  // namespace wavecc::machine
