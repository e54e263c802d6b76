// Branches, barriers, traps, modes, and the instructions that only order or hint.
#include <atomic>
#include <chrono>
#include <utility>

#include "isa/immediates.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/prepare.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {
namespace {

using enum isa::Op;

constexpr unsigned kMessageRealTime = 0x83;
constexpr unsigned kHardwareRegisterCycles = 29;
constexpr unsigned kDebugTrap = 3;

Flow branch_if(bool taken, Wave& wave, const Step& step) {
  if (!taken) return Flow::Next;
  wave.jump_address = step.next_address() + int64_t{static_cast<int16_t>(step.instruction.immediate)} * 4;
  return Flow::Jump;
}

Flow call(Wave& wave, const Step& step) {
  wave.write(step.scalar.dst, step.next_address());
  return branch_if(true, wave, step);
}

Flow jump_indirectly(Wave& wave, const Step& step) {
  wave.jump_address = wave.read(step.scalar.src[0]);
  wave.write(step.scalar.dst, step.next_address());
  return Flow::Jump;
}

template <WaveState kState>
Flow pause(Wave& wave, const Step&) {
  wave.state = kState;
  return Flow::Pause;
}

// A wave that waits without having signalled would wait for ever.
Flow wait_for_signals(Wave& wave, const Step& step) {
  if (static_cast<int16_t>(step.instruction.immediate) != isa::kGroupBarrier ||
      !std::exchange(wave.has_signalled, false))
    throw FaultError(FaultKind::IllegalInstruction, "the wave waits at a barrier that it has not signalled");
  return pause<WaveState::AtBarrier>(wave, step);
}

void signal_barrier(Wave& wave, const Step& step) {
  if (static_cast<int32_t>(wave.read(step.scalar.src[0])) != isa::kGroupBarrier ||
      std::exchange(wave.has_signalled, true))
    throw FaultError(FaultKind::IllegalInstruction, "the emulator takes one signal at a time, of the group's barrier");
}

Flow sleep(Wave& wave, const Step&) {
  wave.polls = kPollsPerTurn;
  return Flow::Pause;
}

// Waves that start or leave a barrier together all reach their first load before any of those loads returns. Programs
// in wide use, llm.c and ggml among them, lack a barrier and work on hardware only for that reason. A reload of a
// spilled register does not count: the program knows nothing of it.
Flow wait_for_memory(Wave& wave, const Step&) {
  std::atomic_thread_fence(std::memory_order_acq_rel);
  if (wave.first_load != FirstLoad::Issued) return Flow::Next;
  wave.first_load = FirstLoad::Awaited;
  return Flow::Pause;
}

FlowHandler flow_handler_of(const Step& step) {
  if (step.counters.waits_until[kVm] != kNoWait) return wait_for_memory;
  switch (step.instruction.op) {
    case s_branch:
    case s_call_b64:
      return call;
    case s_cbranch_scc0:
      return [](Wave& wave, const Step& step) { return branch_if(!wave.scc, wave, step); };
    case s_cbranch_scc1:
      return [](Wave& wave, const Step& step) { return branch_if(wave.scc, wave, step); };
    case s_cbranch_vccz:
      return [](Wave& wave, const Step& step) { return branch_if(wave.lane_mask(isa::kVcc) == 0, wave, step); };
    case s_cbranch_vccnz:
      return [](Wave& wave, const Step& step) { return branch_if(wave.lane_mask(isa::kVcc) != 0, wave, step); };
    case s_cbranch_execz:
      return [](Wave& wave, const Step& step) { return branch_if(wave.exec() == 0, wave, step); };
    case s_cbranch_execnz:
      return [](Wave& wave, const Step& step) { return branch_if(wave.exec() != 0, wave, step); };
    case s_setpc_b64:
    case s_swappc_b64:
      return jump_indirectly;
    case s_barrier:
      return pause<WaveState::AtBarrier>;
    case s_barrier_wait:
      return wait_for_signals;
    case s_endpgm:
      return pause<WaveState::Ended>;
    case s_sleep:
      return sleep;
    default:
      return nullptr;
  }
}

// In hundreds of megahertz: 1 is the rate of the real-time counter.
uint64_t ticks(Wave& wave, unsigned rate) {
  ++wave.memory_changes;  // A wave that watches the clock is not stuck.
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<uint64_t>(std::chrono::duration_cast<std::chrono::nanoseconds>(now).count()) * rate / 10;
}

void set_mode_bits(Wave& wave, isa::HardwareRegisterField field, uint64_t value) {
  const uint64_t mask = ((uint64_t{1} << field.size) - 1) << field.offset;
  wave.mode = static_cast<uint32_t>((wave.mode & ~mask) | (value << field.offset & mask));
}

void set_hardware_register(Wave& wave, const Step& step) {
  const isa::HardwareRegisterField field = isa::unpack_hardware_register(step.instruction.immediate);
  const unsigned word = field.id - isa::kHardwareRegisterFlatScratch;
  if (wave.launch->target.family->flat_scratch == isa::FlatScratch::HardwareRegisters && word < 2 && field.size == 32) {
    wave.flat_scratch[word] = static_cast<uint32_t>(wave.read(step.scalar.src[0]));
    return;
  }
  if (field.id != isa::kHardwareRegisterMode)
    throw FaultError(FaultKind::IllegalInstruction, "the emulator sets no hardware register but MODE and FLAT_SCR");
  set_mode_bits(wave, field, wave.read(step.scalar.src[0]));
}

// The other registers say where the wave runs, and it runs on the first unit of the first engine.
void get_hardware_register(Wave& wave, const Step& step) {
  constexpr unsigned kApertures = 15;
  const isa::HardwareRegisterField field = isa::unpack_hardware_register(step.instruction.immediate);
  uint64_t value = 0;
  if (field.id == isa::kHardwareRegisterMode) value = wave.mode;
  if (field.id == kApertures) value = kSharedAperture | kPrivateAperture >> 16;
  // GFX12 has the whole count, in this register and the next.
  const bool is_wide = wave.launch->target.family->generation == isa::Generation::Gfx12;
  if (field.id == kHardwareRegisterCycles) value = ticks(wave, 10) & (is_wide ? UINT32_MAX : 0xfffff);
  if (field.id == kHardwareRegisterCycles + 1 && is_wide) value = ticks(wave, 10) >> 32;
  wave.write(step.scalar.dst, value >> field.offset & ((uint64_t{1} << field.size) - 1));
}

void ask_hardware(Wave& wave, const Step& step) {
  if (step.instruction.immediate != kMessageRealTime)
    throw FaultError(FaultKind::IllegalInstruction, "the emulator answers no message but the request for the time");
  wave.write(step.scalar.dst, ticks(wave, 1));
}

void trap(Wave&, const Step& step) {
  if (step.instruction.immediate != kDebugTrap) throw FaultError(FaultKind::Trap, "the kernel trapped");
}

void halt(Wave&, const Step& step) {
  if ((step.instruction.immediate & 1) != 0) throw FaultError(FaultKind::Trap, "the wave halted");
}

void index_registers(Wave& wave, const Step& step) {
  const auto index = static_cast<uint32_t>(wave.read(step.scalar.src[0]) & 0xff);
  wave.sgpr[isa::kM0] = (wave.sgpr[isa::kM0] & ~0xf0ffU) | (step.instruction.immediate & 15U) << 12 | index;
  wave.mode |= kModeIndexesRegisters;
}

void do_nothing(Wave&, const Step&) {}

// Other host threads are other compute units, so what orders memory on the GPU must order it on the host.
// The waits for other accesses need no fence, since x86-64 keeps the order of all but a store and a later load.
void order_on_host(Wave&, const Step&) { std::atomic_thread_fence(std::memory_order_seq_cst); }

Handler handler_of(const Step& step) {
  if (step.info->has(isa::kCacheControl)) return order_on_host;
  if (step.unit == Unit::Hint) return do_nothing;
  switch (step.instruction.op) {
    case v_nop:
    case v_permlane64_b32:  // It does nothing in wave32.
    case s_wakeup:
    case s_setprio:
    case s_icache_inv:
    case s_sendmsg:
      return do_nothing;
    case s_barrier_signal:
      return signal_barrier;
    case s_getpc_b64:
      return [](Wave& wave, const Step& at) { wave.write(at.scalar.dst, at.next_address()); };
    case s_memtime:
      return [](Wave& wave, const Step& at) { wave.write(at.scalar.dst, ticks(wave, 10)); };
    case s_memrealtime:
      return [](Wave& wave, const Step& at) { wave.write(at.scalar.dst, ticks(wave, 1)); };
    case s_sendmsg_rtn_b32:
    case s_sendmsg_rtn_b64:
      return ask_hardware;
    case s_setreg_b32:
    case s_setreg_imm32_b32:
      return set_hardware_register;
    case s_getreg_b32:
      return get_hardware_register;
    case s_round_mode:
      return
          [](Wave& wave, const Step& at) { set_mode_bits(wave, {0, kModeRoundSingle, 4}, at.instruction.immediate); };
    case s_denorm_mode:
      return [](Wave& wave, const Step& at) {
        set_mode_bits(wave, {0, kModeDenormalsSingle, 4}, at.instruction.immediate);
      };
    case s_set_gpr_idx_on:
      return index_registers;
    case s_set_gpr_idx_off:
      return [](Wave& wave, const Step&) { wave.mode &= ~kModeIndexesRegisters; };
    case s_trap:
      return trap;
    case s_sethalt:
      return halt;
    case s_code_end:
      return [](Wave&, const Step&) {
        throw FaultError(FaultKind::IllegalInstruction, "the wave ran off the end of its code");
      };
    default:
      return nullptr;
  }
}

}  // namespace

bool prepare_control(Step& step) {
  step.steer = flow_handler_of(step);
  if (step.steer == nullptr) step.run = handler_of(step);
  if (step.steer != nullptr) step.path = Path::Steer;
  if (step.run == do_nothing) step.path = Path::Nothing;
  return step.steer != nullptr || step.run != nullptr;
}

}  // namespace wavecc::emu
