// cuRAND's functions.
#include <iterator>

#include "runtime/curand/direction_vectors.h"
#include "runtime/curand/generator.h"

using namespace wavecc::numerics;
using namespace wavecc::random;

namespace {

using Place = curandGenerator_st::Place;

constexpr double kGreatestLambda = 400000;
constexpr char kScrambled[] = "cuRAND's scrambled Sobol sequence";

template <typename Body>
curandStatus_t call(const Body& body) {
  return status_of<curandStatus_t>(
      {CURAND_STATUS_ALLOCATION_FAILED, CURAND_STATUS_ARCH_MISMATCH, CURAND_STATUS_LAUNCH_FAILURE}, body);
}

template <typename Body>
curandStatus_t call(curandGenerator_t generator, const Body& body) {
  return generator == nullptr ? CURAND_STATUS_NOT_INITIALIZED : call(body);
}

Engine engine_for(curandRngType_t type) {
  switch (type) {
    case CURAND_RNG_PSEUDO_XORWOW:
      return xorwow_engine();
    case CURAND_RNG_PSEUDO_MRG32K3A:
      return mrg32k3a_engine();
    case CURAND_RNG_PSEUDO_PHILOX4_32_10:
      return philox_engine();
    case CURAND_RNG_PSEUDO_MT19937:
      return mersenne_engine();
    case CURAND_RNG_QUASI_SOBOL32:
      return sobol32_engine();
    case CURAND_RNG_QUASI_SOBOL64:
      return sobol64_engine();
    case CURAND_RNG_PSEUDO_MTGP32:
      return mtgp32_engine();
    // The constants of these two are in none of Debian's packages.
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
      refuse_unimplemented(kScrambled, CURAND_STATUS_TYPE_ERROR);
    default:
      throw Refusal<curandStatus_t>{CURAND_STATUS_TYPE_ERROR};
  }
}

bool is_quasirandom(const curandGenerator_st& generator) { return generator.type >= CURAND_RNG_QUASI_DEFAULT; }

// The states are allocated now, since the first request may come during a capture.
curandStatus_t create(curandGenerator_t* result, curandRngType_t type, Place place) {
  return call([&] {
    refuse_unless(result != nullptr, CURAND_STATUS_INITIALIZATION_FAILED);
    if (type == CURAND_RNG_PSEUDO_DEFAULT) type = CURAND_RNG_PSEUDO_XORWOW;
    if (type == CURAND_RNG_QUASI_DEFAULT) type = CURAND_RNG_QUASI_SOBOL32;
    const Engine engine = engine_for(type);
    const size_t bytes = engine.state_bytes;
    auto generator = std::make_unique<curandGenerator_st>(curandGenerator_st{type, place});
    if (place == Place::Host) {
      generator->host_states.resize((bytes + sizeof(uint4) - 1) / sizeof(uint4));
    } else {
      int device = 0;
      refuse_unless(cudaGetDevice(&device) == cudaSuccess, CURAND_STATUS_INITIALIZATION_FAILED);
      generator->device_states = allocate(bytes);
    }
    if (engine.prepare != nullptr) engine.prepare(*generator);
    *result = generator.release();
  });
}

void seed(curandGenerator_st& generator) {
  generator.turn = generator.offset;
  if (!is_quasirandom(generator)) engine_for(generator.type).seed(generator);
  generator.is_seeded = true;
}

curandStatus_t generate(curandGenerator_t generator, const Request& request) {
  return call(generator, [&] {
    const Engine engine = engine_for(generator->type);
    if (request.distribution == Distribution::Poisson)
      refuse_unless(request.mean > 0 && request.mean <= kGreatestLambda, CURAND_STATUS_OUT_OF_RANGE);
    else if (request.distribution >= Distribution::Normal)
      refuse_unless(request.count % engine.normals_in_turn == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    refuse_unless(request.count % generator->dimensions == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    if (!generator->is_seeded) seed(*generator);
    if (request.count != 0) engine.generate(*generator, request);
  });
}

template <typename Value>
void change(curandGenerator_st& generator, Value& setting, Value value) {
  if (setting != value) generator.is_seeded = false;
  setting = value;
}

bool takes_ordering(const curandGenerator_st& generator, curandOrdering_t ordering) {
  if (is_quasirandom(generator)) return ordering == CURAND_ORDERING_QUASI_DEFAULT;
  if (ordering == CURAND_ORDERING_PSEUDO_DEFAULT || ordering == CURAND_ORDERING_PSEUDO_LEGACY) return true;
  const bool is_on_device = generator.place == Place::Device;
  if (generator.type == CURAND_RNG_PSEUDO_MT19937) return ordering == CURAND_ORDERING_PSEUDO_BEST && is_on_device;
  // The dynamic order is whatever suits the GPU.
  return ordering == CURAND_ORDERING_PSEUDO_BEST || (ordering == CURAND_ORDERING_PSEUDO_DYNAMIC && is_on_device);
}

template <typename Word, size_t kBits>
curandStatus_t get_vectors(Word (**vectors)[kBits], curandDirectionVectorSet_t set, curandDirectionVectorSet_t plain,
                           curandDirectionVectorSet_t scrambled) {
  return call([&] {
    if (set == scrambled) refuse_unimplemented(kScrambled, CURAND_STATUS_OUT_OF_RANGE);
    refuse_unless(set == plain && vectors != nullptr, CURAND_STATUS_OUT_OF_RANGE);
    *vectors = reinterpret_cast<Word(*)[kBits]>(direction_vectors<Word>().data());
  });
}

curandStatus_t refuse_scrambling() {
  return call([] { refuse_unimplemented(kScrambled, CURAND_STATUS_INTERNAL_ERROR); });
}

}  // namespace

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, Place::Device);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, Place::Host);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return call(generator, [&] { delete generator; });
}

curandStatus_t curandGetVersion(int* version) {
  if (version == nullptr) return CURAND_STATUS_OUT_OF_RANGE;
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType property, int* value) {
  constexpr int kParts[] = {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH};
  if (value == nullptr || property >= std::size(kParts)) return CURAND_STATUS_OUT_OF_RANGE;
  *value = kParts[property];
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return call(generator, [&] { generator->stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  return call(generator, [&] {
    refuse_unless(!is_quasirandom(*generator), CURAND_STATUS_TYPE_ERROR);
    change(*generator, generator->seed, seed);
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return call(generator, [&] {
    refuse_unless(generator->type != CURAND_RNG_PSEUDO_MT19937 && generator->type != CURAND_RNG_PSEUDO_MTGP32,
                  CURAND_STATUS_TYPE_ERROR);
    generator->offset = offset;
    generator->is_seeded = false;
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  return call(generator, [&] {
    if (ordering == CURAND_ORDERING_PSEUDO_SEEDED && generator->type == CURAND_RNG_PSEUDO_XORWOW)
      refuse_unimplemented("CURAND_ORDERING_PSEUDO_SEEDED", CURAND_STATUS_OUT_OF_RANGE);
    refuse_unless(takes_ordering(*generator, ordering), CURAND_STATUS_OUT_OF_RANGE);
    if (ordering != generator->ordering) generator->unread_words = 0;
    change(*generator, generator->ordering, ordering);
  });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return call(generator, [&] { seed(*generator); });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output, size_t count) {
  if (generator != nullptr && generator->type == CURAND_RNG_QUASI_SOBOL64) return CURAND_STATUS_TYPE_ERROR;
  return generate(generator, {Distribution::Bits, output, count});
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output, size_t count) {
  return generate(generator, {Distribution::Uniform, output, count});
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* output, size_t count) {
  return generate(generator, {Distribution::UniformDouble, output, count});
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                    float deviation) {
  return generate(generator, {Distribution::Normal, output, count, mean, deviation});
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* output, size_t count, double mean,
                                          double deviation) {
  return generate(generator, {Distribution::NormalDouble, output, count, mean, deviation});
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                       float deviation) {
  return generate(generator, {Distribution::LogNormal, output, count, mean, deviation});
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* output, size_t count, double mean,
                                             double deviation) {
  return generate(generator, {Distribution::LogNormalDouble, output, count, mean, deviation});
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* output, size_t count, double lambda) {
  return generate(generator, {Distribution::Poisson, output, count, lambda});
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* output, size_t count) {
  if (generator != nullptr && generator->type != CURAND_RNG_QUASI_SOBOL64) return CURAND_STATUS_TYPE_ERROR;
  return generate(generator, {Distribution::Bits, output, count});
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned dimensions) {
  return call(generator, [&] {
    refuse_unless(is_quasirandom(*generator), CURAND_STATUS_TYPE_ERROR);
    refuse_unless(dimensions >= 1 && dimensions <= kSobolDimensions, CURAND_STATUS_OUT_OF_RANGE);
    generator->dimensions = dimensions;
  });
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t* vectors[], curandDirectionVectorSet_t set) {
  return get_vectors(vectors, set, CURAND_DIRECTION_VECTORS_32_JOEKUO6, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t* vectors[], curandDirectionVectorSet_t set) {
  return get_vectors(vectors, set, CURAND_DIRECTION_VECTORS_64_JOEKUO6, CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6);
}

// PyCUDA binds these when it loads. No header declares them.
extern "C" {
curandStatus_t curandGetScrambleConstants32() { return refuse_scrambling(); }
curandStatus_t curandGetScrambleConstants64() { return refuse_scrambling(); }
}
