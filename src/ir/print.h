// The IR's text form, which ir/parse.h reads back. Source positions are not part of it.
#pragma once

#include <string>
#include <string_view>

#include "ir/ir.h"

namespace wavecc::ir {

// The first line of every module's text.
inline constexpr std::string_view kTextHeader = "wavecc-ir 1";

std::string print(const Module& module);
// `module` gives the names of the functions and variables that this one mentions.
std::string print(const Module& module, const Function& function);

std::string_view name_of(Type type);
std::string_view name_of(AddressSpace space);

}  // namespace wavecc::ir
