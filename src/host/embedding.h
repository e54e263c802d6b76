// Puts a unit's device code, and the table that registers it, into the sections that include/wavecc/host_launch.h
// reserves in the host's object file.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "host/object_file.h"

namespace wavecc::host {

// A row of the table that __wavecc::register_unit reads.
struct Registration {
  enum class Kind : uint8_t { kernel, variable, managed };

  Kind kind = Kind::kernel;
  std::string host_symbol;
  std::string device_symbol;
  uint64_t size = 0;
  std::string stub_variable = {};
};

// `unit` tells this unit from all others in a program.
void embed_bundle(ObjectFile& object, std::span<const Registration> rows, std::string bundle, std::string_view unit);

// An object with portable code names this symbol, so that a static link takes the compiler that finishes it
// (runtime/finisher). Nothing is relocated against it.
inline constexpr std::string_view kFinisherRequest = "__wavecc_needs_finisher";
void ask_for_finisher(ObjectFile& object);

// For separate compilation. The device link reads `records`, and defines `bundle_symbol`, which is empty if the host
// has nothing to register.
void embed_link_records(ObjectFile& object, std::span<const Registration> rows, std::string records,
                        const std::string& bundle_symbol);

}  // namespace wavecc::host
