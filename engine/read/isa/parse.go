package isa

import (
	"math"
	"strconv"
	"strings"

	"kernmap/engine/read/lex"
)

// Evaluate gives the value of an expression in assembly, if the text decides it.
type Evaluate func(expression string) (int64, bool)

// parser reads the operands of one instruction.
type parser struct {
	*Inst
	evaluate Evaluate
	// symbol is the last operand that has no value, such as a label.
	symbol string
}

// parse reads one instruction, or one half of a dual one. It also gives the last operand that has no value.
func parse(text string, evaluate Evaluate) (in Inst, symbol string) {
	end := 0
	for end < len(text) && lex.IsWord(text[end]) {
		end++
	}
	name, extension := cutEncoding(strings.ToLower(text[:end]))
	index, known := findName(name)
	if !known {
		index, known = findName(standIn(name))
	}
	if !known {
		return in, ""
	}
	in.setName(index)
	in.Flags |= extension
	p := parser{Inst: &in, evaluate: evaluate}
	if name != "s_waitcnt" && name != "s_delay_alu" && name != "s_wait_alu" {
		p.readOperands(text[end:])
	}
	if in.Op != Unknown {
		in.finish()
		in.checkOperands()
	}
	return in, p.symbol
}

func cutEncoding(name string) (string, Flags) {
	var flags Flags
	if plain, ok := strings.CutSuffix(name, "_dpp"); ok {
		name, flags = plain, dpp
	} else if plain, ok := strings.CutSuffix(name, "_sdwa"); ok {
		name, flags = plain, sdwa
	}
	return strings.TrimSuffix(strings.TrimSuffix(name, "_e32"), "_e64"), flags
}

// standIn names an instruction that uses its operands as one does that the tables know by another name, or as two.
func standIn(name string) string {
	switch {
	case lex.StartsWithAny(name, "v_mfma_", "v_smfmac_", "v_wmma_"):
		return "v_mac_f32"
	case name == "v_accvgpr_read" || name == "v_accvgpr_write":
		return name + "_b32"
	}
	return ""
}

// checkOperands makes an instruction Unknown if it lacks the operands that its Op is taken to have.
func (in *Inst) checkOperands() {
	sources := 0
	switch in.Op {
	case Move, ScalarLoad, VectorLoad:
		sources = 1
	case Add, AddCarry, Add64, Subtract, Multiply, ShiftLeft, And, ReadLane, WriteLane:
		sources = 2
	case ShiftAdd64:
		sources = 3
	}
	if len(in.Reads()) < sources {
		in.Op = Unknown
	}
}

func (p *parser) readOperands(list string) {
	for p.Op != Unknown {
		var item string
		item, list = nextItem(list)
		if item == "" {
			return
		}
		if p.modifier(item) {
			continue
		}
		if p.count == maxOperands {
			p.Flags |= AnyVector // only exports and images have more
			p.count--
		}
		p.add(p.operand(item))
	}
}

// nextItem cuts at a comma, or at blanks that stand beside no operator, outside brackets.
func nextItem(list string) (item, rest string) {
	const operators = "+-*/%&|^<>=!~:"
	list = strings.TrimLeft(list, " \t,")
	depth := 0
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth > 0:
		case c == ',':
			return strings.TrimRight(list[:i], " \t"), list[i:]
		case c == ' ' || c == '\t':
			next := strings.TrimLeft(list[i:], " \t")
			afterOperator := strings.IndexByte(operators, list[i-1]) >= 0 && (list[i-1] != '|' || strings.HasSuffix(list[:i], " |"))
			if next == "" || !afterOperator && strings.IndexByte(operators+"[", next[0]) < 0 {
				return list[:i], next
			}
			i = len(list) - len(next) - 1
		}
	}
	return list, ""
}

// modifier takes an item such as "glc" or "offset:16".
func (p *parser) modifier(item string) bool {
	end := 0
	for end < len(item) && lex.IsWord(item[end]) {
		end++
	}
	name := item[:end]
	value, hasValue := strings.CutPrefix(strings.TrimLeft(item[end:], " \t"), ":")
	switch {
	case name == "offset" && hasValue && p.isLoad():
		offset, known := p.evaluate(value)
		p.Offset = int32(offset)
		if !known {
			p.undefined()
		}
	case item == "a16": // also an AGPR
		return p.Flags&AnyVector != 0
	case item == "scale_offset" && p.isLoad():
		p.Flags |= Scaled
	case item == "lds" && p.Op == VectorLoad:
		p.Op, p.writes = Plain, 0
	case lex.StartsWithAny(name, "row_", "quad_perm", "dpp8", "wave_sh", "wave_ro") && (hasValue || strings.HasSuffix(item, "mirror")):
		p.Flags |= dpp
	case hasValue && lex.StartsWithAny(name, "dst_sel", "src0_sel", "src1_sel"):
		p.Flags |= sdwa
	default:
		return hasValue || isFlag(item)
	}
	return true
}

func isFlag(word string) bool {
	switch word {
	case "glc", "slc", "dlc", "scc", "sc0", "sc1", "nt", "nv", "offen", "idxen", "lds", "scale_offset", "gds", "tfe", "lwe",
		"clamp", "unorm", "da", "d16", "r128", "done", "compr", "vm", "high", "matrix_a_reuse", "matrix_b_reuse":
		return true
	}
	return false
}

func (p *parser) undefined() { p.Op, p.Flags = Unknown, Undefined }

func (p *parser) operand(item string) Operand {
	if o, isRegister := p.register(withoutSigns(item)); isRegister {
		return o
	}
	if lex.StartsWithAny(item, "lit(", "lit64(") {
		item = strings.TrimSuffix(item[strings.IndexByte(item, '(')+1:], ")")
	}
	if item == "..." {
		return Operand{First: other}
	}
	if n, err := strconv.ParseInt(item, 0, 64); err == nil {
		return p.constant(n)
	}
	if n, known := p.evaluate(item); known {
		return p.constant(n)
	}
	if isFloat := lex.IsDigit(strings.TrimPrefix(item+" ", "-")[0]) && strings.Contains(item, "."); isFloat {
		return Operand{First: other}
	}
	p.symbol = item
	return Operand{First: other}
}

// withoutSigns takes off what may surround a register: -v0, |v0|, abs(v0).
func withoutSigns(item string) string {
	for {
		item = strings.Trim(item, "-| ")
		if !strings.HasSuffix(item, ")") || !lex.StartsWithAny(item, "abs(", "neg(", "sext(") {
			return item
		}
		item = item[strings.IndexByte(item, '(')+1 : len(item)-1]
	}
}

func (in *Inst) constant(n int64) Operand {
	switch {
	case n >= 0 && n < int64(minusOne-zero):
		return Operand{First: zero + Register(n)}
	case n < 0 && n >= -1-int64(lastInline-minusOne):
		return Operand{First: minusOne + Register(-1-n)}
	case n < math.MinInt32 || n > math.MaxUint32:
		return Operand{First: other}
	case in.literal != 0 && in.literal != int32(n): // an instruction has room for one
		return Operand{First: other}
	}
	in.literal = int32(n)
	// A 16-bit immediate may be written without its sign.
	if lex.StartsWithAny(in.Name(), "s_movk", "s_addk") {
		in.literal = int32(int16(n))
	}
	return Operand{First: literal}
}

// specials has the scalar registers with names. Each of a pair is also named with _lo or _hi.
var specials = [...]struct {
	name string
	Operand
}{
	{"vcc", Operand{First: VCC, Count: 2}}, {"exec", Operand{First: Exec, Count: 2}},
	{"m0", Operand{First: M0, Count: 1}}, {"null", Operand{First: Null}}, {"off", Operand{First: off}},
	{"flat_scratch", Operand{First: 102, Count: 2}}, {"xnack_mask", Operand{First: 104, Count: 2}},
}

// files has the numbered registers.
var files = [...]struct {
	name       string
	first, end Register
}{{"s", 0, VCC}, {"v", FirstVGPR, FirstAGPR}, {"a", FirstAGPR, Registers}, {"acc", FirstAGPR, Registers}, {"ttmp", FirstTTMP, M0}}

func (p *parser) register(item string) (Operand, bool) {
	if list, isList := strings.CutPrefix(item, "["); isList {
		return p.registerList(strings.TrimSuffix(list, "]")), true
	}
	for _, file := range &files {
		rest, ok := strings.CutPrefix(item, file.name)
		rest = strings.TrimLeft(rest, " ")
		isNumbered := rest != "" && (rest[0] == '[' || lex.IsDigit(rest[0]))
		if !ok || !isNumbered {
			continue
		}
		var half byte
		if strings.HasSuffix(rest, ".l") || strings.HasSuffix(rest, ".h") {
			rest, half = rest[:len(rest)-2], rest[len(rest)-1]
		}
		first, last, known := p.span(rest)
		switch inFile := first >= 0 && first <= last && last < int64(file.end-file.first); {
		case known && inFile && last-first < maxCount:
			return Operand{First: file.first + Register(first), Count: uint8(last - first + 1), half: half}, true
		case !known && rest[0] != '[':
			return Operand{}, false // a symbol such as s1_offset
		case file.first.IsVector():
			p.Flags |= AnyVector
			p.Op = Plain
		default:
			p.undefined()
		}
		return Operand{First: other}, true
	}
	for _, special := range &specials {
		switch rest, ok := strings.CutPrefix(item, special.name); {
		case ok && rest == "":
			return special.Operand, true
		case ok && rest == "_lo":
			return Operand{First: special.First, Count: 1}, true
		case ok && rest == "_hi":
			return Operand{First: special.First + 1, Count: 1}, true
		}
	}
	return Operand{}, false
}

// maxCount is the most registers in one operand.
const maxCount = 32

// span reads "4", "[4]" or "[base:base+1]".
func (p *parser) span(text string) (first, last int64, known bool) {
	inner, bracketed := strings.CutPrefix(text, "[")
	if !bracketed {
		n, err := strconv.Atoi(text)
		return int64(n), int64(n), err == nil
	}
	low, high, isRange := strings.Cut(strings.TrimSuffix(inner, "]"), ":")
	first, known = p.evaluate(low)
	if !known || !isRange {
		return first, first, known
	}
	last, known = p.evaluate(high)
	return first, last, known
}

// registerList reads "s0, s1". An image's addresses need not be consecutive, and then are not kept.
func (p *parser) registerList(list string) Operand {
	var all Operand
	for item := range strings.SplitSeq(list, ",") {
		one, isRegister := p.register(strings.Trim(item, " \t["))
		if all.Count == 0 {
			all.First = one.First
		}
		if !isRegister || one.First != all.End() || all.Count+one.Count > maxCount {
			if p.Flags&AnyVector == 0 {
				p.undefined()
			}
			return Operand{First: other}
		}
		all.Count += one.Count
	}
	return all
}
