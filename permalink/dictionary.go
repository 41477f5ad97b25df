package permalink

import "sync"

var dictionaryBytes = sync.OnceValue(func() []byte { return []byte(dictionary) })

// dictionary presets the compressor with what most kernels say, the commonest last.
// It is part of format 1: changing one byte breaks every link that was ever shared.
const dictionary = `#include <hip/hip_runtime.h>
#include <cstdint>
#define #pragma pack(push, 1) __attribute__((aligned(16))) __attribute__((packed)) alignas(
template <typename T> namespace typedef struct { uint8_t uint16_t uint32_t uint64_t int32_t int64_t size_t unsigned char bool double
__kernel void (__global const float *restrict , __local __constant get_global_id(0) get_local_id(0)
extern "C" __global__ void __launch_bounds__(256) kernel(const float* __restrict__ x, float* __restrict__ y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x; gridDim.x __shared__ __device__
    if (i < n) return;
}
	.text
	.amdgcn_target "amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-"
	.amdhsa_code_object_version 6
	.protected	.globl	.p2align	8
	s_load_dwordx2 s[0:1], s[4:5], 0x0
	s_load_dwordx4 s[4:7], s[0:1], 0x10
	s_waitcnt lgkmcnt(0)
	v_mov_b32_e32 v0, global_store_dword
	s_endpgm
	.section	.rodata,"a",@progbits
	.amdhsa_kernel kernel
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 280
		.amdhsa_user_sgpr_count 2
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_flat_scratch_init 0
		.amdhsa_user_sgpr_kernarg_preload_length 0
		.amdhsa_user_sgpr_kernarg_preload_offset 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 0
		.amdhsa_system_sgpr_private_segment_wavefront_offset 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 
		.amdhsa_next_free_sgpr 
		.amdhsa_accum_offset 4
		.amdhsa_reserve_vcc 
		.amdhsa_float_denorm_mode_32 3
	.end_amdhsa_kernel
	.amdgpu_metadata
---
amdhsa.kernels:
  - .agpr_count:     0
    .args:
      - .actual_access:  read_only
        .address_space:  global
        .name:           out
        .offset:         0
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .offset:         8
        .size:           4
        .value_kind:     by_value
      - .offset:         16
        .size:           2
        .value_kind:     hidden_block_count_x
hidden_block_count_y hidden_block_count_z hidden_group_size_x hidden_group_size_y hidden_group_size_z
hidden_remainder_x hidden_remainder_y hidden_remainder_z hidden_global_offset_x hidden_global_offset_y hidden_global_offset_z
hidden_grid_dims hidden_printf_buffer hidden_hostcall_buffer hidden_multigrid_sync_arg hidden_heap_v1 hidden_default_queue
hidden_completion_action hidden_dynamic_lds_size hidden_private_base hidden_shared_base hidden_queue_ptr hidden_none dynamic_shared_pointer
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 
    .language:       OpenCL C
    .language_version:
    .max_flat_workgroup_size: 1024
    .private_segment_fixed_size: 0
    .sgpr_count:     
    .sgpr_spill_count: 0
    .symbol:         kernel.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx90a
amdhsa.version:
  - 1
  - 2
...
	.end_amdgpu_metadata
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -amdgpu-kernarg-preload-count=16 -global-isel -mattr= < %s | FileCheck
; ModuleID = 'source_filename = "
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
@global_smem = external addrspace(3) global [0 x i8], align 16
!kernel_arg_addr_space !kernel_arg_access_qual !kernel_arg_type !kernel_arg_base_type !kernel_arg_type_qual !kernel_arg_name !reqd_work_group_size
; Function Attrs: convergent mustprogress nofree norecurse nosync nounwind speculatable willreturn memory(argmem: readwrite)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
@llvm.amdgcn.kernarg.segment.ptr() @llvm.amdgcn.queue.ptr() @llvm.amdgcn.dispatch.id()
  %id = tail call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %implicit = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %gep = getelementptr inbounds i8, ptr addrspace(4) %implicit, i64 12
  %size = load i16, ptr addrspace(4) %gep, align 2
 = zext i16 to i32 = alloca addrspace(5) = addrspacecast = add nsw i32 = icmp slt i32 br i1 label <4 x float> <2 x half> bfloat double
attributes #0 = { nounwind "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-implicitarg-num-bytes"="256" "amdgpu-no-agpr" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-waves-per-eu"="1,1" "amdgpu-hidden-argument" "denormal-fp-math-f32"="ieee" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx942" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-fadd-rtn-insts,+ci-insts,+dl-insts,+dot1-insts,+dot2-insts,+dpp,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+gfx940-insts,+mai-insts,+s-memrealtime,+s-memtime-inst,+wavefrontsize64" "uniform-work-group-size"="true" }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
code-object=5&cpu=gfx1100&default-cpu=gfx942&default-llvm=22&default-os=amdhsa&infer=1&kernel=_Z&kind=ir&llvm=21&preload=16
target triple = "amdgcn-amd-amdhsa"

%struct.Params = type { i32, i64, float, [4 x i32] }

define protected amdgpu_kernel void @kernel(ptr addrspace(4) noundef byref(%struct.Params) align 8 %0, ptr addrspace(1) inreg nocapture noundef readonly captures(none) %in.coerce, ptr addrspace(1) noalias writeonly %out, i32 inreg noundef %n) local_unnamed_addr #0 {
entry:
  store i32 %n, ptr addrspace(1) %out, align 4
  ret void
}
`
