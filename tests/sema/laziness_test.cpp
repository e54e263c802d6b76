// Host code that no kernel reaches is never read, and the user's names coexist with the library's.
#include <gtest/gtest.h>

#include <string>

#include "tests/sema/front_end.h"

namespace wavecc::testing {
namespace {

// Each must leave `value()` callable from a kernel that follows it.
constexpr const char* kSurroundings[] = {
    "std::map<std::string, std::vector<int>> a, b{{\"x\", {1}}}; __device__ int value() { return 1; }",
    "TEST(Suite, Name) { EXPECT_EQ(1, 1); } __device__ int value() { return 1; }",
    "ON_START_UP { register_all(); } __device__ int value() { return 1; }",
    "namespace one { __device__ int one() { return 1; } } __device__ int value() { using one::one; return one(); }",
    "Q_DECLARE(x) template <class T = int> __device__ T value() { return 1; }",
    "BOOST_EXPORT void f(FILE* file) try { g(); } catch (...) {} __device__ int value() { return 1; }",
    "bool a = x < y, b = y > x; const int c = m<1, 2>::v, d = 4; __device__ int value() { return d; }",
    "using namespace std::chrono; using std::cout; namespace fs = std::filesystem; __device__ int value() { return 1; "
    "}",
    "int other(std::istream&); __device__ int value() { return 1; }",
    "struct S { std::string s; static constexpr int n = 3; }; __device__ int value() { return S::n; }",
    "struct S { int n; __device__ S() : n(1) {} void print(std::ostream&) { std::cout << n; } };"
    "__device__ int value() { return S().n; }",
    "struct E : std::runtime_error {}; void g(const E&); __device__ int value() { return 1; }",
    "typedef int V __attribute__((vector_size(8))); constexpr V v = {1, 2}; static_assert((v + v)[1] == 4);"
    "__device__ int value() { return 1; }",
    "__device__ void unused() { not even C++; } __device__ int value() { return 1; }",
    "constexpr int checked(int x) { return x > 0 ? x : throw std::domain_error(\"x\"); }"
    "__device__ int value() { constexpr int n = checked(2); return n; }",
    "extern \"C\" int printf(const char*, ...); __device__ int value() { return printf(\"a\"); }",
    "inline float rsqrtf(float x) { return 1 / sqrt(x); } __device__ int value() { return rsqrtf(4); }",
    "__device__ inline int min(int a, int b) { return a < b ? a : b; } __device__ int value() { return min(1, 2); }",
    "struct int3 { int only; }; __device__ int y1; __device__ int value() { return int3{y1}.only; }",
    "namespace std { template <class T> struct is_const { enum { n = 1 }; }; template <class T> struct is_const<const "
    "T> "
    "{ enum { n = 2 }; }; } __device__ int value() { return std::is_const<const int>::n; }",
};

TEST(Laziness, AKernelCompilesWhateverSurroundsIt) {
  for (const std::string surroundings : kSurroundings) {
    EXPECT_EQ(diagnose(surroundings + "\n__global__ void k(int* p) { *p = value(); }"), "") << surroundings;
  }
}

}  // namespace
}  // namespace wavecc::testing
