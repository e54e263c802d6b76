// Other ways to run an atomic than one instruction for all lanes. Each gives what the atomic would, in some order of
// the lanes; floats are added one at a time, so they round as they would too.
#pragma once

#include <functional>

#include "simt/writer.h"

namespace wavecc::simt {

// A loop of compare-exchanges for each lane.
ir::Value write_exchanges(Writer& out, const ir::Instruction& atomic);
// One such loop for the wave, whose lanes all have the same address.
ir::Value write_wave_exchanges(Writer& out, const ir::Instruction& atomic);

// Whether the operation is associative, so that its operands can be combined before they go to memory.
bool is_combinable(ir::Op op);

enum class Operands : uint8_t { Equal, Various, VariousAndResultUnused };
// For lanes that all have the same address. `write_one` writes the atomic that one of them runs for all.
ir::Value write_combined(Writer& out, const ir::Instruction& atomic, Operands operands, unsigned wave_size,
                         const std::function<ir::Value(const ir::Instruction&)>& write_one);

}  // namespace wavecc::simt
