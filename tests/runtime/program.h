// A program on two emulated GPUs, put together as wavecc's generated host code would do it.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "cuda_runtime.h"

#define ASSERT_CUDA(...) ASSERT_EQ((__VA_ARGS__), cudaSuccess)
#define EXPECT_CUDA(...) EXPECT_EQ((__VA_ARGS__), cudaSuccess)

namespace wavecc::testing {

// The host halves of kernels.cu's variables.
extern int table_shadow[4];
extern int managed_storage;

// Device 0 is a gfx1100 and device 1 a gfx906. Both are reset after each test.
class ProgramTest : public ::testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  static const std::string& code_object(int device);
  static const void* bundle();
  // What stands for the host stub of a kernel.
  static const void* stub(const std::string& name);

  struct Shape {
    dim3 grid = 1;
    dim3 block = 1;
    size_t shared_bytes = 0;
    cudaStream_t stream = nullptr;
  };

  template <typename... Arguments>
  static cudaError_t launch(const char* name, Shape shape, Arguments... arguments) {
    void* addresses[] = {static_cast<void*>(&arguments)..., nullptr};
    __wavecc_configure(shape.grid, shape.block, shape.shared_bytes, shape.stream);
    __wavecc_launch(bundle(), name, addresses);
    return cudaGetLastError();
  }

  static unsigned* upload(const std::vector<unsigned>& values);
  static std::vector<unsigned> download(const unsigned* values, size_t count);
  static unsigned read(const unsigned* value) { return download(value, 1).front(); }
  static cudaStream_t new_stream(unsigned flags = cudaStreamDefault);
  static cudaEvent_t new_event();
};

}  // namespace wavecc::testing
