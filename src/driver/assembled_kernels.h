// A .s file of kernels as an input: alone as a code object, or with a host stub for each kernel.
#pragma once

#include <string>

#include "driver/job.h"

namespace wavecc::driver {

// What the job's goal asks for, from a code object to module text. Throws InputError.
std::string assemble_kernels(const Job& job, const std::string& path);

// C++ that holds the code, and defines a function with the name of each kernel.
std::string write_kernel_stubs(const Job& job, const std::string& path);

}  // namespace wavecc::driver
