#define __global__ __attribute__((global))

// The host half of a HIP compilation calls this.
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

__global__ void scale(char mode, float *out, short rows, double factor) {
  out[__builtin_amdgcn_workitem_id_x()] = factor * rows + mode;
}

extern "C" __global__ void count(unsigned *out) {
#ifdef __HIP_DEVICE_COMPILE__
  *out = *(const __attribute__((address_space(4))) unsigned *)__builtin_amdgcn_implicitarg_ptr();
#endif
}
