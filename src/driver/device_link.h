// Separate compilation. A relocatable object carries its device code as IR, in a section that the host linker drops,
// and refers to a bundle that does not exist yet. The device link compiles all such IR together and defines it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driver/job.h"
#include "elf/bundle.h"
#include "host/embedding.h"
#include "ir/ir.h"

namespace wavecc::driver {

std::string bundle_symbol_of(std::string_view unit);

// Adds the unit's name to the private symbols that the host refers to, so that linking need not rename them.
void qualify_private_symbols(ir::Module& module, std::span<host::Registration> registrations, std::string_view unit);

// A unit's relocatable code, as its object file keeps it.
std::string link_records(std::string_view unit, std::span<const elf::BundleEntry> code);

// The assembly of an object that holds the device code of `inputs`; empty if none of them needs a device link.
std::string link_device_code(const Job& job, std::span<const Input> inputs);

}  // namespace wavecc::driver
