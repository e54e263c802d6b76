// GFX8 and GFX9 leave many dependences to software, which must put enough wait states between the two instructions.
#include <algorithm>
#include <array>

#include "isa/immediates.h"
#include "runtime/emu/check/hazards.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/prepare.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

using isa::InstructionSet;
using isa::Op;

// No rule asks for more.
constexpr unsigned kLongestHazard = 19;

bool is_valu(const Step& step) { return step.unit == Unit::Valu; }
bool is_dpp(const Step& step) { return step.instruction.extension == isa::Extension::Dpp16; }
bool is_memory(const Step& step) { return step.unit == Unit::Vmem || step.unit == Unit::Lds; }

bool selects_lane(const Step& step) {
  return step.instruction.op == Op::v_readlane_b32 || step.instruction.op == Op::v_writelane_b32;
}

// The bit that selects a destination's half is also the first bit of VOP3P's op_sel_hi.
bool writes_part(const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  if (instruction.extension == isa::Extension::Sdwa) return instruction.sdwa.dst != isa::SdwaSelect::Dword;
  if (step.vector_count == 2 && step.info->format == isa::Format::VOP3P) return (instruction.op_sel_hi & 1) != 0;
  return (instruction.op_sel & isa::kOpSelDestination) != 0;
}

class WaitStateCheck final : public HazardCheck {
 public:
  WaitStateCheck(const isa::Target& target, Findings& findings)
      : HazardCheck(findings), target_(target), forwards_late_(target.hazards.valu_forwarding) {}

  void check(const Wave& wave, const Step& step) override {
    wave_ = &wave;
    step_ = &step;
    for (const RegisterUse& use : step.reads)
      for (unsigned number = use.first; number < use.end(); ++number) check_read(use, number);
    if (is_valu(step)) check_valu();
    check_hardware_register();

    clock_ += step.instruction.op == Op::s_nop ? (step.instruction.immediate & 15) + 1 : 1;
    for (const RegisterUse& use : step.writes) std::fill_n(&writes_[use.first], use.count, Event{&step, clock_});
    if (step.info->has(isa::kMatrix) && step.info->src[0] == isa::Type::F64) double_matrix_ = {&step, clock_};
    if (holds_store_data(step)) wide_stores_ = {Event{&step, clock_}, wide_stores_[0]};
  }

 private:
  struct Event {
    const Step* step = nullptr;
    uint64_t clock = 0;
  };

  bool is_recent(const Event& event) const { return clock_ - event.clock < kLongestHazard; }

  void require(unsigned wait_states, const Event& event, const char* what) const {
    if (clock_ - event.clock >= wait_states) return;
    findings().add(*wave_, *step_, [&] {
      return formatted("hazard: {} needs {} wait states after {}, and has {}", what, wait_states,
                       describe_step(*wave_, *event.step), clock_ - event.clock);
    });
  }

  void check_read(const RegisterUse& use, unsigned number) const {
    if (number == isa::kVccz || number == isa::kExecz) {
      const Event& write = writes_[number == isa::kVccz ? isa::kVcc : isa::kExec];
      if (is_recent(write) && is_valu(*write.step) && is_valu(*step_))
        require(5, write, "reading vccz or execz as data");
    }
    const Event& write = writes_[number];
    if (!is_recent(write)) return;
    if (use.is_vector() && is_dpp(*step_)) require(2, write, "a DPP read of a VGPR");
    if (number == isa::kM0 && write.step->unit == Unit::Salu && step_->info->is_salu() &&
        step_->info->has(isa::kReadsM0))
      require(1, write, "the implicit use of m0");
    if (!is_valu(*write.step)) return;
    use.is_vector() ? check_vector_read(use, write) : check_scalar_read(use, write);
  }

  // Of what a VALU instruction wrote.
  void check_scalar_read(const RegisterUse& use, const Event& write) const {
    if (step_->unit == Unit::Vmem) require(5, write, "a vector memory access through an SGPR");
    if (selects_lane(*step_) && use.slot == 1) require(4, write, "selecting a lane by an SGPR");
    if (is_valu(*step_) && step_->info->has(isa::kReadsVcc) && use.slot == RegisterUse::kImplicit)
      require(4, write, "v_div_fmas");
    if (forwards_late_ && is_valu(*step_)) require(2, write, "a VALU read of an SGPR");
  }

  void check_vector_read(const RegisterUse& use, const Event& write) const {
    const Step& writer = *write.step;
    const Op op = step_->instruction.op;
    const bool is_addend = use.slot == 2 || use.slot == RegisterUse::kImplicit;
    if (writer.info->has(isa::kMatrix)) {
      if (!(step_->info->has(isa::kMatrix) && is_addend))
        require(matrix_latency(writer), write, "reading an MFMA's result");
      return;
    }
    if (target_.instruction_set == InstructionSet::Gfx90a && is_memory(*step_) && double_matrix_.clock > write.clock)
      require(2, write, "a memory access behind an f64 MFMA");
    if (step_->info->has(isa::kMatrix))
      require(use.first >= kFirstAgpr && target_.instruction_set == InstructionSet::Gfx908 ? 1 : 2, write,
              "an MFMA's source");
    if (target_.hazards.dot_result && writer.info->has(isa::kDot) && !(op == writer.instruction.op && is_addend))
      require(3, write, "reading a dot product");
    if (target_.instruction_set == InstructionSet::Gfx908) {
      if (op == Op::v_accvgpr_write_b32) require(2, write, "v_accvgpr_write");
      if (op == Op::v_accvgpr_read_b32) require(3, write, "v_accvgpr_read");
      if (is_memory(*step_) && writer.instruction.op == Op::v_accvgpr_read_b32) require(2, write, "a memory access");
    }
    if (!forwards_late_ || !is_valu(*step_)) return;
    if (step_->info->has(isa::kScalarResult)) require(1, write, "reading one lane of a VGPR");
    if (writer.info->has(isa::kTranscendental) && !step_->info->has(isa::kTranscendental))
      require(1, write, "reading a transcendental result");
    if (writes_part(writer)) require(1, write, "reading a partly written VGPR");
  }

  unsigned matrix_latency(const Step& writer) const {
    if (target_.instruction_set == InstructionSet::Gfx908 && step_->info->has(isa::kMatrix)) return 4;
    const unsigned passes = matrix_passes(writer, target_);
    const bool is_single = writer.info->src[0] == isa::Type::F32;
    if (target_.hazards.later_matrix_result && !is_single && passes != 2) return passes + 4;
    return passes + (target_.instruction_set == InstructionSet::Gfx908 || (forwards_late_ && is_single) ? 2 : 3);
  }

  void check_valu() const {
    const Op op = step_->instruction.op;
    if ((op == Op::v_fma_f64 || op == Op::v_fmac_f64) && is_recent(double_matrix_))
      require(2, double_matrix_, "an f64 multiply-add");
    for (const unsigned number : {isa::kExec, isa::kExec + 1}) {
      const Event& write = writes_[number];
      if (!is_recent(write) || !is_valu(*write.step)) continue;
      if (is_dpp(*step_)) require(5, write, "DPP under a new EXEC");
      if (forwards_late_ && step_->info->has(isa::kCrossLane)) require(4, write, "a lane access under a new EXEC");
    }
    for (const RegisterUse& use : step_->writes)
      if (use.is_vector()) check_overwrite(use);
  }

  void check_overwrite(const RegisterUse& written) const {
    for (const Event& store : wide_stores_) {
      if (!is_recent(store)) continue;
      for (const RegisterUse& data : store.step->reads)
        if (data.slot == 1 && data.overlaps(written))
          require(forwards_late_ ? 2 : 1, store, "overwriting a wide store's data");
    }
    if (!target_.hazards.dot_result) return;
    for (unsigned number = written.first; number < written.end(); ++number) {
      const Event& write = writes_[number];
      if (is_recent(write) && write.step->info->has(isa::kDot) && write.step->instruction.op != step_->instruction.op)
        require(3, write, "overwriting a dot product");
    }
  }

  // A buffer store with an SGPR offset takes an extra cycle to issue, in which it reads the rest of its data.
  static bool holds_store_data(const Step& step) {
    return step.unit == Unit::Vmem && step.instruction.src[1].count > 2 && !step.instruction.src[3].is_sgpr();
  }

  void check_hardware_register() {
    const Op op = step_->instruction.op;
    const bool is_set = op == Op::s_setreg_b32 || op == Op::s_setreg_imm32_b32;
    if (!is_set && op != Op::s_getreg_b32) return;
    const auto id_of = [](const Step& step) { return isa::unpack_hardware_register(step.instruction.immediate).id; };
    if (is_recent(register_set_) && id_of(*register_set_.step) == id_of(*step_))
      require(2, register_set_, "using a hardware register");
    if (is_set) register_set_ = {step_, clock_ + 1};
  }

  const isa::Target& target_;
  bool forwards_late_;
  const Wave* wave_ = nullptr;
  const Step* step_ = nullptr;

  uint64_t clock_ = kLongestHazard;  // in wait states
  std::array<Event, kRegisterCount> writes_ = {};
  std::array<Event, 2> wide_stores_ = {};
  Event register_set_;
  Event double_matrix_;
};

}  // namespace

std::unique_ptr<HazardCheck> make_wait_state_check(const isa::Target& target, Findings& findings) {
  return std::make_unique<WaitStateCheck>(target, findings);
}

}  // namespace wavecc::emu
