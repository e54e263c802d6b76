// Allocation, copies, fills, arrays and textures.
#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>

#include "tests/runtime/program.h"

namespace wavecc::testing {
namespace {

using ::testing::ElementsAre;
using Memory = ProgramTest;

size_t free_bytes() {
  size_t available = 0;
  EXPECT_CUDA(cudaMemGetInfo(&available, nullptr));
  return available;
}

TEST_F(Memory, PooledBlocksNeverOverlapAndAllComeBack) {
  const size_t before = free_bytes();
  std::mt19937 random(1);
  std::map<char*, size_t> live;
  for (int round = 0; round < 4000; ++round) {
    if (random() % 5 < 2 && !live.empty()) {
      ASSERT_CUDA(cudaFree(live.extract(std::next(live.begin(), random() % live.size())).key()));
      continue;
    }
    const size_t size = 1 + random() % (size_t{1} << random() % 23);
    char* start = nullptr;
    ASSERT_CUDA(cudaMalloc(&start, size));
    ASSERT_EQ(reinterpret_cast<uintptr_t>(start) % 256, 0u);
    const auto next = live.lower_bound(start);
    ASSERT_TRUE(next == live.end() || start + size <= next->first);
    ASSERT_TRUE(next == live.begin() || std::prev(next)->first + std::prev(next)->second <= start);
    live.emplace(start, size);
  }
  for (const auto& [start, size] : live) ASSERT_CUDA(cudaFree(start));
  ASSERT_CUDA(cudaDeviceGraphMemTrim(0));
  EXPECT_EQ(free_bytes(), before);
}

TEST_F(Memory, BadArgumentsGetCudasErrors) {
  unsigned* device = upload({1, 2});
  unsigned host[4] = {};
  void* pointer = nullptr;
  EXPECT_EQ(cudaMalloc(&pointer, SIZE_MAX), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaMalloc(nullptr, 4), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFree(host), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFree(device + 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFreeHost(device), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(host, device, 12, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy2D(host, 2, device, 4, 4, 2, cudaMemcpyDefault), cudaErrorInvalidPitchValue);
  EXPECT_EQ(cudaMemcpy2D(host, 4, device, SIZE_MAX / 2, 4, 4, cudaMemcpyDefault), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemset(host, 0, 4), cudaErrorInvalidValue);
  EXPECT_EQ(cudaHostUnregister(host), cudaErrorHostMemoryNotRegistered);
  EXPECT_EQ(cudaMemPrefetchAsync(device, 4, 0), cudaErrorInvalidValue);
  EXPECT_CUDA(cudaFree(device));
  EXPECT_EQ(cudaFree(device), cudaErrorInvalidValue);
}

TEST_F(Memory, FillsEveryAlignmentAndLength) {
  auto* bytes = reinterpret_cast<char*>(upload({0, 0, 0, 0}));
  for (size_t start = 0; start < 5; ++start) {
    for (size_t length = 0; length < 11; ++length) {
      ASSERT_CUDA(cudaMemset(bytes, '.', 16));
      ASSERT_CUDA(cudaMemset(bytes + start, 0x100 + 'x', length));
      std::string text(16, ' ');
      ASSERT_CUDA(cudaMemcpy(text.data(), bytes, 16, cudaMemcpyDefault));
      EXPECT_EQ(text, std::string(16, '.').replace(start, length, length, 'x'));
    }
  }
}

TEST_F(Memory, CopiesASubBox) {
  std::vector<unsigned> box(27);
  std::iota(box.begin(), box.end(), 0);
  unsigned* corner = upload(std::vector<unsigned>(8));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(box.data(), 12, 3, 3);
  copy.srcPos = make_cudaPos(4, 1, 1);
  copy.dstPtr = make_cudaPitchedPtr(corner, 8, 2, 2);
  copy.extent = make_cudaExtent(8, 2, 2);
  copy.kind = cudaMemcpyHostToDevice;
  ASSERT_CUDA(cudaMemcpy3D(&copy));
  EXPECT_THAT(download(corner, 8), ElementsAre(13, 14, 16, 17, 22, 23, 25, 26));
}

TEST_F(Memory, KernelsReachHostMemoryOnlyWhileItIsRegistered) {
  std::vector<unsigned> plain = {5};
  ASSERT_CUDA(cudaHostRegister(plain.data(), 4, cudaHostRegisterDefault));
  ASSERT_CUDA(launch("step", {}, plain.data(), 2u));
  cudaPointerAttributes attributes = {};
  ASSERT_CUDA(cudaPointerGetAttributes(&attributes, plain.data()));
  EXPECT_EQ(attributes.type, cudaMemoryTypeHost);
  ASSERT_CUDA(cudaHostUnregister(plain.data()));
  EXPECT_EQ(plain.front(), 11u);
  ASSERT_CUDA(launch("step", {}, plain.data(), 2u));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
}

TEST_F(Memory, APoolCountsWhatItsStreamsHold) {
  cudaMemPool_t pool = nullptr;
  ASSERT_CUDA(cudaDeviceGetDefaultMemPool(&pool, 0));
  const auto used = [&] {
    uint64_t bytes = 1;
    EXPECT_CUDA(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
    return bytes;
  };
  void* pointer = nullptr;
  ASSERT_CUDA(cudaMallocAsync(&pointer, 1000, cudaStreamPerThread));
  EXPECT_EQ(used(), 1000u);
  ASSERT_CUDA(cudaFreeAsync(pointer, cudaStreamPerThread));
  ASSERT_CUDA(cudaDeviceSynchronize());
  EXPECT_EQ(used(), 0u);
}

TEST_F(Memory, ATextureDescribesItsArray) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  cudaResourceDesc resource = {};
  ASSERT_CUDA(cudaMallocArray(&resource.res.array.array, &format, 3, 2));
  const unsigned texels[] = {10, 11, 12, 20, 21, 22};
  ASSERT_CUDA(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, 12, 12, 2, cudaMemcpyHostToDevice));
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture = 0;
  ASSERT_CUDA(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  unsigned* out = upload({0});
  ASSERT_CUDA(launch("read_texel", {}, out, texture, 2u, 1u));
  EXPECT_EQ(read(out), 22u);
  EXPECT_CUDA(cudaDestroyTextureObject(texture));

  sampling.filterMode = cudaFilterModeLinear;
  EXPECT_EQ(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), cudaErrorInvalidFilterSetting);
  EXPECT_EQ(cudaMemcpy2DToArray(resource.res.array.array, 4, 0, texels, 12, 12, 1, cudaMemcpyDefault),
            cudaErrorInvalidValue);
  const cudaChannelFormatDesc three = cudaCreateChannelDesc<float3>();
  EXPECT_EQ(cudaMallocArray(&resource.res.array.array, &three, 1), cudaErrorInvalidChannelDescriptor);
}

}  // namespace
}  // namespace wavecc::testing
