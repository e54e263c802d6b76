// What the random programs call, on the host and on the device alike. Nothing here has undefined behaviour.
#pragma once

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;

// Signed arithmetic that would overflow gives its left operand; so does a shift or division that is not defined.
#define FUZZ_SHIFTS(T, suffix, Amount, max)                                                        \
  static __device__ T safe_lshift_func_##suffix(T a, Amount n) {                                   \
    return (uint32_t)n >= (sizeof(T) == 8 ? 64 : 32) || a < 0 || a > (max) >> n ? a : (T)(a << n); \
  }                                                                                                \
  static __device__ T safe_rshift_func_##suffix(T a, Amount n) {                                   \
    return (uint32_t)n >= (sizeof(T) == 8 ? 64 : 32) ? a : (T)(a >> n);                            \
  }

#define FUZZ_SIGNED(T, max)                                                                                       \
  static __device__ T safe_unary_minus_func_##T##_s(T a) { return a < -(max) ? a : -a; }                          \
  static __device__ T safe_add_func_##T##_s_s(T a, T b) {                                                         \
    return (b > 0 ? a > (max) - b : a < -(max) - b) ? a : a + b;                                                  \
  }                                                                                                               \
  static __device__ T safe_sub_func_##T##_s_s(T a, T b) {                                                         \
    return (b < 0 ? a > (max) + b : a < -(max) + b) ? a : a - b;                                                  \
  }                                                                                                               \
  static __device__ T safe_mul_func_##T##_s_s(T a, T b) { return (T)((uint64_t)a * (uint64_t)b); }                \
  static __device__ T safe_div_func_##T##_s_s(T a, T b) { return b == 0 || (b == -1 && a < -(max)) ? a : a / b; } \
  static __device__ T safe_mod_func_##T##_s_s(T a, T b) { return b == 0 || (b == -1 && a < -(max)) ? a : a % b; } \
  FUZZ_SHIFTS(T, T##_s_s, int, max) FUZZ_SHIFTS(T, T##_s_u, unsigned, max)

#define FUZZ_UNSIGNED(T)                                                               \
  static __device__ T safe_unary_minus_func_##T##_u(T a) { return -a; }                \
  static __device__ T safe_add_func_##T##_u_u(T a, T b) { return a + b; }              \
  static __device__ T safe_sub_func_##T##_u_u(T a, T b) { return a - b; }              \
  static __device__ T safe_mul_func_##T##_u_u(T a, T b) { return (T)(1U * a * b); }    \
  static __device__ T safe_div_func_##T##_u_u(T a, T b) { return b == 0 ? a : a / b; } \
  static __device__ T safe_mod_func_##T##_u_u(T a, T b) { return b == 0 ? a : a % b; } \
  FUZZ_SHIFTS(T, T##_u_s, int, (T) - 1) FUZZ_SHIFTS(T, T##_u_u, unsigned, (T) - 1)

FUZZ_SIGNED(int8_t, 0x7f)
FUZZ_SIGNED(int16_t, 0x7fff)
FUZZ_SIGNED(int32_t, 0x7fffffff)
FUZZ_SIGNED(int64_t, 0x7fffffffffffffff)
FUZZ_UNSIGNED(uint8_t)
FUZZ_UNSIGNED(uint16_t)
FUZZ_UNSIGNED(uint32_t)
FUZZ_UNSIGNED(uint64_t)

static __device__ uint32_t mix(uint32_t hash, uint64_t value) {
  return (hash ^ hash >> 15 ^ (uint32_t)value) * 0x9e3779b1U + (uint32_t)(value >> 32);
}

// host.h has the host's.
#ifdef __CUDACC__
static __device__ void spin() {}
static __device__ void meet_block() { asm volatile("barrier.sync 0;" ::: "memory"); }
static __device__ unsigned count_at_barrier(unsigned id, unsigned threads, bool condition) {
  unsigned count;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; barrier.red.popc.u32 %0, %1, %2, p; }"
               : "=r"(count)
               : "r"(id), "r"(threads), "r"((unsigned)condition)
               : "memory");
  return count;
}
#endif

// Hosts and GPUs make different NaNs.
static __device__ uint32_t float_bits(float number) { return number == number ? __float_as_uint(number) : 0; }
static __device__ uint64_t double_bits(double number) { return number == number ? __double_as_longlong(number) : 0; }
static __device__ uint32_t half_bits(__half number) { return __heq(number, number) ? __half_as_ushort(number) : 0; }

// By two of its bits, a word makes a float near one, a small whole number, a zero or an infinity, or any float at all.
static __device__ float any_float(uint32_t word) {
  const uint32_t kind = word >> 8 & 3;
  if (kind == 1) return (int8_t)word * 0.5f;
  if (kind == 2) return __uint_as_float((word & 0x81ffffff) | 0x3e000000);
  return __uint_as_float(kind == 3 && (word & 3) == 0 ? (word & 0x80000001) | (word & 4 ? 0x7f800000 : 0) : word);
}

static __device__ double any_double(uint32_t high, uint32_t low) {
  return low & 1 ? any_float(high) : __longlong_as_double((int64_t)((uint64_t)high << 32 | low));
}

static __device__ __half any_half(uint32_t word) {
  return __ushort_as_half(word >> 16 & 1 ? (word & 0x8fff) | 0x3800 : word);
}

static __device__ int64_t to_integer(double number) { return number > -9e18 && number < 9e18 ? (int64_t)number : 1; }

struct Record {
  uint8_t a;
  int8_t b;
  int16_t c;
  uint32_t d;
  int64_t e;
  uint32_t f : 5;
  int32_t g : 11;
  uint32_t h : 16;
  uint32_t i[3];
};

union Overlay {
  uint64_t wide[2];
  uint32_t words[4];
  int16_t halves[8];
  uint8_t bytes[16];
};
