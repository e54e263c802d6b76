// MTGP32. In a round, each sequence in turn gives 256 words.
#include "curand_mtgp32_host.h"
#include "runtime/curand/inversion.cuh"

namespace wavecc::random {

using namespace __wavecc_random;

constexpr unsigned kRunWords = MTGPDC_FLOOR_2P;
constexpr unsigned kSequences = 192;
constexpr unsigned kLegacySequences = 64;

struct MtgpMemory {
  mtgp32_kernel_params sets;
  curandStateMtgp32 states[kSequences];
  unsigned last_round[kSequences * kRunWords];
};

struct MtgpSeeding {
  MtgpMemory* memory;
  unsigned long long seed;

  __host__ __device__ void operator()(long long set) const {
    curandStateMtgp32& state = memory->states[set];
    seed_mtgp_ring(state.s, memory->sets.param_tbl[set], mtgp_seed_of_set(seed, set));
    state.offset = 0, state.pIdx = set, state.k = &memory->sets;
  }
};

struct MtgpLeftovers {
  const unsigned* words;
  Request request;

  __host__ __device__ void operator()(long long index) const { store_number(request, index, words[index]); }
};

// New rounds for a request's numbers from `first` on.
struct MtgpRounds {
  MtgpMemory* memory;
  unsigned round_words;
  size_t first;
  Request request;

  __host__ __device__ void give(size_t round_start, unsigned place, unsigned word) const {
    if (round_start + place < request.count) {
      store_number(request, round_start + place, word);
    } else {
      memory->last_round[place] = word;
    }
  }
};

// A block for each sequence. Between launches, a state stands at the start of its ring.
__global__ void __launch_bounds__(kRunWords) draw_mtgp_rounds(MtgpRounds rounds) {
  __shared__ curandStateMtgp32 state;
  curandStateMtgp32& kept = rounds.memory->states[blockIdx.x];
  for (unsigned word = threadIdx.x; word < MTGPDC_N; word += kRunWords) state.s[word] = kept.s[word];
  if (threadIdx.x == 0) state.offset = 0, state.pIdx = kept.pIdx, state.k = kept.k;
  __syncthreads();
  for (size_t start = rounds.first; start < rounds.request.count; start += rounds.round_words)
    rounds.give(start, blockIdx.x * kRunWords + threadIdx.x, curand(&state));
  for (unsigned word = threadIdx.x; word < MTGPDC_N; word += kRunWords)
    kept.s[word] = state.s[(state.offset + word) & MTGP32_STATE_MASK];
}

static unsigned round_words_of(const curandGenerator_st& generator) {
  return (generator.ordering == CURAND_ORDERING_PSEUDO_LEGACY ? kLegacySequences : kSequences) * kRunWords;
}

static void draw(curandGenerator_st& generator, const Request& request) {
  MtgpMemory* const memory = generator.states<MtgpMemory>();
  const unsigned round_words = round_words_of(generator);
  const size_t leftovers = std::min<size_t>(request.count, generator.unread_words);
  for_each(generator, leftovers, MtgpLeftovers{memory->last_round + round_words - generator.unread_words, request});
  generator.unread_words -= leftovers;
  if (leftovers == request.count) return;

  const MtgpRounds rounds = {memory, round_words, leftovers, request};
  generator.unread_words = (round_words - (request.count - leftovers) % round_words) % round_words;
  if (generator.place == curandGenerator_st::Place::Device)
    return numerics::run(draw_mtgp_rounds, round_words / kRunWords, kRunWords, generator.stream, rounds);
  for (size_t start = leftovers; start < request.count; start += round_words)
    for (unsigned place = 0; place < round_words; ++place)
      rounds.give(start, place, curand(&memory->states[place / kRunWords]));
}

static void prepare(curandGenerator_st& generator) {
  std::vector<mtgp32_kernel_params> sets(1);
  gather_mtgp_sets(mtgp32dc_params_fast_11213, sets.data());
  generator.set_states(sets);
}

// On the device, NVIDIA's library gives out the rest of its last round even after a new seed.
static void seed(curandGenerator_st& generator) {
  if (generator.place == curandGenerator_st::Place::Host) generator.unread_words = 0;
  for_each(generator, kSequences, MtgpSeeding{generator.states<MtgpMemory>(), generator.seed});
}

static void generate(curandGenerator_st& generator, const Request& request) {
  prepare_and_draw(generator, request, {32, kAbove8000}, [&](const Request& prepared) { draw(generator, prepared); });
}

Engine mtgp32_engine() {
  return {.state_bytes = sizeof(MtgpMemory), .seed = seed, .generate = generate, .prepare = prepare};
}

}  // namespace wavecc::random
