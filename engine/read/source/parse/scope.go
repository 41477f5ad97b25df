package parse

import (
	"cmp"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/constant"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// entity is what a name stands for: a type, a value, a namespace, a template or template kernels.
type entity struct {
	typ       *ctype.Type
	value     *constant.Value
	namespace *scope
	template  *template
	kernels   []*kernelTemplate
	// fault is why it stands for none of these.
	fault *diag.Diagnostic
	// dependent marks a parameter of a kernel template or of a pattern.
	dependent   bool
	declaration *Declaration
	// at is the index of the token from which on it is visible.
	at int
	// valueType is a constant's type, and nil for auto.
	valueType *ctype.Type
	// used says that a look-up has found it, and unread that it only hides an outer name.
	used, unread bool
}

type scope struct {
	parent *scope
	// depth counts the namespaces around the scope.
	depth int
	// name is nil for the file's scope, and for those that add nothing to a symbol.
	name *ctype.Name
	// names holds ordinary names, and tags those that follow struct, union or enum.
	names, tags map[string]*entity
	// using lists base classes, and the inline namespaces whose names count as this scope's.
	using      []*scope
	directives []directive
	// dependentBases rest on a template's parameters, so the class's own body does not see their names.
	dependentBases []*scope
	isNamespace    bool
	// openToHeadersFrom is the token from which on an unread header may add names to the namespace.
	openToHeadersFrom int
	// library says that a name which is missing here may be a header's, spelled after prefix.
	library bool
	prefix  string
	// class is the record that the scope belongs to, if any.
	class *ctype.Tag
	// unknownBase is why a base of that record could not be read. Any name could be the base's.
	unknownBase *diag.Diagnostic
	// holdsArguments says that its names are a template's parameters.
	holdsArguments bool
	// searched is the number of the last look-up that came by, and followed of the last that took the directives.
	searched, followed int
}

// enclosingName is the name under which things declared in the scope go.
func (s *scope) enclosingName() *ctype.Name {
	for ; s != nil; s = s.parent {
		if s.name != nil {
			return s.name
		}
	}
	return nil
}

// inNamespace reports whether the current scope is the file's or a namespace's.
func (p *parser) inNamespace() bool { return p.scope == p.global || p.scope.isNamespace }

func (s *scope) table(tags bool) map[string]*entity {
	if tags {
		return s.tags
	}
	return s.names
}

func addTo(table map[string]*entity, name string, e *entity) map[string]*entity {
	if table == nil {
		table = map[string]*entity{}
	}
	table[name] = e
	return table
}

// enter makes a scope the current one. Call the result to go back.
func (p *parser) enter(s *scope) (leave func()) {
	outer := p.scope
	p.scope = s
	return func() { p.scope = outer }
}

func (p *parser) visibleFrom() int {
	if p.inText() {
		return p.At
	}
	return 0
}

func (p *parser) declare(name string, e *entity) *entity {
	e.declaration, e.at = p.declaration, p.visibleFrom()
	if earlier := p.scope.names[name]; earlier != nil {
		e.at = earlier.at
	} else if !e.unread {
		p.doubtHiding(name)
	}
	p.declaration.declares(name)
	p.scope.names = addTo(p.scope.names, name, e)
	return e
}

func (p *parser) isTemplateParameter(word token.Token) bool {
	for s := p.scope; s != nil; s = s.parent {
		if e := s.names[word.Text]; e != nil {
			// A template's own "using Base = Other<T>" is as dependent as T.
			namesInstance := e.typ != nil && e.typ.Tag != nil && e.typ.Tag.Template != nil
			inTemplate := s.class != nil && s.parent.holdsArguments
			return s.holdsArguments || namesInstance && inTemplate
		}
	}
	return false
}

// qualifiedName reads a name such as a::b<int>::c. Where it means nothing here, the entity has a fault.
func (p *parser) qualifiedName(tags bool) (e *entity, spelling string) {
	start := p.At
	if p.Take("::") {
		e = &entity{namespace: p.global}
	}
	for more := true; more; more = p.Ahead(1).Kind == token.Word && p.Take("::") {
		p.Take("template")
		if !p.atWord() {
			diag.Fail(p.Unexpected("a name"))
		}
		word := p.Next()
		e = p.member(e, word, tags && !p.Is("::", "<"))
		if e.template != nil && p.Is("<") {
			doubt := p.typeDoubt
			e = &entity{typ: p.instance(e.template)}
			p.typeDoubt = doubt
		} else if mayBeTemplate := e.value == nil && e.typ == nil; mayBeTemplate && p.Is("<") && p.anglesClose() {
			p.skipAngles()
		}
	}
	const mostSpelled = 64
	spelling = p.Tokens[start].Text
	if p.At > start+1 {
		spelling = ctype.Abbreviate(token.Join(p.Tokens[start:min(p.At, start+mostSpelled)]))
	}
	if e.isUndeclared() {
		name := p.Tokens[start]
		name.Stop = p.Ahead(-1).Stop
		return &entity{fault: p.undeclared(name, spelling)}, spelling
	}
	return e, spelling
}

func (e *entity) isUndeclared() bool {
	isTypeOrValue := e.typ != nil || e.value != nil || e.fault != nil
	hasMembers := e.namespace != nil || e.template != nil || e.kernels != nil
	return !isTypeOrValue && !hasMembers
}

// member finds a word in what precedes its "::", or in the current scope where outer is nil.
func (p *parser) member(outer *entity, word token.Token, tags bool) *entity {
	var e *entity
	switch {
	case outer == nil:
		e = p.lookUp(word.Text, tags)
	case outer.namespace != nil:
		e = p.lookIn(outer.namespace, word.Text, tags)
	case outer.typ == nil:
		return &entity{fault: outer.fault}
	case outer.typ.Tag == nil:
		return &entity{fault: outer.typ.Fault}
	default:
		outer.typ.Tag.Complete()
		if members := p.members[outer.typ.Tag]; members != nil {
			e = p.lookIn(members, word.Text, tags)
		}
		e = cmp.Or(e, &entity{fault: outer.typ.Tag.Fault})
	}
	if e == nil {
		return &entity{}
	}
	return e
}

// undeclared asks for the definition of a name.
func (p *parser) undeclared(at token.Token, name string) *diag.Diagnostic {
	name = ctype.Abbreviate(name)
	where := "in this text, and headers are not read"
	if p.file.HasFlags || len(p.file.Headers)+len(p.file.Unfollowed) > 0 {
		where = "in this file, or in a header that was read"
	}
	d := diag.Errorf(diag.NeedsDefinition, "`%s` is not defined %s", name, where).At(p.span(at))
	switch hidden := p.file.Hiding(name); {
	case hidden != nil:
		return d.Try("A branch that names it is skipped on %s, for want of %s. Define the macros of your build %s. %s",
			hidden.At.Where(), hidden.Macro, p.file.HowToDefine("NAME=VALUE"), p.file.HowToSupply())
	case name == at.Text:
		return d.Try("%s Or define it %s.", p.file.HowToSupply(), p.file.HowToDefine(name+"=…"))
	}
	return d.Try("%s", p.file.HowToSupply())
}
