#include <stdint.h>

// A launcher that gives every argument eight bytes.
struct scale_add_args {
  float *acc;
  const float *src;
  float gain;
  uint32_t pad;
  int32_t len;
};
