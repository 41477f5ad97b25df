"""Writes the table of intrinsics to the file that is named, from each release's own name table. `task intrinsics` runs it.

It needs llc-N on PATH for each release of engine/target/release.go.
"""

import ctypes
import re
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from pathlib import Path

HEADING = """\
# Written by `task intrinsics`. The names after "llvm." that llc takes for intrinsics: each amdgcn one, and the other families.
# A * allows any further dotted suffix. Ranges of releases follow where not all have the name; an open end includes later or earlier ones.
# A row that starts with callback: is an intrinsic that lacks the attribute nocallback, in the releases whose attributor asks for that.\
"""

FIRST_TO_ASK_NOCALLBACK = 23
# The families that code for a GPU can call. The attributor has rules of its own for the traps.
ON_A_GPU = "amdgcn callbr cond instrprof looptrap memcpy memmove memset read_volatile_register write_volatile_register".split()

# No table has these. LLVM rewrites them as it reads a module (upgradeIntrinsicFunction1), so they never become calls.
REWRITTEN = """
amdgcn.alignbit* amdgcn.atomic.cond.sub.u32* amdgcn.atomic.dec* amdgcn.atomic.inc* amdgcn.ldexp* flt*
amdgcn.ds.fadd* amdgcn.ds.fmax* amdgcn.ds.fmin* amdgcn.flat.atomic.fadd* amdgcn.flat.atomic.fmax* amdgcn.flat.atomic.fmin*
amdgcn.global.atomic.fadd* amdgcn.global.atomic.fmax* amdgcn.global.atomic.fmin*
""".split()


def library_of(release: str) -> str:
    """Looks beside llc, where conda and the judges keep the library, and then where Debian does."""
    llc = shutil.which(f"llc-{release}") or sys.exit(f"llc-{release} is not on PATH")
    folders = [Path(llc).resolve().parents[1] / "lib", *Path("/usr/lib").glob("*-linux-gnu")]
    return str(next(path for folder in folders for path in folder.glob(f"libLLVM-{release}.so")))


def calls_back(llvm: ctypes.CDLL, context: ctypes.Array[ctypes.c_void_p], number: int) -> bool:
    """Asks Intrinsic::getFnAttributes whether an intrinsic lacks nocallback."""
    attributes_of = llvm["_ZN4llvm9Intrinsic15getFnAttributesERNS_11LLVMContextEj"]
    has = llvm["_ZNK4llvm12AttributeSet12hasAttributeENS_9Attribute8AttrKindE"]
    attributes_of.restype, has.restype = ctypes.c_void_p, ctypes.c_bool
    kind = llvm["_ZN4llvm9Attribute19getAttrKindFromNameENS_9StringRefE"](b"nocallback", ctypes.c_size_t(len("nocallback")))
    return not has(ctypes.byref(ctypes.c_void_p(attributes_of(context, number))), kind)


def names_in(release: int, library: str) -> set[str]:
    """Finds the strings that look like names, and keeps those that the library resolves to themselves."""
    llvm = ctypes.CDLL(library)
    if hasattr(llvm, "LLVMLookupIntrinsicID"):
        lookup, is_overloaded = llvm.LLVMLookupIntrinsicID, llvm.LLVMIntrinsicIsOverloaded
    else:
        lookup = llvm["_ZN4llvm9Intrinsic17lookupIntrinsicIDENS_9StringRefE"]
        is_overloaded = llvm["_ZN4llvm9Intrinsic12isOverloadedEj"]
    is_overloaded.restype = ctypes.c_bool
    context = (ctypes.c_void_p * 8)()
    llvm["_ZN4llvm11LLVMContextC1Ev"](context)
    names, seen = set(), set()
    # A name with a type suffix resolves to the same id as the shorter name, which sorts first.
    for name in sorted(set(re.findall(rb"llvm\.[\w.]*\w(?=\0)", Path(library).read_bytes()))):
        number = lookup(name, ctypes.c_size_t(len(name)))
        if number == 0 or number in seen:
            continue
        seen.add(number)
        family = name.decode().split(".")[1]
        row = name.decode().removeprefix("llvm.") + ("*" if is_overloaded(number) else "")
        if release >= FIRST_TO_ASK_NOCALLBACK and family in ON_A_GPU and calls_back(llvm, context, number):
            names.add("callback:" + row)
        if name.startswith(b"llvm.amdgcn.image."):
            names.add("amdgcn.image*")  # there are hundreds
        elif name.endswith(b".atomic.fadd.v2bf16"):
            continue  # a rewritten name covers it
        elif family == "amdgcn":
            names.add(row)
        else:
            names.add(family + "*")
    return names


def ranges(having: set[int], releases: list[int]) -> str:
    """Spells 19, 20 and 22 of the releases 19 to 22 as "-20 22-", and all of them as ""."""
    spelled = []
    for has, group in groupby(releases, having.__contains__):
        run = list(group)
        if has and run != releases:
            first = "" if run[0] == releases[0] else run[0]
            last = "" if run[-1] == releases[-1] else run[-1]
            spelled.append(f"{first}-{last}")
    return " ".join(spelled)


def main() -> None:
    releases = re.findall(r"\{Version: (\d+)", Path("engine/target/release.go").read_text())
    libraries = {int(release): library_of(release) for release in releases}
    # Two LLVMs cannot share a process.
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        tables = dict(zip(libraries, pool.map(names_in, libraries, libraries.values())))
    rows = []
    for name in set(REWRITTEN).union(*tables.values()):
        having = {release for release, table in tables.items() if name in table}
        # Another family comes and goes by single names, which are not listed, so it counts for every release.
        limited = name.startswith(("amdgcn.", "callback:")) and name not in REWRITTEN
        rows.append(f"{name} {ranges(having, list(tables))}".strip() if limited else name)
    Path(sys.argv[1]).write_text("\n".join([HEADING, *sorted(rows), ""]))


if __name__ == "__main__":
    main()
