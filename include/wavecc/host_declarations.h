// What the host half of a .cu file needs of the device library. Device-only functions are declared, so that bodies
// which name them still compile, and never defined. A parameter list of `...` loses to any overload of the user's.
#pragma once
#if (defined(__CUDACC__) || defined(__HIP__)) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)

#include "../vector_types.h"
#include "error_codes.h"
#include "handle_types.h"
#include "host_math.h"

// A __host__ __device__ template that the host never calls may use these, so the link must not need them.
#define __WAVECC_ABSENT __attribute__((weak, warning("host code cannot call a __device__ function")))

__attribute__((weak)) extern const uint3 threadIdx, blockIdx;
__attribute__((weak)) extern const dim3 blockDim, gridDim;
#ifndef __HIP__
constexpr int warpSize = 32;
#endif

// clang-format off
__WAVECC_ABSENT
void __syncthreads(...), __syncwarp(...), __threadfence(...), __threadfence_block(...), __threadfence_system(...),
    __nanosleep(...), __trap(...), __brkpt(...), __stwb(...), __stcg(...), __stcs(...), __stwt(...), __sincosf(...),
    __pipeline_memcpy_async(...), __pipeline_commit(...), __pipeline_wait_prior(...), __pipeline_arrive_on(...),
    __barrier_sync(...), __barrier_sync_count(...), __mbarrier_init(...), __mbarrier_inval(...), cudaGraphSetConditional(...);
__WAVECC_ABSENT
int __syncthreads_count(...), __syncthreads_and(...), __syncthreads_or(...), __all_sync(...), __any_sync(...),
    __uni_sync(...), __all(...), __any(...), __popc(...), __popcll(...), __clz(...), __clzll(...), __ffs(...),
    __ffsll(...), __mul24(...), __mulhi(...), __hadd(...), __rhadd(...), __dp4a(...), __dp2a_lo(...), __dp2a_hi(...),
    __float_as_int(...), __double2hiint(...), __double2loint(...);
__WAVECC_ABSENT
unsigned __activemask(...), __ballot_sync(...), __ballot(...), __match_any_sync(...), __match_all_sync(...),
    __brev(...), __byte_perm(...), __fns(...), __funnelshift_l(...), __funnelshift_lc(...), __funnelshift_r(...),
    __funnelshift_rc(...), __umul24(...), __umulhi(...), __sad(...), __usad(...), __uhadd(...), __urhadd(...),
    __float_as_uint(...), __isGlobal(...), __isShared(...), __isConstant(...), __isLocal(...),
    __isGridConstant(...), __mbarrier_token_pending_count(...);
// The wait for launches from kernels, which code for both sides names in a branch that the host never takes.
__WAVECC_ABSENT cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance(...);
__WAVECC_ABSENT
bool __mbarrier_test_wait(...), __mbarrier_test_wait_parity(...), __mbarrier_try_wait(...),
    __mbarrier_try_wait_parity(...);
__WAVECC_ABSENT long long clock64(...), __mul64hi(...), __double_as_longlong(...);
__WAVECC_ABSENT unsigned long long __umul64hi(...), __brevll(...);
__WAVECC_ABSENT 
unsigned long __cvta_generic_to_shared(...), __cvta_generic_to_global(...), __cvta_generic_to_constant(...),
    __cvta_generic_to_local(...), __cvta_generic_to_grid_constant(...), __mbarrier_arrive(...),
    __mbarrier_arrive_and_drop(...);
__WAVECC_ABSENT
void *__cvta_shared_to_generic(...), *__cvta_global_to_generic(...), *__cvta_constant_to_generic(...),
    *__cvta_local_to_generic(...), *__cvta_grid_constant_to_generic(...), *__nv_associate_access_property(...),
    *__nv_aligned_device_malloc(...);
__WAVECC_ABSENT
float __int_as_float(...), __uint_as_float(...), __expf(...), __exp10f(...), __logf(...), __log2f(...), __log10f(...),
    __sinf(...), __cosf(...), __tanf(...), __tanhf(...), __powf(...), __fdividef(...), fdividef(...), __saturatef(...),
    __frsqrt_rn(...), rhypotf(...), norm3df(...), rnorm3df(...), norm4df(...), rnorm4df(...), normf(...), rnormf(...),
    cyl_bessel_i0f(...), cyl_bessel_i1f(...);
__WAVECC_ABSENT
double __longlong_as_double(...), fdivide(...), __hiloint2double(...), rhypot(...), norm3d(...), rnorm3d(...), norm4d(...),
    rnorm4d(...), cyl_bessel_i0(...), cyl_bessel_i1(...);

#define __WAVECC_MODES(name) name##_rn(...), name##_rz(...), name##_ru(...), name##_rd(...)
__WAVECC_ABSENT float __WAVECC_MODES(__fadd), __WAVECC_MODES(__fsub), __WAVECC_MODES(__fmul), __WAVECC_MODES(__fdiv),
    __WAVECC_MODES(__fmaf), __WAVECC_MODES(__fmaf_ieee), __WAVECC_MODES(__frcp), __WAVECC_MODES(__fsqrt),
    __WAVECC_MODES(__double2float), __WAVECC_MODES(__int2float), __WAVECC_MODES(__uint2float),
    __WAVECC_MODES(__ll2float), __WAVECC_MODES(__ull2float);
__WAVECC_ABSENT double __WAVECC_MODES(__dadd), __WAVECC_MODES(__dsub), __WAVECC_MODES(__dmul), __WAVECC_MODES(__ddiv),
    __WAVECC_MODES(__fma), __WAVECC_MODES(__drcp), __WAVECC_MODES(__dsqrt), __WAVECC_MODES(__ll2double),
    __WAVECC_MODES(__ull2double), __int2double_rn(...), __uint2double_rn(...);
__WAVECC_ABSENT int __WAVECC_MODES(__float2int), __WAVECC_MODES(__double2int);
__WAVECC_ABSENT unsigned __WAVECC_MODES(__float2uint), __WAVECC_MODES(__double2uint);
__WAVECC_ABSENT long long __WAVECC_MODES(__float2ll), __WAVECC_MODES(__double2ll);
__WAVECC_ABSENT unsigned long long __WAVECC_MODES(__float2ull), __WAVECC_MODES(__double2ull);
#undef __WAVECC_MODES

#define __WAVECC_LANES(name) __v##name##2(...), __v##name##4(...)
#define __WAVECC_SIGNS(name) __WAVECC_LANES(name##s), __WAVECC_LANES(name##u)
__WAVECC_ABSENT
unsigned __WAVECC_LANES(abs), __WAVECC_LANES(absss), __WAVECC_LANES(neg), __WAVECC_LANES(negss), __WAVECC_LANES(add),
    __WAVECC_LANES(addss), __WAVECC_LANES(addus), __WAVECC_LANES(sub), __WAVECC_LANES(subss), __WAVECC_LANES(subus),
    __WAVECC_LANES(haddu), __WAVECC_LANES(cmpeq), __WAVECC_LANES(cmpne), __WAVECC_LANES(seteq), __WAVECC_LANES(setne),
    __WAVECC_SIGNS(absdiff), __WAVECC_SIGNS(avg), __WAVECC_SIGNS(max), __WAVECC_SIGNS(min), __WAVECC_SIGNS(sad),
    __WAVECC_SIGNS(cmpge), __WAVECC_SIGNS(cmpgt), __WAVECC_SIGNS(cmple), __WAVECC_SIGNS(cmplt), __WAVECC_SIGNS(setge),
    __WAVECC_SIGNS(setgt), __WAVECC_SIGNS(setle), __WAVECC_SIGNS(setlt);
#undef __WAVECC_SIGNS
#undef __WAVECC_LANES

template <class T> __WAVECC_ABSENT T __shfl_sync(unsigned, T, ...);
template <class T> __WAVECC_ABSENT T __shfl_up_sync(unsigned, T, ...);
template <class T> __WAVECC_ABSENT T __shfl_down_sync(unsigned, T, ...);
template <class T> __WAVECC_ABSENT T __shfl_xor_sync(unsigned, T, ...);
template <class T> __WAVECC_ABSENT T __shfl(T, int, ...);
template <class T> __WAVECC_ABSENT T __shfl_up(T, unsigned, ...);
template <class T> __WAVECC_ABSENT T __shfl_down(T, unsigned, ...);
template <class T> __WAVECC_ABSENT T __shfl_xor(T, int, ...);
template <class T> __WAVECC_ABSENT T __reduce_add_sync(unsigned, T, ...);
template <class T> __WAVECC_ABSENT T __reduce_min_sync(unsigned, T, ...);
template <class T> __WAVECC_ABSENT T __reduce_max_sync(unsigned, T, ...);
__WAVECC_ABSENT unsigned __reduce_and_sync(...), __reduce_or_sync(...), __reduce_xor_sync(...);

template <class T> __WAVECC_ABSENT T __ldg(const T*, ...);
template <class T> __WAVECC_ABSENT T __ldca(const T*, ...);
template <class T> __WAVECC_ABSENT T __ldcg(const T*, ...);
template <class T> __WAVECC_ABSENT T __ldcs(const T*, ...);
template <class T> __WAVECC_ABSENT T __ldlu(const T*, ...);
template <class T> __WAVECC_ABSENT T __ldcv(const T*, ...);

#define __WAVECC_ATOMIC(name)                        \
  template <class T> __WAVECC_ABSENT T atomic##name(T*, ...);        \
  template <class T> __WAVECC_ABSENT T atomic##name##_block(T*, ...); \
  template <class T> __WAVECC_ABSENT T atomic##name##_system(T*, ...);
__WAVECC_ATOMIC(Add) __WAVECC_ATOMIC(Sub) __WAVECC_ATOMIC(Exch) __WAVECC_ATOMIC(Min) __WAVECC_ATOMIC(Max)
__WAVECC_ATOMIC(Inc) __WAVECC_ATOMIC(Dec) __WAVECC_ATOMIC(CAS) __WAVECC_ATOMIC(And) __WAVECC_ATOMIC(Or)
__WAVECC_ATOMIC(Xor)
#undef __WAVECC_ATOMIC

#define __WAVECC_TEXEL_READ(name)                    \
  template <class T> __WAVECC_ABSENT T name(unsigned long long, ...); \
  template <class T> __WAVECC_ABSENT void name(T*, unsigned long long, ...);
__WAVECC_TEXEL_READ(tex1Dfetch) __WAVECC_TEXEL_READ(tex1D) __WAVECC_TEXEL_READ(tex2D) __WAVECC_TEXEL_READ(tex3D)
__WAVECC_TEXEL_READ(tex2Dgather)
__WAVECC_TEXEL_READ(tex1DLayered) __WAVECC_TEXEL_READ(tex2DLayered) __WAVECC_TEXEL_READ(surf1Dread)
__WAVECC_TEXEL_READ(surf2Dread) __WAVECC_TEXEL_READ(surf3Dread) __WAVECC_TEXEL_READ(surf1DLayeredread)
__WAVECC_TEXEL_READ(surf2DLayeredread) __WAVECC_TEXEL_READ(texCubemap) __WAVECC_TEXEL_READ(texCubemapLayered)
__WAVECC_TEXEL_READ(surfCubemapread) __WAVECC_TEXEL_READ(surfCubemapLayeredread)
#define __WAVECC_LEVEL_READS(name) __WAVECC_TEXEL_READ(name##Lod) __WAVECC_TEXEL_READ(name##Grad)
__WAVECC_LEVEL_READS(tex1D) __WAVECC_LEVEL_READS(tex2D) __WAVECC_LEVEL_READS(tex3D) __WAVECC_LEVEL_READS(texCubemap)
__WAVECC_LEVEL_READS(tex1DLayered) __WAVECC_LEVEL_READS(tex2DLayered) __WAVECC_LEVEL_READS(texCubemapLayered)
#undef __WAVECC_LEVEL_READS
#undef __WAVECC_TEXEL_READ
template <class T> __WAVECC_ABSENT void surf1Dwrite(T, unsigned long long, ...);
template <class T> __WAVECC_ABSENT void surf2Dwrite(T, unsigned long long, ...);
template <class T> __WAVECC_ABSENT void surf3Dwrite(T, unsigned long long, ...);
template <class T> __WAVECC_ABSENT void surf1DLayeredwrite(T, unsigned long long, ...);
template <class T> __WAVECC_ABSENT void surf2DLayeredwrite(T, unsigned long long, ...);
template <class T> __WAVECC_ABSENT void surfCubemapwrite(T, unsigned long long, ...);
template <class T> __WAVECC_ABSENT void surfCubemapLayeredwrite(T, unsigned long long, ...);
#undef __WAVECC_ABSENT
// clang-format on

#endif
