#include <stdint.h>

struct Wide {
  int64_t small;
  __int128 big;
};

struct take_wide_args {
  void *dst;
  struct Wide w;
  int32_t after;
};
