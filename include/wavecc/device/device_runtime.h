// provides: __wavecc_configure_launch __wavecc_device_cudaEventCreateWithFlags __wavecc_device_cudaEventDestroy
// provides: __wavecc_device_cudaEventRecord __wavecc_device_cudaFree __wavecc_device_cudaGetErrorName
// provides: __wavecc_device_cudaGetErrorString __wavecc_device_cudaGetLastError __wavecc_device_cudaMalloc
// provides: __wavecc_device_cudaMemcpyAsync __wavecc_device_cudaMemsetAsync __wavecc_device_cudaPeekAtLastError
// provides: __wavecc_device_cudaStreamCreateWithFlags __wavecc_device_cudaStreamDestroy
// provides: __wavecc_device_cudaStreamWaitEvent __wavecc_launch_child __wavecc_launch_queue __wavecc_launch_queue_1
// provides: __wavecc_launch_record
// Launches from kernels, and the runtime's functions that kernels may call. sema/expressions/launches.cpp finds them by
// name. The runtime makes the launches one after another in the order of their records, which honours every stream and
// event.
#include "../launch_queue.h"

extern "C" {
__device__ inline __wavecc_launch_queue* __wavecc_launch_queue_1;
}

namespace __wavecc_nested {

constexpr unsigned long kTailStream = 3, kCreatedStream = 16;
constexpr unsigned kErrorBits = 16;
constexpr unsigned long long kErrorMask = (1 << kErrorBits) - 1;

__device__ inline __wavecc_launch_queue& queue() {
  if (__wavecc_launch_queue_1 == nullptr) __trap();
  return *__wavecc_launch_queue_1;
}

// This thread's place in the table of errors. If it has none, `newcomer` takes one, unless that is zero.
__device__ __noinline__ inline unsigned long long* error_slot(unsigned long long newcomer) {
  const unsigned long long block = (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned long long number =
      ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned long long key = (number + 1) << kErrorBits;
  for (unsigned probe = 0; probe < queue().error_slots; ++probe) {
    unsigned long long* slot = queue().errors + (number + probe) % queue().error_slots;
    const unsigned long long found = atomicCAS(slot, 0ull, newcomer ? key : 0ull);
    if (found == 0) return newcomer ? slot : nullptr;
    if ((found & ~kErrorMask) == key) return slot;
  }
  if (newcomer) __trap();  // An error must not be lost.
  return nullptr;
}

__device__ inline cudaError_t fail(cudaError_t error) {
  atomicExch(&queue().has_errors, 1u);
  unsigned long long* slot = error_slot(error);
  atomicAnd(slot, ~kErrorMask), atomicOr(slot, (unsigned long long)error);
  return error;
}

// It keeps those bits of the slot that `kept` has.
__device__ inline cudaError_t last_error(unsigned long long kept) {
  unsigned long long* slot = atomicOr(&queue().has_errors, 0u) ? error_slot(0) : nullptr;
  return slot ? cudaError_t(atomicAnd(slot, kept) & kErrorMask) : cudaSuccess;
}

struct Configuration {
  dim3 grid, block;
  unsigned long shared_bytes;
  cudaStream_t stream;
};

__device__ inline bool is_valid(const Configuration& shape) {
  const unsigned most_threads = 1024, most_depth = 64, most_width = 0x7fffffff, most_height = 65535;
  const dim3 grid = shape.grid, block = shape.block;
  return grid.x - 1 < most_width && grid.y - 1 < most_height && grid.z - 1 < most_height &&
         block.x - 1 < most_threads && block.y - 1 < most_threads && block.z - 1 < most_depth &&
         block.x * block.y * block.z <= most_threads;
}

// Where the arguments go, or null if the launch has failed.
__device__ __noinline__ inline unsigned char* reserve(const Configuration& shape, const char* kernel,
                                                      unsigned argument_bytes) {
  const unsigned long most_shared_bytes = 163 << 10;
  if (kernel == nullptr) return fail(cudaErrorInvalidDeviceFunction), nullptr;
  if (!is_valid(shape) || shape.shared_bytes > most_shared_bytes) return fail(cudaErrorInvalidConfiguration), nullptr;
  const unsigned alignment = alignof(__wavecc_launch_record);
  const unsigned bytes = sizeof(__wavecc_launch_record) + (argument_bytes + alignment - 1) / alignment * alignment;
  const unsigned long long start = atomicAdd(&queue().reserved, (unsigned long long)bytes);
  if (start + bytes > queue().capacity) return fail(cudaErrorLaunchPendingCountExceeded), nullptr;
  atomicAdd(&queue().launches, 1ull);
  unsigned long long length = 0;
  while (kernel[length] != 0) ++length;
  __wavecc_launch_record* record = (__wavecc_launch_record*)(queue().records + start);
  *record = {kernel,
             length,
             {shape.grid.x, shape.grid.y, shape.grid.z},
             {shape.block.x, shape.block.y, shape.block.z},
             (unsigned)shape.shared_bytes,
             (unsigned long)shape.stream == kTailStream,
             argument_bytes,
             bytes};
  return (unsigned char*)(record + 1);
}

template <class T>
struct Exactly {
  typedef T Type;
};

// Moves `end` past an argument, and gives its offset.
template <class T>
__device__ unsigned place(unsigned& end) {
  end = (end + alignof(T) - 1) / alignof(T) * alignof(T) + sizeof(T);
  return end - sizeof(T);
}

template <class... Parameters>
__device__ bool launch(const Configuration& shape, void (*kernel)(Parameters...),
                       const typename Exactly<Parameters>::Type&... arguments) {
  unsigned end = 0;
  const unsigned offsets[] = {place<Parameters>(end)..., 0};
  unsigned char* bytes = reserve(shape, (const char*)kernel, end);
  if (bytes == nullptr) return false;
  const unsigned* offset = offsets;
  const void* const copies[] = {
      __builtin_memcpy(bytes + *offset++, __builtin_addressof(arguments), sizeof arguments)..., nullptr};
  return true;
}

// Without a source, it fills.
template <class Byte>
__global__ void write_bytes(Byte* destination, const Byte* source, Byte value, unsigned long count) {
  for (unsigned long index = blockIdx.x * blockDim.x + threadIdx.x; index < count; index += gridDim.x * blockDim.x)
    destination[index] = source ? source[index] : value;
}

__device__ inline cudaError_t write(void* destination, const void* source, int value, unsigned long count,
                                    cudaStream_t stream) {
  typedef unsigned char Byte;
  const unsigned long threads = 256, most_blocks = 1024;
  const Configuration shape = {dim3(min(count / threads + 1, most_blocks)), dim3(threads), 0, stream};
  const bool is_queued = launch(shape, write_bytes<Byte>, (Byte*)destination, (const Byte*)source, value, count);
  return is_queued ? cudaSuccess : cudaErrorLaunchPendingCountExceeded;
}

}  // namespace __wavecc_nested

__device__ inline __wavecc_nested::Configuration __wavecc_configure_launch(dim3 grid, dim3 block,
                                                                           unsigned long shared_bytes = 0,
                                                                           cudaStream_t stream = nullptr) {
  return {grid, block, shared_bytes, stream};
}

template <class... Parameters>
__device__ void __wavecc_launch_child(const __wavecc_nested::Configuration& shape, void (*kernel)(Parameters...),
                                      typename __wavecc_nested::Exactly<Parameters>::Type... arguments) {
  __wavecc_nested::launch(shape, kernel, arguments...);
}

__device__ inline cudaError_t __wavecc_device_cudaGetLastError() {
  return __wavecc_nested::last_error(~__wavecc_nested::kErrorMask);
}
__device__ inline cudaError_t __wavecc_device_cudaPeekAtLastError() { return __wavecc_nested::last_error(~0ull); }

#define __WAVECC_ERRORS(X)                                           \
  X(cudaSuccess, "no error")                                         \
  X(cudaErrorInvalidValue, "invalid argument")                       \
  X(cudaErrorMemoryAllocation, "out of memory")                      \
  X(cudaErrorInvalidConfiguration, "invalid configuration argument") \
  X(cudaErrorInvalidDeviceFunction, "invalid device function")       \
  X(cudaErrorLaunchPendingCountExceeded, "too many launches from kernels are pending")
#define __WAVECC_NAME(name, text) error == name ? #name:
#define __WAVECC_TEXT(name, text) error == name ? text:
// They know the errors that device code can get.
__device__ inline const char* __wavecc_device_cudaGetErrorName(cudaError_t error) {
  return __WAVECC_ERRORS(__WAVECC_NAME) "unrecognized error code";
}
__device__ inline const char* __wavecc_device_cudaGetErrorString(cudaError_t error) {
  return __WAVECC_ERRORS(__WAVECC_TEXT) "unrecognized error code";
}
#undef __WAVECC_ERRORS
#undef __WAVECC_NAME
#undef __WAVECC_TEXT

__device__ inline cudaError_t __wavecc_device_cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  return *stream = (cudaStream_t)__wavecc_nested::kCreatedStream, cudaSuccess;
}
__device__ inline cudaError_t __wavecc_device_cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
__device__ inline cudaError_t __wavecc_device_cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) {
  return cudaSuccess;
}
__device__ inline cudaError_t __wavecc_device_cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  return *event = (cudaEvent_t)__wavecc_nested::kCreatedStream, cudaSuccess;
}
__device__ inline cudaError_t __wavecc_device_cudaEventRecord(cudaEvent_t, cudaStream_t = nullptr) {
  return cudaSuccess;
}
__device__ inline cudaError_t __wavecc_device_cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }

__device__ inline cudaError_t __wavecc_device_cudaMemcpyAsync(void* destination, const void* source,
                                                              unsigned long count, int, cudaStream_t stream = nullptr) {
  if (source == nullptr && count != 0) return __wavecc_nested::fail(cudaErrorInvalidValue);
  return __wavecc_nested::write(destination, source, 0, count, stream);
}
__device__ inline cudaError_t __wavecc_device_cudaMemsetAsync(void* destination, int value, unsigned long count,
                                                              cudaStream_t stream = nullptr) {
  return __wavecc_nested::write(destination, nullptr, value, count, stream);
}

template <class T>
__device__ cudaError_t __wavecc_device_cudaMalloc(T** pointer, unsigned long bytes) {
  *pointer = (T*)malloc(bytes);
  return *pointer || bytes == 0 ? cudaSuccess : __wavecc_nested::fail(cudaErrorMemoryAllocation);
}
__device__ inline cudaError_t __wavecc_device_cudaFree(void* pointer) { return free(pointer), cudaSuccess; }
