#include <hip/hip_runtime.h>

struct Range {
  float low, high;
  bool clamp;
};

__global__ void histogram(
    int count,
    const float *samples,
    Range range,
    unsigned *bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float at = (samples[i] - range.low) / (range.high - range.low);
  if (range.clamp) at = fminf(fmaxf(at, 0.0f), 0.99f);
  if (at >= 0 && at < 1) atomicAdd(&bins[int(at * 64)], 1u);
}
