// VkFFT, for packed data. It writes a kernel's source for each pass, which the compiler inside this library builds.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "driver_types.h"

namespace wavecc::fft {

constexpr int kMaxDimensions = 3;

enum class Precision : uint8_t { Single, Double };
enum class Direction : uint8_t { Forward, Inverse };

// Real data is transformed in place, with each row padded to the length of its half spectrum.
enum class Domain : uint8_t { Complex, RealToComplex, ComplexToReal };

// The contiguous dimension comes first, and those beyond the rank are 1.
using Lengths = std::array<long long, kMaxDimensions>;

struct Problem {
  Lengths lengths;
  long long batch;
  Precision precision;
  Domain domain;
};

// Choices that change how VkFFT cuts a transform into passes.
struct Tuning {
  int shared_bytes;
  int coalesced_bytes;
  int greatest_padding_factor;  // Of the length to which Bluestein's algorithm pads. Zero leaves it to VkFFT.
};

class Vkfft {
 public:
  // Null if VkFFT cannot do a real transform of this size. It can do any complex one that has a length above 1.
  static std::unique_ptr<Vkfft> plan(const Problem& problem, const Tuning& tuning);
  ~Vkfft();

  // `input` may be `output`, and must be for real data.
  void run(void* input, void* output, Direction direction, cudaStream_t stream);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wavecc::fft
