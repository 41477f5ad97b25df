; Sizes, alignments and value kinds of every family of type.
%inner = type { i8, double }
%outer = type { i16, [2 x %inner], <3 x i8> }

define amdgpu_kernel void @none() { ret void }
define amdgpu_kernel void @integers(i1 %a, i9 %b, i24 %c, i8 %d, i48 %e, i8 %f, i65 %g, i256 %h) #0 { ret void }
define amdgpu_kernel void @floats(half %a, bfloat %b, float %c, i8 %d, double %e, fp128 %f) #0 { ret void }
define amdgpu_kernel void @pointers(ptr %a, ptr addrspace(2) %b, ptr addrspace(1) align 64 %c, ptr addrspace(5) %d, ptr addrspace(6) %e,
    ptr addrspace(4) %f, ptr addrspace(8) %g, ptr addrspace(999) %h, ptr addrspace(3) %i) #0 { ret void }
define amdgpu_kernel void @buffer_pointers(i8 %a, ptr addrspace(7) %b, ptr addrspace(9) %c, ptr addrspace(4) byref(ptr addrspace(7)) %d) #0 { ret void }
define amdgpu_kernel void @vectors(i8 %a, <3 x i8> %b, <9 x i1> %c, <3 x i32> %d, <5 x i32> %e, <2 x ptr> %f, <128 x i32> %g) #0 { ret void }
define amdgpu_kernel void @aggregates(i8 %a, {} %b, [0 x i64] %c, <{ i8, i32 }> %d, %outer %e, [3 x i16] %f) #0 { ret void }
define amdgpu_kernel void @by_reference(i8 %a, ptr addrspace(4) byref(i64) align 2 %b, ptr addrspace(1) byref(%outer) %c,
    ptr addrspace(4) byref(i8) align 256 %d, ptr addrspace(4) byref(ptr addrspace(3)) %e) #0 { ret void }
define amdgpu_kernel void @opencl(ptr addrspace(1) %image, ptr addrspace(4) %sampler, ptr addrspace(1) %pipe, ptr addrspace(1) %queue) #0
    !kernel_arg_base_type !0 !kernel_arg_type_qual !1 { ret void }
define spir_kernel void @spir(i32 inreg %a, i64 %b) #0 { ret void }

attributes #0 = { "amdgpu-no-implicitarg-ptr" }
!0 = !{!"image2d_t", !"sampler_t", !"int", !"queue_t"}
!1 = !{!"", !"", !"pipe", !""}
