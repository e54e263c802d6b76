// A kernel argument as the command line gives it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/launcher/array.h"

namespace wavecc::launcher {

struct ArrayArgument {
  size_t offset = 0;  // Of its pointer, within the argument.
  Array array = {};   // Without its bytes until `load`.
  std::string pattern = {};
  std::string input_path = {};
  std::string output_path = {};

  // Reads the file or generates the elements. Throws InputError.
  void load(uint64_t seed);
  // An input alone is not copied back.
  bool is_shown() const { return input_path.empty() || !output_path.empty(); }
};

struct Argument {
  enum class Kind : uint8_t { Scalar, Pointer, Structure };

  Kind kind = Kind::Scalar;
  const ElementType* scalar_type = nullptr;
  size_t alignment = 1;
  std::vector<std::byte> bytes = {};  // With zeros where the pointers will go.
  std::vector<ArrayArgument> arrays = {};
};

// Touches no file. Throws InputError.
Argument parse_argument(const std::string& text);

}  // namespace wavecc::launcher
