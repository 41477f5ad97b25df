package parse

import (
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// KernelLanguage gives the language in which the middle one of three tokens marks a kernel.
func KernelLanguage(before, word, after token.Token) (language ctype.Language, marks bool) {
	if word.Text == "kernel" {
		// The word is common in prose and in host code.
		return ctype.OpenCL, after.Is("void", "__attribute__") || before.Is("void") && !after.Is("(")
	}
	if word.Text == "__kernel" {
		return ctype.OpenCL, true
	}
	return ctype.HIP, word.Text == "__global__"
}

func (p *parser) atKernel() bool {
	if p.cPlusPlus() {
		return p.Peek().Text == "__global__"
	}
	_, marks := KernelLanguage(p.Ahead(-1), p.Peek(), p.Ahead(1))
	return marks
}

// skipGroup passes from an opening bracket over its partner, and reports whether there was one.
// It gives up at a gap or at a kernel, so that a fragment does not hide what follows.
func (p *parser) skipGroup() bool {
	for depth := 0; !p.Done(); {
		t := &p.Tokens[p.At]
		if t.Kind != token.Punctuation && p.atCut() {
			return false
		}
		p.At++
		switch t.Text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth <= 0 {
			return true
		}
	}
	return false
}

// skipArguments passes a group in round brackets, if one is at the cursor.
func (p *parser) skipArguments() {
	if p.Is("(") {
		p.skipGroup()
	}
}

// skipOne passes a token, or a whole group.
func (p *parser) skipOne() {
	if p.Is("(", "[", "{") {
		p.skipGroup()
	} else {
		p.Next()
	}
}

// skipAngles passes a template's list, if its "<" is at the cursor.
func (p *parser) skipAngles() {
	for depth := 0; !p.atBoundary() && (depth > 0 || p.Is("<")); {
		if p.Is("<") {
			depth++
		} else if p.Is(">") {
			depth--
		}
		p.skipOne()
		if depth == 0 {
			return
		}
	}
}

// skipPart passes a token, a group or a template's list.
func (p *parser) skipPart() {
	if p.Is("<") {
		p.skipAngles()
	} else {
		p.skipOne()
	}
}

// atCut reports whether the text ends here, lacks lines or starts a kernel.
func (p *parser) atCut() bool { return p.Done() || p.Peek().Kind == token.Gap || p.atKernel() }

// atBoundary reports whether the cursor is at something that no part of a declaration reaches past, or at one of some tokens.
func (p *parser) atBoundary(or ...string) bool {
	return p.atCut() || p.Is(";", ")", "]", "}") || p.Is(or...)
}

// skipTo passes tokens and groups up to a boundary, or to one of some tokens.
func (p *parser) skipTo(ends ...string) {
	for !p.atBoundary(ends...) {
		p.skipOne()
	}
}

// skipItem passes an initialiser or a default, up to the comma or the closer that ends it.
func (p *parser) skipItem(closer string) {
	for !p.atBoundary(",", closer) {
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
	p.skipTo()
	p.Take(";")
}

// skipFunction passes the rest of a function's declaration, from after its parameters, and gives its body.
func (p *parser) skipFunction() (body Range) {
	for initialisers := false; !p.atBoundary(); p.skipOne() {
		initialisers = initialisers || p.Is(":")
		followsName := p.Ahead(-1).Kind == token.Word || p.Ahead(-1).Is(">")
		if p.Is("{") && (!initialisers || !followsName) {
			return p.skipBody()
		}
	}
	p.Take(";")
	return body
}

// skipBody is skipGroup that gives what it passed.
func (p *parser) skipBody() Range {
	start := p.At
	p.skipGroup()
	return Range{start, p.At}
}
