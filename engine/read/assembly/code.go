package assembly

import (
	"cmp"
	"strconv"
	"strings"

	"kernmap/engine/read/isa"
	"kernmap/engine/read/stated"
	"kernmap/engine/target"
)

// code is the instructions of a text. They are read in a second pass, and only when a kernel's are asked for.
type code struct {
	text, definitions string
	done              bool

	isa.Builder
	// starts has, for each unit, the places of the labels that name a kernel.
	starts []map[string][]start
	names  map[string]bool
	// fillers has the directives that take room before each instruction.
	fillers map[int][]filler
	// callLine is the line of the outermost use of a macro, while that is expanded.
	callLine int
	// inData says that the section holds no code.
	inData bool
	// condition is what the last kernel's label depends on, and so its instructions too.
	condition string
}

// start is the index of the instruction at a label, and how many of the fillers before it precede the label.
type start struct{ inst, fillers int }

// filler is bytes that an .align or .fill adds.
type filler struct{ align, size int }

// reader gives what loads the code of a unit's nth kernel of that name.
func (c *code) reader(k *stated.Kernel, unit, nth int) stated.CodeReader {
	c.names[k.Symbol] = true
	return func(gpu target.GPU, p *isa.Program) bool {
		if !c.done {
			c.read()
		}
		if unit >= len(c.starts) || nth >= len(c.starts[unit][k.Symbol]) {
			return false
		}
		from := c.starts[unit][k.Symbol][nth]
		entry, found := from.inst, true
		if k.HasPrologue(gpu) {
			entry, found = c.afterPrologue(from)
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
	r.code, c.done, c.fillers = c, true, map[int][]filler{}
	c.Evaluate = func(expression string) (int64, bool) {
		if n, err := strconv.Atoi(expression); err == nil && (n == 0 || expression[0] > '0') {
			return int64(n), true
		}
		v := r.symbols.evaluate(expression)
		return v.n, v.known()
	}
	// The first pass has accepted the text. This one repeats loops of instructions, and where that
	// is past the limit, the code ends early, which the trace then says.
	_ = r.run(source{text: c.text, line: 1})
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
	c := r.code
	if c.names[unquote(name)] || strings.HasPrefix(name, ".Lfunc_end") {
		c.EndFunction(name+":", line)
	}
	c.Label(name)
	name = unquote(name)
	if !c.names[name] {
		return
	}
	for len(c.starts) < len(r.units) {
		c.starts = append(c.starts, map[string][]start{})
	}
	starts := c.starts[len(r.units)-1]
	starts[name] = append(starts[name], start{c.Len(), len(c.fillers[c.Len()])})
	c.condition = r.branch().dependsOn
}

// instruction takes a statement that is no macro and no assignment, in the second pass.
func (r *reader) instruction(s statement) {
	c := r.code
	switch {
	case s.word == "" && s.rest == "":
	case strings.HasPrefix(s.word, "#"):
		c.Aliases = true
		if s.word == "#include" && !c.inData {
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
	added := c.Add(s.text[s.indent:], cmp.Or(c.callLine, s.line))
	if cause := r.branch().dependsOn; cause != "" && cause != c.condition {
		for i := range added {
			added[i].Flags |= isa.Maybe
		}
	}
}

// codeDirective follows sections, and makes an unknown instruction of any directive that may put something in the code.
func (r *reader) codeDirective(s statement) {
	c := r.code
	first, rest, _ := strings.Cut(s.rest, ",")
	switch word := strings.ToLower(s.word); word {
	case ".text", ".previous", ".popsection":
		c.inData = false
	case ".rodata", ".data", ".bss":
		c.inData = true
	case ".section", ".pushsection":
		c.inData = !strings.Contains(first, ".text") && !strings.Contains(rest, "x")
	case ".p2align", ".p2alignl":
		r.addFiller(filler{align: 1 << min(max(r.symbols.evaluate(first).n, 0), 16)})
	case ".align", ".balign":
		r.addFiller(filler{align: int(min(max(r.symbols.evaluate(first).n, 1), 1<<16))})
	default:
		if word == ".fill" && strings.HasSuffix(strings.ToLower(rest), "4, "+nop) {
			r.addFiller(filler{align: 1, size: 4 * int(min(max(r.symbols.evaluate(first).n, 0), 1<<16))})
		} else if !c.inData && !emitsNothing(word) {
			r.addInstruction(s)
		}
	}
}

// nop is the encoding of s_nop 0.
const nop = "0xbf800000"

func (r *reader) addFiller(f filler) {
	if c := r.code; !c.inData {
		r.effects++
		c.fillers[c.Len()] = append(c.fillers[c.Len()], f)
	}
}

func emitsNothing(directive string) bool {
	switch directive {
	case ".set", ".equ", ".equiv", ".globl", ".global", ".local", ".weak", ".protected", ".hidden", ".internal", ".type", ".size",
		".loc", ".file", ".ident", ".addrsig", ".addrsig_sym", ".comm", ".lcomm", ".print", ".warning", ".error", ".err", ".purgem", ".end":
		return true
	}
	return strings.HasPrefix(directive, ".cfi_") || strings.HasPrefix(directive, ".amd")
}
