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

KERNEL(buffers) {
#ifdef RDNA
  constexpr unsigned kRawFormat = 0x31014000;
#else
  constexpr unsigned kRawFormat = 0x00020000;
#endif
  const __amdgpu_buffer_rsrc_t buffer = __builtin_amdgcn_make_buffer_rsrc(t.next - 256 * t.id, 0, 64 * 1024, kRawFormat);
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
