package assembly

import (
	"cmp"
	"strconv"
	"strings"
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

// operators has the longer spellings first.
var operators = [...]struct {
	token      string
	precedence int
}{
	{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<>", 3}, {"<=", 3}, {">=", 3}, {"<<", 6}, {">>", 6},
	{"<", 3}, {">", 3}, {"+", 4}, {"-", 4}, {"|", 5}, {"^", 5}, {"&", 5}, {"*", 6}, {"/", 6}, {"%", 6},
}

func (p *parser) operator() (token string, precedence int) {
	for _, op := range &operators {
		if strings.HasPrefix(p.rest, op.token) {
			return op.token, op.precedence
		}
	}
	return "", 0
}

func (p *parser) binary(weakest int) value {
	left := p.operand()
	for !p.failed && p.rest != "" {
		token, precedence := p.operator()
		if precedence < weakest {
			break
		}
		p.take(token)
		left = p.combine(token, left, p.binary(precedence+1))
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
		return p.combine("-", value{}, p.operand())
	case p.take("~"):
		return p.combine("^", value{n: -1}, p.operand())
	case p.take("!"):
		return p.combine("&", value{n: 1}, p.combine("==", value{}, p.operand()))
	}
	word := leadingSymbol(p.rest)
	p.take(word)
	switch {
	case word == "":
		p.failed = true
		return value{}
	case word[0] >= '0' && word[0] <= '9':
		n, err := strconv.ParseUint(strings.TrimRight(word, "uUlL"), 0, 64)
		p.failed = p.failed || err != nil
		return value{n: int64(n)}
	case (word == "max" || word == "or") && p.take("("):
		return p.fold(word)
	}
	return p.lookUp(word)
}

// fold reads the operands of max() or or(), which llc writes for what it learns from callees.
func (p *parser) fold(function string) value {
	result := p.binary(1)
	for !p.failed && p.take(",") {
		result = p.combine(function, result, p.binary(1))
	}
	p.failed = p.failed || !p.take(")")
	return result
}

func (p *parser) combine(operator string, left, right value) value {
	if cause := cmp.Or(left.dependsOn, right.dependsOn); cause != "" {
		return value{dependsOn: cause}
	}
	if right.n == 0 && (operator == "/" || operator == "%") {
		p.failed = true
		return value{}
	}
	return value{n: apply(operator, left.n, right.n)}
}

func apply(operator string, a, b int64) int64 {
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	case "%":
		return a % b
	case "<<":
		return a << uint64(b)
	case ">>":
		return int64(uint64(a) >> uint64(b))
	case "&":
		return a & b
	case "|", "or":
		return a | b
	case "^":
		return a ^ b
	case "max":
		return max(a, b)
	case "&&":
		return truth(a != 0 && b != 0)
	case "||":
		return truth(a != 0 || b != 0)
	}
	// A comparison that holds is -1.
	return -truth(a < b && strings.ContainsAny(operator, "<!") || a > b && strings.ContainsAny(operator, ">!") ||
		a == b && operator != "!=" && strings.HasSuffix(operator, "="))
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}
