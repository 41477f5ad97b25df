package parse

import (
	"slices"

	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// launch is a mention of a template kernel with its arguments, in a function's body.
type launch struct {
	*binding
	*Declaration
}

// readLaunches finds the instances that a function names, as in k<float><<<…>>> or hipLaunchKernelGGL((k<float>), …).
func (p *parser) readLaunches(function Range) {
	if len(p.kernelTemplates) == 0 || !p.inText() {
		return
	}
	defer p.moveTo(p.here())
	local := map[string]bool{}
	for p.At = function.Start; p.At < function.Stop && p.fatal == nil; p.At++ {
		switch word := p.Peek(); {
		case word.Kind != token.Word:
		case p.kernelTemplateNames[word.Text] && p.Ahead(1).Is("<", "<<"):
			if !p.readLaunch(local) && p.file.UnreadLaunch.Kind == token.End && p.atChevrons() {
				p.file.UnreadLaunch = word
			}
		case p.mayBeDeclared():
			local[word.Text] = true
		}
	}
}

// atChevrons reports whether "<<<" follows a name and any template arguments.
func (p *parser) atChevrons() bool {
	defer p.rewind(p.At)
	p.Next()
	p.skipAngles()
	return p.Is("<<") && p.Ahead(1).Text == "<"
}

// mayBeDeclared reports whether a word stands where a declaration has its name.
func (p *parser) mayBeDeclared() bool {
	switch before := p.Ahead(-1); {
	case p.isTypeKeyword(p.Peek().Text):
		return false
	case before.Kind == token.Word:
		return !p.isConstKeyword(before) && before.Text != "new"
	default:
		return p.Ahead(1).Is("=", ";")
	}
}

// readLaunch reads from a kernel's name. It reports false where an argument is not known, or is one of the function's own names.
func (p *parser) readLaunch(local map[string]bool) (read bool) {
	start := p.At
	for p.Ahead(start-p.At-1).Text == "::" && p.Ahead(start-p.At-2).Kind == token.Word {
		start -= 2
		p.spend(2)
	}
	p.countName()
	d := p.newDeclaration(start)
	_ = p.visit(place{p.Tokens, start, p.scope, d}, func() {
		var e *entity
		for more := true; more; more = p.Take("::") {
			e = p.member(e, p.Next(), false)
		}
		for _, t := range e.kernels {
			b, isKnown := t.bind(), false
			_ = p.visit(p.here(), func() { isKnown = p.readLaunchArguments(t, b, local) })
			if isKnown {
				t.launches, read = append(t.launches, launch{b, d}), true
			}
		}
	})
	return read
}

func (p *parser) readLaunchArguments(t *kernelTemplate, b *binding, local map[string]bool) (isKnown bool) {
	start := p.At
	p.Expect("<")
	p.readArguments(b)
	p.Expect(">")
	p.declaration.Stop = p.At
	// The launch's operands would decide a parameter that the signature names, whatever its default.
	p.spend(len(t.pattern.written) * (len(t.parameters) - len(b.arguments)))
	isDeduced := func(parameter templateParameter) bool { return token.Holds(t.pattern.written, parameter.name.Text) }
	isLocal := func(word token.Token) bool { return local[word.Text] }
	if slices.ContainsFunc(t.parameters[len(b.arguments):], isDeduced) || slices.ContainsFunc(p.Tokens[start:p.At], isLocal) {
		return false
	}
	p.addDefaults(b)
	return b.complete() && !slices.ContainsFunc(b.arguments, func(a ctype.Argument) bool { return a.Type.Innermost(ctype.Pointer, ctype.Array).Fault != nil })
}

// addLaunched lists each instance that a launch names.
func (p *parser) addLaunched(t *kernelTemplate) {
	seen := map[string]bool{}
	for _, l := range t.launches {
		key := argumentsKey(l.arguments)
		if seen[key] {
			continue
		}
		seen[key] = true
		k := p.kernelInstance(t, l.binding)
		l.use(k.Declaration)
		k.Declaration = l.Declaration
		t.instances = append(t.instances, k)
	}
}
