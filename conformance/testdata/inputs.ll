; What keeps the optional registers and hidden fields.
@tile = addrspace(3) global [4 x i32] poison
@scratchpad = external addrspace(3) global [0 x float]

declare void @elsewhere()
declare void @elsewhere_but_lean() "amdgpu-no-dispatch-ptr" "amdgpu-no-implicitarg-ptr"
declare i32 @llvm.amdgcn.never.heard.of()

define void @ping(i1 %again) {
  br i1 %again, label %more, label %done
more:
  call void @pong()
  br label %done
done:
  ret void
}

define void @pong() {
  %id = call i64 @llvm.amdgcn.dispatch.id()
  %again = trunc i64 %id to i1
  call void @ping(i1 %again)
  ret void
}

define void @reads_past(ptr addrspace(4) %p) {
  %at = getelementptr i8, ptr addrspace(4) %p, i64 16
  %x = load volatile i64, ptr addrspace(4) %at
  ret void
}

define void @fills_scratchpad() {
  store float 1.0, ptr addrspace(3) @scratchpad
  ret void
}

define void @nothing() { ret void }
define weak_odr void @replaceable() { ret void }
define linkonce_odr void @inlined_but_replaceable() alwaysinline { ret void }
define void @inlined() alwaysinline { ret void }

define amdgpu_kernel void @recursion() { call void @ping(i1 true) ret void }
define amdgpu_kernel void @declared_callee() { call void @elsewhere() ret void }
define amdgpu_kernel void @lean_callee() { call void @elsewhere_but_lean() ret void }
define amdgpu_kernel void @replaceable_callee() { call void @replaceable() ret void }
define amdgpu_kernel void @inlined_replaceable_callee() { call void @inlined_but_replaceable() ret void }
define amdgpu_kernel void @inlined_callee() { call void @inlined() ret void }
define amdgpu_kernel void @unknown_intrinsic() { call i32 @llvm.amdgcn.never.heard.of() ret void }
define amdgpu_kernel void @dynamic_lds_in_callee() { call void @fills_scratchpad() ret void }
define amdgpu_kernel void @unknown_pointer(ptr %f) { call void %f() ret void }
define amdgpu_kernel void @sanitized() sanitize_address { ret void }
define amdgpu_kernel void @short_block(i8 %a) "amdgpu-implicitarg-num-bytes"="32" { call void @elsewhere() ret void }
define amdgpu_kernel void @one_row() "amdgpu-flat-work-group-size"="64,64" !reqd_work_group_size !0 { call void @elsewhere() ret void }
define amdgpu_kernel void @traps() { call void @llvm.trap() unreachable }

define amdgpu_kernel void @chosen_pointer(i1 %c) {
  %f = select i1 %c, ptr @nothing, ptr @pong
  call void %f()
  ret void
}

define amdgpu_kernel void @read_in_callee() {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %h, i64 80
  call void @reads_past(ptr addrspace(4) %p)
  ret void
}

define amdgpu_kernel void @chosen_offset(i1 %partial, ptr addrspace(1) %out) {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %offset = select i1 %partial, i64 18, i64 12
  %p = getelementptr i8, ptr addrspace(4) %h, i64 %offset
  %size = load i16, ptr addrspace(4) %p
  store i16 %size, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @escapes(ptr addrspace(1) %out) {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  store ptr addrspace(4) %h, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @casts_lds() {
  store volatile i32 0, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  ret void
}

define amdgpu_kernel void @dead_dynamic_lds() {
  %unused = load float, ptr addrspace(3) @scratchpad
  ret void
}

define amdgpu_kernel void @keeps_a_stack() {
  %slot = alloca i32, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %slot
  ret void
}

!0 = !{i32 64, i32 1, i32 1}
