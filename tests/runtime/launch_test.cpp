// Launching, faults, variables, device services, several GPUs and the driver API.
#include <gmock/gmock.h>

#include <array>

#include "cuda.h"
#include "tests/runtime/program.h"

namespace wavecc::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Launch = ProgramTest;
using DriverApi = ProgramTest;

TEST_F(Launch, FillsHiddenArgumentsAndGivesAStackOnBothFamilies) {
  for (int device : {0, 1}) {
    ASSERT_CUDA(cudaSetDevice(device));
    unsigned* out = upload({0, 10});
    ASSERT_CUDA(launch("shape", {{1, 2, 3}, {4, 5, 6}}, out));
    ASSERT_CUDA(launch("recurse", {}, out + 1));
    EXPECT_THAT(download(out, 2), ElementsAre(654321, 55));
  }
}

TEST_F(Launch, RefusesBadShapesWithoutSticking) {
  const Shape shapes[] = {
      {0, 1}, {1, 65}, {1, {1, 1, 65}}, {{1, 65536}, 1}, {1, 1, (48 << 10) + 1}, {1, {1 << 16, 1 << 16}}};
  for (const Shape& shape : shapes) EXPECT_EQ(launch("bounded", shape), cudaErrorInvalidValue);
  EXPECT_EQ(launch("bounded", {1 << 30, 64}), cudaErrorLaunchOutOfResources);
  EXPECT_EQ(launch("absent", {}), cudaErrorInvalidKernelImage);
  EXPECT_EQ(cudaLaunchKernel(this, 1, 1, nullptr), cudaErrorInvalidResourceHandle);
  __wavecc_launch(bundle(), "bounded", nullptr);
  EXPECT_EQ(cudaGetLastError(), cudaErrorMissingConfiguration);
  EXPECT_CUDA(launch("bounded", {2, 64}));
  EXPECT_CUDA(cudaDeviceSynchronize());
}

TEST_F(Launch, NeedsOptingInForLargeSharedMemory) {
  constexpr unsigned kBytes = 64 << 10;
  unsigned* values = upload({1, 2, 3});
  const void* kernel = stub("reverse_in_shared");
  EXPECT_EQ(launch("reverse_in_shared", {1, 3, kBytes}, values, kBytes / 4 - 1), cudaErrorInvalidValue);
  ASSERT_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));
  ASSERT_CUDA(launch("reverse_in_shared", {1, 3, kBytes}, values, kBytes / 4 - 1));
  EXPECT_THAT(download(values, 3), ElementsAre(3, 2, 1));
  int blocks = 0;
  ASSERT_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 64, kBytes / 2));
  EXPECT_EQ(blocks, 4);  // A work-group processor has twice the LDS that a block may.
  EXPECT_EQ(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes + 1),
            cudaErrorInvalidValue);
}

TEST_F(Launch, SuggestsABlockSizeWithinTheBounds) {
  int grid = 0;
  int block = 0;
  ASSERT_CUDA(cudaOccupancyMaxPotentialBlockSize(&grid, &block, stub("bounded")));
  EXPECT_EQ(block, 64);
  EXPECT_GT(grid, 0);
}

TEST_F(Launch, WrapsThePacketAndArgumentRings) {
  constexpr unsigned kLaunches = 3000;
  unsigned* sum = upload({0});
  std::array<unsigned, 900> large = {};
  for (unsigned index = 0; index < kLaunches; ++index) {
    large.front() = large.back() = index;
    ASSERT_CUDA(launch("add_large", {}, sum, large));
  }
  for (unsigned index = 0; index < kLaunches; ++index) ASSERT_CUDA(launch("step", {}, sum, 1u));
  EXPECT_EQ(read(sum), kLaunches * kLaunches);
}

TEST_F(Launch, AFaultSticksToItsDeviceUntilAReset) {
  cudaStream_t other = new_stream(cudaStreamNonBlocking);
  ASSERT_CUDA(launch("step", {}, static_cast<unsigned*>(nullptr), 1u));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  void* pointer = nullptr;
  EXPECT_EQ(cudaMalloc(&pointer, 4), cudaErrorIllegalAddress);
  EXPECT_EQ(cudaStreamSynchronize(other), cudaErrorIllegalAddress);
  ASSERT_CUDA(cudaSetDevice(1));
  EXPECT_CUDA(cudaMalloc(&pointer, 4));
  ASSERT_CUDA(cudaSetDevice(0));
  ASSERT_CUDA(cudaDeviceReset());
  ASSERT_CUDA(launch("trap", {}));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
}

TEST_F(Launch, AFaultReleasesAThreadThatWaitsOnAFullQueue) {
  ASSERT_CUDA(launch("trap", {}));
  cudaError_t error = cudaSuccess;
  while (error == cudaSuccess) error = launch("bounded", {});
  EXPECT_EQ(error, cudaErrorLaunchFailure);
}

TEST_F(Launch, PrintsAtSynchronisationAndReportsAssertions) {
  ::testing::internal::CaptureStdout();
  EXPECT_CUDA(launch("say", {}, -7, false));
  EXPECT_CUDA(launch("say", {}, 8, false));
  EXPECT_CUDA(cudaDeviceSynchronize());
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "n=-7\nn=8\n");
  ::testing::internal::CaptureStderr();
  EXPECT_CUDA(launch("say", {}, 9, true));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorAssert);
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr("n=9\n"));
}

TEST_F(Launch, ProvidesAHeapAndAFreshGridBarrier) {
  uint64_t* out = nullptr;
  ASSERT_CUDA(cudaMallocManaged(&out, 3 * sizeof(uint64_t)));
  ASSERT_CUDA(launch("report_services", {}, out));
  ASSERT_CUDA(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 12345));
  EXPECT_THAT(std::vector(out, out + 3), ElementsAre(0, 8 << 20, 0));
  void* arguments[] = {static_cast<void*>(&out)};
  ASSERT_CUDA(cudaLaunchCooperativeKernel(stub("report_services"), 1, 1, arguments));
  ASSERT_CUDA(cudaDeviceSynchronize());
  EXPECT_THAT(std::vector(out, out + 3), ElementsAre(1, 12345, 0));
  EXPECT_EQ(cudaLaunchCooperativeKernel(stub("report_services"), 1 << 20, 1, arguments),
            cudaErrorCooperativeLaunchTooLarge);
}

TEST_F(Launch, EachDeviceHasItsOwnVariablesAndAllShareManagedOnes) {
  const int patch = 40;
  managed_storage = 100;
  ASSERT_CUDA(cudaMemcpyToSymbol(table_shadow, &patch, sizeof patch, 3 * sizeof(int)));
  EXPECT_EQ(cudaMemcpyToSymbol(table_shadow, &patch, sizeof patch, 13), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyToSymbol(patch, &patch, sizeof patch), cudaErrorInvalidSymbol);
  cudaGetLastError();
  for (const auto& [device, sum] : {std::pair(0, 41u), std::pair(1, 5u)}) {
    ASSERT_CUDA(cudaSetDevice(device));
    unsigned* out = upload({0});
    ASSERT_CUDA(launch("add_table", {}, out));
    EXPECT_EQ(read(out), sum);
  }
  EXPECT_EQ(managed_storage, 146);
}

TEST_F(Launch, ReachesAPeersMemoryOnlyOnceAllowed) {
  ASSERT_CUDA(cudaSetDevice(1));
  const unsigned* remote = upload({77});
  ASSERT_CUDA(cudaSetDevice(0));
  unsigned* local = upload({0, 0});
  ASSERT_CUDA(cudaMemcpyPeer(local + 1, 0, remote, 1, sizeof *remote));
  EXPECT_EQ(read(local + 1), 77u);
  ASSERT_CUDA(cudaDeviceEnablePeerAccess(1, 0));
  ASSERT_CUDA(launch("copy", {}, local, remote));
  EXPECT_EQ(read(local), 77u);
  ASSERT_CUDA(cudaDeviceDisablePeerAccess(1));
  ASSERT_CUDA(launch("copy", {}, local, remote));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
}

TEST_F(DriverApi, LoadsAModuleAndLaunchesWithBothArgumentForms) {
  ASSERT_EQ(cuInit(0), CUDA_SUCCESS);
  CUcontext context = nullptr;
  ASSERT_EQ(cuCtxCreate(&context, 0, 1), CUDA_SUCCESS);
  CUmodule module = nullptr;
  EXPECT_EQ(cuModuleLoadData(&module, code_object(0).data()), CUDA_ERROR_NO_BINARY_FOR_GPU);
  EXPECT_EQ(cuModuleLoadData(&module, "neither code nor PTX"), CUDA_ERROR_INVALID_IMAGE);
  EXPECT_EQ(cuModuleLoad(&module, "absent.hsaco"), CUDA_ERROR_FILE_NOT_FOUND);
  ASSERT_EQ(cuModuleLoadData(&module, code_object(1).data()), CUDA_SUCCESS);
  CUfunction step = nullptr;
  EXPECT_EQ(cuModuleGetFunction(&step, module, "absent"), CUDA_ERROR_NOT_FOUND);
  ASSERT_EQ(cuModuleGetFunction(&step, module, "step"), CUDA_SUCCESS);
  EXPECT_CUDA(cudaGetLastError());

  struct {
    CUdeviceptr table = 0;
    unsigned factor = 10;
  } packed;
  size_t size = 0;
  ASSERT_EQ(cuModuleGetGlobal(&packed.table, &size, module, "table"), CUDA_SUCCESS);
  ASSERT_EQ(size, sizeof packed);
  void* arguments[] = {&packed.table, &packed.factor};
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  ASSERT_EQ(cuMemsetD16(packed.table + 12, 0x0102, 1), CUDA_SUCCESS);
  ASSERT_EQ(cuLaunchKernel(step, 1, 1, 1, 2, 1, 1, 0, nullptr, arguments, nullptr), CUDA_SUCCESS);
  ASSERT_EQ(cuLaunchKernel(step, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra), CUDA_SUCCESS);
  std::array<unsigned, 4> table = {};
  ASSERT_EQ(cuMemcpyDtoH(table.data(), packed.table, sizeof table), CUDA_SUCCESS);
  EXPECT_THAT(table, ElementsAre(111, 21, 3, 0x0102));

  ASSERT_EQ(cuModuleUnload(module), CUDA_SUCCESS);
  EXPECT_EQ(cuLaunchKernel(step, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cuCtxDestroy(context), CUDA_SUCCESS);
  EXPECT_EQ(cuCtxPushCurrent(context), CUDA_ERROR_INVALID_CONTEXT);
}

TEST_F(DriverApi, MakesATextureOfAnArray) {
  ASSERT_CUDA(cudaFree(nullptr));
  const CUDA_ARRAY_DESCRIPTOR shape = {2, 2, CU_AD_FORMAT_UNSIGNED_INT16, 2};
  const unsigned texels[] = {1, 2, 3, 4};
  CUDA_MEMCPY2D copy = {};
  ASSERT_EQ(cuArrayCreate(&copy.dstArray, &shape), CUDA_SUCCESS);
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = texels;
  copy.srcPitch = copy.WidthInBytes = 8;
  copy.Height = 2;
  ASSERT_EQ(cuMemcpy2D(&copy), CUDA_SUCCESS);
  const CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY, {{copy.dstArray}}, 0};
  const CUDA_TEXTURE_DESC sampling = {};
  CUtexObject texture = 0;
  ASSERT_EQ(cuTexObjectCreate(&texture, &resource, &sampling, nullptr), CUDA_SUCCESS);
  unsigned* out = upload({0});
  ASSERT_CUDA(launch("read_texel", {}, out, texture, 0u, 1u));
  EXPECT_EQ(read(out), 3u);
  EXPECT_EQ(cuTexObjectDestroy(texture), CUDA_SUCCESS);
  EXPECT_EQ(cuArrayDestroy(copy.dstArray), CUDA_SUCCESS);
}

}  // namespace
}  // namespace wavecc::testing
