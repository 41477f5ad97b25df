// Package listing reads instructions that come without metadata: the output of llvm-objdump -d,
// rocgdb or the debug agent, the CHECK lines of a lit test, or a few lines of assembly.
package listing

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/read/isa"
	"kernmap/engine/read/lex"
	"kernmap/engine/read/paste"
	"kernmap/engine/read/signature"
)

// Function is the instructions under one heading.
type Function struct {
	// Name is empty where the listing has no heading. Check is the FileCheck prefix, if any.
	Name, Check string
	Line        int
	// StartsInside says that the first instruction's address is not that of a kernel's entry.
	StartsInside bool
	// PatternLine is the first whose operands are FileCheck's patterns, or 0.
	PatternLine int

	statements []statement
	// hasLeft says that the last instruction does not run on, and targets has the labels that branches have named.
	hasLeft bool
	targets map[string]bool
}

// statement is an instruction, a label, or a gap.
type statement struct {
	text       string
	line       int
	isLabel    bool
	address    uint64
	hasAddress bool
}

// PointerLine starts the line with which a user says where the kernarg pointer is.
const PointerLine = "kernarg pointer:"

// Listing is a whole text.
type Listing struct {
	Functions []*Function
	// Pointer is the registers that a PointerLine names on line PointerOn, or is empty.
	Pointer   string
	PointerOn int
}

// headings are followed by a function's name.
var headings = []string{"Disassembly for function ", "Dump of assembler code for function "}

// HasHeading reports whether a tool's own words head the text, in which case any source in it is only shown beside the code.
func HasHeading(text string) bool {
	all := append([]string{"Disassembly of section "}, headings...)
	return lex.HasAny(text, all...) && lex.HasAny(paste.PlainCode(text), all...)
}

// Recognise reports whether a line of the text is an instruction that the GPU has.
func Recognise(text string) bool {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "s_") && !strings.Contains(line, "v_") {
			continue
		}
		if words := strings.Fields(ParseLine(line).Instruction); len(words) > 0 && isa.IsMnemonic(words[0]) {
			return true
		}
	}
	return false
}

// entryAlign is what the hardware asks of a kernel's first instruction.
const entryAlign = 256

type reader struct {
	Listing
	// name and line are those of the last heading, and open has the functions under it, by their FileCheck prefix.
	name string
	line int
	open map[string]*Function
}

// Read cuts a text into its functions. It skips what is neither a heading, a label nor an instruction.
func Read(text string) *Listing {
	r := reader{open: map[string]*Function{}}
	number := 0
	for line := range strings.Lines(text) {
		number++
		r.read(ParseLine(line), number)
	}
	return &r.Listing
}

func (r *reader) read(l Line, number int) {
	if _, registers, found := strings.Cut(l.body, PointerLine); found {
		r.Pointer, r.PointerOn = strings.TrimSpace(registers), number
		return
	}
	f := r.open[l.Check]
	switch name := l.label(); {
	case l.kind == "NOT":
	case l.Instruction != "":
		if l.symbol != "" && l.symbol != r.name {
			r.head(l.symbol, number)
		}
		r.add(l, number)
	case name != "" && l.isHeading(name, f.endsBefore(name)):
		r.head(name, number)
	case f == nil:
	case name != "":
		f.statements = append(f.statements, statement{text: name, isLabel: true})
	case l.body == "..." || l.body == "[...]" || l.body == "…":
		f.statements = append(f.statements, statement{text: l.body, line: number})
	}
}

func (r *reader) head(name string, line int) {
	r.name, r.line = name, line
	clear(r.open)
}

func (r *reader) add(l Line, number int) {
	f := r.open[l.Check]
	if f == nil {
		f = &Function{Name: r.name, Check: l.Check, Line: cmp.Or(r.line, number), targets: map[string]bool{}}
		f.StartsInside = l.distance > 0 || l.hasAddress && l.address%entryAlign != 0
		r.open[l.Check], r.Functions = f, append(r.Functions, f)
	}
	if f.PatternLine == 0 && l.HasPattern() {
		f.PatternLine = number
	}
	words := strings.Fields(l.Instruction)
	if strings.Contains(words[0], "branch") {
		f.targets[words[len(words)-1]] = true
	}
	if words[0] != "s_nop" && words[0] != "s_code_end" { // these fill the room between functions
		f.hasLeft = slices.Contains([]string{"s_endpgm", "s_setpc_b64", "s_set_pc_i64", "s_branch"}, words[0])
	}
	f.statements = append(f.statements, statement{text: l.Instruction, line: number, address: l.address, hasAddress: l.hasAddress})
}

// label gives the name in a line that names a function or a place in one.
func (l *Line) label() string {
	for _, heading := range headings {
		if _, name, found := strings.Cut(l.body, heading); found {
			return strings.TrimSuffix(name, ":")
		}
	}
	if l.symbol != "" { // llvm-objdump's "0000000000001700 <k>:"
		return l.symbol
	}
	text, _, _ := strings.Cut(l.body, ";")
	name, isLabel := strings.CutSuffix(strings.TrimSpace(text), ":")
	if strings.HasPrefix(name, "<") {
		return strings.TrimSuffix(name[1:], ">")
	}
	if !isLabel && l.kind != "LABEL" {
		return ""
	}
	if strings.ContainsAny(name, " \t") && !isDemangled(name) {
		return ""
	}
	return strings.TrimPrefix(name, "@")
}

// isHeading tells a function's name from a label within one.
func (l *Line) isHeading(name string, isBetween bool) bool {
	isNumbered := strings.Trim(strings.TrimPrefix(name, "L"), "0123456789") == ""
	if isNumbered || lex.StartsWithAny(name, ".L", "BB", "label_") || strings.HasSuffix(name, "$local") {
		return false
	}
	saysSo := l.kind == "LABEL" || strings.Contains(l.body, " for function ")
	isCPlusPlus := strings.HasPrefix(name, "_Z") || isDemangled(name)
	return isBetween || saysSo || isCPlusPlus
}

// isDemangled recognises a function's label as Compiler Explorer shows it.
func isDemangled(label string) bool {
	found, _ := signature.Find(label) // too long a name is none
	return len(found) == 1 && found[0].Name == label
}

// endsBefore reports whether the code so far, if there is any, neither runs on into a label nor branches to it.
func (f *Function) endsBefore(label string) bool { return f == nil || f.hasLeft && !f.targets[label] }

// Program gives the instructions, from the first.
func (f *Function) Program() *isa.Program {
	b := isa.Builder{Aliases: f.PatternLine != 0}
	for _, s := range f.statements[:min(len(f.statements), isa.MaxInsts)] {
		if s.isLabel {
			b.Label(s.text)
			continue
		}
		if s.hasAddress {
			b.At(s.address)
		}
		b.Add(s.text, s.line)
	}
	program := new(isa.Program)
	b.Program(0, program)
	return program
}

// Returns reports whether it is a function that kernels call, and so no kernel.
func (f *Function) Returns() bool {
	return slices.ContainsFunc(f.statements, func(s statement) bool {
		return strings.HasPrefix(s.text, "s_set") && strings.Contains(s.text, "pc_") && strings.HasSuffix(s.text, "s[30:31]")
	})
}

// SeemsToCountDwords recognises gfx6 and gfx7, by their prefixes in LLVM's tests or by an offset that makes no sense in bytes.
func (f *Function) SeemsToCountDwords() bool {
	family, _, _ := strings.Cut(f.Check, "-")
	if slices.Contains([]string{"SI", "CI", "SICI"}, family) || strings.HasPrefix(family, "GFX6") || strings.HasPrefix(family, "GFX7") {
		return true
	}
	return slices.ContainsFunc(f.statements, func(s statement) bool {
		if !strings.HasPrefix(s.text, "s_load_dword") {
			return false
		}
		offset, err := strconv.ParseInt(s.text[strings.LastIndexByte(s.text, ' ')+1:], 0, 32)
		return err == nil && offset%4 != 0
	})
}
