package host

import (
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Languages lists the languages that a struct can be written in. The first is the default.
var Languages = []string{"c", "rust", "python"}

// dialect is how one language spells a struct. In the formats, %[1]s is the struct's name.
type dialect struct {
	keywords string
	reserves func(name string) bool
	// prelude starts a file. Python reads an encoding from the first two lines, so no name may be in them.
	prelude, comment string
	open, close      string
	// declare spells a member. length is 0 unless it is an array.
	declare func(name, element string, length int) string
	scalar  func(scalar) string
	// nested spells the type of a nested struct.
	nested                 string
	checkOffset, checkSize string
}

func dialectOf(language string) (*dialect, error) {
	switch strings.ToLower(language) {
	case "", "c":
		return &dialect{
			keywords: cKeywords, reserves: cReserves, declare: declareC, scalar: scalarC, comment: "//",
			prelude: "#include <assert.h>\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n",
			open:    "struct %[1]s {\n", close: "};\n", nested: "struct %[1]s",
			checkOffset: "static_assert(offsetof(struct %[1]s, %[2]s) == %[3]d, \"offset\");\n",
			checkSize:   "static_assert(sizeof(struct %[1]s) == %[2]d, \"size\");\n",
		}, nil
	case "rust":
		return &dialect{
			keywords: rustKeywords, declare: declareRust, scalar: scalarRust, comment: "//",
			// Paths are spelled out, because "use core" fails in the 2015 edition, which is rustc's default.
			prelude: "// The checks need Rust 1.77 or later.\n",
			open:    "#[repr(C)]\n#[derive(Clone, Copy)]\n#[allow(non_camel_case_types, non_snake_case)]\npub struct %[1]s {\n",
			close:   "}\n", nested: "%[1]s",
			checkOffset: "const _: () = assert!(core::mem::offset_of!(%[1]s, %[2]s) == %[3]d);\n",
			checkSize:   "const _: () = assert!(core::mem::size_of::<%[1]s>() == %[2]d);\n",
		}, nil
	case "python":
		return &dialect{
			keywords: pythonKeywords, declare: declarePython, scalar: scalarPython, comment: "#",
			prelude: "import ctypes\n",
			open:    "class %[1]s(ctypes.Structure):\n    _fields_ = [\n", close: "    ]\n\n", nested: "%[1]s",
			checkOffset: "assert %[1]s.%[2]s.offset == %[3]d\n",
			checkSize:   "assert ctypes.sizeof(%[1]s) == %[2]d\n",
		}, nil
	}
	return nil, diag.Errorf(diag.BadOption, "lang cannot be %.40q", language).Try("Give c, rust or python.")
}

func declareC(name, element string, length int) string {
	if !strings.HasSuffix(element, "*") {
		element += " "
	}
	if length > 0 {
		name += "[" + strconv.Itoa(length) + "]"
	}
	return "    " + element + name + ";"
}

func declareRust(name, element string, length int) string {
	if length > 0 {
		element = "[" + element + "; " + strconv.Itoa(length) + "]"
	}
	return "    pub " + name + ": " + element + ","
}

func declarePython(name, element string, length int) string {
	if length > 0 {
		element += " * " + strconv.Itoa(length)
	}
	return `        ("` + name + `", ` + element + "),"
}

func scalarC(s scalar) string {
	switch bits := strconv.Itoa(8 * s.size); {
	case s.class == layout.Pointer:
		return "void *"
	case s.class == layout.Bool:
		return "bool"
	case s.class == layout.Float && s.size == 4:
		return "float"
	case s.class == layout.Float:
		return "double"
	case s.class == layout.Signed:
		return "int" + bits + "_t"
	default:
		return "uint" + bits + "_t"
	}
}

func scalarRust(s scalar) string {
	switch bits := strconv.Itoa(8 * s.size); s.class {
	case layout.Pointer:
		return "*mut core::ffi::c_void"
	case layout.Bool:
		return "bool"
	case layout.Float:
		return "f" + bits
	case layout.Signed:
		return "i" + bits
	default:
		return "u" + bits
	}
}

// scalarPython follows ctypes, which names its types after C's.
func scalarPython(s scalar) string {
	if s.class == layout.Pointer {
		return "ctypes.c_void_p"
	}
	return "ctypes.c_" + strings.TrimSuffix(scalarC(s), "_t")
}
