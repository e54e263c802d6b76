// AMD's builtins.
#include "frame.h"

#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
#define RDNA
#endif

KERNEL(lanes) {
  t.put(__builtin_amdgcn_readfirstlane(t.a)), t.put(__builtin_amdgcn_readlane(t.a, 21));
  t.put(__builtin_amdgcn_mbcnt_hi(t.b, __builtin_amdgcn_mbcnt_lo(t.a, 5)));
  t.put(__builtin_amdgcn_ds_bpermute(t.b >> 8 & 124, t.a)), t.put(__builtin_amdgcn_ds_permute(4 * (t.id ^ 5), t.a));
  t.put(__builtin_amdgcn_ds_swizzle(t.a, 0x041f)), t.put(__builtin_amdgcn_ds_swizzle(t.a, 0x801b));
  t.put(__builtin_amdgcn_uicmp(t.a, t.b, 36)), t.put(__builtin_amdgcn_fcmpf(t.small(0), 0, 3));
  if (t.b >> 12 & 1) t.put(__builtin_amdgcn_read_exec()), t.put(__builtin_amdgcn_readfirstlane(t.c));
  t.put(__builtin_amdgcn_mov_dpp(t.a, 0xb1, 0xf, 0xf, true));
  t.put(__builtin_amdgcn_update_dpp(t.b, t.a + 1, 0x111, 0xf, 0xf, false));
  t.put(__builtin_amdgcn_update_dpp(t.b, t.a, 0x104, 0xd, 0x7, true));
  t.put(__builtin_amdgcn_update_dpp(t.b, t.a, 0x140, 0xf, 0x5, false));
#ifdef RDNA
  t.put(__builtin_amdgcn_update_dpp(t.b, t.a, 0x153, 0xf, 0xf, false)), t.put(__builtin_amdgcn_mov_dpp8(t.a, 0x53977));
  t.put(__builtin_amdgcn_permlane16(t.b, t.a, 0x12345678, 0x9abcdef0, false, false));
  t.put(__builtin_amdgcn_permlanex16(t.b, t.a, 0x76543210, 0xfedcba98, true, false));
#else
  t.put(__builtin_amdgcn_update_dpp(t.b, t.a, 0x142, 0xa, 0xf, false));
  t.put(__builtin_amdgcn_update_dpp(t.b, t.a, 0x138, 0xf, 0xf, false));
#endif
}

KERNEL(arithmetic) {
  const float x = t.a * 0x1p-28f;
  t.put(__builtin_amdgcn_rcpf(x)), t.put(__builtin_amdgcn_rsqf(x)), t.put(__builtin_amdgcn_logf(x));
  t.put(__builtin_amdgcn_exp2f(x)), t.put(__builtin_amdgcn_fractf(x)), t.put(__builtin_amdgcn_frexp_expf(x));
  t.put(__builtin_amdgcn_fmed3f(x, 2, 9)), t.put(__builtin_amdgcn_cvt_pkrtz(x, -x)), t.put(__builtin_amdgcn_classf(x - 8, 0x100));
  t.put(__builtin_amdgcn_perm(t.a, t.b, t.c & 0x0f0f0f0f)), t.put(__builtin_amdgcn_alignbit(t.a, t.b, t.c));
  t.put(__builtin_amdgcn_ubfe(t.a, 3, t.b)), t.put(__builtin_amdgcn_sbfe(t.a, t.b, 7)), t.put(__builtin_amdgcn_sad_u8(t.a, t.b, 9));
  t.put(__builtin_amdgcn_udot4(t.a, t.b, t.c, false)), t.put(__builtin_amdgcn_udot8(t.a, t.b, ~0u - 300, true));
  t.put(__builtin_amdgcn_fdot2(t.smalls<Vector<_Float16, 2>, 2>(0), t.smalls<Vector<_Float16, 2>, 2>(2), 1, false));
#if defined(__GFX11__) || defined(__GFX12__)
  t.put(__builtin_amdgcn_sudot4(true, t.a, false, t.b, 5, false)), t.put(__builtin_amdgcn_sudot8(false, t.a, true, t.b, 5, true));
#else
  t.put(__builtin_amdgcn_sdot4(t.a, t.b, 5, false)), t.put(__builtin_amdgcn_sdot8(t.a, t.b, 5, true));
  t.put(__builtin_amdgcn_sdot2(t.smalls<Vector<short, 2>, 2>(0), t.smalls<Vector<short, 2>, 2>(2), 1, false));
#endif
}

KERNEL(control) {
  __shared__ unsigned exchanged[128];
  __builtin_amdgcn_s_setprio(1);
  exchanged[t.id] = t.a;
  __builtin_amdgcn_sched_barrier(0);
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  __builtin_amdgcn_s_sleep(1);
  __builtin_nontemporal_store(exchanged[127 - t.id], t.next++);
  t.put(__builtin_nontemporal_load(t.next - 1) + __builtin_amdgcn_workgroup_size_x());
  __builtin_amdgcn_s_setprio(0);
}

__device__ __forceinline__ __amdgpu_buffer_rsrc_t buffer_of(const Thread& t) {
#ifdef RDNA
  constexpr unsigned kRawFormat = 0x31014000;
#else
  constexpr unsigned kRawFormat = 0x00020000;
#endif
  return __builtin_amdgcn_make_buffer_rsrc(t.next - 256 * t.id, 0, 64 * 1024, kRawFormat);
}

KERNEL(buffers) {
  const __amdgpu_buffer_rsrc_t buffer = buffer_of(t);
  __builtin_amdgcn_raw_buffer_store_b128(Vector<unsigned, 4>{t.a, t.b, t.c, 4}, buffer, 1024 * t.id, 0, 0);
  t.next += 4;
  t.put(__builtin_amdgcn_raw_buffer_load_b64(buffer, 1024 * t.id + 4, 0, 0));
}

KERNEL(matrices) {
  Vector<float, 8> eight = t.smalls<Vector<float, 8>, 8>(40);
#if defined(__GFX11__)
  // Both halves of a wave must hold the same factors.
  Thread half = t;
  half.b = __shfl(t.b, t.id % 16), half.c = __shfl(t.c, t.id % 16);
  const auto left = half.smalls<Vector<_Float16, 16>, 16>(0), right = half.smalls<Vector<_Float16, 16>, 16>(16);
  for (int trip = 0; trip < __builtin_amdgcn_workgroup_size_x() / 40; ++trip)
    eight = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(left, right, eight);
  t.put(__builtin_amdgcn_wmma_f16_16x16x16_f16_tied_w32(left, right, t.smalls<Vector<_Float16, 16>, 16>(3), true));
  const Vector<int, 4> bytes = {(int)half.b, (int)half.c, 7, -9};
  t.put(__builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, bytes, false, bytes.wzyx, Vector<int, 8>{}, false));
#elif defined(__GFX12__)
  eight = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(t.smalls<Vector<_Float16, 8>, 8>(0), t.smalls<Vector<_Float16, 8>, 8>(8), eight);
#elif defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__)
  const auto left = t.smalls<Vector<_Float16, 4>, 4>(0), right = t.smalls<Vector<_Float16, 4>, 4>(4);
  for (int trip = 0; trip < __builtin_amdgcn_workgroup_size_x() / 40; ++trip)
    eight.lo = __builtin_amdgcn_mfma_f32_16x16x16f16(left, right, eight.lo, 0, 0, 0);
  eight.hi = __builtin_amdgcn_mfma_f32_16x16x4f32(t.small(1), t.small(2), eight.hi, 0, 0, 0);
  t.put(__builtin_amdgcn_mfma_f32_32x32x8f16(left, right, Vector<float, 16>{}, 0, 0, 0));
#ifndef __gfx908__
  t.put(__builtin_amdgcn_mfma_f64_16x16x4f64(t.small(1), t.small(2), Vector<double, 4>{1, 2}, 0, 0, 0));
  const Vector<short, 4> ones = {0x3f80, 0x4000, 0, (short)(t.id & 1 ? 0x3f80 : 0)};
  t.put(__builtin_amdgcn_mfma_f32_16x16x16bf16_1k(ones, ones, eight.lo, 0, 0, 0));
#endif
#endif
  t.put(eight);
}

KERNEL(more_arithmetic) {
  const float x = t.a * 0x1p-28f;
  const double wide = t.b * 0x1p-20 + 1;
  const _Float16 narrow = t.id + 1;
  t.put(__builtin_amdgcn_sinf(x)), t.put(__builtin_amdgcn_cosf(x)), t.put(__builtin_amdgcn_sqrtf(x));
  t.put(__builtin_amdgcn_ldexpf(x, t.small(0))), t.put(__builtin_amdgcn_frexp_mantf(x));
  t.put(__builtin_amdgcn_rcp(wide)), t.put(__builtin_amdgcn_rsq(wide)), t.put(__builtin_amdgcn_sqrt(wide));
  t.put(__builtin_amdgcn_ldexp(wide, t.small(0))), t.put(__builtin_amdgcn_fract(wide));
  t.put(__builtin_amdgcn_frexp_mant(wide)), t.put(__builtin_amdgcn_frexp_exp(wide));
  t.put(__builtin_amdgcn_rcph(narrow)), t.put(__builtin_amdgcn_rsqh(narrow)), t.put(__builtin_amdgcn_sqrth(narrow));
  t.put(__builtin_amdgcn_alignbyte(t.a, t.b, t.c & 3)), t.put(__builtin_amdgcn_lerp(t.a, t.b, t.c));
  t.put(__builtin_amdgcn_sad_hi_u8(t.a, t.b, 9)), t.put(__builtin_amdgcn_sad_u16(t.a, t.b, 9));
  t.put(__builtin_amdgcn_msad_u8(t.a, t.b & 0xff00ffff, 9)), t.put(__builtin_amdgcn_cvt_pk_u8_f32(x, t.id & 3, t.b));
  t.put(__builtin_amdgcn_cvt_pknorm_i16(x - 8, x / 16)), t.put(__builtin_amdgcn_cvt_pknorm_u16(x - 8, x / 16));
  t.put(__builtin_amdgcn_cvt_pk_i16(t.a, t.small(0))), t.put(__builtin_amdgcn_cvt_pk_u16(t.a, t.id));
  t.put(__builtin_amdgcn_sicmp(t.a, t.b, 38)), t.put(__builtin_amdgcn_fcmp(wide, 2000, 4));
  t.put(__builtin_amdgcn_sicmpl(t.small(0), -1, 40)), t.put(__builtin_amdgcn_uicmpl(t.small(0), 2, 34));
  if (t.b >> 12 & 1) t.put(__builtin_amdgcn_read_exec_lo()), t.put(__builtin_amdgcn_read_exec_hi());
}

KERNEL(more_memory) {
  const __amdgpu_buffer_rsrc_t buffer = buffer_of(t);
  __shared__ unsigned counters[128];
  counters[t.id] = t.id % 5;
  __builtin_amdgcn_wave_barrier();
  t.put(__builtin_amdgcn_atomic_inc32(&counters[t.id], 3, __ATOMIC_RELAXED, "workgroup")), t.put(counters[t.id]);
  t.put(__builtin_amdgcn_atomic_dec32(&counters[t.id], 2, __ATOMIC_RELAXED, "workgroup")), t.put(counters[t.id]);
  t.put(__builtin_amdgcn_is_shared(counters)), t.put(__builtin_amdgcn_is_shared(t.next));
  t.put(__builtin_amdgcn_grid_size_x() + __builtin_amdgcn_workgroup_size_y() + __builtin_amdgcn_workgroup_id_x());
  const int offset = 1024 * t.id + 512;
  __builtin_amdgcn_raw_buffer_store_b64(Vector<unsigned, 2>{t.a, t.b}, buffer, offset, 0, 0);
  __builtin_amdgcn_raw_buffer_store_b32(t.c, buffer, offset, 8, 0);
  __builtin_amdgcn_raw_buffer_store_b16(t.a, buffer, offset + 12, 0, 0);
  __builtin_amdgcn_raw_buffer_store_b8(t.b, buffer, offset + 15, 0, 0);
  t.put(__builtin_amdgcn_raw_buffer_load_b128(buffer, offset, 0, 0));
  t.put(__builtin_amdgcn_raw_buffer_load_b32(buffer, offset, 4, 0));
  t.put(__builtin_amdgcn_raw_buffer_load_b16(buffer, offset + 2, 0, 0));
  t.put(__builtin_amdgcn_raw_buffer_load_b8(buffer, offset + 5, 0, 0));
}

// As bfloat16, the bits of small whole floats.
template <int kCount>
__device__ Vector<short, kCount> small_bfloats(const Thread& t, int first) {
  Vector<short, kCount> made;
  for (int index = 0; index < kCount; ++index)
    made[index] = __builtin_bit_cast(unsigned, (float)t.small(first + index)) >> 16;
  return made;
}

KERNEL(more_matrices) {
  t.put(t.a);
  const auto floats = t.smalls<Vector<float, 16>, 16>(40);
  const auto integers = t.smalls<Vector<int, 16>, 16>(60);
#if defined(__GFX11__)
  Thread half = t;
  half.b = __shfl(t.b, t.id % 16), half.c = __shfl(t.c, t.id % 16);
  const auto left = small_bfloats<16>(half, 0), right = small_bfloats<16>(half, 16);
  t.put(__builtin_amdgcn_wmma_f32_16x16x16_bf16_w32(left, right, floats.lo));
  t.put(__builtin_amdgcn_wmma_bf16_16x16x16_bf16_tied_w32(left, right, small_bfloats<16>(t, 3), false));
  const Vector<int, 2> nibbles = {(int)half.b, (int)half.c};
  t.put(__builtin_amdgcn_wmma_i32_16x16x16_iu4_w32(false, nibbles, true, nibbles.yx, integers.lo, true));
  t.put(__builtin_amdgcn_fdot2_f32_bf16(small_bfloats<2>(t, 0), small_bfloats<2>(t, 2), 1, false));
#elif defined(__GFX12__)
  const auto left = small_bfloats<8>(t, 0), right = small_bfloats<8>(t, 8);
  const auto halves = t.smalls<Vector<_Float16, 16>, 16>(0);
  t.put(__builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12(left, right, floats.lo));
  t.put(__builtin_amdgcn_wmma_bf16_16x16x16_bf16_w32_gfx12(left, right, small_bfloats<8>(t, 3)));
  t.put(__builtin_amdgcn_wmma_f16_16x16x16_f16_w32_gfx12(halves.lo, halves.hi, halves.even));
  const Vector<int, 2> bytes = {(int)t.b, (int)t.c};
  t.put(__builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(true, bytes, false, bytes.yx, integers.lo, false));
  t.put(__builtin_amdgcn_wmma_i32_16x16x16_iu4_w32_gfx12(false, (int)t.b, true, (int)t.c, integers.lo, true));
#elif defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__)
  const auto halves = t.smalls<Vector<_Float16, 8>, 8>(0);
  t.put(__builtin_amdgcn_mfma_f32_32x32x2f32(t.small(1), t.small(2), floats, 0, 0, 0));
  t.put(__builtin_amdgcn_mfma_f32_4x4x1f32(t.small(1), t.small(2), floats.lo.lo, 0, 0, 0));
  t.put(__builtin_amdgcn_mfma_f32_4x4x4f16(halves.lo, halves.hi, floats.lo.hi, 0, 0, 0));
#ifdef __gfx942__
  const long left = (long)t.a << 32 | t.b, right = (long)t.c << 32 | t.a;
  t.put(__builtin_amdgcn_mfma_i32_32x32x16_i8(left, right, integers, 0, 0, 0));
  t.put(__builtin_amdgcn_mfma_i32_16x16x32_i8(left, right, integers.lo.lo, 0, 0, 0));
  t.put(__builtin_amdgcn_mfma_f32_32x32x8bf16_1k(small_bfloats<4>(t, 0), small_bfloats<4>(t, 4), floats, 0, 0, 0));
#else
  t.put(__builtin_amdgcn_mfma_i32_32x32x8i8(t.b, t.c, integers, 0, 0, 0));
  t.put(__builtin_amdgcn_mfma_i32_16x16x16i8(t.b, t.c, integers.lo.lo, 0, 0, 0));
#endif
#endif
}

KERNEL(the_rest) {
  t.put(__builtin_amdgcn_workitem_id_y() + __builtin_amdgcn_workitem_id_z() + __builtin_amdgcn_workgroup_id_y());
  t.put(__builtin_amdgcn_workgroup_id_z() + __builtin_amdgcn_workgroup_size_z());
  t.put(__builtin_amdgcn_grid_size_y()), t.put(__builtin_amdgcn_grid_size_z());
  unsigned own[4] = {t.a, t.b};
  const unsigned* either = t.id & 1 ? own : t.next;
  t.put(__builtin_amdgcn_is_private(either));
  const Vector<unsigned short, 2> pair = {(unsigned short)t.a, (unsigned short)t.b};
#if !defined(__GFX11__) && !defined(__GFX12__)
  t.put(__builtin_amdgcn_udot2(pair, pair.yx, t.c, false)), t.put(__builtin_amdgcn_udot2(pair, pair, t.c, true));
#endif
#ifdef RDNA
  t.put(__builtin_amdgcn_ballot_w32(t.b >> 9 & 1));
#endif
#ifdef __GFX11__
  // Without `_tied`, the other half of each register is undefined.
  Thread half = t;
  half.b = __shfl(t.b, t.id % 16), half.c = __shfl(t.c, t.id % 16);
  const auto left = half.smalls<Vector<_Float16, 16>, 16>(0), right = half.smalls<Vector<_Float16, 16>, 16>(16);
  const Vector<_Float16, 16> low = __builtin_amdgcn_wmma_f16_16x16x16_f16_w32(left, right, t.smalls<Vector<_Float16, 16>, 16>(3), false);
  const auto rows = small_bfloats<16>(half, 0), columns = small_bfloats<16>(half, 16);
  const Vector<short, 16> high = __builtin_amdgcn_wmma_bf16_16x16x16_bf16_w32(rows, columns, small_bfloats<16>(t, 3), true);
  t.put(low.even), t.put(high.odd);
#endif
#ifdef __gfx942__
  __builtin_amdgcn_iglp_opt(0);
  float* const sum = (float*)t.next;
  double* const wide_sum = (double*)(t.next + 2 + (unsigned long)t.next / 4 % 2);
  t.next += 6;
  *sum = t.small(0), *wide_sum = t.small(1);
  t.put(__builtin_amdgcn_flat_atomic_fadd_f32(sum, 0.5f)), t.put(__builtin_amdgcn_flat_atomic_fadd_f64(wide_sum, 0.25));
#endif
  __builtin_amdgcn_sched_group_barrier(0x20, 1, 0);
  if (t.id >= 64) __builtin_amdgcn_endpgm();
  t.put(t.c);
}
