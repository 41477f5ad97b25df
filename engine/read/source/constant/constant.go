// Package constant evaluates C's integer constant expressions, for #if and for declarations.
package constant

import (
	"slices"
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/token"
)

// Evaluator reads one expression at its cursor, and fails as the cursor does.
type Evaluator struct {
	*token.Cursor
	// Operand reads what only the caller knows, such as a name or a cast. It
	// reports false, and takes nothing, where the cursor is at none of these.
	Operand func() (Value, bool)
	// AllWide makes every literal 64 bits wide, as in #if.
	AllWide bool
	// InAngles says that a ">" ends the expression, as in a template's arguments.
	InAngles bool
	// Unevaluated is true inside an operand whose value cannot matter, such as the right of "0 &&".
	Unevaluated bool
}

// Expression reads a conditional expression.
func (e *Evaluator) Expression() Value {
	e.Enter()
	defer e.Leave()
	condition := e.binary(0)
	if !e.Take("?") {
		return condition
	}
	yes := e.unless(condition.N == 0, e.Expression)
	e.Expect(":")
	yes, no := common(yes, e.unless(condition.N != 0, e.Expression))
	if condition.N != 0 {
		return yes
	}
	return no
}

func (e *Evaluator) unless(moot bool, read func() Value) Value {
	was := e.Unevaluated
	e.Unevaluated = was || moot
	v := read()
	e.Unevaluated = was
	return v
}

// operators are the binary ones, from the loosest to the tightest.
var operators = [][]string{
	{"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">="}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
}

// operator gives the one at the cursor with its row in operators, or -1.
func (e *Evaluator) operator() (text string, precedence int) {
	text = e.Peek().Text
	if text == ">" && e.InAngles {
		return "", -1
	} else if text == ">" && e.Ahead(1).Text == ">" {
		text = ">>"
	}
	return text, slices.IndexFunc(operators, func(row []string) bool { return slices.Contains(row, text) })
}

func (e *Evaluator) binary(lowest int) Value {
	left := e.Unary()
	for {
		operator, precedence := e.operator()
		if precedence < lowest {
			return left
		}
		e.Next()
		if operator == ">>" {
			e.Next()
		}
		decided := operator == "||"
		if left.N == 0 {
			decided = operator == "&&"
		}
		right := e.unless(decided, func() Value { return e.binary(precedence + 1) })
		result, defined := apply(operator, left, right)
		if !defined && !e.Unevaluated {
			diag.Fail(diag.Errorf(diag.BadConstant, "%d %s %d has no value", left.N, operator, right.N).At(e.Span()))
		}
		left = result
	}
}

// Unary reads an operand with its prefix operators.
func (e *Evaluator) Unary() Value {
	e.Enter()
	defer e.Leave()
	if v, ok := e.Operand(); ok {
		return v
	}
	switch {
	case e.Take("+"):
		return e.Unary()
	case e.Take("-"):
		v := e.Unary()
		return v.with(-v.N)
	case e.Take("~"):
		v := e.Unary()
		return v.with(^v.N)
	case e.Take("!"):
		return Truth(e.Unary().N == 0)
	case e.Take("("):
		was := e.InAngles
		e.InAngles = false
		v := e.Expression()
		e.InAngles = was
		e.Expect(")")
		return v
	}
	return e.literal()
}

func (e *Evaluator) literal() Value {
	var v Value
	var ok bool
	switch t := e.Peek(); t.Kind {
	case token.Number:
		v, ok = literal(t.Text)
	case token.Character:
		r, _, rest, err := strconv.UnquoteChar(t.Text[1:], '\'')
		v, ok = Value{N: int64(int8(r))}, err == nil && rest == "'" || t.Text == `'\0'`
	case token.Word:
		v, ok = Truth(t.Text == "true"), t.Text == "true" || t.Text == "false"
	}
	if !ok {
		diag.Fail(e.Unexpected("a whole number"))
	}
	e.Next()
	v.Wide = v.Wide || e.AllWide
	return v
}
