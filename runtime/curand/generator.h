// A generator is a ring of subsequences, which take turns to give the next group of numbers. Each keeps its state from
// call to call. The sizes of the rings and groups are those that make the results NVIDIA's.
#pragma once

#include <cstdint>
#include <vector>

#include "curand.h"
#include "runtime/curand/poisson_table.h"
#include "runtime/numerics/memory.h"

struct curandGenerator_st {
  enum class Place : uint8_t { Device, Host };

  curandRngType_t type;
  Place place;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
  cudaStream_t stream = nullptr;
  unsigned long long seed = 0;
  // The turn at which the next seeding starts. As in NVIDIA's, each finished group adds one, however long it is.
  unsigned long long offset = 0;
  unsigned long long turn = 0;
  bool is_seeded = false;
  wavecc::numerics::DeviceMemory device_states = {};
  std::vector<uint4> host_states = {};  // Raw memory, aligned for any state.
};

namespace wavecc::random {

enum class Distribution : uint8_t {
  Bits,
  Uniform,
  UniformDouble,
  Normal,
  NormalDouble,
  LogNormal,
  LogNormalDouble,
  Poisson
};

struct Request {
  Distribution distribution;
  void* output;
  size_t count;
  double mean = 0;
  double deviation = 0;
  const Slot* slots = nullptr;  // For Poisson's, where the generator can read them.
  unsigned slot_count = 0;
};

// Each generator's kernels are in a file of their own, so that a GPU with no code object compiles only one.
struct Engine {
  size_t state_bytes;
  // The numbers that a turn of a normal distribution gives. A request must be a multiple of it.
  unsigned normals_in_turn;
  void (*seed)(curandGenerator_st& generator);
  void (*generate)(curandGenerator_st& generator, const Request& request);
};

Engine xorwow_engine();
Engine mrg32k3a_engine();
Engine philox_engine();

}  // namespace wavecc::random
