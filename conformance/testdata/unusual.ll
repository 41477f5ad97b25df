; What is seldom written, and still changes the answer.
@format = addrspace(4) constant [3 x i8] c"%d\00"
declare i32 @printf(ptr addrspace(4), ...)

define amdgpu_kernel void @own_printf(i32 %n) {
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i32 %n) #0
  ret void
}

define amdgpu_kernel void @naked(i32 inreg %a, i32 inreg %b) naked {
  unreachable
}

define amdgpu_kernel void @hexadecimal(i8 %a, [u0x10 x i8] %b, ptr addrspace(4) byref(i8) align u0x20 %c) {
  ret void
}

attributes #0 = { nobuiltin }
