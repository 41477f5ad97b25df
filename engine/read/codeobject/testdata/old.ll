; old.hipfb is this kernel as code object v3, in a compressed bundle of version 1. No current tool writes either.
;   llc 15.0.7:  llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 --amdhsa-code-object-version=3 -filetype=obj old.ll
;   clang 18.1.8: clang-offload-bundler -type=o -compress -input=/dev/null -input=old.o -output=old.hipfb
;                   -targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx906
define amdgpu_kernel void @old(i8 %mode, ptr addrspace(1) %out) "amdgpu-implicitarg-num-bytes"="32" {
  store i8 %mode, ptr addrspace(1) %out
  ret void
}
