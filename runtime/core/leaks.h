// With the emulator's checks on, lists at exit the memory that the program allocated and never freed.
#pragma once

#include <span>
#include <string>

#include "runtime/core/address_space.h"

namespace wavecc::core {

// Empty if none of these allocations is the program's to free.
std::string describe_leaks(std::span<const Allocation> remaining);

}  // namespace wavecc::core
