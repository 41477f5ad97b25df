#!/bin/sh
# Builds the fixtures from kernels.hip. The committed ones are from Debian's clang 22.1.8.
set -eu
cd "$(dirname "$0")"
hip="clang-22 -x hip -nogpuinc -nogpulib -O2 -fuse-cuid=none -mllvm -amdgpu-kernarg-preload-count=3 kernels.hip"
$hip --cuda-device-only --offload-arch=gfx942 --no-gpu-bundle-output -o gfx942.hsaco
$hip --cuda-device-only --offload-arch=gfx90a:xnack+ --offload-arch=gfx90a:xnack- --offload-arch=gfx1100 --offload-compress -o three.hipfb
$hip --offload-arch=gfx942 --offload-compress -c -o host.o
chmod -x gfx942.hsaco
