__kernel void tint(
    __global float4 *pixels,
    float3 colour,
    __local float4 *tile,
    uint count) {
  size_t i = get_global_id(0), mine = get_local_id(0);
  if (i >= count) return;
  tile[mine] = pixels[i];
  pixels[i] = tile[mine] * (float4)(colour, 1.0f);
}
