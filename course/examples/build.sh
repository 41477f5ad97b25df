#!/bin/sh
# Builds the compiled examples. The committed ones are from llc and ld.lld 22.1.8.
set -eu
cd "$(dirname "$0")"
llc="llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942"
$llc -asm-verbose=false < which-field-is-0x1c.ll > row_width.s
opt-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -passes=amdgpu-attributor < put.ll | $llc -asm-verbose=false | sed -n '/^put:/,$p' > put.s
$llc -filetype=obj < hidden-preload-fits.ll > edge_tile.o
ld.lld-22 -shared edge_tile.o -o edge_tile.hsaco
rm edge_tile.o
chmod -x edge_tile.hsaco
