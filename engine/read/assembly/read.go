// Package assembly reads the kernel descriptors and metadata of AMDGPU assembly,
// and writes them. It follows symbols, conditionals and macros as the assembler
// does, and reads instructions only when they are asked for. What the text does not decide stays unknown.
package assembly

import (
	"cmp"
	"strconv"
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
// The definitions, such as "N=4 DEBUG", set symbols as llvm-mc's --defsym does.
func Read(text, definitions string) (*File, error) {
	text = blankComments(text)
	r := newReader(len(text), definitions)
	if err := r.run(source{text: text, line: 1}); err != nil {
		return nil, err
	}
	if err := r.closeBlocks(); err != nil {
		return nil, err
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
		symbols: symbols{}, branches: []branch{{}}, units: []*unit{{}},
		blocks: blockAllowance(textSize), values: valueAllowance(textSize),
	}
	for definition := range strings.FieldsSeq(definitions) {
		name, value, _ := strings.Cut(strings.TrimPrefix(definition, "-D"), "=")
		if name != "" && !strings.HasPrefix(name, "-U") {
			r.symbols.assign(name, cmp.Or(value, "1"), "")
		}
	}
	return r
}

func (r *reader) unit() *unit { return r.units[len(r.units)-1] }

// run reads the whole text, or one expansion of a macro or loop.
func (r *reader) run(src source) error {
	for !r.ended && !r.exiting {
		s, ok := src.next()
		if !ok {
			break
		}
		if len(r.branches) > maxBranches {
			return diag.Errorf(diag.TooLarge, "conditionals nest past the limit of %d levels", maxBranches).At(s.span())
		}
		if r.conditional(s) || r.branch().skipped {
			continue
		}
		if err := r.read(s, &src); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) read(s statement, src *source) error {
	if r.metadata != nil {
		if taken, err := r.metadataLine(s, src); taken || err != nil {
			return err
		}
	}
	if r.descriptor != nil {
		return r.descriptorLine(s)
	}
	if startsBareMetadata(s) {
		r.openMetadata(s, true)
		return nil
	}
	for s.hasLabel() {
		if r.code != nil {
			r.label(s.word, s.line)
		}
		s = s.afterLabel()
	}
	if value, ok := strings.CutPrefix(s.rest, "="); ok {
		r.assign(s.word, value)
		return nil
	}
	if taken, err := r.expand(s, src); taken || err != nil {
		return err
	}
	if r.code != nil {
		r.instruction(s)
	}
	return r.directive(s)
}

func (r *reader) directive(s statement) error {
	switch s.word {
	case ".set", ".equ", ".equiv":
		name := leadingSymbol(s.rest)
		r.assign(name, strings.TrimPrefix(strings.TrimSpace(s.rest[len(name):]), ","))
	case "#define", "#undef":
		r.define(s)
	case ".amdgcn_target":
		r.setTarget(s)
	case ".amdhsa_code_object_version":
		if version := r.symbols.evaluate(s.rest); version.known() && r.branch().dependsOn == "" && version.n > 2 && version.n < 1000 {
			r.unit().codeObject = int(version.n)
		}
	case ".amdhsa_kernel":
		return r.openDescriptor(s)
	case ".amdgpu_metadata":
		r.openMetadata(s, false)
	case ".end":
		r.ended = r.branch().dependsOn == ""
	default:
		r.observe(s)
	}
	return nil
}

func (r *reader) assign(name, expression string) {
	r.effects++
	r.symbols.assign(name, expression, r.branch().dependsOn)
}

// define follows the C preprocessor only for plain values, since C's operators bind differently.
func (r *reader) define(s statement) {
	name := leadingSymbol(s.rest)
	value := strings.TrimSpace(s.rest[len(name):])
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
	r.defineGeneration(r.unit().targetID)
}

// defineGeneration sets the assembler's own symbols for a GPU such as gfx90a: 9, 0 and 10.
func (r *reader) defineGeneration(targetID string) {
	name, _, _ := strings.Cut(targetID, ":")
	digits, numbered := strings.CutPrefix(name, "gfx")
	if minor := len(digits) - 2; numbered && minor > 0 && !strings.Contains(digits, "-") {
		r.symbols.assign(".amdgcn.gfx_generation_number", digits[:minor], "")
		r.symbols.assign(".amdgcn.gfx_generation_minor", digits[minor:minor+1], "")
		r.symbols.assign(".amdgcn.gfx_generation_stepping", "0x"+digits[minor+1:], "")
	}
}

// unquote reads a symbol or file name that may be in quotes.
func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

func (r *reader) closeBlocks() error {
	switch {
	case r.descriptor != nil:
		return cutShort(r.descriptor.start, ".end_amdhsa_kernel")
	case r.metadata != nil && !r.metadata.bare:
		return cutShort(r.metadata.start, ".end_amdgpu_metadata")
	case r.metadata != nil:
		return r.closeMetadata()
	}
	return nil
}

func cutShort(start statement, end string) error {
	return diag.Errorf(diag.CutShort, "`%s` has no %s", start.word, end).At(start.span()).Try("Give the whole block.")
}
