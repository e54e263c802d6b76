; x[i] *= 2, for blocks of 64 threads.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 5
	.text
	.globl twice
	.protected twice
	.p2align 8
	.type twice,@function
twice:
	s_load_b64 s[2:3], s[0:1], 0             ; x
	v_lshl_add_u32 v0, s15, 6, v0            ; i = blockIdx.x * 64 + threadIdx.x
	v_lshlrev_b32 v0, 2, v0                  ; in bytes
	s_waitcnt lgkmcnt(0)
	global_load_b32 v1, v0, s[2:3]
	s_waitcnt vmcnt(0)
	v_mul_f32 v1, 2.0, v1
	global_store_b32 v0, v1, s[2:3]
	s_endpgm
	.size twice, . - twice
	.p2alignl 7, 0xbf9f0000                  ; instruction prefetch reads past the end
	.fill 96, 4, 0xbf9f0000

	.section .rodata
	.p2align 6
	.amdhsa_kernel twice
		.amdhsa_kernarg_size 8
		.amdhsa_user_sgpr_kernarg_segment_ptr 1   ; s[0:1] points at the arguments
		.amdhsa_user_sgpr_count 15                ; gfx1100 needs padding, so blockIdx.x is in s15
		.amdhsa_next_free_vgpr 2
		.amdhsa_next_free_sgpr 16
		.amdhsa_wavefront_size32 1
		.amdhsa_float_denorm_mode_32 3
	.end_amdhsa_kernel

	.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: twice
    .symbol: twice.kd
    .args:
      - .name: x
        .offset: 0
        .size: 8
        .value_kind: global_buffer
        .address_space: global
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 64
    .wavefront_size: 32
    .sgpr_count: 16
    .vgpr_count: 2
...
	.end_amdgpu_metadata
