package parse

import (
	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// seekParameters goes to the parameters of a member function, and reports false where the member is none.
func (p *parser) seekParameters() (name token.Token, isFunction bool) {
	if p.Is("typedef", "using") || p.atTagDeclaration() {
		return name, false
	}
	for ; !p.atBoundary("{", "=", ":", ","); p.skipPart() {
		switch {
		case p.Is("virtual", "override"):
			diag.Fail(ctype.Unsupported("a class with virtual functions").At(p.Span()))
		case p.Is("operator"):
			name = p.Next()
			for p.skipOne(); !p.atBoundary("("); {
				p.Next()
			}
			return name, true
		case p.Is("(") && !p.Ahead(1).Is("*", "&") && p.followsFunctionName():
			return p.Ahead(-1), true
		}
	}
	return name, false
}

// followsFunctionName looks at the word before a "(". In "const Point (p);" it is a type.
func (p *parser) followsFunctionName() bool {
	word := p.Ahead(-1)
	if word.Kind != token.Word || p.takesBrackets(word.Text) {
		return false
	}
	if word.Text == p.scope.class.Text || !p.Ahead(-2).Is("const", "volatile", "mutable", ")", "]", "::") {
		return true
	}
	e := p.lookUp(word.Text, false)
	return !p.Ahead(-2).Is("::") && (e == nil || e.typ == nil)
}

// skipMethod passes a member function from its parameters on, and notes whether it makes the class more than a C struct.
func (p *parser) skipMethod(class *classBody, h head, name token.Token) {
	if h.header == nil {
		p.doubtMethodQualifier(p.Tokens[h.start:p.At], name)
	}
	isConstructor := name.Text == class.Text // or the destructor
	isSpecial := isConstructor || h.header == nil && p.atCopyAssignment(class.Tag)
	parameters := p.skipBody()
	misfits := parameters.Start == h.start+1 || !p.mayFollowParameters() || p.Ahead(parameters.Start+1-p.At).Kind == token.Number
	p.skipTo(",", "{", ":", "->", "requires")
	if p.Is(",") {
		diag.Fail(ctype.Unsupported("a declaration of both a function and other members").At(p.Span()))
	}
	body := p.skipFunction()
	mayBeMacro := misfits || name.LooksLikeMacro() && body.Stop == 0
	if mayBeMacro && !isConstructor {
		// It may hold members or attributes.
		diag.Fail(p.undeclared(name, name.Text))
	}
	if isSpecial && !p.Ahead(-2).Is("default", "delete") {
		class.NotPOD, h.start = true, parameters.Stop
	}
	p.omit(h.start)
	if name.Text == "operator" {
		name.Text = class.Text
	}
	p.addFunction(name.Text, body)
}

// atCopyAssignment recognises, from its "(", an operator= that takes the class itself, but not as an rvalue reference.
func (p *parser) atCopyAssignment(class *ctype.Tag) (copies bool) {
	if !p.Ahead(-2).Is("operator") || !p.Ahead(-1).Is("=") {
		return false
	}
	_ = p.visit(place{p.Tokens, p.At + 1, p.scope, nil}, func() {
		t := p.readDeclarator(p.readSpecifiers()).typ
		if t.Kind == ctype.Reference && t.Len == 0 {
			t = t.Elem
		}
		copies = t.Tag == class
	})
	return copies
}

// mayFollowParameters tells the end of a function from the v of "vector(3) v;".
func (p *parser) mayFollowParameters() bool {
	word := p.Peek()
	if word.Kind != token.Word {
		return !word.Is("*")
	}
	return word.Is("const", "volatile", "override", "throw", "requires", "try") || isDecoration(word.Text) || word.LooksLikeMacro()
}

// addFunction notes code that a kernel could call.
func (p *parser) addFunction(name string, body Range) {
	if body.Stop > 0 && p.inText() && p.instantiating == 0 {
		p.file.Functions = append(p.file.Functions, Function{name, body})
	}
}
