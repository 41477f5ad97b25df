"""Show where an AMDGPU kernel's arguments are: in which bytes, and in which SGPRs.

This module only runs the kernmap program that was installed with it.

    kernmap.explain("kernel.ll", cpu="gfx90a")["kernels"][0]["segment"]
    kernmap.diff(old_kernel, new_kernel)["verdict"]
"""

from __future__ import annotations

import functools
import importlib.metadata
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, Union

__all__ = ["Error", "Result", "diff", "explain"]


class TritonKernel(Protocol):
    """What triton.compile returns, and so does a launch or a warm-up."""

    @property
    def metadata_group(self) -> Mapping[str, str]:
        """The paths of its files in Triton's cache, by their names."""


Input = Union[str, bytes, "os.PathLike[str]", TritonKernel]
Option = Union[str, int, bool, "os.PathLike[str]", Sequence[str], None]


class Error(Exception):
    """kernmap refused an input or an option. The message says why."""


class Result(dict[str, Any]):
    """The data of kernmap's JSON. In Jupyter it shows as the byte map."""

    _picture: str | None = None

    def _repr_svg_(self) -> str | None:
        return self._picture


def explain(kernel: Input, **options: Option) -> Result:
    """Lay out each kernel of a path, a permalink, a text, a file's bytes or a compiled Triton kernel.

    The options are the flags of `kernmap explain`: cpu="gfx90a", code_object=5, infer=True.
    """
    return _answer("explain", {"input": kernel}, options)


def diff(old: Input, new: Input, **options: Option) -> Result:
    """Compare two inputs of any kinds. The options are the flags of `kernmap diff`."""
    return _answer("diff", {"old": old, "new": new}, options)


def _answer(command: str, inputs: Mapping[str, Input], options: Mapping[str, Option]) -> Result:
    with tempfile.TemporaryDirectory(prefix="kernmap-") as folder:
        operands = [_operand(given, Path(folder, name)) for name, given in inputs.items()]
        arguments = [*_flags(options), "--", *operands]
        result = Result(json.loads(_run(command, "--json", *arguments)))
        # The picture is drawn now, because a file may change before its result is shown.
        if "IPython" in sys.modules:
            drawing = _execute(command, "--svg", *arguments)
            result._picture = drawing.stdout or None
    return result


def _operand(given: Input, spare: Path) -> str:
    """Give the path or link that stands for an input. Text and bytes are saved as the spare file."""
    if isinstance(given, os.PathLike):
        return os.path.abspath(given)
    if isinstance(given, str):
        # No kernel's text is one word with a dot or a slash, so a misspelt path is reported as a path.
        if os.path.exists(given) or (not re.search(r"\s", given) and re.search(r"[./\\]", given)):
            return given
        given = given.encode()
    if isinstance(given, (bytes, bytearray, memoryview)):
        spare.write_bytes(given)
        return str(spare)
    for name, path in getattr(given, "metadata_group", {}).items():
        if name.endswith(".hsaco"):
            return str(path)
    raise TypeError(
        f"expected a path, text, bytes or a Triton kernel that is compiled for an AMD GPU, not {type(given).__name__}"
    )


def _flags(options: Mapping[str, Option]) -> Iterator[str]:
    for name, option in options.items():
        values = option if isinstance(option, (list, tuple)) else [option]
        for value in values:
            if value is not None:
                yield f"--{name.replace('_', '-')}={value}"


def _run(*arguments: str) -> str:
    finished = _execute(*arguments)
    # Exit code 1 is an answer too: the inputs differ.
    if finished.returncode not in (0, 1):
        raise Error(finished.stderr.strip())
    return finished.stdout


def _execute(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [_program(), *arguments], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False
    )


@functools.cache
def _program() -> str:
    """Find the program where the wheel put it, which need not be on PATH."""
    for file in importlib.metadata.files("kernmap") or []:
        if file.name in ("kernmap", "kernmap.exe"):
            return str(file.locate())
    raise Error("the kernmap program is missing: install the wheel again")
