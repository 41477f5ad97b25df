package parse

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// kernelTemplate is a template kernel. Its parameters are read once for each instance.
type kernelTemplate struct {
	*templateHead
	pattern *Kernel
	// instances are the explicit instantiations and specialisations in the text.
	instances []*Kernel
	launches  []launch
}

func (p *parser) addKernelTemplate(k *Kernel, h *templateHead) {
	h.declaration, h.scope = p.declaration, p.scope
	e := p.scope.names[k.Name.Text]
	if e == nil || e.kernels == nil {
		e = p.declare(k.Name.Text, &entity{})
	}
	p.redeclare(e, k.Name.Text)
	p.spend(len(e.kernels))
	p.kernelTemplateNames[k.Name.Text] = true
	for _, earlier := range e.kernels {
		oneHasBody := (earlier.pattern.Body.Stop == 0) != (k.Body.Stop == 0)
		if oneHasBody && len(earlier.parameters) == len(h.parameters) && earlier.pattern.count == k.count {
			if k.Body.Stop > 0 {
				k.use(earlier.declaration)
				earlier.templateHead, earlier.pattern = h.inherit(earlier.templateHead), k
			}
			return
		}
	}
	t := &kernelTemplate{templateHead: h, pattern: k}
	e.kernels, p.kernelTemplates = append(e.kernels, t), append(p.kernelTemplates, t)
}

// readInstantiation reads "template void name<arguments>(parameters);", if the name is a kernel's.
func (p *parser) readInstantiation() {
	k, marked := &Kernel{Declaration: p.declaration}, false
	for p.Next(); p.Is("void", "(") || isDecoration(p.Peek().Text) || p.atKernel(); p.skipOne() {
		if p.atKernel() {
			marked, p.seen[p.At] = true, true
		}
	}
	if !marked && p.Ahead(-1).Text != "void" || !p.seekKernelName(k, true) {
		return
	}
	owner, argumentsAt := p.readKernelName(k)
	defer p.enter(owner)()
	if p.Is("(") && (marked || p.kernelTemplatesNamed(k.Name.Text) != nil) {
		p.readParameters(k)
		p.Take(";")
		p.addInstance(k, argumentsAt)
	}
}

func (p *parser) kernelTemplatesNamed(name string) []*kernelTemplate {
	return p.member(nil, token.Token{Text: name}, false).kernels
}

// addInstance takes an explicit instantiation or specialisation. Its own parameters are
// concrete, so they give the layout even where its template cannot be followed.
func (p *parser) addInstance(own *Kernel, argumentsAt int) {
	candidates := p.kernelTemplatesNamed(own.Name.Text)
	for _, t := range candidates {
		b := t.bind()
		if p.visit(place{p.Tokens, argumentsAt, p.scope, p.declaration}, func() { p.readWritten(t, b, own) }) != nil {
			continue
		}
		if k := p.kernelInstance(t, b); k.Fault == nil && own.Fault == nil && parametersKey(k.Parameters) == parametersKey(own.Parameters) {
			k.Declaration = own.Declaration
			if own.Body.Stop > 0 {
				k.NameToken, k.Body, k.Whole = own.NameToken, own.Body, own.Whole
				borrowNames(k, own)
			}
			t.instances = append(t.instances, k)
			return
		}
	}
	own.Unsure = true
	if len(candidates) != 1 {
		p.addKernel(own)
		return
	}
	t := candidates[0]
	if own.Body.Stop == 0 {
		own.Body, own.Whole = t.pattern.Body, t.pattern.Whole
		borrowNames(own, p.kernelInstance(t, t.bind()))
	}
	t.instances = append(t.instances, own)
}

// readWritten reads an instance's arguments, and deduces the types that it leaves out from its parameters.
func (p *parser) readWritten(t *kernelTemplate, b *binding, own *Kernel) {
	if p.At > 0 {
		p.Expect("<")
		p.readArguments(b)
	}
	for !b.complete() {
		p.spend(0)
		deduced := deduce(p.kernelInstance(t, b), own, len(b.arguments))
		if deduced == nil {
			break
		}
		b.add(ctype.Argument{Type: deduced})
	}
	p.addDefaults(b)
}

// deduce finds a type argument where a parameter is that type, or a pointer to it.
func deduce(pattern, own *Kernel, index int) *ctype.Type {
	for i, parameter := range pattern.Parameters[:min(len(pattern.Parameters), len(own.Parameters))] {
		wanted, given := parameter.Type, own.Parameters[i].Type
		for wanted.Parameter == 0 && wanted.Elem != nil && given.Elem != nil {
			wanted, given = wanted.Elem, given.Elem
		}
		if wanted.Parameter == index+1 {
			return given.Unqualified().Canonical()
		}
	}
	return nil
}

func borrowNames(k, from *Kernel) {
	if len(k.Parameters) == len(from.Parameters) {
		for i := range k.Parameters {
			k.Parameters[i].Name = from.Parameters[i].Name
		}
	}
}

// kernelInstance reads a template's parameters under some arguments. Those that are missing matter only if a size needs them.
func (p *parser) kernelInstance(t *kernelTemplate, b *binding) *Kernel {
	k := new(*t.pattern)
	k.Plain, k.Unsure = false, k.Unsure || !b.complete() || t.fault != nil
	if b.complete() {
		k.Name = &ctype.Name{Parent: k.Name.Parent, Text: k.Name.Text, Template: k.Name, Arguments: b.arguments}
	}
	names := &scope{parent: t.scope}
	p.charge(8 * len(t.parameters))
	for i, parameter := range t.parameters {
		var e *entity
		switch {
		case i < len(b.arguments):
			e = entityOf(b.arguments[i])
			k.Unsure = k.Unsure || b.arguments[i].Type.Qualifiers != ctype.Qualifiers{} || t.dependsOnEarlier(i)
		case parameter.isType:
			e = &entity{typ: ctype.Faulty(parameter.name.Text, p.missingArgument(t, parameter.name))}
		default:
			e = &entity{fault: p.missingArgument(t, parameter.name)}
		}
		e.dependent = true
		if e.typ != nil {
			e.typ = new(*e.typ)
			e.typ.Parameter = i + 1
		}
		names.names = addTo(names.names, parameter.name.Text, e)
	}
	fault := p.visit(place{t.tokens, k.Opening, names, t.declaration}, func() {
		p.readParameters(k)
		p.doubtParameterNames(k)
	})
	k.Fault = cmp.Or(fault, k.Fault)
	if k.Fault != nil && t.fault != nil {
		k.Fault = diag.Errorf(diag.Unsupported, "the parameters of `%s` come from a pack or a template template parameter", k.Name).
			At(t.fault.Span).Try("Add an explicit instantiation: `template __global__ void %s<…>(its parameter types);` Or ask your compiler with `kernmap explain --compile`.", k.Name)
	}
	return k
}

// dependsOnEarlier recognises the v of "template <class T, T v>", whose symbol differs between releases.
func (h *templateHead) dependsOnEarlier(i int) bool {
	const reach = 64
	word := h.tokens[h.parameters[i].typeAt].Text
	isEarlier := func(earlier templateParameter) bool { return earlier.name.Text == word }
	depends := word == "typename" || i > reach || slices.ContainsFunc(h.parameters[:i], isEarlier)
	return depends && !h.parameters[i].isType
}

func (p *parser) missingArgument(t *kernelTemplate, parameter token.Token) *diag.Diagnostic {
	const mostListed = 16
	var names []string
	for _, each := range t.parameters[:min(len(t.parameters), mostListed)] {
		names = append(names, ctype.Abbreviate(cmp.Or(each.name.Text, "_")))
	}
	return diag.Errorf(diag.NeedsTemplate, "`%s` is a template, and its layout depends on `%.80s`", t.pattern.Name, parameter.Text).
		At(p.span(parameter)).Try("Give template arguments for <%s> %s, or add an explicit instantiation, or a launch that spells them out. "+
		"For a lambda, ask your compiler with `kernmap explain --compile`.",
		strings.Join(names, ", "), p.file.HowToInstantiate())
}

// finishKernelTemplate lists the instance that the user asked for, else those in the text, else the template as far as it is known.
func (p *parser) finishKernelTemplate(t *kernelTemplate) {
	b := t.bind()
	p.addLaunched(t)
	var fault *diag.Diagnostic
	if len(p.file.Template) > 0 && t.fault == nil {
		fault = p.visit(place{tokens: p.file.Template, scope: t.scope, declaration: t.declaration}, func() {
			p.readArguments(b)
			if !p.Done() {
				diag.Fail(p.Unexpected(`","`))
			}
		})
		if fault == nil {
			t.instances = nil
			t.declaration.assume(p.file.TemplateAssumes)
		}
	}
	if len(t.instances) == 0 {
		// A default that cannot be worked out leaves its parameter unknown.
		_ = diag.Catch(func() { p.addDefaults(b) })
		k := p.kernelInstance(t, b)
		k.Unused = len(p.file.Template) == 0 || fault != nil
		k.Defaulted = len(p.file.Template) == 0 && len(b.arguments) > 0
		if fault != nil {
			k.Fault = p.missingArgument(t, t.pattern.NameToken)
			k.Fault.Reword(diag.Prosef("the template arguments do not fit `%s`: ", t.pattern.Name.String()).Then(fault.Prose()))
		}
		t.instances = append(t.instances, k)
	}
	for _, k := range t.instances {
		p.addKernel(k)
	}
}
