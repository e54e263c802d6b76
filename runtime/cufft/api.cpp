// cuFFT's functions for making plans, and for running them on one GPU.
#include <algorithm>
#include <climits>

#include "runtime/cufft/handles.h"
#include "wavecc/fft_callbacks.h"

using namespace wavecc::fft;
using namespace wavecc::numerics;

namespace {

struct Description {
  cufftType type;
  int rank;
  Problem problem;
  std::optional<Embeddings> embeddings = {};
};

Domain domain_of(cufftType type) {
  if (type == CUFFT_R2C || type == CUFFT_D2Z) return Domain::RealToComplex;
  if (type == CUFFT_C2R || type == CUFFT_Z2D) return Domain::ComplexToReal;
  refuse_unless(type == CUFFT_C2C || type == CUFFT_Z2Z, CUFFT_INVALID_TYPE);
  return Domain::Complex;
}

template <typename Int>
Lengths reversed(int rank, const Int* lengths) {
  Lengths result = {1, 1, 1};
  std::reverse_copy(lengths, lengths + rank, result.begin());
  return result;
}

template <typename Int>
Description describe(__WAVECC_MANY(Int)) {
  const Domain domain = domain_of(type);
  refuse_unless(rank >= 1 && rank <= kMaxDimensions && n != nullptr, CUFFT_INVALID_VALUE);
  const Lengths lengths = reversed(rank, n);
  for (const long long length : {lengths[0], lengths[1], lengths[2], static_cast<long long>(batch)})
    refuse_unless(length > 0 && length <= INT_MAX, CUFFT_INVALID_SIZE);
  refuse_unless(lengths[1] * lengths[2] <= INT_MAX, CUFFT_INVALID_SIZE);
  Description result = {
      type, rank, {lengths, batch, type >= CUFFT_Z2Z ? Precision::Double : Precision::Single, domain}};
  if (inembed == nullptr && onembed == nullptr) return result;
  refuse_unless(inembed != nullptr && onembed != nullptr && istride > 0 && ostride > 0, CUFFT_INVALID_VALUE);
  result.embeddings = {{reversed(rank, inembed), istride, idist}, {reversed(rank, onembed), ostride, odist}};
  return result;
}

Description describe(std::initializer_list<int> lengths, cufftType type, int batch) {
  return describe<const int>(static_cast<int>(lengths.size()), lengths.begin(), nullptr, 0, 0, nullptr, 0, 0, type,
                             batch);
}

void need_no_work_area(const Handle& handle, size_t* work_size) {
  refuse_unless(work_size != nullptr, CUFFT_INVALID_VALUE);
  std::fill_n(work_size, std::max<size_t>(handle.devices.size(), 1), 0);
}

// The description is there to be checked.
void need_no_work_area(const Handle& handle, const Description& /*description*/, size_t* work_size) {
  need_no_work_area(handle, work_size);
}

void make(Handle& handle, const Description& description, size_t* work_size) {
  refuse_unless(!handle.is_made(), CUFFT_INVALID_PLAN);
  if (handle.devices.empty()) {
    handle.plan = std::make_unique<Plan>(description.problem, description.embeddings);
  } else {
    if (description.embeddings) refuse_unimplemented("an advanced layout on several GPUs", CUFFT_NOT_SUPPORTED);
    handle.spread = std::make_unique<SpreadPlan>(description.problem, description.rank, handle.devices);
  }
  handle.type = description.type;
  if (work_size != nullptr) need_no_work_area(handle, work_size);
}

void create(cufftHandle* number, const Description* description) {
  refuse_unless(number != nullptr, CUFFT_INVALID_VALUE);
  Handle handle;
  if (description != nullptr) make(handle, *description, nullptr);
  *number = add_handle(std::move(handle));
}

void create(cufftHandle* number, const Description& description) { create(number, &description); }

cufftResult execute(cufftHandle number, std::optional<cufftType> type, void* input, void* output, int direction) {
  return call([&] {
    const Handle& handle = find_handle(number);
    refuse_unless(handle.plan != nullptr, CUFFT_INVALID_PLAN);
    refuse_unless(input != nullptr && output != nullptr, CUFFT_INVALID_VALUE);
    refuse_unless(type.value_or(handle.type) == handle.type, CUFFT_INVALID_VALUE);
    handle.plan->run(input, output, direction_of(handle.plan->problem().domain, direction), handle.callbacks,
                     handle.stream);
  });
}

cufftType type_for(cudaDataType input, cudaDataType output, cudaDataType execution) {
  if (execution != CUDA_C_32F && execution != CUDA_C_64F)
    refuse_unimplemented("a transform of other than floats or doubles", CUFFT_NOT_SUPPORTED);
  const bool is_double = execution == CUDA_C_64F;
  const cudaDataType real = is_double ? CUDA_R_64F : CUDA_R_32F;
  if (input == real && output == execution) return is_double ? CUFFT_D2Z : CUFFT_R2C;
  if (input == execution && output == real) return is_double ? CUFFT_Z2D : CUFFT_C2R;
  refuse_unless(input == execution && output == execution, CUFFT_INVALID_TYPE);
  return is_double ? CUFFT_Z2Z : CUFFT_C2C;
}

// A callback's type must be that of the elements on its side of the plan.
Callback& callback_of(cufftHandle number, cufftXtCallbackType type) {
  Handle& handle = find_handle(number);
  refuse_unless(handle.plan != nullptr, CUFFT_INVALID_PLAN);
  const Problem& problem = handle.plan->problem();
  const int width = problem.precision == Precision::Double ? CUFFT_CB_LD_COMPLEX_DOUBLE - CUFFT_CB_LD_COMPLEX : 0;
  if (type == (problem.domain == Domain::RealToComplex ? CUFFT_CB_LD_REAL : CUFFT_CB_LD_COMPLEX) + width)
    return handle.callbacks.load;
  refuse_unless(type == (problem.domain == Domain::ComplexToReal ? CUFFT_CB_ST_REAL : CUFFT_CB_ST_COMPLEX) + width,
                CUFFT_INVALID_TYPE);
  return handle.callbacks.store;
}

}  // namespace

#define PLANNING(suffix, description, ...)                                              \
  cufftResult cufftMakePlan##suffix(cufftHandle plan, __VA_ARGS__, size_t* work_size) { \
    return call([&] { make(find_handle(plan), description, work_size); });              \
  }                                                                                     \
  cufftResult cufftGetSize##suffix(cufftHandle plan, __VA_ARGS__, size_t* work_size) {  \
    return call([&] { need_no_work_area(find_handle(plan), description, work_size); }); \
  }
#define ALL_PLANNING(suffix, description, ...)                           \
  PLANNING(suffix, description, __VA_ARGS__)                             \
  cufftResult cufftPlan##suffix(cufftHandle* plan, __VA_ARGS__) {        \
    return call([&] { create(plan, description); });                     \
  }                                                                      \
  cufftResult cufftEstimate##suffix(__VA_ARGS__, size_t* work_size) {    \
    return call([&] { need_no_work_area({}, description, work_size); }); \
  }
#define MANY describe(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch)

ALL_PLANNING(1d, describe({nx}, type, batch), int nx, cufftType type, int batch)
ALL_PLANNING(2d, describe({nx, ny}, type, 1), int nx, int ny, cufftType type)
ALL_PLANNING(3d, describe({nx, ny, nz}, type, 1), int nx, int ny, int nz, cufftType type)
ALL_PLANNING(Many, MANY, __WAVECC_MANY(int))
PLANNING(Many64, MANY, __WAVECC_MANY(long long))

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                                long long idist, cudaDataType input_type, long long* onembed, long long ostride,
                                long long odist, cudaDataType output_type, long long batch, size_t* work_size,
                                cudaDataType execution_type) {
  return call([&] {
    const cufftType type = type_for(input_type, output_type, execution_type);
    make(find_handle(plan), MANY, work_size);
  });
}

cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                               long long idist, cudaDataType input_type, long long* onembed, long long ostride,
                               long long odist, cudaDataType output_type, long long batch, size_t* work_size,
                               cudaDataType execution_type) {
  return call([&] {
    const cufftType type = type_for(input_type, output_type, execution_type);
    need_no_work_area(find_handle(plan), MANY, work_size);
  });
}

cufftResult cufftCreate(cufftHandle* plan) {
  return call([&] { create(plan, nullptr); });
}

cufftResult cufftDestroy(cufftHandle plan) {
  return call([&] { remove_handle(plan); });
}

cufftResult cufftGetSize(cufftHandle plan, size_t* work_size) {
  return call([&] { need_no_work_area(find_handle(plan), work_size); });
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int /*allocates*/) {
  return call([&] { find_handle(plan); });
}

cufftResult cufftSetWorkArea(cufftHandle plan, void* /*area*/) {
  return call([&] { find_handle(plan); });
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return call([&] { find_handle(plan).stream = stream; });
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* input, cufftComplex* output, int direction) {
  return execute(plan, CUFFT_C2C, input, output, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* input, cufftComplex* output) {
  return execute(plan, CUFFT_R2C, input, output, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* input, cufftReal* output) {
  return execute(plan, CUFFT_C2R, input, output, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleComplex* output, int direction) {
  return execute(plan, CUFFT_Z2Z, input, output, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* input, cufftDoubleComplex* output) {
  return execute(plan, CUFFT_D2Z, input, output, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleReal* output) {
  return execute(plan, CUFFT_Z2D, input, output, CUFFT_INVERSE);
}

cufftResult cufftXtExec(cufftHandle plan, void* input, void* output, int direction) {
  return execute(plan, std::nullopt, input, output, direction);
}

cufftResult cufftWaveccSetCallback_1(cufftHandle plan, void** routine, cufftXtCallbackType type, void** info,
                                     const void* kernel) {
  return call([&] {
    Callback& callback = callback_of(plan, type);
    refuse_unless(routine != nullptr, CUFFT_INVALID_VALUE);
    callback = {*routine, info != nullptr ? *info : nullptr, kernel, type, callback.shared_bytes};
  });
}

cufftResult cufftXtSetCallback(cufftHandle /*plan*/, void** /*routine*/, cufftXtCallbackType /*type*/,
                               void** /*info*/) {
  return call([] {
    refuse_unimplemented("cufftXtSetCallback outside a .cu file that is compiled with -rdc=true",
                         CUFFT_NOT_IMPLEMENTED);
  });
}

cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type) {
  return call([&] { callback_of(plan, type) = {}; });
}

cufftResult cufftXtSetCallbackSharedSize(cufftHandle plan, cufftXtCallbackType type, size_t bytes) {
  return call([&] { callback_of(plan, type).shared_bytes = bytes; });
}

cufftResult cufftGetVersion(int* version) {
  if (version == nullptr) return CUFFT_INVALID_VALUE;
  *version = CUFFT_VERSION;
  return CUFFT_SUCCESS;
}

cufftResult cufftGetProperty(libraryPropertyType property, int* value) {
  constexpr int kParts[] = {CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH};
  if (value == nullptr) return CUFFT_INVALID_VALUE;
  if (property >= std::size(kParts)) return CUFFT_INVALID_TYPE;
  *value = kParts[property];
  return CUFFT_SUCCESS;
}
