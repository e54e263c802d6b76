// The rules on an instruction's operands that its encoding does not enforce.
#pragma once

#include <string>

namespace wavecc::emu {

class Kernel;
struct Step;

// Empty if the step breaks none.
std::string broken_operand_rule(const Step& step, const Kernel& kernel);

}  // namespace wavecc::emu
