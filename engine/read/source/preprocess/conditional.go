package preprocess

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/constant"
	"kernmap/engine/read/source/token"
)

// conditional is an open #if.
type conditional struct {
	// active says that the current branch is read, and settled that no later one can be.
	active, settled bool
	// certain says that a branch was taken whatever the unknown macros are.
	certain bool
	// assumption is behind the choice of a branch so far, and doubt behind the current branch or one around it.
	assumption, doubt *Assumption
	// guard is the macro of an #ifndef, and start the number of tokens before it.
	guard string
	start int
}

func (p *preprocessor) innermost() *conditional { return &p.conditionals[len(p.conditionals)-1] }

func (p *preprocessor) active() bool { return p.innermost().active }

// enclosing gives the assumption on which the current branch is taken or skipped, or nil.
func (p *preprocessor) enclosing() *Assumption { return p.innermost().doubt }

func (p *preprocessor) open(name token.Token, condition []token.Token) {
	c := conditional{settled: !p.active(), start: len(p.Tokens)}
	if name.Text == "ifndef" && len(condition) > 0 {
		c.guard = condition[0].Text
	}
	p.enter(c, name, condition)
}

func (p *preprocessor) branch(name token.Token, condition []token.Token) {
	if !p.hasOpenConditional() {
		// A fragment began inside the conditional, so what it has shown so far counts as taken.
		assumption := &Assumption{Macro: "the condition of an #if that is not in the text", At: p.Places.Span(name)}
		p.conditionals = append(p.conditionals, conditional{settled: true, assumption: assumption})
	}
	c := p.pop()
	c.guard = ""
	p.enter(c, name, condition)
}

// enter decides one branch of a conditional and makes it the current one.
func (p *preprocessor) enter(c conditional, name token.Token, condition []token.Token) {
	c.active, c.doubt = false, cmp.Or(c.assumption, p.enclosing())
	if c.certain {
		c.doubt = nil
	}
	if !c.settled {
		holds, assumption := p.decide(name, condition)
		c.active, c.settled, c.certain = holds, holds, holds && assumption == nil
		c.assumption, c.doubt = cmp.Or(assumption, c.assumption), cmp.Or(assumption, c.doubt)
		if !holds && assumption == nil {
			c.doubt = nil
		}
	}
	p.conditionals = append(p.conditionals, c)
	p.markDirective(c)
}

func (p *preprocessor) markDirective(c conditional) {
	if c.assumption != nil {
		p.marks = append(p.marks, mark{placeBefore(len(p.Tokens)), c.assumption})
	}
}

func (p *preprocessor) close() {
	if p.hasOpenConditional() {
		p.markDirective(p.pop())
	}
}

func (p *preprocessor) pop() conditional {
	c := *p.innermost()
	p.conditionals = p.conditionals[:len(p.conditionals)-1]
	return c
}

// spotIncludeGuard withdraws the assumption of an "#ifndef X" that "#define X" follows at once, with code after it.
func (p *preprocessor) spotIncludeGuard(name string) {
	c, further := p.innermost(), *p.scanner
	followsAtOnce := p.hasOpenConditional() && c.guard == name && c.start == len(p.Tokens)
	if followsAtOnce && (p.ahead.Text != "#" || further.Next().Text != "endif") {
		p.pop()
		p.conditionals = append(p.conditionals, conditional{active: true, settled: true, certain: true, doubt: p.enclosing()})
	}
}

func (p *preprocessor) decide(name token.Token, condition []token.Token) (holds bool, assumption *Assumption) {
	switch {
	case name.Text == "else":
		return true, nil
	case strings.HasSuffix(name.Text, "def") && len(condition) > 0:
		macro := condition[0].Text
		if macro == cPlusPlus && p.isDefined(macro) {
			// Only its value can be in doubt.
			return !strings.HasSuffix(name.Text, "ndef"), nil
		}
		return p.isDefined(macro) != strings.HasSuffix(name.Text, "ndef"), p.assumptionOn(macro, name)
	}
	cursor := &token.Cursor{Places: p.Places}
	cursor.Tokens, assumption = p.expandApart(protectDefined(condition))
	e := &constant.Evaluator{Cursor: cursor, AllWide: true}
	e.Operand = func() (constant.Value, bool) {
		macro, value, ok := p.conditionOperand(cursor)
		switch {
		case macro == "", assumption != nil, e.Unevaluated:
		case macro == absentHeader:
			assumption = &Assumption{Macro: "__has_include", At: p.Places.Span(name),
				Taken: "the header is not there", Advice: "Supply the header, or paste only the branch that your build takes."}
		default:
			assumption = p.assumptionOn(macro, name)
		}
		return value, ok
	}
	fault := diag.Catch(func() { holds = e.Expression().N != 0 })
	if fault != nil || !cursor.Done() {
		return false, cmp.Or(assumption, &Assumption{Macro: "a condition that cannot be read", At: p.Places.Span(name)})
	}
	return holds, assumption
}

// absentHeader stands in for the macro where __has_include does not find its header.
const absentHeader = "__has_include()"

// conditionOperand reads "defined X", or a name that is no macro and so counts as 0.
func (p *preprocessor) conditionOperand(c *token.Cursor) (macro string, value constant.Value, ok bool) {
	if c.Peek().Kind != token.Word || c.Is("true", "false") {
		return "", value, false
	}
	macro = c.Next().Text
	switch {
	case macro == "defined":
		bracketed := c.Take("(")
		macro = c.Next().Text
		value = constant.Truth(p.isDefined(macro))
		if bracketed {
			c.Expect(")")
		}
	case c.Take("("):
		start := c.At
		for depth := 1; depth > 0 && !c.Done(); {
			depth += nesting(c.Next())
		}
		if macro == "__has_include" {
			macro = absentHeader
			if p.hasInclude(c.Tokens[start:max(start, c.At-1)]) {
				macro, value = "", constant.Truth(true)
			}
		}
	}
	value.Wide = true
	return macro, value, true
}

func (p *preprocessor) isDefined(macro string) bool {
	isBuiltIn := slices.Contains(p.environment.BuiltIn, macro) || macro == "__has_include" && p.environment.Headers != nil
	return p.symbols[macro].macro != nil || isBuiltIn && !p.symbols[macro].isAbsent
}

// assumptionOn gives what is assumed by relying on the macro as it now is, or nil.
func (p *preprocessor) assumptionOn(macro string, at token.Token) *Assumption {
	if doubt := p.symbols[macro].doubt; doubt != nil {
		return doubt
	}
	if p.isDefined(macro) || p.symbols[macro].isAbsent || p.environment.NeverDefined(macro) {
		return nil
	}
	isInNoBuild := p.environment.WholeBuild && p.Header == "" && !mayBeBuiltIn(macro)
	if isInNoBuild || p.environment.Doubted != nil {
		return nil
	}
	return &Assumption{Macro: macro, At: p.Places.Span(at)}
}

// protectDefined keeps the X of "defined X" and "defined(X)" from being expanded.
func protectDefined(condition []token.Token) []token.Token {
	for c := (token.Cursor{Tokens: condition}); !c.Done(); c.At++ {
		condition[c.At].Final = c.Ahead(-1).Is("defined") || c.Ahead(-1).Is("(") && c.Ahead(-2).Is("defined")
	}
	return condition
}
