.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.text
.globl shade
.p2align 8
shade:
  v_lshlrev_b32 v2, 2, v0
  s_mov_b64 s[14:15], s[0:1]
  s_load_dwordx2 s[4:5], s[0:1], 0x0
  s_load_dwordx2 s[8:9], s[0:1], 0x10
  s_load_dwordx2 s[12:13], s[14:15], 0x30
  s_waitcnt lgkmcnt(0)
  v_cmp_gt_u64 vcc, s[12:13], v[0:1]
  global_load_dword v3, v2, s[4:5]
  global_load_dword v5, v2, s[8:9]
  s_waitcnt vmcnt(0)
  global_store_dword v2, v3, s[8:9]
  s_mov_b64 s[8:9], 0
  global_store_dword v2, v5, s[8:9]
  s_endpgm
.rodata
.p2align 6
.amdhsa_kernel shade
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 64
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
.end_amdhsa_kernel
.amdgpu_metadata
---
amdhsa.version: [ 1, 2 ]
amdhsa.kernels:
  - .name: shade
    .symbol: shade.kd
    .kernarg_segment_size: 64
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 16
    .vgpr_count: 8
    .max_flat_workgroup_size: 256
    .args:
      - { .name: src, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: pad, .offset: 8, .size: 8, .value_kind: by_value }
      - { .name: acc, .offset: 16, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: pad, .offset: 24, .size: 8, .value_kind: by_value }
      - { .name: beta, .offset: 32, .size: 4, .value_kind: by_value }
      - { .name: pad, .offset: 36, .size: 12, .value_kind: by_value }
      - { .name: count, .offset: 48, .size: 4, .value_kind: by_value }
      - { .name: pad, .offset: 52, .size: 12, .value_kind: by_value }
...
.end_amdgpu_metadata
