// `waveisa html`: runs the compiler, and keeps what each stage made.
#pragma once

#include <span>
#include <string>

namespace wavecc::driver {

struct Page {
  std::string path;  // where it is to be written, which is none of the files that were read
  std::string text;
};

// `arguments` are wavecc's, and name one CUDA file; those after `--` are waverun's, for a launch to step through.
// Throws InputError, or StepFailed with the diagnostics.
Page compile_to_page(std::span<const std::string> arguments);

}  // namespace wavecc::driver
