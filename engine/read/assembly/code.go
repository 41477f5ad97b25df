package assembly

import (
	"cmp"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/isa"
	"kernmap/engine/read/lex"
	"kernmap/engine/read/stated"
	"kernmap/engine/target"
)

// code is the instructions of a text. They are read in a second pass, and only when a kernel's are asked for.
type code struct {
	text, definitions string

	isa.Builder
	// starts has the places of the labels that name a kernel.
	starts map[kernelLabel][]start
	names  map[string]bool
	// fillers has the directives that take room before each instruction.
	fillers map[int][]filler
	sections
	// condition is what the last kernel's label depends on, and so its instructions too.
	condition string
}

type kernelLabel struct {
	unit int
	name string
}

// start is the index of the instruction at a label, and how many of the fillers before it precede the label.
type start struct{ inst, fillers int }

// filler is bytes that an .align or .fill adds.
type filler struct{ align, size int }

// reader gives what loads the code of a unit's nth kernel of that name.
func (c *code) reader(k *stated.Kernel, unit, nth int) stated.CodeReader {
	c.names[k.Symbol] = true
	return func(gpu target.GPU, p *isa.Program) bool {
		if c.starts == nil {
			c.read()
		}
		starts := c.starts[kernelLabel{unit, k.Symbol}]
		if nth >= len(starts) {
			return false
		}
		entry, found := starts[nth].inst, true
		if k.HasPrologue(gpu) {
			entry, found = c.afterPrologue(starts[nth])
		}
		if !found || entry >= c.Len() {
			return false
		}
		c.Program(entry, p)
		return true
	}
}

func (c *code) read() {
	r := newReader(len(c.text), c.definitions)
	r.code, c.starts, c.fillers = c, map[kernelLabel][]start{}, map[int][]filler{}
	c.Evaluate = func(expression string) (int64, bool) {
		v := r.symbols.evaluate(expression)
		return v.n, v.known()
	}
	// The first pass has accepted the text. This one repeats loops of instructions, and where that
	// is past the limit, the code ends early, which the trace then says.
	_ = diag.Catch(func() { r.run(source{text: c.text, line: 1}) })
}

// afterPrologue counts bytes up to the entry for firmware that preloads.
func (c *code) afterPrologue(from start) (int, bool) {
	size, skipped := 0, from.fillers
	for i := from.inst; i < c.Len(); i++ {
		for _, f := range c.fillers[i][skipped:] {
			size = (size + f.size + f.align - 1) / f.align * f.align
		}
		skipped = 0
		if size >= isa.PrologueSize {
			return i, size == isa.PrologueSize
		}
		if c.Inst(i).ScalarSize() == 0 {
			break
		}
		size += c.Inst(i).ScalarSize()
	}
	return 0, false
}

func (r *reader) label(name string, line int) {
	c, key := r.code, kernelLabel{len(r.units) - 1, unquote(name)}
	if c.names[key.name] || strings.HasPrefix(name, ".Lfunc_end") {
		c.EndFunction(name+":", line)
	}
	c.Label(name)
	if c.names[key.name] {
		c.starts[key] = append(c.starts[key], start{c.Len(), len(c.fillers[c.Len()])})
		c.condition = r.branch().dependsOn
	}
}

// instruction takes a statement that is no macro and no assignment, in the second pass.
func (r *reader) instruction(s statement) {
	c := r.code
	switch {
	case s.word == "" && s.rest == "":
	case strings.HasPrefix(s.word, "#"):
		c.Aliases = true
		if s.word == "#include" && !c.current.isData {
			r.addInstruction(s)
		}
	case strings.HasPrefix(s.word, ".") && !s.isGap():
		r.codeDirective(s)
	default:
		r.addInstruction(s)
	}
}

func (r *reader) addInstruction(s statement) {
	c := r.code
	r.effects++
	if c.Len() >= isa.MaxInsts {
		r.ended = true
		return
	}
	added := c.Add(s.text[s.indent:], cmp.Or(r.callLine, s.line))
	if cause := r.branch().dependsOn; cause != "" && cause != c.condition {
		for i := range added {
			added[i].Flags |= isa.Maybe
		}
	}
}

// codeDirective makes an unknown instruction of any directive that may put something in the code.
func (r *reader) codeDirective(s statement) {
	c := r.code
	first, rest, _ := strings.Cut(s.rest, ",")
	count := func(most int64) int { return int(min(max(r.symbols.evaluate(first).n, 0), most)) }
	switch isSwitch := c.follow(s); {
	case c.current.isData:
	case isSwitch:
		// The instructions before it run on where their section is taken up again, and not into this one.
		if c.current != c.lastCode {
			r.addInstruction(s)
		}
		c.lastCode = c.current
	case strings.HasPrefix(s.keyword, ".p2align"):
		r.addFiller(filler{align: 1 << count(16)})
	case lex.StartsWithAny(s.keyword, ".align", ".balign"):
		r.addFiller(filler{align: max(1, count(1<<16))})
	case s.keyword == ".fill" && strings.HasSuffix(strings.ToLower(rest), "4, "+nop):
		r.addFiller(filler{align: 1, size: 4 * count(1<<16)})
	case !emitsNothing(s.keyword):
		r.addInstruction(s)
	}
}

// nop is the encoding of s_nop 0.
const nop = "0xbf800000"

func (r *reader) addFiller(f filler) {
	c := r.code
	r.effects++
	c.fillers[c.Len()] = append(c.fillers[c.Len()], f)
}

func emitsNothing(directive string) bool {
	switch directive {
	case ".set", ".equ", ".equiv", ".globl", ".global", ".local", ".weak", ".protected", ".hidden", ".internal", ".type", ".size",
		".loc", ".file", ".ident", ".addrsig", ".addrsig_sym", ".comm", ".lcomm", ".print", ".warning", ".error", ".err", ".end":
		return true
	}
	return strings.HasPrefix(directive, ".cfi_") || strings.HasPrefix(directive, ".amd")
}
