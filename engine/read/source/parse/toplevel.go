package parse

import (
	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// head is what has been seen of a declaration that is being passed over, in case it turns out to be a kernel.
type head struct {
	// start is its first token that can belong to a kernel, or -1.
	start  int
	header *templateHead
	// name is the word before the first bracket that is no attribute's.
	name                            string
	externC, static, device, shared bool
	// macro is the last word that is spelled as one, or End.
	macro token.Token
	// qualifier is an unknown word that may mark a kernel, and helper says that another marks a plain function.
	qualifier             token.Token
	void, bounded, helper bool
	// assigned says that a value follows, whose words declare nothing.
	assigned bool
}

// block is an open brace of a namespace, a linkage specification or, in host code, a function.
type block struct {
	outer *scope
	inC   bool
}

// topLevel walks the tokens outside any class. It picks out what it knows, so junk between declarations does no harm.
type topLevel struct {
	*parser
	head
	blocks []block
	inC    bool
	// begun is the first token after the last declaration, and specifiersAt that of the keywords and attributes just passed.
	begun, specifiersAt int
}

func (p *parser) readTopLevel() {
	defer p.enter(p.scope)()
	t := &topLevel{parser: p, head: head{start: -1}}
	for !p.Done() && p.fatal == nil {
		p.readSkipped()
		at, ended := p.At, true
		_ = diag.Catch(func() { ended = t.step() })
		p.At = max(p.At, at+1)
		if ended {
			t.head, t.begun, t.specifiersAt = head{start: -1}, p.At, p.At
		}
	}
}

// step reads on from the cursor, and reports whether a declaration ended.
func (t *topLevel) step() (ended bool) {
	if t.name == "" && t.atLeadingMacro() {
		t.noteLoneMacro()
	}
	switch word := t.Peek(); {
	case word.Text == ";" || word.Kind == token.Gap:
	case word.Text == "}":
		t.closeBlock()
	case word.Text == "{":
		t.braces()
	case t.atKernel():
		t.note()
		defer t.begin(t.start)()
		t.externC = t.externC || t.inC
		t.readKernel(t.head)
	case word.Text == "namespace" && t.cPlusPlus():
		t.readNamespace()
	case word.Text == "template" && t.cPlusPlus():
		return t.templateDeclaration()
	case t.header == nil && word.Text == "typedef":
		t.readTypedef()
	case t.header == nil && t.atTypeOrConstant():
		defer t.begin(t.At)()
		_ = t.attempt(func() { t.readDeclaration(nil) })
	default:
		t.passToken()
		return false
	}
	return true
}

func (t *topLevel) atTypeOrConstant() bool {
	return t.Is("using") || t.atTagDeclaration() || t.atConstant()
}

// readTypedef goes back over what belongs to the type, as in "__attribute__((aligned(16))) typedef int T;".
func (t *topLevel) readTypedef() {
	keyword := t.At
	defer t.begin(t.specifiersAt)()
	if t.macro.Kind == token.Word && !t.Tokens[t.specifiersAt].First {
		t.declaration.assume(t.unknownWord(t.macro, "it does not change the typedef after it", "Paste its definition, or define it as nothing."))
	}
	t.rewind(t.specifiersAt)
	_ = t.attempt(func() { t.readDeclaration(nil) })
	t.At = max(t.At, keyword)
}

// atLeadingMacro recognises an undefined word in a macro's spelling, at the start of a line or of a declaration.
func (t *topLevel) atLeadingMacro() bool {
	starts := t.Peek().First || t.At == t.begun || t.Ahead(-1).Text == token.Include
	return starts && t.atUnknownMacro() && !t.atKernel()
}

func (t *topLevel) atUnknownMacro() bool {
	return t.Peek().LooksLikeMacro() && !t.isKeyword(t.Peek().Text)
}

// note marks the current token as a part of the head.
func (t *topLevel) note() {
	if t.start < 0 {
		t.start = t.At
	}
}

// notice looks at a token before a declaration's parameters, for what the declaration may mean to others.
func (t *topLevel) notice(word token.Token) {
	if !t.assigned && t.atDeclaredName() {
		t.hide(word)
	}
	switch word.Text {
	case "=", ",":
		t.assigned = word.Text == "="
	case "void":
		t.void = true
	case "__launch_bounds__":
		t.bounded = true
	case "(":
		if t.isTypeKeyword(t.Ahead(-1).Text) && t.Ahead(2).Text == ")" {
			t.hide(t.Ahead(1))
		} else if before := t.Ahead(-1); before.Kind == token.Word && !isDecoration(before.Text) {
			t.noteSuspect()
		}
	default:
		if !t.void || t.Ahead(1).Text != "(" {
			t.noteQualifier(word)
		}
	}
}

func (t *topLevel) passToken() {
	if t.name == "" {
		t.notice(t.Peek())
	}
	switch word := t.Peek(); word.Text {
	case "extern":
		t.note()
		t.externC = t.Ahead(1).Text == `"C"`
	case "static":
		t.note()
		t.static = true
	case "void", "__attribute__":
		t.note()
	case "__device__", "constexpr":
		t.device = true
	case "__shared__":
		t.shared = true
	case "[":
		if t.shared && t.start >= 0 {
			// Naming an array of dynamic LDS has the effect of its declaration.
			t.addFunction(t.Ahead(-1).Text, Range{t.start, t.At})
			t.shared = false
		}
	case "(":
		if before := t.Ahead(-1); t.name == "" && !isDecoration(before.Text) && !before.LooksLikeMacro() {
			t.name = before.Text
		}
	default:
		if t.atUnknownMacro() {
			t.macro = word
		}
	}
	isAttribute := t.atDoubleBracket() || t.Is("(") && isDecoration(t.Ahead(-1).Text)
	isSpecifier := isAttribute || t.isKeyword(t.Peek().Text) && !t.atTagKeyword()
	t.skipOne()
	if !isSpecifier {
		t.specifiersAt = t.At
	}
}

// braces handles a "{" that belongs to no declaration which is read.
func (t *topLevel) braces() {
	switch {
	case t.Ahead(-1).Kind == token.String && t.Ahead(-2).Text == "extern":
		t.openBlock()
		t.inC = t.externC
	case t.file.Language == ctype.Host && len(t.blocks) < token.MaxNesting:
		// A launcher often declares its struct where it fills it.
		t.openBlock()
		t.scope = &scope{parent: t.scope, depth: t.scope.depth + 1}
	default:
		body, mayRunOnDevice := t.skipBody(), t.device || t.macro.Kind == token.Word || !t.cPlusPlus()
		if t.name != "" && mayRunOnDevice {
			t.addFunction(t.name, body)
		}
		t.readLaunches(Range{t.begun, body.Stop})
	}
}

func (t *topLevel) openBlock() {
	t.Next()
	t.blocks = append(t.blocks, block{t.scope, t.inC})
}

func (t *topLevel) closeBlock() {
	if last := len(t.blocks) - 1; last >= 0 {
		t.scope, t.inC, t.blocks = t.blocks[last].outer, t.blocks[last].inC, t.blocks[:last]
	}
}

func (t *topLevel) readNamespace() {
	defer t.begin(t.At)()
	start := t.At
	t.Next()
	if t.Ahead(1).Text == "=" {
		name := t.Next().Text
		t.Next()
		e, _ := t.qualifiedName(false)
		t.Expect(";")
		t.declare(name, &entity{namespace: e.namespace, fault: e.fault})
		return
	}
	t.readAttributes(&attributes{})
	names, inlined := []string{""}, []bool{t.Ahead(start-1-t.At).Text == "inline"}
	if t.atWord() && !t.startsDeclaration() {
		for names[0] = t.Next().Text; t.Take("::"); {
			inlined = append(inlined, t.Take("inline"))
			names = append(names, t.Next().Text)
		}
	}
	t.readAttributes(&attributes{})
	if t.Is("{") {
		t.openBlock()
		for i, name := range names {
			t.enterNamespace(name, inlined[i])
		}
	}
}

func (p *parser) enterNamespace(name string, inline bool) {
	outer := p.scope
	if e := outer.names[name]; e != nil && e.namespace != nil && e.namespace.parent == outer {
		p.scope = e.namespace
		return
	}
	if outer.depth >= token.MaxNesting {
		p.fatal = p.TooDeep()
		diag.Fail(p.fatal)
	}
	inner := &scope{
		parent: outer, depth: outer.depth + 1, isNamespace: true,
		name: &ctype.Name{Parent: outer.enclosingName(), Text: name, Namespace: true},
	}
	if name == "std" && outer == p.global {
		inner.library, inner.prefix, inner.name.Unsure = true, "std::", true
	}
	if inline || name == "" {
		// Its names count as those of the outer one, where a second meaning would be an error. Only a header inside it can bring one.
		outer.using, inner.openToHeadersFrom = append(outer.using, inner), p.At
	}
	outer.names = addTo(outer.names, name, &entity{namespace: inner, at: p.visibleFrom()})
	p.scope = inner
}

func (t *topLevel) templateDeclaration() (ended bool) {
	t.note()
	if t.Ahead(1).Text != "<" {
		defer t.begin(t.start)()
		t.readInstantiation()
		return true
	}
	t.header = t.readTemplateHead()
	if !t.Is("using") && !t.atTagDeclaration() {
		if len(t.header.parameters) > 0 {
			return false
		}
		defer t.begin(t.start)()
		return t.readMemberSpecialisation()
	}
	defer t.begin(t.start)()
	start := t.At
	name, holdsKernel := t.readTypeTemplate(t.header)
	if holdsKernel {
		t.rewind(start)
		t.openClassTemplate(name)
	}
	return true
}

// openClassTemplate goes into one that holds a kernel, as into a namespace. What rests on its parameters is not known.
func (t *topLevel) openClassTemplate(name string) {
	fault := memberKernelFault()
	members := &scope{parent: t.scope, depth: t.scope.depth + 1, name: &ctype.Name{Parent: t.scope.enclosingName(), Text: name, Unsure: true}}
	members.names = addTo(nil, name, &entity{fault: fault})
	for _, parameter := range t.header.parameters {
		members.names[parameter.name.Text] = &entity{fault: fault}
	}
	t.skipTo(":", "{")
	if t.Is(":") {
		members.unknownBase = fault
	}
	t.skipTo("{")
	if t.Is("{") {
		t.openBlock()
		t.scope = members
	}
}

// atConstant recognises "const TYPE NAME = " and "TYPE const NAME = ", where the type is spelled in a few words.
func (p *parser) atConstant() bool {
	const reach = 12
	startsAtGlobal := p.Is("::") && !p.Ahead(-1).Is(">")
	startsType := p.isTypeKeyword(p.Peek().Text) || p.Ahead(1).Is("const", "::") || startsAtGlobal
	if !startsType && !p.isConstKeyword(p.Peek()) || p.Ahead(-1).Is("::") {
		return false
	}
	n, constant := 0, false
	for ; n < reach && (p.Ahead(n).Kind == token.Word || p.Ahead(n).Text == "::"); n++ {
		constant = constant || p.isConstKeyword(p.Ahead(n))
	}
	if !constant || n <= 2 {
		return false
	}
	return p.Ahead(n).Is("=", "{") || p.atBracketedConstant(n-1)
}
