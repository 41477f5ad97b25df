define amdgpu_kernel void @blend(
    ptr addrspace(1) inreg %dst,
    i8 inreg %mode,
    ptr addrspace(1) inreg %src,
    i16 inreg %pitch,
    i8 inreg %shift,
    float inreg %gain) #0 {
  %h = call ptr addrspace(4)
      @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %h, i64 12
  %width = load i16, ptr addrspace(4) %p
  %q = getelementptr i8, ptr addrspace(4) %h, i64 64
  %dims = load i16, ptr addrspace(4) %q
  %bits = shl i8 %mode, %shift
  %bias = zext i8 %bits to i16
  %row = mul i16 %width, %pitch
  %col = add i16 %dims, %bias
  %i = add i16 %row, %col
  %at = getelementptr i8, ptr addrspace(1) %src, i16 %i
  %x = load float, ptr addrspace(1) %at
  %y = fmul float %x, %gain
  store float %y, ptr addrspace(1) %dst
  ret void
}
attributes #0 = { "amdgpu-no-dispatch-ptr"
  "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" }
