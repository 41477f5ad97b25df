// Package assembly reads the kernel descriptors and metadata of AMDGPU assembly,
// and writes them. It follows symbols, conditionals and macros as the assembler
// does, and reads instructions only when they are asked for. What the text does not decide stays unknown.
package assembly

import (
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/stated"
)

// File is what a text states.
type File struct {
	Kernels []*stated.Kernel
	// Notes concern the whole text.
	Notes []*diag.Diagnostic
}

type reader struct {
	symbols  symbols
	branches []branch
	expander
	blocks, values allowance

	// units has one entry for each file that the text joins. The last is being read.
	units []*unit
	// At most one of these blocks is open.
	descriptor *descriptorBlock
	metadata   *metadataBlock

	// sawGap says that a diff has left lines out, and ended that .end was reached.
	sawGap, ended bool
	// disassembled says that the descriptors are llvm-objdump's.
	disassembled bool
	// cause is the best reason so far for finding no kernel.
	cause *diag.Diagnostic
	notes []*diag.Diagnostic
	// firstInclude is the first .include, which cannot be followed.
	firstInclude statement
	// computed says that symbols, conditionals or macros had a part in what was read.
	computed bool
	// code is set in the second pass, which collects instructions.
	code *code
}

// Read reads assembly, the output of llvm-readelf --notes, or metadata alone.
// The definitions, such as "N=4 DEBUG", set symbols as llvm-mc's --defsym does, and "-UWIDE" says that the build sets no WIDE.
func Read(text, definitions string) (*File, error) {
	text = blankComments(text)
	r := newReader(len(text), definitions)
	if fault := diag.Catch(func() { r.readAll(text) }); fault != nil {
		return nil, fault
	}
	r.noteUnseen()
	file := &File{Notes: r.notes}
	instructions := &code{text: text, definitions: definitions, names: map[string]bool{}}
	for i, unit := range r.units {
		seen := map[string]int{}
		for _, k := range unit.kernels(r.symbols) {
			k.Code = instructions.reader(k, i, seen[k.Symbol])
			seen[k.Symbol]++
			file.Kernels = append(file.Kernels, k)
		}
	}
	if len(file.Kernels) == 0 {
		return nil, r.whyEmpty()
	}
	return file, nil
}

func newReader(textSize int, definitions string) *reader {
	r := &reader{
		symbols: symbols{}, branches: []branch{{}}, units: []*unit{{}}, expander: expander{macros: map[string][]*macro{}},
		blocks: allowance{what: "descriptors, metadata blocks and kernels in them", limit: min(1<<12+textSize/16, 1<<16)},
		values: allowance{what: "values in the metadata", limit: min(1<<16+textSize/4, 1<<20)},
	}
	r.symbols.define(definitions)
	return r
}

func (r *reader) unit() *unit { return r.units[len(r.units)-1] }

func (r *reader) readAll(text string) {
	r.run(source{text: text, line: 1})
	switch {
	case r.descriptor != nil:
		r.descriptor.start.failUnclosed(".end_amdhsa_kernel")
	case r.metadata != nil && r.metadata.bare:
		r.closeMetadata()
	case r.metadata != nil:
		r.metadata.start.failUnclosed(".end_amdgpu_metadata")
	}
}

// run reads the whole text, or one expansion of a macro or loop.
func (r *reader) run(src source) {
	for !r.ended && !r.exiting {
		s, ok := src.next()
		switch {
		case !ok:
			return
		case r.conditional(s) || r.branch().skipped:
		case r.metadata != nil && r.metadataLine(s, &src):
		case r.descriptor != nil:
			r.descriptorLine(s)
		case startsBareMetadata(s):
			r.openMetadata(s, true)
		default:
			r.read(s, &src)
		}
	}
}

// read takes a statement outside the descriptors and the metadata.
func (r *reader) read(s statement, src *source) {
	if demangled, isLabel := strings.CutSuffix(strings.TrimSpace(s.text), "):"); isLabel && r.code != nil {
		r.label(demangled+")", s.line)
		return
	}
	for ; s.hasLabel(); s = s.afterLabel() {
		if r.code != nil {
			r.label(s.word, s.line)
		}
	}
	switch {
	case s.definesSymbol():
		r.assign(s.word, s.rest[1:])
	case r.conditional(s) || r.useMacro(s) || r.macroDirective(s, src):
	default:
		if r.code != nil {
			r.instruction(s)
		}
		r.directive(s)
	}
}

func (r *reader) directive(s statement) {
	switch s.keyword {
	case ".set", ".equ", ".equiv":
		r.assign(cutName(s.rest))
	case "#define", "#undef":
		r.define(s)
	case ".amdgcn_target":
		r.setTarget(s)
	case ".amdhsa_code_object_version":
		// A version that is not known is 0.
		if version := r.symbols.evaluate(s.rest).n; version > 2 && version < 1000 && r.branch().dependsOn == "" {
			r.unit().codeObject = int(version)
		}
	case ".amdhsa_kernel":
		r.openDescriptor(s)
	case ".amdgpu_metadata":
		r.openMetadata(s, false)
	case ".end":
		r.ended = r.branch().dependsOn == ""
	default:
		r.observe(s)
	}
}

func (r *reader) assign(name, expression string) {
	r.effects++
	r.symbols.assign(name, expression, r.branch().dependsOn)
}

// define follows the C preprocessor only for plain values, since C's operators bind differently.
func (r *reader) define(s statement) {
	name, value := cutName(s.rest)
	if s.word == "#undef" || value == "" || leadingSymbol(value) != value {
		r.symbols.assign(name, "", name)
		r.symbols[name].defined = s.word == "#define" && r.branch().dependsOn == ""
		return
	}
	r.assign(name, value)
}

func (r *reader) setTarget(s statement) {
	if r.branch().dependsOn != "" {
		return
	}
	if len(r.unit().parts) > 0 && r.unit().targetID != "" {
		r.units = append(r.units, &unit{})
	}
	r.unit().targetID = stated.TargetID(s.rest)
	r.symbols.define(GPUSymbols(r.unit().targetID))
}
