// What is fixed for the whole of one dispatch, and how its waves start.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>

#include "isa/target.h"
#include "runtime/emu/gpu.h"
#include "runtime/emu/kernel.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {

inline constexpr unsigned kSimdsPerUnit = 4;

// Where scratch appears to be on targets that reach it through a buffer. Nothing is mapped there.
inline constexpr uint64_t kScratchBase = 0xf000'0000'0000;
inline constexpr uint32_t kScratchOffset = 0x4000'0000;  // what GFX8 gives in its place for flat_scratch
inline constexpr uint32_t kScratchResourceFormat = 0x00ea4fac;

// Never 0, so that a kernel which forgets to add it fails.
inline uint32_t scratch_wave_offset(const Wave& wave) { return (wave.index + 1) << 24; }

struct SourceLine {
  std::string path;
  uint32_t line = 0;  // 0 if unknown

  auto operator<=>(const SourceLine&) const = default;
};

struct Launch {
  // Throws FaultError if the packet asks for what the hardware cannot do.
  Launch(const Dispatch& packet, const Options& gpu_options, std::shared_ptr<Kernel> launched);

  std::array<uint32_t, 3> id_of_group(uint64_t number) const;
  // Gives the group its number and puts it in the state that the hardware starts it in, reusing its storage.
  void start_group(Group& group, uint64_t number, MemoryView& memory) const;

  SourceLine source_of(const Step& step) const;
  // The inlined calls that lead to that line, outermost first.
  std::vector<SourceLine> calls_to(const Step& step) const;
  // Its source line if known, its offset from the entry point, and its text.
  std::string describe(const Step& step) const;

  const Dispatch& dispatch;
  const Options& options;
  std::shared_ptr<Kernel> kernel;
  const isa::Target& target;

  std::array<uint32_t, 3> groups = {};
  uint64_t group_count = 1;
  unsigned waves_per_group = 0;
  unsigned sgprs = 0;  // granted
  unsigned vgprs = 0;
  unsigned waves_per_simd = 0;
  unsigned groups_per_unit = 0;
  unsigned parts_of_unit = 1;  // A group stays within one. In CU mode they are RDNA's two compute units.

  uint32_t scratch_size = 0;  // per work-item; 0 unless the descriptor turns scratch on
  uint32_t scratch_stride = 0;
  // Hardware allocates in granules. Without checks a kernel may use them all.
  uint32_t scratch_limit = 0;
  uint32_t lds_limit = 0;

 private:
  void validate_packet() const;
  void start_wave(Wave& wave, const Group& group) const;
  void set_user_sgprs(Wave& wave) const;
};

// One line that names the kernel, the group and the wave, and one with the instruction.
std::string describe_place(const Wave& wave, const Step& step);

}  // namespace wavecc::emu
