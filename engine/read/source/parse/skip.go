package parse

import (
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// KernelLanguage gives the language in which the middle one of three tokens marks a kernel.
func KernelLanguage(before, word, after string) (language ctype.Language, marks bool) {
	switch word {
	case "__global__":
		return ctype.HIP, true
	case "__kernel":
		return ctype.OpenCL, true
	case "kernel":
		// The word is common in prose and in host code.
		return ctype.OpenCL, after == "void" || after == "__attribute__" || before == "void" && after != "("
	}
	return 0, false
}

func (p *parser) atKernel() bool {
	if !p.Is("__global__") && p.cPlusPlus() {
		return false
	}
	_, marks := KernelLanguage(p.Ahead(-1).Text, p.Peek().Text, p.Ahead(1).Text)
	return marks
}

func nesting(t token.Token) int { return nestingOf(t.Text) }

func nestingOf(text string) int {
	switch text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// skipGroup passes from an opening bracket over its partner, and reports whether there was one.
// It gives up at a gap or at a kernel, so that a fragment does not hide what follows.
func (p *parser) skipGroup() bool {
	for depth := 0; !p.Done(); {
		t := &p.Tokens[p.At]
		if t.Kind == token.Gap || t.Kind == token.Word && p.atKernel() {
			return false
		}
		p.At++
		depth += nestingOf(t.Text)
		if depth <= 0 {
			return true
		}
	}
	return false
}

// skipOne passes a token, or a whole group.
func (p *parser) skipOne() {
	if nesting(p.Peek()) > 0 {
		p.skipGroup()
	} else {
		p.Next()
	}
}

// skipAngles passes a template's list, from its "<".
func (p *parser) skipAngles() {
	for depth := 0; !p.atBoundary(); {
		switch p.Peek().Text {
		case "<":
			depth++
		case ">":
			depth--
		}
		p.skipOne()
		if depth == 0 {
			return
		}
	}
}

// atBoundary reports whether the cursor is at something that no part of a declaration reaches past.
func (p *parser) atBoundary() bool {
	return p.Done() || p.Is(";") || nesting(p.Peek()) < 0 || p.Peek().Kind == token.Gap || p.atKernel()
}

// skipItem passes an initialiser or a default, up to the comma or the closer that ends it.
func (p *parser) skipItem(closer string) {
	for !p.atBoundary() && !p.Is(",") && !p.Is(closer) {
		if p.Is("<") && p.Ahead(-1).Kind == token.Word && p.anglesClose() {
			p.skipAngles()
		} else {
			p.skipOne()
		}
	}
}

// anglesClose tells a template's list from a comparison, by a ">" that comes soon and before any "=".
func (p *parser) anglesClose() bool {
	const reach = 64
	for n := 1; n < reach; n++ {
		switch p.Ahead(n).Text {
		case ">":
			return true
		case "=", ";", "{", "}":
			return false
		}
	}
	return false
}

func (p *parser) skipStatement() {
	for !p.atBoundary() {
		p.skipOne()
	}
	p.Take(";")
}

// skipFunction passes the rest of a function's declaration, from after its parameters, and gives its body.
func (p *parser) skipFunction() (body Range) {
	initialisers := false
	for !p.atBoundary() {
		before := p.Ahead(-1)
		initialisers = initialisers || p.Is(":")
		if p.Is("{") && (!initialisers || before.Kind != token.Word && before.Text != ">") {
			body.Start = p.At
			p.skipGroup()
			body.Stop = p.At
			return body
		}
		p.skipOne()
	}
	p.Take(";")
	return body
}
