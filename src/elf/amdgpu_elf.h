// The numbers that AMDGPU adds to ELF. The structures are the C library's, which suits a little-endian host.
#pragma once

#include <elf.h>

#include <bit>
#include <cstdint>
#include <string_view>

namespace wavecc::elf {

static_assert(std::endian::native == std::endian::little);

inline constexpr uint16_t kMachineAmdgpu = 224;
inline constexpr uint8_t kOsAbiHsa = 64;
inline constexpr unsigned kVersionOfAbiZero = 2;  // a code object's version is this plus e_ident's ABI version
inline constexpr std::string_view kNoteOwner{"AMDGPU\0", 7};
inline constexpr uint32_t kMetadataNoteType = 32;
inline constexpr std::string_view kDescriptorSuffix = ".kd";

enum RelocationType : uint32_t {
  kRelocationNone = 0,
  kRelocationAbsoluteLow32 = 1,
  kRelocationAbsoluteHigh32 = 2,
  kRelocationAbsolute64 = 3,
  kRelocationRelative64 = 13,
};

}  // namespace wavecc::elf
