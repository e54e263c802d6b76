/* values[i] = int(values[i] * factor) + addend,
   written with what hand-made listings use: symbols for registers, macros and conditions. */
.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.set arguments, 4
.set address, 0
value = address + 1

.macro through_float register, factor=s[arguments+2]
  v_cvt_f32_i32 v[\register], v[\register]
  v_mul_f32 v[\register], \factor, v[\register]
  v_cvt_i32_f32 v[\register], v[\register]
.endm

.text
.globl scale_by_hand
.p2align 8
.type scale_by_hand,@function
scale_by_hand:
  s_load_dwordx4 s[arguments:arguments+3], s[0:1], 4*0
.set shift, 0
.rept 2
  .set shift, shift + 1
.endr
  v_lshlrev_b32 v[address], shift, v0
  s_waitcnt lgkmcnt(0)
  global_load_dword v[value], v[address], s[arguments:arguments+1]
  s_waitcnt vmcnt(shift - 2)
.ifdef undefined
  .error "the wrong arm"
.elseif shift == 2
  through_float value
.else
  .error "the wrong arm"
.endif
  v_add_u32 v[value], s[arguments+3], v[value]
  global_store_dword v[address], v[value], s[arguments:arguments+1]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel scale_by_hand
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 16
  .amdhsa_next_free_vgpr value + 1
  .amdhsa_next_free_sgpr arguments + 4
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: scale_by_hand
    .symbol: scale_by_hand.kd
    .kernarg_segment_size: 16
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 14
    .vgpr_count: 2
    .max_flat_workgroup_size: 256
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .offset: 8, .size: 4, .value_kind: by_value }
      - { .offset: 12, .size: 4, .value_kind: by_value }
...
.end_amdgpu_metadata
