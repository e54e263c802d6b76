// Reports on where a finished dispatch spent its time.
#pragma once

#include <string>

namespace wavecc::emu {

class CycleModel;
struct Launch;

// A table by source line, or by instruction if the code has no line table.
std::string profile_table(const Launch& launch, const CycleModel& model);

// An lcov tracefile that counts the threads which reached each line of the code object.
std::string line_coverage(const Launch& launch, const CycleModel& model);

}  // namespace wavecc::emu
