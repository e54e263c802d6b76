// Runs kernels written in assembly on the emulator, with no runtime in between.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "elf/code_object_reader.h"
#include "runtime/emu/gpu.h"

namespace wavecc::testing {

// Unless `directives` say otherwise a kernel starts with the address of the data in s[0:1] and its block number in
// s15, and has 32 SGPRs, 64 VGPRs and denormals. In `body`, '|' also separates instructions; s_endpgm is added.
struct KernelSource {
  std::string body;
  std::vector<std::string> directives = {};  // as "next_free_vgpr 8"
};

struct Shape {
  uint32_t threads = 0;  // 0 for one wave
  uint32_t blocks = 1;
};

class Rig {
 public:
  static constexpr size_t kDataWords = 1 << 16;

  // Assembles all the kernels at once, with LLVM.
  Rig(const char* target, std::span<const KernelSource> kernels, emu::Options options = {});
  Rig(const char* target, const KernelSource& kernel, emu::Options options = {})
      : Rig(target, std::span(&kernel, 1), std::move(options)) {}

  emu::Dispatch packet(size_t kernel, Shape shape = {}) const;
  std::optional<emu::Fault> run(size_t kernel = 0, Shape shape = {}) { return gpu.dispatch(packet(kernel, shape)); }
  // Empty if the kernel ran without a fault.
  std::string complaint(size_t kernel = 0, Shape shape = {});

  emu::Gpu gpu;
  std::vector<uint32_t> data = std::vector<uint32_t>(kDataWords);

 private:
  struct alignas(4096) Page {
    uint8_t bytes[4096];
  };

  elf::CodeObject object_;
  std::vector<Page> image_;
};

}  // namespace wavecc::testing
