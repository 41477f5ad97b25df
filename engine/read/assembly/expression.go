package assembly

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/read/lex"
)

// parser evaluates one expression, with the operators and precedence of LLVM's assembler.
type parser struct {
	rest   string
	lookUp func(symbol string) value
	depth  int
	failed bool
}

// evaluate gives text that is no expression, such as a template's placeholder, as its own cause.
func evaluate(text string, lookUp func(string) value) value {
	text = strings.TrimSpace(text)
	p := parser{rest: text, lookUp: lookUp}
	result := p.binary(1)
	if p.failed || p.rest != "" {
		return value{dependsOn: cmp.Or(text, "an empty expression")}
	}
	return result
}

func (p *parser) take(token string) bool {
	rest, ok := strings.CutPrefix(p.rest, token)
	if ok {
		p.rest = strings.TrimLeft(rest, " \t")
	}
	return ok
}

// operator is a row of getGNUBinOpPrecedence and MCExpr::evaluateAsRelocatableImpl.
type operator struct {
	token      string
	precedence int
	apply      func(a, b int64) int64
}

// operators has the longer spellings first. A comparison that holds is -1.
var operators = [...]operator{
	{"||", 1, func(a, b int64) int64 { return truth(a != 0 || b != 0) }},
	{"&&", 2, func(a, b int64) int64 { return truth(a != 0 && b != 0) }},
	{"==", 3, func(a, b int64) int64 { return -truth(a == b) }},
	{"!=", 3, func(a, b int64) int64 { return -truth(a != b) }},
	{"<>", 3, func(a, b int64) int64 { return -truth(a != b) }},
	{"<=", 3, func(a, b int64) int64 { return -truth(a <= b) }},
	{">=", 3, func(a, b int64) int64 { return -truth(a >= b) }},
	{"<<", 6, func(a, b int64) int64 { return a << (b & 63) }},
	{">>", 6, func(a, b int64) int64 { return int64(uint64(a) >> (b & 63)) }},
	{"<", 3, func(a, b int64) int64 { return -truth(a < b) }},
	{">", 3, func(a, b int64) int64 { return -truth(a > b) }},
	{"+", 4, func(a, b int64) int64 { return a + b }},
	{"-", 4, func(a, b int64) int64 { return a - b }},
	{"|", 5, func(a, b int64) int64 { return a | b }},
	{"!", 5, func(a, b int64) int64 { return a | ^b }},
	{"^", 5, func(a, b int64) int64 { return a ^ b }},
	{"&", 5, func(a, b int64) int64 { return a & b }},
	{"*", 6, func(a, b int64) int64 { return a * b }},
	{"/", 6, func(a, b int64) int64 { return a / b }},
	{"%", 6, func(a, b int64) int64 { return a % b }},
}

func (p *parser) binary(weakest int) value {
	left := p.operand()
	for !p.failed && p.rest != "" {
		at := slices.IndexFunc(operators[:], func(op operator) bool { return strings.HasPrefix(p.rest, op.token) })
		if at < 0 || operators[at].precedence < weakest {
			break
		}
		op := &operators[at]
		p.take(op.token)
		right := p.binary(op.precedence + 1)
		p.failed = p.failed || right == value{} && strings.ContainsAny(op.token, "/%")
		left = p.combine(left, right, op.apply)
	}
	return left
}

func (p *parser) operand() value {
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > maxNesting:
		p.failed = true
		return value{}
	case p.take("("):
		inner := p.binary(1)
		p.failed = p.failed || !p.take(")")
		return inner
	case p.take("+"):
		return p.operand()
	case p.take("-"):
		return p.unary(func(n int64) int64 { return -n })
	case p.take("~"):
		return p.unary(func(n int64) int64 { return ^n })
	case p.take("!"):
		return p.unary(func(n int64) int64 { return truth(n == 0) })
	}
	word := leadingSymbol(p.rest)
	p.take(word)
	switch {
	case word == "":
		p.failed = true
		return value{}
	case lex.IsDigit(word[0]):
		n, err := strconv.ParseUint(strings.TrimRight(word, "uUlL"), 0, 64)
		p.failed = p.failed || err != nil
		return value{n: int64(n)}
	case word == "max" && p.take("("):
		return p.fold(func(a, b int64) int64 { return max(a, b) })
	case word == "or" && p.take("("):
		return p.fold(func(a, b int64) int64 { return a | b })
	}
	return p.lookUp(word)
}

// fold reads the operands of max() or or(), which llc writes for what it learns from callees.
func (p *parser) fold(apply func(a, b int64) int64) value {
	result := p.binary(1)
	for !p.failed && p.take(",") {
		result = p.combine(result, p.binary(1), apply)
	}
	p.failed = p.failed || !p.take(")")
	return result
}

func (p *parser) unary(apply func(n int64) int64) value {
	return p.combine(p.operand(), value{}, func(n, _ int64) int64 { return apply(n) })
}

func (p *parser) combine(left, right value, apply func(a, b int64) int64) value {
	if cause := cmp.Or(left.dependsOn, right.dependsOn); cause != "" || p.failed {
		return value{dependsOn: cause}
	}
	return value{n: apply(left.n, right.n)}
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}
