// libcurand.so.10, for programs that load it beside the driver, as PyCUDA does. It has no generator and no table.
#include <cstdio>

namespace {

constexpr int kVersion = 10305;  // That of CUDA 12.4.
constexpr int kSuccess = 0;
constexpr int kOutOfRange = 104;
constexpr int kInternalError = 999;

int refuse(const char* name) {
  std::fprintf(stderr, "wavecc: %s is not implemented\n", name);
  return kInternalError;
}

}  // namespace

extern "C" {

int curandGetVersion(int* version) {
  if (version == nullptr) return kOutOfRange;
  *version = kVersion;
  return kSuccess;
}

int curandGetDirectionVectors32() { return refuse(__func__); }
int curandGetDirectionVectors64() { return refuse(__func__); }
int curandGetScrambleConstants32() { return refuse(__func__); }
int curandGetScrambleConstants64() { return refuse(__func__); }
}
