// The container that holds a code object for each target; include/wavecc/host_abi.h describes it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavecc::host {

struct BundleEntry {
  std::string_view target;
  std::string_view bytes;
};

std::string write_bundle(std::span<const BundleEntry> entries);
// Empty if `bytes` are no bundle. Throws InputError for a damaged one.
std::vector<BundleEntry> read_bundle(std::string_view bytes);

}  // namespace wavecc::host
