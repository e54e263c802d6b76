// The container that holds a code object for each target; include/wavecc/host_abi.h describes it.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace wavecc::host {

struct BundleEntry {
  std::string_view target;
  std::string_view bytes;
};

std::string write_bundle(std::span<const BundleEntry> entries);

}  // namespace wavecc::host
