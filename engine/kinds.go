package engine

import (
	"slices"

	"kernmap/engine/answer/diff"
	"kernmap/engine/answer/launch"
	"kernmap/engine/diag"
	"kernmap/engine/read/outline"
	"kernmap/engine/read/source/ctype"
)

// Kind is the form of an input. All that depends on it is in its row of the table below.
type Kind string

// The kinds of input.
const (
	IR       Kind = "ir"
	Assembly Kind = "asm" // also llvm-readelf --notes output, or the YAML alone
	Object   Kind = "object"
	HIP      Kind = "hip" // also CUDA-style source
	OpenCL   Kind = "opencl"
	Host     Kind = "host" // a launcher's C or C++ struct
	// These are what tools print.
	Disassembly Kind = "disassembly" // without metadata or a descriptor
	Log         Kind = "log"         // of AMD_LOG_LEVEL
	Name        Kind = "name"        // a kernel's, mangled or not
	Descriptor  Kind = "descriptor"  // its 64 bytes in hexadecimal
)

// Trait is a property of a kind of input, which decides what it can answer. Code asks for a trait, never for a kind.
type Trait uint

// The traits.
const (
	// Binary has no text, so the editor and links hold what was read from it.
	Binary Trait = 1 << iota
	// Compiled states its layout, and no option changes that.
	Compiled
	// IsIR is what llc compiles, and asks for preloading with inreg.
	IsIR
	// Source goes through the C preprocessor.
	Source
	// CPlusPlus is laid out as the host's compiler does it.
	CPlusPlus
	// Estimated is predicted from an estimate of the IR that clang would write.
	Estimated
	// HostSide is what a launcher fills in, and not a kernel.
	HostSide
	// Partial has neither metadata nor a descriptor, and nothing to predict them from.
	Partial
	// CarriesTriton can be a kernel of Triton's, and so take the names that its other files give.
	CarriesTriton
)

// kindRow is all that is particular to a kind of input.
type kindRow struct {
	kind   Kind
	label  string
	traits Trait
	// marks recognises a line that no other kind has. The first such line of a text decides.
	marks func(line string) bool
	// fits recognises a text without such a line. The first row that fits decides.
	fits func(unmarked) bool
	// open lists the entries of a text, and gives the Document its reader. A binary has openBinary.
	open func(d *Document, clean string) error
	// fallback is the kind to try where a text was taken for this one, and has no kernel in it.
	fallback Kind
	// dialect is how a comparison reads its names and types, and language how it reads its text.
	dialect  diff.Dialect
	language outline.Language
	// api is the one that launches such kernels, if the kind tells.
	api launch.API
	// tritonFile is the extension that the kind has in Triton's cache.
	tritonFile string
}

var kindRows = []kindRow{
	{
		kind: IR, label: "LLVM IR", traits: IsIR | CarriesTriton, tritonFile: ".llir",
		marks: marksIR, fits: mentionsIR, open: (*Document).readIR,
		dialect: diff.IR, language: outline.IR,
	},
	{
		kind: Assembly, label: "Assembly", traits: Compiled | CarriesTriton, tritonFile: ".amdgcn",
		marks: marksAssembly, open: (*Document).readAssembly, fallback: Disassembly,
		dialect: diff.Compiled, language: outline.Assembly,
	},
	{
		kind: Object, label: "Code object", traits: Compiled | Binary | CarriesTriton, tritonFile: ".hsaco",
		dialect: diff.Compiled,
	},
	{
		kind: Disassembly, label: "Disassembly", traits: Compiled | Partial,
		fits: isDisassembly, open: (*Document).readDisassembly,
		dialect: diff.Compiled, language: outline.Assembly,
	},
	{
		kind: Log, label: "Runtime log", traits: Compiled | Partial,
		fits: isLog, open: (*Document).readLog,
		dialect: diff.Compiled,
	},
	{
		kind: HIP, label: "HIP", traits: Source | CPlusPlus | Estimated,
		fits: isWrittenIn(ctype.HIP), open: kernelsIn(ctype.HIP),
		dialect: diff.Source, language: outline.Source, api: launch.HIPExt,
	},
	{
		kind: OpenCL, label: "OpenCL C", traits: Source | Estimated,
		fits: isWrittenIn(ctype.OpenCL), open: kernelsIn(ctype.OpenCL),
		dialect: diff.Source, language: outline.Source, api: launch.OpenCL,
	},
	{
		kind: Host, label: "Host struct", traits: Source | CPlusPlus | HostSide,
		fits: isWrittenIn(ctype.Host), open: (*Document).readHostStruct,
		dialect: diff.HostStruct, language: outline.Source,
	},
	{
		kind: Name, label: "Kernel name", traits: Compiled | Partial,
		fits: hasNames, open: (*Document).readNames,
		dialect: diff.Compiled,
	},
	{
		kind: Descriptor, label: "Descriptor in hex", traits: Compiled,
		fits: isHexDump, open: (*Document).readDescriptors,
		dialect: diff.Compiled,
	},
}

// row is empty for a kind that does not exist.
func (k Kind) row() kindRow {
	at := slices.IndexFunc(kindRows, func(row kindRow) bool { return row.kind == k })
	if at < 0 {
		return kindRow{}
	}
	return kindRows[at]
}

// Label names the kind for people.
func (k Kind) Label() string { return k.row().label }

// Has reports whether the kind has any of the traits.
func (k Kind) Has(traits Trait) bool { return k.row().traits&traits != 0 }

// Has reports whether there is a Document, and its kind has any of the traits.
func (d *Document) Has(traits Trait) bool { return d != nil && d.Kind.Has(traits) }

func (d *Document) dialect() diff.Dialect { return d.Kind.row().dialect }

// Kinds lists the kinds of input.
var Kinds = listKinds()

func listKinds() []Kind {
	kinds := make([]Kind, len(kindRows))
	for i, row := range kindRows {
		kinds[i] = row.kind
	}
	return kinds
}

// kindChoices spells the values of the kind option.
func kindChoices() string {
	var names []string
	for _, row := range kindRows {
		names = append(names, string(row.kind))
	}
	return diag.List(names, "or")
}
