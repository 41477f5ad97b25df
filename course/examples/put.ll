; out[index] = value * blockDim.x
define amdgpu_kernel void @put(i32 %index, ptr addrspace(1) %out, i32 %value) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %narrow = load i16, ptr addrspace(4) %p, align 4
  %width = zext i16 %narrow to i32
  %product = mul i32 %value, %width
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %product, ptr addrspace(1) %at
  ret void
}
