#include "runtime/cufft/vkfft.h"

#include <algorithm>
#include <climits>
#include <span>
#include <string>
#include <vector>

#include "cuda.h"
#include "cuda_runtime.h"
#include "cufft.h"
#include "nvrtc.h"
#include "runtime/cufft/kernel_compiler.h"
#include "runtime/numerics/failure.h"

// VkFFT calls NVRTC and the driver by name. These stand in for the calls that do not suit a library.
namespace {

thread_local int most_shared_bytes = 0;

// VkFFT's own way of cutting a grid that is too high gives wrong results, and copies constants outside the stream. So
// it is told of no limit, and its grids are cut here. Each kernel's first parameter says where its part starts.
CUresult launch_in_parts(CUfunction kernel, dim3 grid, dim3 block, unsigned shared_bytes, CUstream stream,
                         std::span<void* const> arguments) {
  constexpr unsigned kMaxAcross = 65535;
  uint3 first = {};
  std::vector<void*> all = {&first};
  all.insert(all.end(), arguments.begin(), arguments.end());
  for (first.z = 0; first.z < grid.z; first.z += kMaxAcross) {
    for (first.y = 0; first.y < grid.y; first.y += kMaxAcross) {
      const CUresult error =
          cuLaunchKernel(kernel, grid.x, std::min(grid.y - first.y, kMaxAcross), std::min(grid.z - first.z, kMaxAcross),
                         block.x, block.y, block.z, shared_bytes, stream, all.data(), nullptr);
      if (error != CUDA_SUCCESS) return error;
    }
  }
  return CUDA_SUCCESS;
}

// The runtime grants more shared memory than a GPU has, and then keeps it in global memory.
CUresult get_attribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  const CUresult result = cuDeviceGetAttribute(value, attribute, device);
  if (attribute == CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y || attribute == CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)
    *value = INT_MAX;
  if (attribute == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN ||
      attribute == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)
    *value = std::min(*value, most_shared_bytes);
  return result;
}

// A program is its source, and then its code.
nvrtcResult compile(std::string& program) {
  program = wavecc::fft::compile_kernel(program);
  return program.empty() ? NVRTC_ERROR_COMPILATION : NVRTC_SUCCESS;
}

}  // namespace

#undef cuLaunchKernel
#undef nvrtcCreateProgram
#define cuDeviceGetAttribute get_attribute
#define cuLaunchKernel(kernel, width, height, depth, x, y, z, shared_bytes, stream, arguments, extra) \
  launch_in_parts(kernel, dim3(width, height, depth), dim3(x, y, z), shared_bytes, stream, arguments)
#define nvrtcProgram std::string
#define nvrtcCreateProgram(program, source, ...) (*(program) = (source), NVRTC_SUCCESS)
#define nvrtcCompileProgram(program, ...) compile(program)
#define nvrtcGetPTXSize(program, bytes) (*(bytes) = (program).size(), NVRTC_SUCCESS)
#define nvrtcGetPTX(program, code) ((program).copy(code, (program).size()), NVRTC_SUCCESS)
#define nvrtcGetProgramLog(program, log) (*(log) = 0)
#define nvrtcDestroyProgram(program) NVRTC_SUCCESS
#define nvrtcGetErrorString(result) "see above"

#define VKFFT_BACKEND 1  // CUDA
#include <vkFFT.h>

namespace wavecc::fft {

// VkFFT keeps the addresses of these members, and reads them at each launch.
struct Vkfft::State {
  VkFFTApplication application = {};
  CUdevice device = 0;
  cudaStream_t stream = nullptr;
  void* input = nullptr;
  void* output = nullptr;
  uint64_t bytes = 0;
};

// A transform of several passes has a table of sines as long as itself. Unless many transforms share that, reading it
// costs as much as a pass, and computing floats is cheaper.
static bool computes_sines(const Problem& problem) {
  constexpr long long kLongestInOnePass = 8192;
  constexpr long long kFewTransforms = 8;
  const long long longest = std::ranges::max(problem.lengths);
  const long long transforms = problem.batch * problem.lengths[0] * problem.lengths[1] * problem.lengths[2] / longest;
  return problem.precision == Precision::Single && longest > kLongestInOnePass && transforms <= kFewTransforms;
}

std::unique_ptr<Vkfft> Vkfft::plan(const Problem& problem, const Tuning& tuning) {
  most_shared_bytes = tuning.shared_bytes;
  auto state = std::make_unique<State>();
  numerics::check(cudaGetDevice(&state->device));
  numerics::check(cudaFree(nullptr));  // The driver's calls need a context to be current.

  VkFFTConfiguration configuration = {};
  const bool is_real = problem.domain != Domain::Complex;
  state->bytes = problem.batch * (problem.precision == Precision::Double ? sizeof(double2) : sizeof(float2));
  // VkFFT wants no dimension of length 1.
  for (const long long length : problem.lengths) {
    if (length == 1) continue;
    state->bytes *= is_real && configuration.FFTdim == 0 ? length / 2 + 1 : length;
    configuration.size[configuration.FFTdim++] = length;
  }
  configuration.numberBatches = problem.batch;
  configuration.doublePrecision = problem.precision == Precision::Double;
  configuration.performR2C = is_real;
  // Two rows in one transform would share their rounding errors and their NaNs.
  configuration.disableMergeSequencesR2C = is_real;
  configuration.makeForwardPlanOnly = problem.domain == Domain::RealToComplex;
  configuration.makeInversePlanOnly = problem.domain == Domain::ComplexToReal;
  configuration.useLUT = !computes_sines(problem);
  configuration.coalescedMemory = tuning.coalesced_bytes;
  configuration.fixMaxRadixBluestein = tuning.greatest_padding_factor;
  configuration.device = &state->device;
  configuration.stream = &state->stream;
  configuration.num_streams = 1;
  configuration.buffer = &state->output;
  configuration.bufferSize = &state->bytes;
  configuration.isInputFormatted = !is_real;
  configuration.inputBuffer = &state->input;
  configuration.inputBufferSize = &state->bytes;

  // It frees what it has made if it fails.
  const VkFFTResult result = initializeVkFFT(&state->application, configuration);
  if (result == VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH_R2C) return nullptr;
  numerics::refuse_unless(result != VKFFT_ERROR_FAILED_TO_ALLOCATE, CUFFT_ALLOC_FAILED);
  numerics::refuse_unless(result != VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH, CUFFT_INVALID_SIZE);
  numerics::refuse_unless(result == VKFFT_SUCCESS, CUFFT_INTERNAL_ERROR);
  auto planned = std::make_unique<Vkfft>();
  planned->state_ = std::move(state);
  // Its tables were copied in the default stream, for which another may not wait.
  numerics::check(cudaStreamSynchronize(nullptr));
  return planned;
}

Vkfft::~Vkfft() { deleteVkFFT(&state_->application); }

void Vkfft::run(void* input, void* output, Direction direction, cudaStream_t stream) {
  CUcontext context = nullptr;
  if (cuCtxGetCurrent(&context) == CUDA_SUCCESS && context == nullptr) numerics::check(cudaSetDevice(state_->device));
  state_->input = input;
  state_->output = output;
  state_->stream = stream;
  VkFFTLaunchParams parameters = {};
  const VkFFTResult result = VkFFTAppend(&state_->application, direction == Direction::Forward ? -1 : 1, &parameters);
  numerics::refuse_unless(result == VKFFT_SUCCESS, CUFFT_EXEC_FAILED);
}

}  // namespace wavecc::fft
