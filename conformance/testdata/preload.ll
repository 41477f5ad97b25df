; What is preloaded, and where the run stops.
define amdgpu_kernel void @shares_a_dword(i8 inreg %a, i16 inreg %b, i8 inreg %c, i64 inreg %d) #0 { ret void }
define amdgpu_kernel void @pays_for_padding(i32 inreg %a, <4 x i32> inreg %b, i32 %c, i32 inreg %d) #0 { ret void }
define amdgpu_kernel void @half_preloaded(<8 x i32> inreg %a, i256 inreg %b) #0 { ret void }
define amdgpu_kernel void @stops_at_byref(i32 %a, ptr addrspace(4) byref(i32) %b, i32 %c) #0 { ret void }
define amdgpu_kernel void @struct_inreg({ i32, i8 } inreg %a, i32 inreg %b, {} inreg %c, i32 inreg %d) #0 { ret void }
define amdgpu_kernel void @pairs(i8 inreg %a, i32 inreg %b, i8 inreg %c, i32 inreg %d, i8 inreg %e, i32 inreg %f,
    i8 inreg %g, i32 inreg %h, i8 inreg %i, i32 inreg %j, i8 inreg %k, i32 inreg %l, i64 inreg %m) #0 { ret void }
define amdgpu_kernel void @no_attributes(ptr addrspace(1) inreg %a, ptr addrspace(1) inreg %b) { ret void }

define amdgpu_kernel void @hidden(ptr addrspace(1) inreg %out) #1 {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i16, ptr addrspace(4) %h, i64 7
  %y = load i16, ptr addrspace(4) %p
  store i16 %y, ptr addrspace(1) %out
  %q = getelementptr i8, ptr addrspace(4) %h, i64 22
  %unused = load i16, ptr addrspace(4) %q
  ret void
}

define amdgpu_kernel void @hidden_without_arguments() #1 {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr { i32, [2 x i32] }, ptr addrspace(4) %h, i64 0, i32 1, i64 0
  %y = load i32, ptr addrspace(4) %p
  store volatile i32 %y, ptr addrspace(1) null
  ret void
}

define amdgpu_kernel void @volatile_load_comes_last(ptr addrspace(1) inreg %out) #1 {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %h, i64 4
  %a = load i32, ptr addrspace(4) %p
  store volatile i32 %a, ptr addrspace(1) %out
  %b = load volatile i32, ptr addrspace(4) %p
  ret void
}

attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-implicitarg-ptr" }
attributes #1 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" }
