// Which side each function is for, and the error for host code that calls a function of the device's.
#pragma once

#include <span>
#include <string>

#include "host/declarations.h"
#include "host/host_text.h"

namespace wavecc::host {

// A function has the execution spaces of its declaration and its definition together.
void merge_execution_spaces(std::span<Declaration> declarations, const DeclarationIndex& index);

// Only the host compiler knows which function a call means and whether it is evaluated. So each __device__ function
// gets the attribute that warns of calls to it, and that warning is an error inside the functions that must make none.
// Where either side of that is in doubt, the call is let through, and ends the program if it happens.
// Returns the errors, as they are shown, for the calls that need no host compiler to be found.
std::string forbid_device_calls(HostText& text, std::span<const Declaration> declarations,
                                const DeclarationIndex& index);

}  // namespace wavecc::host
