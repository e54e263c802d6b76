// The container that holds a code object for each target; include/wavecc/host_abi.h describes it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavecc::elf {

// Entries whose names are no target's.
inline constexpr std::string_view kPortableEntry = "portable";  // driver/portable_code.h
inline constexpr std::string_view kAnyTargetEntry = "any";      // relocatable code that suits every target

struct BundleEntry {
  std::string_view target;
  std::string_view bytes;
};

// Entries that are views of the same bytes share them in the bundle too.
std::string write_bundle(std::span<const BundleEntry> entries);
// Empty if `bytes` are no bundle. Throws InputError for a damaged one.
std::vector<BundleEntry> read_bundle(std::string_view bytes);
std::optional<std::string_view> find_entry(std::string_view bundle, std::string_view name);

}  // namespace wavecc::elf
