// The languages of files with kernels. One front end reads both: they differ in their macros, and through those in the
// parts of the device library that they get.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace wavecc::driver {

enum class Dialect : uint8_t { cuda, hip };

// The release of HIP whose language and API we follow. include/hip/hip_version.h says the same.
inline constexpr std::string_view kHipVersion = "6.3.0";

// Macros are NAME=VALUE.
struct DialectRules {
  std::span<const std::string_view> plain_macros;   // for every file, of C and C++ too
  std::span<const std::string_view> source_macros;  // for both passes over a file with kernels
  std::span<const std::string_view> device_macros;
  std::string_view host_prelude;  // a header, which follows that of every dialect; may be empty
  bool warp_is_wave = false;      // otherwise a warp has 32 threads
  bool always_has_extended_lambdas = false;
  bool overloads_on_sides = false;  // a __host__ and a __device__ function may have the same signature
};

const DialectRules& rules_of(Dialect dialect);

}  // namespace wavecc::driver
