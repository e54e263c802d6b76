// NumPy's .npy files, versions 1 to 3.
#pragma once

#include <string>
#include <string_view>

#include "runtime/launcher/array.h"

namespace wavecc::launcher {

// Throws InputError if the file is damaged, or holds anything but plain numbers in C order.
Array parse_npy(std::string_view file);

// NumPy must have the array's type.
std::string to_npy(const Array& array);

}  // namespace wavecc::launcher
