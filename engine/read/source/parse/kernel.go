package parse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// Kernel is a kernel, or one instance of a template kernel.
type Kernel struct {
	Name *ctype.Name
	// NameToken is where the name is written, and Opening the index of the "(" after it.
	NameToken  token.Token
	Opening    int
	Parameters []Parameter
	// Plain says that the symbol is the name itself, and Unsure that it cannot be worked out.
	Plain, Static, Unsure bool
	// Body is empty for a declaration. Whole says that its end is in the text.
	Body  Range
	Whole bool
	// GroupSize is reqd_work_group_size, or nil.
	GroupSize []int
	// Defaulted says that a template's own defaults stand in for an instantiation.
	Defaulted bool
	// Unused says that it is a template which neither the text nor the user instantiates.
	Unused bool
	Fault  *diag.Diagnostic
	*Declaration
	// written are the tokens of a template's parameters, and count their number.
	written []token.Token
	count   int
}

// Parameter is one of a kernel's. Its type has decayed, if it was an array.
type Parameter struct {
	// Name is End where there is none.
	Name token.Token
	Type *ctype.Type
	Range
}

// readKernel reads from a kernel's qualifier to the end of its body or declaration.
func (p *parser) readKernel(h head) {
	qualifier := p.At
	k := &Kernel{Plain: h.externC || !p.cPlusPlus(), Static: h.static, Unsure: h.macro.Kind == token.Word || h.header != nil && h.header.constrained, Declaration: p.declaration}
	returnsVoid := token.Holds(p.Tokens[max(h.start, p.At-32):p.At], "void")
	p.Next()
	if !p.seekKernelName(k, returnsVoid) {
		return
	}
	p.readGroupSize(k, h.start)
	owner, argumentsAt := p.readKernelName(k)
	if !p.Is("(") {
		return
	}
	p.seen[qualifier], k.Static = true, k.Static && owner.class == nil
	k.Plain = k.Plain && (!k.Static || !p.cPlusPlus())
	defer p.enter(owner)()
	if h.header == nil || len(h.header.parameters) == 0 {
		p.readParameters(k)
	} else {
		p.skipParameters(k)
	}
	p.readKernelEnd(k)
	p.doubtParameterNames(k)
	switch {
	case h.header == nil || k.Fault != nil:
		p.addKernel(k)
	case len(h.header.parameters) == 0:
		p.addInstance(k, argumentsAt)
	default:
		p.addKernelTemplate(k, h.header)
	}
}

// readGroupSize looks among the tokens from start up to the cursor.
func (p *parser) readGroupSize(k *Kernel, start int) {
	var a attributes
	stop := p.At
	for p.At = start; p.At < stop; p.At++ {
		if p.Is("reqd_work_group_size") {
			p.attribute(&a)
		}
	}
	p.At = stop
	if a.groupSize != nil {
		k.GroupSize = a.groupSize
	}
}

// seekKernelName passes the return type and any attributes, and reports whether a name follows.
func (p *parser) seekKernelName(k *Kernel, returnsVoid bool) bool {
	for ; !p.atBoundary("{"); p.skipOne() {
		switch word, next := p.Peek(), p.Ahead(1); {
		case word.Is("void", "auto"):
			returnsVoid = true
		case strings.HasPrefix(word.Text, "enable_if") && next.Is("<") && !returnsVoid:
			returnsVoid, k.Unsure = true, true
			p.Next()
			p.skipAngles()
			if !p.Take("::") {
				p.At--
			}
		case word.Text == "static":
			k.Static = true
		case word.Kind != token.Word || isDecoration(word.Text) || !next.Is("(", "<", "::"):
		case returnsVoid && !p.atMacroBeforeName():
			return true
		}
	}
	return false
}

// atMacroBeforeName recognises the BOUNDS of "void BOUNDS(256) name(".
func (p *parser) atMacroBeforeName() bool {
	if !p.Peek().LooksLikeMacro() || p.Ahead(1).Text != "(" {
		return false
	}
	defer p.rewind(p.At)
	p.Next()
	p.skipGroup()
	return p.atWord() && p.Ahead(1).Text == "(" && !isDecoration(p.Peek().Text)
}

// readKernelName gives the scope that the name is in, and the place of any template arguments after it.
func (p *parser) readKernelName(k *Kernel) (owner *scope, argumentsAt int) {
	owner = p.scope
	var outer *entity
	for p.Ahead(1).Text == "::" {
		outer = p.member(outer, p.Next(), false)
		switch p.Next(); {
		case outer.namespace != nil:
			owner = outer.namespace
		case outer.typ != nil && p.members[outer.typ.Tag] != nil:
			owner = p.members[outer.typ.Tag]
		default:
			k.Unsure = true
		}
	}
	k.NameToken = p.Next()
	k.Name = &ctype.Name{Parent: owner.enclosingName(), Text: k.NameToken.Text}
	if p.Is("<") {
		argumentsAt = p.At
		p.skipAngles()
	}
	k.Opening = p.At
	return owner, argumentsAt
}

func (p *parser) readKernelEnd(k *Kernel) {
	if p.Is("(") && !p.Peek().First {
		// What looked like the name and the parameters is a macro that makes the name.
		k.Fault = p.undeclared(k.NameToken, k.NameToken.Text)
		p.skipGroup()
	}
	start := p.At
	for trailing := p.Is("->", "requires"); trailing && !p.atBoundary("{"); p.skipOne() {
		k.Unsure = k.Unsure || !p.Is("->", "void")
	}
	for p.atTrailingAttribute() {
		p.Next()
		p.skipArguments()
	}
	p.readGroupSize(k, start)
	if !p.Is("{") {
		p.Take(";")
		return
	}
	k.Body.Start = p.At
	k.Whole = p.skipGroup()
	k.Body.Stop = p.At
	p.omit(k.Body.Start)
	if !p.cPlusPlus() {
		p.addFunction(k.Name.Text, k.Body)
	}
}

func (p *parser) atTrailingAttribute() bool {
	word := p.Peek()
	mayBeMacro := word.LooksLikeMacro() && !word.First && !p.atKernel()
	return mayBeMacro || isDecoration(word.Text) && !isIgnoredSpecifier(word.Text)
}

// readParameters reads a list from its "(". A mistake becomes the kernel's fault.
func (p *parser) readParameters(k *Kernel) {
	k.Parameters = nil
	fault := p.readGroup(func() {
		p.Expect("(")
		if p.Is("void") && p.Ahead(1).Text == ")" {
			p.Next()
		}
		for more := !p.Is(")"); more; more = p.Take(",") {
			if len(k.Parameters) == MaxParameters {
				diag.Fail(diag.Errorf(diag.TooLarge, "the kernel has more than the limit of %d parameters", MaxParameters).At(p.Span()))
			}
			k.Parameters = append(k.Parameters, p.readParameter(k))
		}
		if !p.Take(")") {
			diag.Fail(p.Unexpected(`"," or ")"`))
		}
	})
	k.Fault = cmp.Or(k.Fault, fault)
}

// skipParameters passes those of a template, which are read for each instance.
func (p *parser) skipParameters(k *Kernel) {
	for more := p.Take("("); more; more = p.Take(",") {
		p.skipItem(")")
		k.count++
	}
	p.rewind(k.Opening)
	p.skipGroup()
	k.written = p.Tokens[k.Opening:p.At]
}

func (p *parser) readParameter(k *Kernel) Parameter {
	start, dependent := p.At, p.dependent
	d := p.readDeclarator(p.readSpecifiers())
	t := d.checkedType()
	// Of the ways in which a type can depend on a template parameter, only these are mangled.
	if uses := p.dependent - dependent; uses > 1 || uses == 1 && t.Innermost(ctype.Pointer, ctype.Reference).Parameter == 0 {
		k.Unsure = true
	}
	switch t.Kind {
	case ctype.Array:
		k.Unsure = k.Unsure || t.Parameter > 0
		t = t.Elem.Derive(ctype.Pointer, 0)
	case ctype.Function:
		t = t.Derive(ctype.Pointer, 0)
	case ctype.Record:
		t.Tag.Complete()
	}
	if value := p.At; p.Is("=") {
		p.skipItem(")")
		p.omit(value)
	}
	return Parameter{Name: d.name, Type: t, Range: Range{start, p.At}}
}

func parametersKey(parameters []Parameter) string {
	var key strings.Builder
	for _, parameter := range parameters {
		key.WriteString(parameter.Type.Canonical().Unqualified().Key() + ",")
	}
	return key.String()
}

// addKernel lists a kernel, or joins it with its earlier declaration.
func (p *parser) addKernel(k *Kernel) {
	if len(p.file.Kernels) == MaxKernels {
		p.passLimit("the source has more than the limit of %d kernels", MaxKernels)
		return
	}
	k.declares(k.Name.Text)
	key := fmt.Sprintf("%p %s<%s>(%s", k.Name.Parent, k.Name.Text, argumentsKey(k.Name.Arguments), parametersKey(k.Parameters))
	earlier := p.kernelsBySignature[key]
	if earlier == nil {
		p.kernelsBySignature[key] = k
		p.file.Kernels = append(p.file.Kernels, k)
		return
	}
	if earlier.Body.Stop == 0 && k.Body.Stop > 0 {
		k.Plain, k.Static = k.Plain || earlier.Plain, k.Static || earlier.Static
		if k.GroupSize == nil {
			k.GroupSize = earlier.GroupSize
		}
		k.use(earlier.Declaration)
		*earlier = *k
	}
}

func (p *parser) finishKernels() {
	for _, t := range p.kernelTemplates {
		p.finishKernelTemplate(t)
	}
	slices.SortStableFunc(p.file.Kernels, func(a, b *Kernel) int { return cmp.Compare(a.Opening, b.Opening) })
	for p.At = 0; !p.Done(); p.At++ {
		if p.atKernel() && !p.seen[p.At] {
			p.file.Unread = p.Peek()
			return
		}
	}
}
