package course

import (
	"embed"
	"errors"
	"net/url"

	"kernmap/engine"
)

//go:embed examples/*.ll examples/*.s examples/*.hsaco examples/*.hip examples/*.cl examples/*.h examples/*.txt
var exampleFiles embed.FS

// Shelf is a heading of the gallery.
type Shelf struct {
	Title    string
	Examples []Example
}

// Example is one input, or two that are compared.
type Example struct {
	// Name is the last part of its address.
	Name, Title string
	Caption     Prose
	Sides       []Source
	// View is what the page opens on, as a query: a selection, a tab.
	View string
}

// Source is one of the gallery's files, with its options as a query.
type Source struct{ File, Options string }

// Open reads the file and answers for its chosen kernel.
func (s Source) Open() (*engine.Document, *engine.Kernel, error) {
	data, fileErr := exampleFiles.ReadFile("examples/" + s.File)
	query, queryErr := url.ParseQuery(s.Options)
	options, optionsErr := engine.ParseOptions(query)
	if err := errors.Join(fileErr, queryErr, optionsErr); err != nil {
		return nil, nil, err
	}
	return openFirst(data, options)
}

// Gallery lists the examples.
var Gallery = []Shelf{
	{"Layout", []Example{
		{"hidden-base", "Padding before the hidden block", "The arguments end at 12 and the hidden block starts at 16, so 4 bytes go unused.",
			[]Source{{"hidden-base-rounds-to-8.ll", ""}}, "sel=padding12"},
		{"partial-group", "The partial last group", "1000 work-items in groups of 256: `block_count_x` is 3, and `remainder_x` is 232.",
			[]Source{{"partial-last-group.ll", "grid=1000&group=256&grid-unit=opencl"}}, "tab=launch&sel=remainder_x"},
		{"large-table", "A large table by value", "An argument of 8192 bytes is no trouble to the compiler, and the map folds it.",
			[]Source{{"over-4k-by-value.ll", ""}}, "sel=arg1"},
		{"empty-kernel", "No arguments, yet a segment", "An empty kernel has 256 bytes, and 0 once it says `amdgpu-no-implicitarg-ptr`.",
			[]Source{{"empty-kernel-256.ll", "kernel=idle_plain"}, {"empty-kernel-256.ll", "kernel=idle_lean"}}, ""},
	}},
	{"Preloading", []Example{
		{"hidden-preload", "Hidden fields in registers", "Reading `remainder_x` preloads every hidden field before it, and wastes 1 SGPR on padding.",
			[]Source{{"hidden-preload-fits.ll", ""}}, "tab=steps&sel=remainder_x"},
		{"grid-dims", "grid_dims stays in memory", "`grid_dims`, at +64, is loaded from memory although 12 SGPRs are free.",
			[]Source{{"grid-dims-at-64.ll", ""}}, "tab=reads&sel=grid_dims"},
		{"struct-stops-preload", "A struct ends the run", "The RUN line asks for 16 arguments, but a `byref` struct stops preloading after 1.",
			[]Source{{"struct-stops-preload.ll", ""}}, "sel=arg1"},
		{"more-sgprs", "The same kernel on a newer GPU", "`gfx942` preloads 14 dwords of this kernel, and `gfx1250` preloads 30.",
			[]Source{{"thirty-six-inreg.ll", ""}, {"thirty-six-inreg.ll", "cpu=gfx1250"}}, ""},
	}},
	{"Source code and compiled files", []Example{
		{"hip", "A HIP kernel", "The struct `range` takes 12 bytes, 3 of them padding, and `bins` follows at 32.",
			[]Source{{"histogram.hip", ""}}, "sel=arg2"},
		{"opencl", "An OpenCL kernel", "A `float3` takes 16 bytes and starts at 16. A `__local` pointer takes only 4.",
			[]Source{{"tint.cl", ""}}, "sel=arg1"},
		{"assembly", "Which field is 0x1c?", "The assembly loads from `0x1c`. After 16 bytes of arguments, that is `group_size_x`.",
			[]Source{{"row_width.s", ""}}, "lookup=0x1c&sel=group_size_x"},
		{"code-object", "A code object", "An ELF file states its layout: here 9 dwords are preloaded. Drop your own on the editor.",
			[]Source{{"edge_tile.hsaco", ""}}, "sel=arg1"},
	}},
	{"What tools print", []Example{
		{"disassembly", "A disassembly", "The symbol gives the types, and the loads give the registers. The load at `0x24` is `group_size_x`, at 36.",
			[]Source{{"fill-disassembly.txt", ""}}, "sel=group_size_x"},
		{"kernel-name", "A profiler's kernel name", "A name has the types, so `arg2` is at 16. It does not have the size of the struct that follows.",
			[]Source{{"profiled-name.txt", ""}}, "sel=arg2"},
		{"runtime-log", "A runtime log", "`AMD_LOG_LEVEL` logs each argument. The map has their values: `arg2` is 1000.",
			[]Source{{"fill-log.txt", ""}}, "tab=launch&sel=arg2"},
		{"descriptor", "A descriptor in hex", "A kernel descriptor gives the registers and the segment's size, here 280 bytes, but no arguments.",
			[]Source{{"fill-descriptor.txt", "cpu=gfx90a"}}, ""},
	}},
	{"Host struct against kernel", []Example{
		{"eight-byte-slots", "Slots that are too wide", "The kernel reads `len` at 20. A launcher that gives each argument a slot of its own writes it at 24.",
			[]Source{{"scalars-share-a-qword.ll", ""}, {"eight-byte-slots.h", ""}}, ""},
		{"wide-integer", "A wide integer in a struct", "LLVM aligns `i128` less than the host does: `w` has 24 bytes in the kernel, and 32 in the launcher.",
			[]Source{{"i128-in-struct.ll", ""}, {"wide.h", ""}}, ""},
	}},
	{"Before and after", []Example{
		{"stale-caller", "One more argument", "`carry` is added at 48. A caller that was not rebuilt leaves that pointer undefined.",
			[]Source{{"stale-caller-ninth-arg.ll", "kernel=matvec_old"}, {"stale-caller-ninth-arg.ll", "kernel=matvec_new"}}, ""},
		{"reorder", "An order for preloading", "Only the second order keeps `lhs`, `rhs` and both their pitches in registers.",
			[]Source{{"reorder-for-preload.ll", "kernel=outputs_first"}, {"reorder-for-preload.ll", "kernel=inputs_first"}}, ""},
		{"group-size", "Two ways to the group size", "Reading it from the dispatch packet costs 2 user SGPRs. Reading it from the hidden block costs 256 bytes.",
			[]Source{{"group-size-two-sources.ll", "kernel=from_packet"}, {"group-size-two-sources.ll", "kernel=from_hidden"}}, ""},
		{"assembly-slots", "Slots for hand-written assembly", "Every value has a slot of its own, so two more grow the segment from 64 to 96 bytes.",
			[]Source{{"sixteen-byte-slots.ll", "kernel=slots_before"}, {"sixteen-byte-slots.ll", "kernel=slots_after"}}, ""},
	}},
}
