// The IR's text form, which ir/parse.h reads back. Source positions are not part of it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/ir.h"

namespace wavecc::ir {

// The first line of every module's text.
inline constexpr std::string_view kTextHeader = "wavecc-ir 3";

std::string print(const Module& module);

struct PrintedInstruction {
  size_t offset;  // of its line in the text
  SourceLocation location;
};

// `module` gives the names of the functions and variables that this one mentions.
std::string print(const Module& module, const Function& function);
std::string print(const Module& module, const Function& function, std::vector<PrintedInstruction>& instructions);

std::string_view name_of(Type type);
std::string_view name_of(AddressSpace space);

}  // namespace wavecc::ir
