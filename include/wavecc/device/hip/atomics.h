// provides: __atomic_compare_exchange_n __atomic_exchange_n __atomic_fetch_add __atomic_fetch_and __atomic_fetch_or
// provides: __atomic_fetch_sub __atomic_fetch_xor __atomic_load_n __atomic_store_n __atomic_thread_fence
// provides: __hip_atomic_compare_exchange_strong __hip_atomic_compare_exchange_weak __hip_atomic_exchange
// provides: __hip_atomic_fetch_add __hip_atomic_fetch_and __hip_atomic_fetch_max __hip_atomic_fetch_min
// provides: __hip_atomic_fetch_or __hip_atomic_fetch_sub __hip_atomic_fetch_xor __hip_atomic_load __hip_atomic_store
// provides: atomicAdd atomicAddNoRet atomicAdd_system atomicAnd atomicAnd_system atomicCAS atomicCAS_system atomicExch
// provides: atomicExch_system atomicMax atomicMax_system atomicMin atomicMin_system atomicOr atomicOr_system atomicSub
// provides: atomicSub_system atomicXor atomicXor_system safeAtomicAdd safeAtomicMax safeAtomicMin unsafeAtomicAdd
// provides: unsafeAtomicMax unsafeAtomicMin
// The atomics that HIP has beyond CUDA's: more types, and clang's with an order and a scope.
#include "../../amdgcn_support.h"

// clang-format off
template <int kBytes> struct __wavecc_atomic_bits { static_assert(kBytes == 8, "an atomic operand has 32 or 64 bits"); typedef unsigned long long type; };
template <> struct __wavecc_atomic_bits<4> { typedef unsigned type; };
template <class T> struct __wavecc_operand_of { typedef T type; };
template <class T> struct __wavecc_operand_of<const T> { typedef T type; };
template <class T> struct __wavecc_operand_of<volatile T> { typedef T type; };
template <class T> struct __wavecc_operand_of<const volatile T> { typedef T type; };
#define __WAVECC_VALUE typename __wavecc_operand_of<T>::type
#define __WAVECC_BITS typename __wavecc_atomic_bits<sizeof(T)>::type

#define __WAVECC_MORE_ATOMICS(suffix)                                                                                  \
  template <class T> __WAVECC_BUILTIN T __wavecc_swap_if##suffix(T* address, T expected, T value) {                    \
    return __builtin_bit_cast(T, atomicCAS##suffix((__WAVECC_BITS*)address, __builtin_bit_cast(__WAVECC_BITS, expected), \
                                                   __builtin_bit_cast(__WAVECC_BITS, value)));                         \
  }                                                                                                                    \
  template <class T> __WAVECC_BUILTIN T __wavecc_keep_extreme##suffix(T* address, T value, bool wants_least) {         \
    T seen = *(volatile T*)address;                                                                                    \
    while (wants_least ? value < seen : value > seen) {                                                                \
      const T assumed = seen;                                                                                          \
      seen = __wavecc_swap_if##suffix(address, assumed, value);                                                        \
      if (__builtin_bit_cast(__WAVECC_BITS, seen) == __builtin_bit_cast(__WAVECC_BITS, assumed)) break;                \
    }                                                                                                                  \
    return seen;                                                                                                       \
  }                                                                                                                    \
  __WAVECC_AS_WIDE(atomicAdd##suffix, long, unsigned) __WAVECC_AS_WIDE(atomicAdd##suffix, unsigned long, unsigned)     \
  __WAVECC_AS_WIDE(atomicExch##suffix, unsigned long, unsigned) __WAVECC_AS_WIDE(atomicAnd##suffix, unsigned long, unsigned) \
  __WAVECC_AS_WIDE(atomicOr##suffix, unsigned long, unsigned) __WAVECC_AS_WIDE(atomicXor##suffix, unsigned long, unsigned) \
  __WAVECC_AS_WIDE(atomicMin##suffix, unsigned long, unsigned) __WAVECC_AS_WIDE(atomicMax##suffix, unsigned long, unsigned) \
  __WAVECC_AS_WIDE(atomicMin##suffix, long, signed) __WAVECC_AS_WIDE(atomicMax##suffix, long, signed)                  \
  __WAVECC_BY_ADDING(suffix, unsigned long) __WAVECC_BY_ADDING(suffix, unsigned long long)                             \
  __WAVECC_OF_FLOATS(suffix, float) __WAVECC_OF_FLOATS(suffix, double)                                                 \
  __WAVECC_YIELDING unsigned long atomicCAS##suffix(unsigned long* address, unsigned long expected, unsigned long value) { \
    return __wavecc_swap_if##suffix(address, expected, value);                                                         \
  }                                                                                                                    \
  __WAVECC_YIELDING double atomicExch##suffix(double* address, double value) {                                         \
    return __longlong_as_double(atomicExch##suffix((unsigned long long*)address, __double_as_longlong(value)));        \
  }
// As templates, these lose to the overloads that programs write for the sake of CUDA.
#define __WAVECC_YIELDING template <class = void> __WAVECC_BUILTIN
#define __WAVECC_AS_WIDE(name, T, sign) __WAVECC_YIELDING T name(T* address, T value) { return name((sign long long*)address, (sign long long)value); }
#define __WAVECC_BY_ADDING(suffix, T) __WAVECC_YIELDING T atomicSub##suffix(T* address, T value) { return atomicAdd##suffix(address, -value); }
#define __WAVECC_OF_FLOATS(suffix, T)                                                                                  \
  __WAVECC_BY_ADDING(suffix, T)                                                                                        \
  __WAVECC_YIELDING T atomicCAS##suffix(T* address, T expected, T value) { return __wavecc_swap_if##suffix(address, expected, value); } \
  __WAVECC_YIELDING T atomicMin##suffix(T* address, T value) { return __wavecc_keep_extreme##suffix(address, value, true); } \
  __WAVECC_YIELDING T atomicMax##suffix(T* address, T value) { return __wavecc_keep_extreme##suffix(address, value, false); }
__WAVECC_MORE_ATOMICS()
__WAVECC_MORE_ATOMICS(_system)

// Every atomic here is safe on every kind of memory.
#define __WAVECC_ALIASES(kind)                                                                                                  \
  template <class T> __WAVECC_BUILTIN T kind##AtomicAdd(T* address, __WAVECC_VALUE value) { return atomicAdd(address, value); } \
  template <class T> __WAVECC_BUILTIN T kind##AtomicMin(T* address, __WAVECC_VALUE value) { return atomicMin(address, value); } \
  template <class T> __WAVECC_BUILTIN T kind##AtomicMax(T* address, __WAVECC_VALUE value) { return atomicMax(address, value); }
__WAVECC_ALIASES(safe)
__WAVECC_ALIASES(unsafe)
__WAVECC_BUILTIN void atomicAddNoRet(float* address, float value) { atomicAdd(address, value); }

// The scopes are those of hip_runtime.h: 4 is the GPU, and 5 the system.
__WAVECC_BUILTIN void __wavecc_fence_if(bool is_needed, int scope) {
  if (is_needed) scope < 4 ? __threadfence_block() : scope == 4 ? __threadfence() : __threadfence_system();
}
#define __WAVECC_ORDERED(access)                                                        \
  typedef __WAVECC_VALUE Plain;                                                       \
  __wavecc_fence_if(order >= __ATOMIC_RELEASE, scope);                                  \
  const Plain old = access;                                                             \
  __wavecc_fence_if(order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE, scope);
#define __WAVECC_SCOPED(name, ...) (scope == 5 ? name##_system(__VA_ARGS__) : name(__VA_ARGS__))

// What each operation takes: a float or a signed integer as itself where that matters, and otherwise bits.
template <class T> __WAVECC_BUILTIN auto __wavecc_as_number(T x) { return x; }
__WAVECC_BUILTIN long __wavecc_as_number(long long x) { return x; }
#define __WAVECC_ATOMIC_UPDATE(name, function, Operand, operand)                                                                \
  template <class T> __WAVECC_BUILTIN __WAVECC_VALUE __hip_atomic_##name(T* address, __WAVECC_VALUE value, int order, int scope) { \
    __WAVECC_ORDERED(__builtin_bit_cast(Plain, __WAVECC_SCOPED(function, (Operand*)address, __builtin_bit_cast(Operand, (Plain)(operand))))) \
    return old;                                                                                                          \
  }
__WAVECC_ATOMIC_UPDATE(fetch_add, atomicAdd, decltype(__wavecc_as_number(value)), value)
__WAVECC_ATOMIC_UPDATE(fetch_sub, atomicAdd, decltype(__wavecc_as_number(value)), -value)
__WAVECC_ATOMIC_UPDATE(fetch_min, atomicMin, Plain, value) __WAVECC_ATOMIC_UPDATE(fetch_max, atomicMax, Plain, value)
__WAVECC_ATOMIC_UPDATE(fetch_and, atomicAnd, __WAVECC_BITS, value) __WAVECC_ATOMIC_UPDATE(fetch_or, atomicOr, __WAVECC_BITS, value)
__WAVECC_ATOMIC_UPDATE(fetch_xor, atomicXor, __WAVECC_BITS, value) __WAVECC_ATOMIC_UPDATE(exchange, atomicExch, __WAVECC_BITS, value)

#define __WAVECC_PLAIN_ATOMICS(T)                                                                       \
  __device__ T __wavecc_load_for_system(const T* address) __WAVECC_OP("atomic_load", 2);                \
  __device__ void __wavecc_store_for_system(T* address, T value) __WAVECC_OP("atomic_store", 2);
__WAVECC_PLAIN_ATOMICS(unsigned)
__WAVECC_PLAIN_ATOMICS(unsigned long long)
template <class T> __WAVECC_BUILTIN __WAVECC_VALUE __hip_atomic_load(T* address, int order, int scope) {
  __WAVECC_ORDERED(__builtin_bit_cast(Plain, __wavecc_load_for_system((const __WAVECC_BITS*)address)))
  return old;
}
template <class T> __WAVECC_BUILTIN void __hip_atomic_store(T* address, __WAVECC_VALUE value, int order, int scope) {
  __WAVECC_ORDERED((__wavecc_store_for_system((__WAVECC_BITS*)address, __builtin_bit_cast(__WAVECC_BITS, value)), value))
}
#define __WAVECC_COMPARE_EXCHANGE(name)                                                                                  \
  template <class T> __WAVECC_BUILTIN bool __hip_atomic_compare_exchange_##name(T* address, __WAVECC_VALUE* expected,  \
                                                                                __WAVECC_VALUE value, int order, int, int scope) { \
    __WAVECC_ORDERED(__WAVECC_SCOPED(__wavecc_swap_if, (Plain*)address, *expected, value))                               \
    const bool swapped = __builtin_bit_cast(__WAVECC_BITS, old) == __builtin_bit_cast(__WAVECC_BITS, *expected);         \
    *expected = old;                                                                                                     \
    return swapped;                                                                                                      \
  }
__WAVECC_COMPARE_EXCHANGE(strong)
__WAVECC_COMPARE_EXCHANGE(weak)

// GCC's have the system for their scope.
#define __WAVECC_GNU_ATOMIC(name, ours) \
  template <class T> __WAVECC_BUILTIN __WAVECC_VALUE __atomic_##name(T* address, __WAVECC_VALUE value, int order) { return __hip_atomic_##ours(address, value, order, 5); }
__WAVECC_GNU_ATOMIC(fetch_add, fetch_add) __WAVECC_GNU_ATOMIC(fetch_sub, fetch_sub) __WAVECC_GNU_ATOMIC(fetch_and, fetch_and)
__WAVECC_GNU_ATOMIC(fetch_or, fetch_or) __WAVECC_GNU_ATOMIC(fetch_xor, fetch_xor) __WAVECC_GNU_ATOMIC(exchange_n, exchange)
template <class T> __WAVECC_BUILTIN __WAVECC_VALUE __atomic_load_n(T* address, int order) { return __hip_atomic_load(address, order, 5); }
template <class T> __WAVECC_BUILTIN void __atomic_store_n(T* address, __WAVECC_VALUE value, int order) { __hip_atomic_store(address, value, order, 5); }
template <class T> __WAVECC_BUILTIN bool __atomic_compare_exchange_n(T* address, __WAVECC_VALUE* expected, __WAVECC_VALUE value, bool, int order, int) {
  return __hip_atomic_compare_exchange_strong(address, expected, value, order, order, 5);
}
__WAVECC_BUILTIN void __atomic_thread_fence(int order) { __wavecc_fence_if(order != __ATOMIC_RELAXED, 5); }
// clang-format on
