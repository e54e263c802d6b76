// A generator, the requests that are made of it, and the engines that serve those.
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
  unsigned dimensions = 1;
  unsigned unread_words = 0;  // Of MTGP32's last round.

  template <typename State>
  State* states() {
    return static_cast<State*>(place == Place::Device ? device_states.get() : host_states.data());
  }

  // Waits for the stream.
  template <typename State>
  void set_states(const std::vector<State>& values) {
    if (place == Place::Host) return void(std::ranges::copy(values, states<State>()));
    wavecc::numerics::copy_and_wait(states<State>(), values.data(), values.size() * sizeof(State), stream);
  }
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

enum class PoissonMethod : uint8_t { Table, Inversion, Normal };

struct Request {
  Distribution distribution;
  void* output;
  size_t count;
  double mean = 0;
  double deviation = 0;
  const Slot* slots = nullptr;  // For Poisson's, where the generator can read them.
  unsigned slot_count = 0;
  PoissonMethod method = PoissonMethod::Table;
};

// Each generator's kernels are in a file of their own, so that a GPU with no code object compiles only one.
struct Engine {
  size_t state_bytes;
  // The numbers that a turn of a normal distribution gives. A request must be a multiple of it.
  unsigned normals_in_turn = 1;
  void (*seed)(curandGenerator_st& generator) = nullptr;
  void (*generate)(curandGenerator_st& generator, const Request& request) = nullptr;
  // For what never changes.
  void (*prepare)(curandGenerator_st& generator) = nullptr;
};

Engine xorwow_engine();
Engine mrg32k3a_engine();
Engine philox_engine();
Engine mersenne_engine();
Engine mtgp32_engine();
Engine sobol32_engine();
Engine sobol64_engine();

}  // namespace wavecc::random
