// Virtual memory and a pool that two processes share by file descriptors. The program starts itself again as the second.
// It was recorded by a plain run, as memcheck takes memory from another process for a wild address.
// flags: -lcuda -lnvrtc
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "steps.h"

constexpr int kChannel = 200, kWritten = 201, kFresh = 202, kPool = 203;
constexpr size_t kUnit = 2 << 20, kLarge = 3 << 20;
constexpr CUmemAllocationHandleType kDescriptor = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
constexpr cudaMemAllocationHandleType kPoolDescriptor = cudaMemHandleTypePosixFileDescriptor;
constexpr CUmemAccessDesc kAccess = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};

struct Pointers {
  cudaMemPoolPtrExportData small;
  CUmemPoolPtrExportData large;
};

__global__ void add(int* cell, int amount) { atomicAdd(cell, amount); }

void* as_handle(int descriptor) { return (void*)(intptr_t)descriptor; }

CUdeviceptr mapped(CUmemGenericAllocationHandle memory, size_t size) {
  CUdeviceptr start;
  MUST(cuMemAddressReserve(&start, size, 0, 0, 0));
  MUST(cuMemMap(start, size, 0, memory, 0));
  MUST(cuMemSetAccess(start, size, &kAccess, 1));
  return start;
}

void exchange_turns(int channel) {
  char nothing = 0;
  MUST(cudaDeviceSynchronize());
  send(channel, &nothing, 1, 0);
  recv(channel, &nothing, 1, 0);
}

int second() {
  Pointers pointers;
  recv(kChannel, &pointers, sizeof pointers, MSG_WAITALL);
  CUmemGenericAllocationHandle written, fresh;
  CUmemAllocationProp seen = {};
  STEP(cuMemImportFromShareableHandle(&written, as_handle(kWritten), kDescriptor));
  STEP(cuMemImportFromShareableHandle(&fresh, as_handle(kFresh), kDescriptor));
  close(kWritten);
  close(kFresh);
  STEP(cuMemGetAllocationPropertiesFromHandle(&seen, written));
  printf("type %d, location %d %d, handles %d\n", seen.type, seen.location.type, seen.location.id,
         seen.requestedHandleTypes);
  const CUdeviceptr at_written = mapped(written, 2 * kUnit), at_fresh = mapped(fresh, kUnit);
  STEP(cuMemRelease(written) | cuMemRelease(fresh));
  printf("the second sees %d\n", read_at(at_written + 2 * kUnit - 4));
  add<<<1, 10>>>((int*)at_written, 1);
  STEP(cuMemsetD32(at_fresh, 9, 1));

  cudaMemPool_t pool, usual;
  int* small;
  void* refused;
  CUdeviceptr large;
  STEP(cudaMemPoolImportFromShareableHandle(&pool, as_handle(kPool), kPoolDescriptor, 0));
  close(kPool);
  MUST(cudaDeviceGetDefaultMemPool(&usual, 0));
  STEP(cudaMallocFromPoolAsync(&refused, 4, pool, nullptr));
  STEP(cudaDeviceSetMemPool(0, pool));
  STEP(cudaMemPoolImportPointer(&refused, usual, &pointers.small));
  const cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
  STEP(cudaMemPoolSetAccess(pool, &access, 1));
  STEP(cudaMemPoolImportPointer((void**)&small, pool, &pointers.small));
  STEP(cuMemPoolImportPointer(&large, pool, &pointers.large));
  printf("the second sees %d and %d\n", read_at((CUdeviceptr)small), read_at(large + kLarge - 4));
  add<<<1, 20>>>(small, 1);
  add<<<1, 30>>>((int*)large, 1);
  STEP(cudaFreeAsync(small, nullptr));
  STEP(cuMemFree(large));
  STEP(cudaMemPoolDestroy(pool));

  exchange_turns(kChannel);
  printf("after the first has let go %d\n", read_at(at_written));
  return 0;
}

int main(int count, char** arguments) {
  setvbuf(stdout, nullptr, _IONBF, 0);
  MUST(cudaSetDevice(0));
  if (count > 1) return second();
  int has_descriptors = 0, of_pools = 0;
  MUST(cuDeviceGetAttribute(&has_descriptors, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, 0));
  MUST(cudaDeviceGetAttribute(&of_pools, cudaDevAttrMemoryPoolSupportedHandleTypes, 0));
  printf("supported %d %d\n", has_descriptors, of_pools & kPoolDescriptor);

  CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, kAccess.location};
  CUmemGenericAllocationHandle unshared, written, fresh, own;
  MUST(cuMemCreate(&unshared, kUnit, &properties, 0));
  properties.requestedHandleTypes = kDescriptor;
  STEP(cuMemCreate(&written, 2 * kUnit, &properties, 0) | cuMemCreate(&fresh, kUnit, &properties, 0));
  const CUdeviceptr at_written = mapped(written, 2 * kUnit);
  MUST(cuMemsetD32(at_written, 100, 2 * kUnit / 4));
  int of_written, of_fresh, of_pool;
  STEP(cuMemExportToShareableHandle(&of_written, unshared, kDescriptor, 0));
  STEP(cuMemExportToShareableHandle(&of_written, written, CU_MEM_HANDLE_TYPE_NONE, 0));
  STEP(cuMemExportToShareableHandle(&of_written, written, kDescriptor, 0));
  STEP(cuMemExportToShareableHandle(&of_fresh, fresh, kDescriptor, 0));
  const CUdeviceptr at_fresh = mapped(fresh, kUnit);
  const int no_memory = open("/dev/null", O_RDWR);
  STEP(cuMemImportFromShareableHandle(&own, as_handle(no_memory), kDescriptor) != CUDA_SUCCESS);
  STEP(cuMemImportFromShareableHandle(&own, as_handle(of_written), kDescriptor));
  add<<<1, 1>>>((int*)mapped(own, 2 * kUnit) + 2 * kUnit / 4 - 1, 5);

  cudaMemPoolProps pool_properties = {cudaMemAllocationTypePinned, kPoolDescriptor, {cudaMemLocationTypeDevice, 0}};
  cudaMemPool_t pool, usual, no_pool;
  int *small, *large, *plain, *from_usual;
  Pointers pointers;
  STEP(cudaMemPoolCreate(&pool, &pool_properties));
  MUST(cudaDeviceGetDefaultMemPool(&usual, 0));
  STEP(cudaMemPoolExportToShareableHandle(&of_pool, usual, kPoolDescriptor, 0));
  STEP(cudaMemPoolExportToShareableHandle(&of_pool, pool, cudaMemHandleTypeNone, 0));
  STEP(cuMemPoolExportToShareableHandle(&of_pool, pool, kDescriptor, 0));
  STEP(cuMemPoolImportFromShareableHandle(&no_pool, as_handle(no_memory), kDescriptor, 0) != CUDA_SUCCESS);
  MUST(cudaMalloc(&plain, 4));
  MUST(cudaMallocAsync(&from_usual, 4, nullptr));
  MUST(cudaMallocFromPoolAsync(&small, 4, pool, nullptr));
  MUST(cudaMallocFromPoolAsync(&large, kLarge, pool, nullptr));
  MUST(cuMemsetD32((CUdeviceptr)small, 200, 1));
  MUST(cuMemsetD32((CUdeviceptr)large, 300, kLarge / 4));
  STEP(cudaMemPoolExportPointer(&pointers.small, plain));
  STEP(cudaMemPoolExportPointer(&pointers.small, from_usual));
  STEP(cudaMemPoolExportPointer(&pointers.small, small));
  STEP(cuMemPoolExportPointer(&pointers.large, (CUdeviceptr)large));
  MUST(cudaDeviceSynchronize());

  int ends[2];
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], kChannel);
  posix_spawn_file_actions_adddup2(&actions, of_written, kWritten);
  posix_spawn_file_actions_adddup2(&actions, of_fresh, kFresh);
  posix_spawn_file_actions_adddup2(&actions, of_pool, kPool);
  char* command[] = {arguments[0], (char*)"second", nullptr};
  pid_t child;
  posix_spawn(&child, "/proc/self/exe", &actions, nullptr, command, environ);
  for (const int descriptor : {ends[1], of_written, of_fresh, of_pool}) close(descriptor);
  send(ends[0], &pointers, sizeof pointers, 0);

  char nothing = 0;
  recv(ends[0], &nothing, 1, 0);
  printf("the first sees %d, %d, %d and %d\n", read_at(at_written), read_at(at_fresh), read_at((CUdeviceptr)small),
         read_at((CUdeviceptr)large));
  STEP(cuMemUnmap(at_written, 2 * kUnit) | cuMemRelease(written));
  STEP(cudaFreeAsync(small, nullptr) | cudaFreeAsync(large, nullptr) | cudaMemPoolDestroy(pool));
  send(ends[0], &nothing, 1, 0);
  int status = -1;
  waitpid(child, &status, 0);
  printf("status %d\n", status);
}
