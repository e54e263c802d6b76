; A listing with a little of everything that the assembler reads.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack-"
	.amdhsa_code_object_version 5
	.file 1 "kernel.cu"
	.text
	.type helper,@function
helper:
	v_add_f32_sdwa v0, -v1, |v2| dst_sel:WORD_1 src0_sel:BYTE_2
	ds_swizzle_b32 v0, v0 offset:swizzle(BITMASK_PERM, "01pi0")
	s_waitcnt vmcnt(0) & lgkmcnt(0)
	s_setpc_b64 s[30:31]
	.size helper, . - helper
	.set helper.vgprs, 3

	.section .text.kernel,"ax",@progbits
	.globl kernel
	.p2align 8
	.type kernel,@function
kernel:
	.loc 1 12 3
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, table@gotpcrel32@lo+4
	s_addc_u32 s5, s5, table@gotpcrel32@hi+12
.Lloop:	v_mov_b32_dpp v1, v0 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf
	.loc 1 13 5
	global_atomic_add v0, v1, v2, s[4:5] offset:-16 glc
	s_cbranch_vccnz .Lloop
	s_endpgm
.Lend:
	.size kernel, .Lend - kernel
	.p2alignl 6, 0xbf800000
	.fill 4, 4, 0xbf800000

	.data
	.globl table
	.type table,@object
	.balign 8
table:
	.quad helper, message + 2
	.long (1 << 20) / 3, -5
	.short 0x1234
	.size table, 26
	.comm buffer, 64, 16

	.rodata
message:
	.asciz "a\tb\101"
	.p2align 6
	.amdhsa_kernel kernel
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_next_free_vgpr max(totalnumvgprs(0, helper.vgprs), 4)
		.amdhsa_next_free_sgpr 40 - extrasgprs(1, 0, 0)
		.amdhsa_accum_offset alignto(helper.vgprs, 4)
	.end_amdhsa_kernel

	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .name: !str n
        .offset: 0
        .size: 4
        .type_name: 'it''s'
        .value_kind: by_value
    .kernarg_segment_size: 4
    .name: kernel
    .reqd_workgroup_size: [64, 1, 1]
    .symbol: kernel.kd
amdhsa.version:
  - 1
  - 2
...
	.end_amdgpu_metadata
