"""Makes an LLVM from a Python package act as llc or opt, from standard input to standard output.

    judge.py KIND FILE llc|opt FLAGS...

No package has those two programs, so each kind of FILE is driven in its own way:
    library  a libLLVM with the C API, as ROCm's packages have
    lld      IREE's linker, whose link-time optimiser runs any pass and then the code generator
    triton   Triton's code generator, which takes no flags of LLVM's but the code object version
"""

import argparse
import ctypes
import re
import subprocess
import sys
import tempfile
from ctypes import byref, c_char_p, c_size_t, c_uint, c_void_p
from dataclasses import dataclass, field
from pathlib import Path

# llc asks its target for the data layout. The linker and Triton cannot be asked, so this is LLVM 24's.
DATA_LAYOUT = (
    "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48"
    "-p9:192:256:256:32-p10:32:32-p11:32:32-p12:32:32-p13:32:32-p14:32:32-p15:32:32-i64:64-v16:16-v24:32-v32:32"
    "-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
)


@dataclass
class Job:
    file: str = ""
    tool: str = ""
    text: str = ""
    mtriple: str = ""
    mcpu: str = ""
    mattr: str = ""
    passes: str = ""
    filetype: str = "asm"
    level: int = 2
    verify: bool = True
    version: bool = False
    llvm_flags: list[str] = field(default_factory=list)

    def module(self, data_layout: str) -> str:
        """Gives the input with its triple and data layout replaced, as llc replaces them."""
        body = re.sub(r"(?m)^target (triple|datalayout) .*$", "", self.text)
        return f'target datalayout = "{data_layout}" target triple = "{self.mtriple}" {body}'


def through_library(job: Job) -> bytes:
    llvm = ctypes.CDLL(job.file)

    def call(name: str, *args: object) -> c_void_p:
        function = getattr(llvm, "LLVM" + name)
        function.restype = c_void_p
        return c_void_p(function(*args))

    message, errors = c_char_p(), list[str]()

    def must(name: str, *args: object) -> None:
        if getattr(llvm, "LLVM" + name)(*args):
            sys.exit((message.value or b"failed").decode())

    def verify() -> None:
        return_status = 2
        if job.verify:
            must("VerifyModule", module, return_status, byref(message))

    def on_diagnostic(info: int, _: int) -> None:
        """LLVM carries on after an error, and only llc turns it into a failure."""
        if llvm.LLVMGetDiagInfoSeverity(c_void_p(info)) == 0:
            errors.append(ctypes.string_at(call("GetDiagInfoDescription", c_void_p(info))).decode())

    if job.version:
        major, minor, patch = c_uint(), c_uint(), c_uint()
        call("GetVersion", byref(major), byref(minor), byref(patch))
        return f"LLVM version {major.value}.{minor.value}.{patch.value}git\n".encode()
    for part in "TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser":
        call("InitializeAMDGPU" + part)
    argv = [word.encode() for word in [job.tool, *job.llvm_flags]]
    call("ParseCommandLineOptions", len(argv), (c_char_p * len(argv))(*argv), None)

    target, module, output, triple = c_void_p(), c_void_p(), c_void_p(), job.mtriple.encode()
    must("GetTargetFromTriple", triple, byref(target), byref(message))
    machine = call("CreateTargetMachine", target, triple, job.mcpu.encode(), job.mattr.encode(), job.level, 0, 0)
    data_layout = ctypes.string_at(call("CopyStringRepOfTargetData", call("CreateTargetDataLayout", machine)))
    text = job.module(data_layout.decode()).encode()
    buffer = call("CreateMemoryBufferWithMemoryRangeCopy", text, c_size_t(len(text)), b"<stdin>")
    context, handler = call("ContextCreate"), ctypes.CFUNCTYPE(None, c_void_p, c_void_p)(on_diagnostic)
    call("ContextSetDiagnosticHandler", context, handler, None)
    must("ParseIRInContext", context, buffer, byref(module), byref(message))
    verify()

    if job.tool == "opt":
        error = call("RunPasses", module, job.passes.encode(), machine, call("CreatePassBuilderOptions"))
        if error:
            sys.exit(ctypes.string_at(call("GetErrorMessage", error)).decode())
        verify()
        return ctypes.string_at(call("PrintModuleToString", module))
    call("SetTargetMachineAsmVerbosity", machine, 1)
    must("TargetMachineEmitToMemoryBuffer", machine, module, job.filetype == "obj", byref(message), byref(output))
    if errors:
        sys.exit("\n".join(errors))
    return ctypes.string_at(call("GetBufferStart", output), call("GetBufferSize", output).value or 0)


def through_lld(job: Job) -> bytes:
    lld = [job.file, "-flavor", "gnu"]
    if job.version:
        return subprocess.check_output([*lld, "--version"]).replace(b"LLD", b"LLVM version")
    # The linker reads only bitcode. Triton's LLVM is of the same release, and can write it.
    from triton._C.libtriton import llvm

    lld += ["-shared", "in.bc", "-o", "out", "--save-temps", f"--lto-CGO{job.level}", f"-plugin-opt=mcpu={job.mcpu}"]
    lld += [f"-mllvm={flag}" for flag in [*job.llvm_flags, f"-mattr={job.mattr}"]]
    if not job.verify:
        lld.append("--disable-verify")
    if job.tool == "opt":
        # print takes the whole module only outside function(...), where opt's bare function passes must then go.
        passes = re.sub(r"^amdgpu-lower-kernel-\w+$", r"function(\g<0>)", job.passes)
        lld += [f"--lto-newpm-passes={passes},print", "--lto-emit-llvm"]
    else:
        lld += ["--lto-newpm-passes=verify", "--lto-emit-asm" if job.filetype == "asm" else "--lto-obj-path=out.lto.o"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.bc").write_bytes(llvm.to_bitcode(job.module(DATA_LAYOUT), False))
        done = subprocess.run(lld, cwd=folder, capture_output=True, check=False)
        if done.returncode == 0 and job.tool == "opt":
            return done.stderr[done.stderr.index(b"; ModuleID") :]
        sys.stderr.buffer.write(done.stderr)
        if done.returncode != 0:
            sys.exit(1)
        return Path(folder, "out.lto.s" if job.filetype == "asm" else "out.lto.o").read_bytes()


def through_triton(job: Job) -> bytes:
    from triton.backends.amd import compiler

    if job.version:
        return f"Triton's LLVM {compiler.get_amd_codegen_revision()}\n".encode()
    text = job.module(DATA_LAYOUT)
    for flag in job.llvm_flags:
        name, _, value = flag.lstrip("-").partition("=")
        if name == "amdhsa-code-object-version":
            text += f'\n!llvm.module.flags = !{{!999999}}\n!999999 = !{{i32 1, !"amdhsa_code_object_version", i32 {value}00}}'
        elif (name, value) != ("amdgpu-kernarg-preload-count", "0"):
            sys.exit(f"Triton's code generator cannot take {flag}")
    assembly: str = compiler.compile_amdgpu(
        text,
        job.mtriple,
        job.mcpu,
        job.mattr,
        flags=[],
        enable_fp_fusion=False,
        disable_optimization=False,
        canonicalize_gep=False,
        disabled_passes="",
        dump_ir=False,
        enable_timing=False,
    )
    return assembly.encode()


def main() -> None:
    kind, file, tool, *flags = sys.argv[1:]
    parser = argparse.ArgumentParser(allow_abbrev=False, add_help=False)
    for name in "mtriple", "mcpu", "mattr", "passes", "filetype":
        parser.add_argument("-" + name)
    parser.add_argument("-O", dest="level", type=int)
    parser.add_argument("-disable-verify", dest="verify", action="store_false")
    parser.add_argument("--version", action="store_true")
    job = Job(file=file, tool=tool)
    _, rest = parser.parse_known_args(flags, job)
    # The output is always text on standard output, so flags that ask for that are dropped.
    job.llvm_flags = [flag for flag in rest if flag not in ("-S", "-o", "-")]
    if not job.version:
        job.text = sys.stdin.read()
    stated = re.search(r'(?m)^target triple = "(.*)"', job.text)
    job.mtriple = job.mtriple or (stated[1] if stated else "amdgcn-amd-amdhsa")
    drivers = {"library": through_library, "lld": through_lld, "triton": through_triton}
    sys.stdout.buffer.write(drivers[kind](job))


if __name__ == "__main__":
    main()
