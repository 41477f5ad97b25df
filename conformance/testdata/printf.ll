; llc binds printf to a buffer, and every kernel of the module then lists it.
@format = addrspace(4) constant [3 x i8] c"%d\00"
declare i32 @printf(ptr addrspace(4), ...)

define amdgpu_kernel void @prints(i32 %n) {
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i32 %n)
  ret void
}

define amdgpu_kernel void @silent() { ret void }
