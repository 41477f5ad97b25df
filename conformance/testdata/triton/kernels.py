"""Compiles a few kernels with the real Triton, for each GPU that is named, into TRITON_CACHE_DIR. It needs no GPU."""

import sys

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def scale(src, dst, bias, count, stride, factor, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    values = tl.load(src + at * stride, mask=at < count) * factor
    if bias is not None:
        values += tl.load(bias + at)
    tl.store(dst + at, values, mask=at < count)


@triton.jit
def nested(flag, pair, shape, small, unused, wide):
    if flag:
        tl.store(pair[0], tl.load(pair[1]) + shape[0] + shape[1][0] + shape[1][1] + small + wide)


@triton.jit
def tiled(tile, out, row):
    tl.store(out, tl.sum(tile.load([row, 0])))


def compile_for(gpu, function, signature, constants=None):
    target = GPUTarget("hip", gpu, 64 if gpu.startswith("gfx9") else 32)
    return triton.compile(ASTSource(function, signature, constants), target=target, options={"num_warps": 1})


def compile_scale(gpu, **constants):
    types = {"src": "*fp32", "dst": "*fp16", "bias": "*fp32", "count": "i32", "stride": "i32", "factor": "fp32"}
    constants["BLOCK"] = 64
    return compile_for(gpu, scale, types | dict.fromkeys(constants, "constexpr"), constants)


def compile_all(gpu):
    compile_scale(gpu)
    compile_scale(gpu, bias=None, stride=1)
    types = {"flag": "u1", "pair": ("*i64", "*i64"), "shape": ("i32", ("constexpr", "u32")), "small": "i8"}
    compile_for(gpu, nested, types | {"unused": "bf16", "wide": "i64"}, {(2, 1, 0): 1})
    compile_for(gpu, tiled, {"tile": "tensordesc<fp32[16,16]>", "out": "*fp32", "row": "i32"})


if __name__ == "__main__":
    for name in sys.argv[1:]:
        compile_all(name)
