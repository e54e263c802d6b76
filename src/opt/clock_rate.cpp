// clock64() counts at the rate that cudaDeviceProp::clockRate gives. GFX11's counter of shader clocks has only 20 bits
// (RDNA3 ISA guide, SHADER_CYCLES), and GFX12's comes in two halves. So where s_memtime has gone it is the
// real-time counter, scaled by what the runtime knows of the card.
#include "elf/load_protocol.h"
#include "isa/opcode.h"
#include "opt/expansion.h"
#include "opt/module_passes.h"

namespace wavecc::opt {
namespace {

constexpr uint64_t kRealTime = 1;  // the immediate of Op::Clock

bool reads_shader_clock(const Instruction& instruction) {
  return instruction.op == Op::Clock && instruction.immediate != kRealTime;
}

}  // namespace

void scale_shader_clocks(Module& module, const isa::Target& target) {
  if (isa::is_available(isa::Op::s_memtime, target)) return;
  constexpr uint32_t kUsualRatio = elf::clock_ratio(elf::kUsualClockMhz);
  for (Function& function : module.functions) {
    if (!contains(function, reads_shader_clock)) continue;
    const uint32_t variable =
        runtime_variable(module, elf::kClockRatioSymbol, std::as_bytes(std::span(&kUsualRatio, 1)));
    expand_instructions(function, reads_shader_clock, [&](Builder& b, Value, const Instruction&) {
      const Value ratio = b.load(Type::I32, b.global_address(variable),
                                 {.alignment = sizeof kUsualRatio, .space = AddressSpace::Constant});
      const Value ticks = b.emit(Op::Clock, Type::I64, {}, kRealTime);
      const Value scaled = b.binary(Op::Multiply, ticks, widened(b, ratio));
      return b.binary(Op::ShiftRightLogical, scaled, elf::kClockRatioFractionBits);
    });
  }
}

}  // namespace wavecc::opt
