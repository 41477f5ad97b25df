"""Tests of the installed wheel. The offsets and registers are llc's."""

import importlib
import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import nbclient
import nbformat
import pytest

import kernmap

KERNEL = "define amdgpu_kernel void @scale(i8 inreg %mode, ptr addrspace(1) inreg %out) {\n  ret void\n}\n"
WIDER = KERNEL.replace("i8 inreg %mode", "i8 inreg %mode, i64 inreg %n")


def arguments(result):
    return [(f["name"], f["offset"], f["size"]) for f in result["kernels"][0]["fields"] if f["kind"] == "explicit"]


def test_the_command_is_installed():
    program = Path(sysconfig.get_path("scripts"), "kernmap")
    printed = subprocess.run([program, "explain", "--json", "-"], input=KERNEL.encode(), capture_output=True, check=True)
    assert json.loads(printed.stdout) == kernmap.explain(KERNEL)


def test_path_text_and_bytes_give_the_same(tmp_path):
    path = tmp_path / "with space.ll"
    path.write_text(KERNEL)
    for given in (path, str(path), KERNEL, KERNEL.encode(), KERNEL.replace("\n", " ")):
        assert arguments(kernmap.explain(given)) == [("mode", 0, 1), ("out", 8, 8)]


def test_a_code_object_as_bytes():
    code = subprocess.run(
        ["llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj"],
        input=KERNEL.encode(),
        capture_output=True,
        check=True,
    ).stdout
    assert arguments(kernmap.explain(code)) == [("mode", 0, 1), ("out", 8, 8)]


@pytest.fixture
def triton_kernels(monkeypatch, tmp_path):
    """The conformance tests' kernels, with the Triton that `task judges` installed."""
    python = shutil.which("python-triton")
    if python is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("python-triton is not on PATH: run task judges")
    folder = subprocess.run([python, "-c", "import os; print(os.environ['PYTHONPATH'])"], capture_output=True, text=True, check=True)
    monkeypatch.syspath_prepend(folder.stdout.strip())
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "conformance/testdata/triton")
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    return importlib.import_module("kernels")


def test_a_compiled_triton_kernel_has_its_names(triton_kernels):
    full, specialised = triton_kernels.compile_scale("gfx942"), triton_kernels.compile_scale("gfx942", bias=None, stride=1)
    result = kernmap.explain(specialised)
    assert [name for name, _, _ in arguments(result)] == ["src", "dst", "count", "factor", "global_scratch", "profile_scratch"]
    assert result["kernels"][0]["notes"][-1]["message"].endswith("bias, stride")
    assert kernmap.diff(full, specialised)["verdict"] == "host"


def test_options_are_flags():
    assert kernmap.explain(KERNEL, cpu="gfx942", infer=None)["kernels"][0]["preload"]["length"] == 4
    assert kernmap.explain(KERNEL, cpu="gfx1100")["kernels"][0]["preload"]["length"] == 0
    assert kernmap.explain(KERNEL, code_object=4, infer=False)["kernels"][0]["segment"]["size"] == 72
    assert kernmap.explain(KERNEL, infer=True)["kernels"][0]["segment"]["size"] == 16


def test_a_difference_is_an_answer():
    assert kernmap.diff(KERNEL, KERNEL, cpu="gfx942")["verdict"] == "same"
    assert kernmap.diff(KERNEL, WIDER)["verdict"] == "host"


@pytest.mark.parametrize(
    ("given", "options", "cause"),
    [("kernels/absent.ll", {}, "absent.ll: error"), ("hello there", {}, "no kernel"), (KERNEL, {"cpus": 1}, "--cpu")],
)
def test_a_refusal_names_its_cause(given, options, cause):
    with pytest.raises(kernmap.Error, match=cause):
        kernmap.explain(given, **options)


def test_another_type_is_refused():
    with pytest.raises(TypeError, match="not int"):
        kernmap.explain(7)


def test_the_notebook_draws_its_maps():
    notebook = nbformat.read(Path(__file__).parent.parent / "tour.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=120)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pictures = [output.data["image/svg+xml"] for output in outputs if "image/svg+xml" in output.get("data", {})]
    assert len(pictures) == 3
    assert "Kernarg segment of blend" in pictures[0]
    assert "Host code must change" in pictures[2]
