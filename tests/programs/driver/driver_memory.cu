// The driver API's pointer attributes, boxes, arrays, surfaces, pools and stream memory operations.
// flags: -lcuda -lnvrtc
#include "steps.h"

const char* source = R"(extern "C" __global__ void flip(unsigned long long from, unsigned long long to) {
  surf2Dwrite(-tex2D<int>(from, threadIdx.x, threadIdx.y), to, 4 * threadIdx.x, threadIdx.y);
})";

void describe(const char* what, CUdeviceptr address) {
  unsigned type = 99, is_managed = 99;
  int ordinal = 99;
  CUdeviceptr start = 0, on_device = 0;
  size_t size = 0;
  void* on_host = nullptr;
  printf("%s: %d", what, cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address));
  printf(" %d", cuPointerGetAttribute(&on_host, CU_POINTER_ATTRIBUTE_HOST_POINTER, address));
  CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,      CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,   CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                      CU_POINTER_ATTRIBUTE_RANGE_SIZE,       CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                      CU_POINTER_ATTRIBUTE_HOST_POINTER};
  void* results[] = {&type, &is_managed, &ordinal, &start, &size, &on_device, &on_host};
  printf(" %d", cuPointerGetAttributes(7, attributes, results, address));
  printf(", type %u, managed %u, device %d, offset %d, size %zu, on the device %d, on the host %d\n", type, is_managed,
         ordinal, start ? (int)(address - start) : -1, size, on_device == address, on_host == (void*)address);
}

void say_status(CUstream, CUresult status, void* seen) { *(int*)seen = 100 + status; }

int main() {
  CUcontext context = start_in_own_context();
  CUdeviceptr memory, managed, rows;
  int* pinned;
  unsigned flags;
  size_t pitch;
  MUST(cuMemAlloc(&memory, 4096) | cuMemAllocManaged(&managed, 4096, CU_MEM_ATTACH_GLOBAL));
  MUST(cuMemHostAlloc((void**)&pinned, 4096, CU_MEMHOSTALLOC_PORTABLE) | cuMemHostGetFlags(&flags, pinned));
  printf("flags %u\n", flags);
  describe("device", memory + 8);
  describe("managed", managed + 8);
  describe("pinned", (CUdeviceptr)pinned + 8);
  describe("unknown", (CUdeviceptr)&flags);
  unsigned long long first_id, second_id;
  MUST(cuPointerGetAttribute(&first_id, CU_POINTER_ATTRIBUTE_BUFFER_ID, memory) | cuMemFree(memory));
  MUST(cuMemAlloc(&memory, 4096) | cuPointerGetAttribute(&second_id, CU_POINTER_ATTRIBUTE_BUFFER_ID, memory));
  STEP(first_id != second_id);
  flags = 1;
  STEP(cuPointerSetAttribute(&flags, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, memory));
  STEP(cuMemAlloc(&rows, 0));
  STEP(cuMemAllocPitch(&rows, &pitch, 40, 6, 3));
  STEP(cuMemFree(memory + 4));
  STEP(cuMemFreeHost(&flags));
  STEP(cuMemAdvise(managed, 4096, CU_MEM_ADVISE_SET_READ_MOSTLY, CUmemLocation{CU_MEM_LOCATION_TYPE_DEVICE, 0}));
  STEP(cuMemPrefetchAsync(managed, 4096, CUmemLocation{CU_MEM_LOCATION_TYPE_DEVICE, 0}, 0, nullptr));

  MUST(cuMemAllocPitch(&rows, &pitch, 40, 6, 4));
  STEP(cuMemsetD2D32(rows, pitch, 9, 10, 6) | cuMemsetD2D16(rows + 4, pitch, 1, 2, 2));
  STEP(cuMemsetD2D8Async(rows + pitch + 8, pitch, 2, 1, 2, nullptr));
  STEP(cuMemsetD32(rows + 2, 0, 1));
  int host[2][2][4] = {};
  CUDA_MEMCPY3D box = {};
  box.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  box.srcDevice = rows;
  box.srcPitch = pitch;
  box.srcHeight = box.dstHeight = 2;
  box.srcXInBytes = 4;
  box.dstMemoryType = CU_MEMORYTYPE_HOST;
  box.dstHost = host;
  box.dstPitch = 16;
  box.WidthInBytes = 12;
  box.Height = box.Depth = 2;
  STEP(cuMemcpy3D(&box));
  for (int index = 0; index < 16; ++index) printf("%x%c", (&host[0][0][0])[index], index == 15 ? '\n' : ' ');
  box.dstPitch = 8;
  STEP(cuMemcpy3D(&box));
  STEP(cuMemcpyPeer(memory, context, rows, context, 8));
  printf("peer copy %x\n", read_at(memory, 1));

  CUarray from, to, line;
  CUDA_ARRAY3D_DESCRIPTOR shape = {4, 4, 0, CU_AD_FORMAT_SIGNED_INT32, 1, CUDA_ARRAY3D_SURFACE_LDST}, seen = {};
  const CUDA_ARRAY_DESCRIPTOR line_shape = {16, 0, CU_AD_FORMAT_SIGNED_INT32, 1};
  STEP(cuArray3DCreate(&from, &shape) | cuArray3DCreate(&to, &shape) | cuArrayCreate(&line, &line_shape));
  STEP(cuArray3DGetDescriptor(&seen, from));
  printf("%zu by %zu by %zu, format %d, channels %u, flags %u\n", seen.Width, seen.Height, seen.Depth, seen.Format,
         seen.NumChannels, seen.Flags);
  for (int index = 0; index < 16; ++index) pinned[index] = index * index;
  STEP(cuMemcpyHtoA(line, 0, pinned, 64) | cuMemcpyAtoA(line, 0, line, 56, 8) | cuMemcpyAtoD(memory, line, 0, 64));
  STEP(cuMemcpyHtoA(line, 60, pinned, 8));
  CUDA_MEMCPY2D plane = {};
  plane.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  plane.srcDevice = memory;
  plane.srcPitch = plane.WidthInBytes = 16;
  plane.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  plane.dstArray = from;
  plane.Height = 4;
  STEP(cuMemcpy2DUnaligned(&plane));
  CUDA_RESOURCE_DESC resource = {}, resource_seen = {};
  CUDA_TEXTURE_DESC sampling = {}, sampling_seen = {};
  sampling.flags = CU_TRSF_READ_AS_INTEGER;
  sampling.addressMode[1] = CU_TR_ADDRESS_MODE_BORDER;
  CUtexObject texture;
  CUsurfObject surface;
  resource.res.array.hArray = from;
  STEP(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  resource.res.array.hArray = to;
  STEP(cuSurfObjectCreate(&surface, &resource));
  STEP(cuTexObjectGetResourceDesc(&resource_seen, texture) | cuTexObjectGetTextureDesc(&sampling_seen, texture));
  printf("same array %d, flags %u, mode %d\n", resource_seen.res.array.hArray == from, sampling_seen.flags,
         sampling_seen.addressMode[1]);
  CUmodule module;
  CUfunction flip;
  MUST(cuModuleLoadData(&module, compile(source).data()));
  MUST(cuModuleGetFunction(&flip, module, "flip"));
  void* arguments[] = {&texture, &surface};
  MUST(cuLaunchKernel(flip, 1, 1, 1, 4, 4, 1, 0, nullptr, arguments, nullptr));
  plane = {};
  plane.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  plane.srcArray = to;
  plane.dstMemoryType = CU_MEMORYTYPE_HOST;
  plane.dstHost = host;
  plane.dstPitch = plane.WidthInBytes = 16;
  plane.Height = 4;
  MUST(cuMemcpy2D(&plane));
  printf("flipped %d %d %d\n", host[0][0][0], host[0][1][1], host[1][1][3]);
  STEP(cuSurfObjectDestroy(surface) | cuTexObjectDestroy(texture) | cuArrayDestroy(from));

  CUmemoryPool pool;
  CUmemPoolProps properties = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  cuuint64_t used = 0;
  CUmemAccess_flags access;
  STEP(cuMemPoolCreate(&pool, &properties) | cuMemAllocFromPoolAsync(&rows, 1024, pool, nullptr));
  STEP(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used));
  STEP(cuMemPoolGetAccess(&access, pool, &properties.location));
  printf("used %d, access %d\n", (int)used, access);
  STEP(cuMemFreeAsync(rows, nullptr) | cuCtxSynchronize() | cuMemPoolDestroy(pool));

  // One stream waits for a word that the host writes, and another for a word that the first writes.
  CUstream first, second;
  int status = 0;
  MUST(cuStreamCreate(&first, CU_STREAM_NON_BLOCKING) | cuStreamCreate(&second, CU_STREAM_NON_BLOCKING));
  MUST(cuMemsetD32(memory, 0, 16) | cuCtxSynchronize());
  pinned[0] = 0;
  STEP(cuStreamWaitValue32(first, (CUdeviceptr)pinned, 5, CU_STREAM_WAIT_VALUE_GEQ));
  STEP(cuStreamWriteValue64(first, memory, 0x300000001, CU_STREAM_WRITE_VALUE_DEFAULT));
  STEP(cuStreamWaitValue64(second, memory, 0x200000000, CU_STREAM_WAIT_VALUE_AND));
  STEP(cuStreamWriteValue32(second, memory + 8, 77, CU_STREAM_WRITE_VALUE_DEFAULT));
  STEP(cuStreamAddCallback(second, say_status, &status, 0));
  STEP(cuStreamQuery(second));
  *(volatile int*)pinned = 6;
  STEP(cuStreamSynchronize(second));
  printf("%d %d %d, status %d\n", read_at(memory), read_at(memory, 1), read_at(memory, 2), status);
}
