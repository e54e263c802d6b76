#include "driver/dialect.h"

#include "lexer/predefined.h"

namespace wavecc::driver {
namespace {

constexpr std::string_view kHipPlainMacros[] = {"__HIP_PLATFORM_AMD__=1", "__WAVECC__=1"};
constexpr std::string_view kHipSourceMacros[] = {"__HIP__=1", "__HIPCC__=1"};
constexpr std::string_view kHipDeviceMacros[] = {"__HIP_DEVICE_COMPILE__=1", "__AMDGCN__=1", "__AMDGPU__=1"};

}  // namespace

const DialectRules& rules_of(Dialect dialect) {
  // The first of nvcc's macros is __CUDACC__. Those of its device pass are the preprocessor's own.
  static const DialectRules kCuda = {.plain_macros = cuda_compiler_macros().subspan(1),
                                     .source_macros = cuda_compiler_macros().first(1),
                                     .device_macros = {},
                                     .host_prelude = {}};
  static const DialectRules kHip = {.plain_macros = kHipPlainMacros,
                                    .source_macros = kHipSourceMacros,
                                    .device_macros = kHipDeviceMacros,
                                    .host_prelude = "wavecc/hip/host_prelude.h",
                                    .warp_is_wave = true,
                                    .always_has_extended_lambdas = true,
                                    .overloads_on_sides = true};
  return dialect == Dialect::hip ? kHip : kCuda;
}

}  // namespace wavecc::driver
