package parse

import (
	"cmp"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/preprocess"
	"kernmap/engine/read/source/token"
)

// branchCost is the work that setting up to read a skipped branch counts for.
const branchCost = 16

func (f *File) addRival(name string, cause *preprocess.Assumption) {
	f.rivals[name] = cmp.Or(f.rivals[name], cause)
}

// readSkipped reads the skipped branches that stand at the cursor, for what they would change outside themselves.
// Those inside a declaration are marks of that declaration, and those inside a body change no layout.
func (p *parser) readSkipped() {
	for ; p.inText() && len(p.skipped) > 0 && p.skipped[0].Before <= p.At; p.skipped = p.skipped[1:] {
		if branch := p.skipped[0]; branch.Before == p.At && p.fatal == nil {
			p.readBranch(branch)
		}
	}
}

func (p *parser) readBranch(branch preprocess.Branch) {
	apart := newParser(&preprocess.Result{Tokens: branch.Tokens, Places: p.Places}, p.file.Language, p.file.ABI)
	apart.readTopLevel()
	p.names += apart.names
	p.charge(apart.work + len(branch.Tokens) + branchCost)
	p.addRivals(apart.global, branch.Assumption)
	for name := range apart.file.rivals {
		p.file.addRival(name, branch.Assumption)
	}
	p.addPackSigns(branch, apart.file.PackSigns)
	p.followOpenEnd(branch)
	if apart.hasDirective {
		p.scope.directives = append(p.scope.directives, directive{at: p.At, doubt: branch.Assumption})
	}
	for _, o := range apart.orphans {
		var e *entity
		_ = diag.Catch(func() { e = p.lookUp(o.name, false) })
		if e == nil || e.template == nil {
			p.file.addRival(o.name, branch.Assumption)
			continue
		}
		o.scope, o.declaration, o.skippedOn = p.scope, nil, branch.Assumption
		e.template.skipped = append(e.template.skipped, o)
	}
}

// followOpenEnd looks at a skipped branch that ends in the middle of something, and so would change what follows.
func (p *parser) followOpenEnd(branch preprocess.Branch) {
	end := &token.Cursor{Tokens: branch.Tokens, At: len(branch.Tokens) - 1}
	switch {
	case end.Is("inline") && p.Is("namespace"):
		p.scope.directives = append(p.scope.directives, directive{at: p.At, doubt: branch.Assumption})
	case end.Is("{") && end.Ahead(-2).Text == "namespace":
		if e := p.scope.names[end.Ahead(-1).Text]; e != nil && e.namespace != nil {
			p.addRivals(e.namespace, branch.Assumption)
		}
	case p.isTypeKeyword(end.Peek().Text):
		p.file.continued[p.At] = branch.Assumption
	}
}

// addPackSigns takes the _Pragma operators of a skipped branch, and its macros that may hold one.
func (p *parser) addPackSigns(branch preprocess.Branch, signs []preprocess.PackSign) {
	for i, t := range branch.Tokens[:max(0, len(branch.Tokens)-2)] {
		if text := branch.Tokens[i+2].Text; t.Text == "_Pragma" && strings.Contains(text, "pack") {
			signs = append(signs, preprocess.PackSign{Closes: strings.Contains(text, "pop") || strings.Contains(text, "()")})
		}
	}
	for _, sign := range signs {
		if !sign.Vague {
			p.file.PackSigns = append(p.file.PackSigns, preprocess.PackSign{Before: p.At, Closes: sign.Closes, Assumption: branch.Assumption})
		}
	}
}

// addRivals takes the types and constants of a skipped branch.
func (p *parser) addRivals(s *scope, cause *preprocess.Assumption) {
	p.charge(len(s.names))
	for name, e := range s.names {
		switch {
		case e.namespace != nil && e.namespace.parent == s:
			p.addRivals(e.namespace, cause)
		case e.kernels != nil || e.unread:
		case e == s.tags[name] && !e.typ.Tag.Defined && e.typ.Tag.Fault == nil:
			// A forward declaration changes nothing.
		default:
			p.file.addRival(name, cause)
		}
	}
}

// doubtHiding notes a declaration that hides another only if a branch is taken.
func (p *parser) doubtHiding(name string) {
	if !p.inNamespace() || p.declaration == nil {
		return
	}
	if cause := p.file.Optional(p.At - 1); cause != nil && !isUniversal(name) && p.lookUp(name, false) != nil {
		p.declaration.assume(cause)
	}
}
