target triple = "amdgcn-amd-amdhsa"

%shape = type { i16, i32 }

define amdgpu_kernel void @scale(i8 inreg %mode, ptr addrspace(1) inreg %out, i16 inreg %rows, i8 inreg %flags,
                                 float inreg %alpha, ptr addrspace(4) byref(%shape) align 4 %tile, i32 %n) #0 {
  %implicit = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %blocks = load i32, ptr addrspace(4) %implicit
  %total = mul i32 %blocks, %n
  store i32 %total, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" }
