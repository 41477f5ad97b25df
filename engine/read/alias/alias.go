// Package alias gives neutral names for layout-only text that must hold none of its author's.
// Each writer of such text takes every name from a Table.
package alias

import (
	"regexp"
	"strings"
	"sync"

	"kernmap/engine/layout"
)

// Table names the parts of one kernel, or of both its versions, so that they still match. A nil Table keeps every name.
type Table struct {
	kernel                        string
	values, types, symbols, files map[string]string
}

// New starts the table of the kernel at an index.
func New(index int) *Table {
	return &Table{
		kernel: "kernel_" + letters(index),
		values: map[string]string{}, types: map[string]string{}, symbols: map[string]string{}, files: map[string]string{},
	}
}

// letters counts from a to z, and on from aa. A number would be taken for an argument's position.
func letters(n int) string {
	last := string(rune('a' + n%26))
	if n < 26 {
		return last
	}
	return letters(n/26-1) + last
}

func take(given map[string]string, prefix, name string) string {
	if given[name] == "" {
		given[name] = prefix + letters(len(given))
	}
	return given[name]
}

// Kernel names the kernel, or a host's struct.
func (t *Table) Kernel(name string) string {
	if t == nil || name == "" {
		return name
	}
	return t.kernel
}

// Argument names an argument. A name that only marks padding stays, since it decides the map.
func (t *Table) Argument(name string) string { return t.value("arg_", name) }

// Member names a member. One that is named as an argument gets that argument's alias.
func (t *Table) Member(name string) string { return t.value("member_", name) }

func (t *Table) value(prefix, name string) string {
	isNumber := strings.Trim(name, "0123456789") == ""
	if t == nil || isNumber || marksPadding(name) {
		return name
	}
	// Clang appends this to an argument that it passes as another type.
	return take(t.values, prefix, strings.TrimSuffix(name, ".coerce"))
}

func marksPadding(name string) bool {
	word := strings.ToLower(strings.Trim(name, "_0123456789"))
	return word == "reserved" || word == "unused" || (&layout.Field{Kind: layout.Explicit, Name: name}).NamedAsPadding()
}

// Symbol names any other text of the author's.
func (t *Table) Symbol(name string) string {
	if t == nil || name == "" {
		return name
	}
	return take(t.symbols, "symbol_", name)
}

// File names a path.
func (t *Table) File(name string) string {
	if t == nil || name == "" {
		return name
	}
	return take(t.files, "file_", name)
}

// Type gives one word for a type's whole name. The words of C, OpenCL and HIP stay.
func (t *Table) Type(name string) string {
	if t == nil || name == "" || patterns().builtIn.MatchString(name) {
		return name
	}
	return take(t.types, "Type_", name)
}

// Spelling replaces each name in a type such as "ns::Tile<float, 4> const*".
func (t *Table) Spelling(spelled string) string {
	if t == nil {
		return spelled
	}
	return patterns().name.ReplaceAllStringFunc(spelled, t.Type)
}

type typePatterns struct{ name, builtIn *regexp.Regexp }

var patterns = sync.OnceValue(func() typePatterns {
	builtIn := []string{
		`void|bool|signed|unsigned|const|volatile|restrict|struct|union|enum|AS\d|\d+u?l*|true|false`,
		`(u?(char|short|int|long)|half|float|double)\d*|u?int\d+_t|size_t|ptrdiff_t|([iuf]|bf)(8|16|32|64)`,
		`_Float16|__int128|__half2?|__bf16|(__)?hip_bfloat162?|__vector|__attribute__|ext_vector_type`,
		`image[123]d(_array|_buffer|_depth|_msaa)*_t|sampler_t|queue_t`,
	}
	return typePatterns{
		name:    regexp.MustCompile(`[^\s<>()\[\]*&,]+`),
		builtIn: regexp.MustCompile(`^(` + strings.Join(builtIn, "|") + `)$`),
	}
})
