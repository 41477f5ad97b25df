package host

import (
	"fmt"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Languages lists the languages that a struct can be written in. The first is the default.
var Languages = []string{"c", "rust", "python"}

// dialect is how one language spells a struct. Its texts are formats, in which a struct's name comes first.
type dialect struct {
	keywords string
	reserves func(name string) bool
	// prelude starts a file. Python reads an encoding from the first two lines, so no name may be in them.
	prelude, comment string
	open, close      string
	// member and array declare a member from its type, name and length.
	member, array string
	// These spell types. The two for integers take the bits, and nested a struct's name.
	pointer, boolean, float, double, signed, unsigned, nested string
	checkOffset, checkSize                                    string
}

func dialectOf(language string) (*dialect, error) {
	switch strings.ToLower(language) {
	case "", "c":
		return &dialect{
			keywords: cKeywords, reserves: cReserves, comment: "//", member: "    %s%s;", array: "    %s%s[%d];",
			pointer: "void *", boolean: "bool ", float: "float ", double: "double ", signed: "int%d_t ", unsigned: "uint%d_t ",
			prelude: "#include <assert.h>\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n",
			open:    "struct %[1]s {\n", close: "};\n", nested: "struct %[1]s ",
			checkOffset: "static_assert(offsetof(struct %[1]s, %[2]s) == %[3]d, \"offset\");\n",
			checkSize:   "static_assert(sizeof(struct %[1]s) == %[2]d, \"size\");\n",
		}, nil
	case "rust":
		return &dialect{
			keywords: rustKeywords, comment: "//", member: "    pub %[2]s: %[1]s,", array: "    pub %[2]s: [%[1]s; %[3]d],",
			pointer: "*mut core::ffi::c_void", boolean: "bool", float: "f32", double: "f64", signed: "i%d", unsigned: "u%d",
			// Paths are spelled out, because "use core" fails in the 2015 edition, which is rustc's default.
			prelude: "// The checks need Rust 1.77 or later.\n",
			open:    "#[repr(C)]\n#[derive(Clone, Copy)]\n#[allow(non_camel_case_types, non_snake_case)]\npub struct %[1]s {\n",
			close:   "}\n", nested: "%[1]s",
			checkOffset: "const _: () = assert!(core::mem::offset_of!(%[1]s, %[2]s) == %[3]d);\n",
			checkSize:   "const _: () = assert!(core::mem::size_of::<%[1]s>() == %[2]d);\n",
		}, nil
	case "python":
		return &dialect{
			keywords: pythonKeywords, comment: "#", member: `        ("%[2]s", %[1]s),`, array: `        ("%[2]s", %[1]s * %[3]d),`,
			pointer: "ctypes.c_void_p", boolean: "ctypes.c_bool", float: "ctypes.c_float", double: "ctypes.c_double",
			signed: "ctypes.c_int%d", unsigned: "ctypes.c_uint%d",
			prelude: "import ctypes\n",
			open:    "class %[1]s(ctypes.Structure):\n    _fields_ = [\n", close: "    ]\n\n", nested: "%[1]s",
			checkOffset: "assert %[1]s.%[2]s.offset == %[3]d\n",
			checkSize:   "assert ctypes.sizeof(%[1]s) == %[2]d\n",
		}, nil
	}
	return nil, diag.Errorf(diag.BadOption, "lang cannot be %.40q", language).Try("Give c, rust or python.")
}

func (d *dialect) declare(m member) string {
	switch {
	case m.nested != nil:
		return fmt.Sprintf(d.member, fmt.Sprintf(d.nested, m.nested.name), m.name)
	case m.isArray:
		return fmt.Sprintf(d.array, d.spell(m.element), m.name, m.size/m.element.size)
	}
	return fmt.Sprintf(d.member, d.spell(m.element), m.name)
}

func (d *dialect) spell(s scalar) string {
	switch {
	case s.class == layout.Pointer:
		return d.pointer
	case s.class == layout.Bool:
		return d.boolean
	case s.class == layout.Float && s.size == 4:
		return d.float
	case s.class == layout.Float:
		return d.double
	case s.class == layout.Signed:
		return fmt.Sprintf(d.signed, 8*s.size)
	}
	return fmt.Sprintf(d.unsigned, 8*s.size)
}
