// Builds the test program's bundle, and registers it.
#include "tests/runtime/program.h"

#include <array>
#include <cstdlib>
#include <cstring>
#include <set>

#include "tests/common/peer_compiler.h"

namespace wavecc::testing {
namespace {

constexpr std::array<const char*, 2> kTargets = {"gfx1100", "gfx906"};

template <typename Record>
void append_record(std::string& bytes, const Record& record) {
  bytes.append(reinterpret_cast<const char*>(&record), sizeof record);
}

}  // namespace

int table_shadow[4];
int managed_storage = 100;

const std::string& ProgramTest::code_object(int device) {
  static const std::array<std::string, 2> files = {compile_with_clang("tests/runtime/kernels.cu", kTargets[0]),
                                                   compile_with_clang("tests/runtime/kernels.cu", kTargets[1])};
  return files.at(device);
}

const void* ProgramTest::bundle() {
  static const std::string bytes = [] {
    const size_t start = sizeof(__wavecc_bundle) + kTargets.size() * sizeof(__wavecc_bundle_entry);
    std::string entries;
    std::string files;
    for (size_t index = 0; index < kTargets.size(); ++index) {
      const std::string& file = code_object(static_cast<int>(index));
      __wavecc_bundle_entry entry = {{}, start + files.size(), file.size()};
      std::strncpy(entry.target, kTargets[index], sizeof entry.target - 1);
      append_record(entries, entry);
      files.append(file).append(-file.size() % 8, '\0');
    }
    std::string header;
    append_record(header,
                  __wavecc_bundle{WAVECC_BUNDLE_MAGIC, WAVECC_BUNDLE_VERSION, kTargets.size(), start + files.size()});
    return header + entries + files;
  }();
  return bytes.data();
}

const void* ProgramTest::stub(const std::string& name) {
  static std::set<std::string> names;
  const std::string& kept = *names.insert(name).first;
  __wavecc_register_kernel(bundle(), &kept, kept.c_str());
  return &kept;
}

void ProgramTest::SetUp() {
  if (table_shadow[0]++ != 0) return;
  setenv("WAVECC_DEVICE", "emu:gfx1100,gfx906", 1);
  for (const char* name : {"WAVECC_CHECK", "WAVECC_CODE_OBJECT", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"})
    unsetenv(name);
  __wavecc_register_variable(bundle(), table_shadow, "table", sizeof table_shadow);
  __wavecc_register_managed(bundle(), &managed_storage, "managed", sizeof managed_storage);
}

void ProgramTest::TearDown() {
  for (int device : {1, 0}) {
    ASSERT_CUDA(cudaSetDevice(device));
    ASSERT_CUDA(cudaDeviceReset());
  }
}

unsigned* ProgramTest::upload(const std::vector<unsigned>& values) {
  unsigned* copy = nullptr;
  EXPECT_CUDA(cudaMalloc(&copy, values.size() * sizeof(unsigned)));
  EXPECT_CUDA(cudaMemcpy(copy, values.data(), values.size() * sizeof(unsigned), cudaMemcpyHostToDevice));
  return copy;
}

std::vector<unsigned> ProgramTest::download(const unsigned* values, size_t count) {
  std::vector<unsigned> copy(count);
  EXPECT_CUDA(cudaMemcpy(copy.data(), values, count * sizeof(unsigned), cudaMemcpyDeviceToHost));
  return copy;
}

cudaStream_t ProgramTest::new_stream(unsigned flags) {
  cudaStream_t stream = nullptr;
  EXPECT_CUDA(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

cudaEvent_t ProgramTest::new_event() {
  cudaEvent_t event = nullptr;
  EXPECT_CUDA(cudaEventCreate(&event));
  return event;
}

}  // namespace wavecc::testing
