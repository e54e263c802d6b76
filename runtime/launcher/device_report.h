// The answer to waverun --devices.
#pragma once

#include <string>

#include "runtime/hsa/settings.h"

namespace wavecc::launcher {

// Each card and whether it can be used, then the devices that a program would get.
std::string report_devices(const hsa::Settings& settings);

}  // namespace wavecc::launcher
