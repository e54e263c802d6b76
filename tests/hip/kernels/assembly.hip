// Inline assembly.
#include "frame.h"

#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
#define MASK(name) name "_b32"
#define VCC "vcc_lo"
#define EXEC "exec_lo"
typedef unsigned Mask;
#else
#define MASK(name) name "_b64"
#define VCC "vcc"
#define EXEC "exec"
typedef unsigned long Mask;
#endif
#ifdef __GFX12__
#define WAIT "s_wait_loadcnt 0\ns_wait_dscnt 0\ns_wait_storecnt 0\n"
#elif defined(__GFX10__) || defined(__GFX11__)
#define WAIT "s_waitcnt vmcnt(0) lgkmcnt(0)\ns_waitcnt_vscnt null, 0\n"
#else
#define WAIT "s_waitcnt vmcnt(0) lgkmcnt(0)\n"
#endif

KERNEL(modifiers) {
  float x = t.small(0), y = t.small(1), z;
  asm("v_fma_f32 %0, -%1, |%2|, 0.5 clamp" : "=v"(z) : "v"(x), "v"(y));
  t.put(z);
  asm("v_fmac_f32 %[sum], %[x], %[x] ; squares\n\tv_fmac_f32 %[sum], %[y], %[y]" : [sum] "+v"(z) : [x] "v"(x), [y] "v"(y));
  t.put(z);
  asm("s_nop 1\nv_add_f32_dpp %0, %1, %1 row_shr:%2 row_mask:0xf bank_mask:0xf bound_ctrl:0" : "+v"(z) : "v"(x), "n"(2));
  t.put(z);
  Vector<_Float16, 2> pair = t.smalls<Vector<_Float16, 2>, 2>(2), crossed;
  asm("v_pk_mul_f16 %0, %1, %1 op_sel:[1,0] op_sel_hi:[0,1] neg_hi:[1,0]" : "=v"(crossed) : "v"(pair));
  t.put(crossed);
  unsigned tied;
  asm volatile("v_xor_b32 %0, %0, %2" : "=v"(tied) : "0"(t.a), "v"(t.b));
  asm volatile("" : "+v"(tied));
  t.put(tied), t.put(t.a);
}

KERNEL(scalars) {
  unsigned first, sum = 5;
  Mask less;
  asm volatile("v_readfirstlane_b32 %0, %1\ns_nop 4" : "=s"(first) : "v"(t.a));
  asm("s_add_u32 %0, %0, %1\ns_lshl_b32 %0, %0, 1+2" : "+s"(sum) : "s"(first) : "scc");
  asm("v_cmp_lt_u32 %0, %1, %2\ns_nop 4" : "=s"(less) : "v"(t.a), "v"(t.b));
  t.put(sum), t.put(less);
  unsigned least;
  asm("v_cmp_lt_u32 " VCC ", %1, %2\ns_nop 4\nv_cndmask_b32 %0, %2, %1, " VCC : "=v"(least) : "v"(t.a), "v"(t.b) : "vcc");
  t.put(least);
}

KERNEL(memory) {
  __shared__ Vector<unsigned, 4> rows[128];
  const Vector<unsigned, 4> own = {t.a, t.b, t.c, t.id};
  asm volatile("ds_write_b128 %0, %1\n" WAIT : : "v"((unsigned)(unsigned long)&rows[t.id]), "v"(own) : "memory");
  __syncthreads();
  Vector<unsigned, 2> halves[2];
#pragma unroll
  for (int index = 0; index < 2; ++index)
    asm volatile("ds_read_b64 %0, %1 offset:%2\n" WAIT : "=v"(halves[index]) : "v"((unsigned)(unsigned long)&rows[127 - t.id]), "i"(8 * index) : "memory");
  t.put(halves[0]), t.put(halves[1]), t.put(rows[t.id ^ 1].y);
  unsigned* const place = t.next++;
  *place = 1;
  asm volatile(WAIT "global_store_dword %0, %1, off\n" WAIT : : "v"(place), "v"(t.c) : "memory");
  t.put(*place);
  Vector<unsigned, 4> loaded[5];
  asm volatile(WAIT "global_load_dwordx4 %0, %5, off\nglobal_load_dwordx4 %1, %5, off offset:4\nglobal_load_dwordx4 %2, %5, off offset:8\n"
               "global_load_dwordx4 %3, %5, off offset:12\nglobal_load_dwordx4 %4, %5, off\n" WAIT
               : "=&v"(loaded[0]), "=&v"(loaded[1]), "=&v"(loaded[2]), "=&v"(loaded[3]), "=&v"(loaded[4]) : "v"(place - 5) : "memory");
  for (const auto& each : loaded) t.put(each);
}

__device__ __noinline__ unsigned times(unsigned value, unsigned count) {
  unsigned product = 0;
  count = __builtin_amdgcn_readfirstlane(count);
  asm volatile("s_cmp_eq_u32 %1, 0\ns_cbranch_scc1 2f\n1: v_add3_u32 %0, %0, %2, 0\ns_sub_u32 %1, %1, 1\ns_cmp_lg_u32 %1, 0\ns_cbranch_scc1 1b\n2:"
               : "+v"(product), "+s"(count) : "v"(value) : "scc");
  return product;
}

KERNEL(labels) {
  for (unsigned count = 0; count < __builtin_amdgcn_workgroup_size_x() / 32; ++count)
    if (t.b >> (count + 9) & 1) t.put(times(t.a, count));
  unsigned value = t.a;
  Mask saved;
  asm volatile("v_cmp_gt_u32 " VCC ", 40, %2\ns_nop 4\n" MASK("s_and_saveexec") " %1, " VCC "\ns_cbranch_execz skip%=\n"
               ".rept 3\nv_lshlrev_b32 %0, 1, %0\n.endr\nskip%=:\n" MASK("s_mov") " " EXEC ", %1"
               : "+v"(value), "=&s"(saved) : "v"(t.id) : "vcc", "scc");
  t.put(value);
}

KERNEL(clobbers) {
  unsigned result, fixed;
  asm volatile("v_not_b32 v0, %1\nv_mov_b32 v1, 3\ns_mov_b32 s0, 9\ns_mov_b32 s1, 0\nv_mad_u32_u24 v20, v1, s0, v0\nv_mov_b32 %0, v20"
               : "=v"(result) : "v"(t.a) : "v0", "v1", "v20", "s0", "s1");
  asm("v_xor_b32 v9, v7, v8" : "={v9}"(fixed) : "{v7}"(t.b), "{v8}"(t.c));
  t.put(result), t.put(fixed), t.put(t.id);
#if defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__)
  unsigned parked;
  asm volatile("s_nop 4\nv_accvgpr_write_b32 %0, %1\ns_nop 4" : "=a"(parked) : "v"(t.a));
  asm volatile("s_nop 4\nv_accvgpr_write_b32 a5, %1\ns_nop 4\nv_accvgpr_read_b32 %0, a5" : "=v"(result) : "v"(parked + 1) : "a5");
  t.put(result);
#endif
}
