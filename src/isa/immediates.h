// The packed immediates of s_waitcnt, s_waitcnt_depctr, s_delay_alu and s_getreg.
#pragma once

#include <cstdint>

#include "isa/instruction.h"

namespace wavecc::isa {

// s_waitcnt waits until each counter is at most its value. A value too large for its field does not wait.
struct WaitCounts {
  static constexpr uint8_t kNoWait = 0xff;

  uint8_t vm = kNoWait;
  uint8_t lgkm = kNoWait;
  uint8_t exp = kNoWait;
  bool operator==(const WaitCounts&) const = default;
};

// The largest value of each field, which is also as far as the hardware counts.
WaitCounts wait_count_limits(const Target& target);
uint16_t pack_wait_counts(WaitCounts counts, const Target& target);
// A field at its limit comes back as kNoWait.
WaitCounts unpack_wait_counts(uint16_t immediate, const Target& target);

// The fields of s_waitcnt_depctr, which GFX12 calls s_wait_alu. One that is zero waits for all of its kind.
enum Dependence : uint16_t {
  kSaluResults = 0x0001,
  kValuResultsInVcc = 0x0002,
  kAccessSources = 0x001c,  // until vector accesses have read their registers
  kValuResultsInSgprs = 0x0e00,
  kValuResults = 0xf000,
};
constexpr uint16_t pack_dependences(unsigned awaited) { return static_cast<uint16_t>(~awaited); }
inline bool waits_for(const Instruction& instruction, Dependence dependence) {
  return instruction.op == Op::s_waitcnt_depctr && (instruction.immediate & dependence) == 0;
}

// s_delay_alu names what the next instruction depends on, and what one `skip` instructions later does.
inline constexpr unsigned kDelayValu = 0;   // plus 1 to 4: that many VALU instructions back
inline constexpr unsigned kDelayTrans = 4;  // plus 1 to 3: that many transcendental instructions back
inline constexpr unsigned kDelaySalu = 8;   // plus 1 to 3: that many cycles of a SALU instruction
constexpr uint16_t pack_delay(unsigned first, unsigned skip = 0, unsigned second = 0) {
  return static_cast<uint16_t>(first | skip << 4 | second << 7);
}

// The bits of a hardware register that s_getreg and s_setreg name.
struct HardwareRegisterField {
  unsigned id = 0;
  unsigned offset = 0;
  unsigned size = 32;
};
inline constexpr unsigned kHardwareRegisterMode = 1;
inline constexpr unsigned kHardwareRegisterFlatScratch = 20;  // and the next, on GFX10
constexpr uint16_t pack_hardware_register(HardwareRegisterField field) {
  return static_cast<uint16_t>(field.id | field.offset << 6 | (field.size - 1) << 11);
}
constexpr HardwareRegisterField unpack_hardware_register(uint16_t immediate) {
  return {immediate & 63U, immediate >> 6 & 31U, (immediate >> 11) + 1U};
}

// What s_barrier_signal and s_barrier_wait call the barrier of the whole group.
inline constexpr int kGroupBarrier = -1;

// s_sendmsg from GFX11 on: frees the wave's VGPRs while its last stores finish.
inline constexpr uint16_t kMessageDeallocateVgprs = 3;

}  // namespace wavecc::isa
