// Kernels as people know them: by their source names and parameter types.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "elf/code_object_reader.h"
#include "runtime/launcher/argument.h"

namespace wavecc::launcher {

// "saxpy(int, float, float const*, float*)". Without a mangled name, the types are what the metadata can tell.
std::string signature_of(const elf::Kernel& kernel);

// One indented signature a line.
std::string list_kernels(const elf::CodeObject& code);

// `name` is a mangled name, a signature, or a source name with or without its namespaces and template arguments.
// Throws InputError unless it fits exactly one kernel.
const elf::Kernel& find_kernel(const elf::CodeObject& code, std::string_view name);

// Parses the arguments, and throws InputError, with the signature, if they do not fit the parameters.
std::vector<Argument> parse_arguments_for(const elf::Kernel& kernel, std::span<const std::string> texts);

// Splits at the commas that no bracket encloses, and trims spaces.
std::vector<std::string_view> split_list(std::string_view text);

}  // namespace wavecc::launcher
