package assembly

import (
	"cmp"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/stated"
)

// descriptorBlock is an .amdhsa_kernel block that is being read.
type descriptorBlock struct {
	start statement
	part  *partialKernel
	// branches is how many were open at the start. Any further ones are inside the block.
	branches int
	// omitted is what the directives that are not written depend on, if their defaults cannot be assumed.
	omitted string
}

func (r *reader) openDescriptor(s statement) {
	if s.rest == "" {
		s.fail(diag.Errorf(diag.BadDescriptor, "`.amdhsa_kernel` names no kernel"))
	}
	part := &partialKernel{pending: map[stated.Directive]string{}, Kernel: stated.Kernel{
		Symbol: strings.ToValidUTF8(unquote(s.rest), "\uFFFD"), Span: s.restSpan(),
		Condition: asSymbol(r.branch().dependsOn), Descriptor: new(stated.Descriptor),
	}}
	r.descriptor = &descriptorBlock{start: s, part: part, branches: len(r.branches)}
	r.effects++
	r.blocks.spend(1, s.span())
}

func (r *reader) descriptorLine(s statement) {
	block := r.descriptor
	directive, matters := stated.FindDirective(s.word)
	switch {
	case matters:
		r.setDirective(directive, s)
	case s.word == ".end_amdhsa_kernel":
		r.closeDescriptor()
	case s.isGap():
		// What follows the gap may belong to another kernel.
		block.omitted, r.sawGap = stated.LeftOut, true
		r.closeDescriptor()
	case s.word == ".amdhsa_kernel" || s.word == ".amdgpu_metadata":
		block.start.failUnclosed(".end_amdhsa_kernel")
	case !strings.HasPrefix(s.word, ".amdhsa_"):
		block.omitted = cmp.Or(block.omitted, strings.TrimSpace(s.text))
	case strings.HasPrefix(s.word, ".amdhsa_user_sgpr_") || strings.HasPrefix(s.word, ".amdhsa_system_"):
		s.fail(diag.Errorf(diag.UnknownDirective, "`%s` sets up registers, but kernmap does not know it", s.word).Try("Check its spelling."))
	}
}

func (r *reader) setDirective(directive stated.Directive, s statement) {
	part := r.descriptor.part
	result := r.symbols.evaluate(s.rest)
	r.computed = r.computed || len(r.branches) > 1 || !symbols(nil).evaluate(s.rest).known()
	condition := r.undecidedSince(r.descriptor.branches)
	switch earlier := part.Descriptor[directive]; {
	case s.rest == "":
		s.fail(diag.Errorf(diag.BadDescriptor, "`%s` has no value", s.word))
	case condition != "":
		result = value{dependsOn: condition}
	case !earlier.Absent():
		s.fail(diag.Errorf(diag.BadDescriptor, "`%s` is given twice, first on line %d", s.word, earlier.Line).
			Try("Remove one: the assembler refuses this too."))
	case !result.known():
		part.pending[directive] = s.rest
	case !fits(directive, result):
		diag.Fail(diag.Errorf(diag.BadDescriptor, "`%s` is %d, but must be from 0 to %d", s.word, result.n, directive.Max()).At(s.restSpan()))
	}
	part.Descriptor[directive] = result.stated(s.line)
}

func fits(directive stated.Directive, v value) bool { return v.n >= 0 && v.n <= int64(directive.Max()) }

func (r *reader) closeDescriptor() {
	block := r.descriptor
	for i, written := range block.part.Descriptor {
		directive, field := stated.Directive(i), &block.part.Descriptor[i]
		switch {
		case !written.Absent():
		case block.omitted != "":
			*field = value{dependsOn: block.omitted}.stated(block.start.line)
		case directive == stated.UserSGPRCount && r.disassembled:
			// llvm-objdump does not print the count, which may be above the registers in use.
			*field = stated.Value{DependsOn: stated.LeftOut, Line: block.start.line}
		default:
			*field = directive.Default()
		}
	}
	r.unit().parts = append(r.unit().parts, block.part)
	r.descriptor = nil
}

func (part *partialKernel) resolvePending(s symbols) {
	for directive, expression := range part.pending {
		if result := s.evaluateAtEnd(expression, 0); result.known() && fits(directive, result) {
			part.Descriptor[directive] = result.stated(part.Descriptor[directive].Line)
		}
	}
}
