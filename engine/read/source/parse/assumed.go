package parse

import (
	"slices"

	"kernmap/engine/read/source/preprocess"
	"kernmap/engine/read/source/token"
)

// mostAssumed bounds the macros that one declaration is said to depend on.
const mostAssumed = 8

// Assumed lists assumptions under which the declaration, or one that it rests on, could read differently.
func (d *Declaration) Assumed() []*preprocess.Assumption { return d.assumed }

func (d *Declaration) assume(assumptions ...*preprocess.Assumption) (grew bool) {
	for _, each := range assumptions {
		known := func(other *preprocess.Assumption) bool { return other.Macro == each.Macro }
		if len(d.assumed) < mostAssumed && !slices.ContainsFunc(d.assumed, known) {
			d.assumed, grew = append(d.assumed, each), true
		}
	}
	return grew
}

// assume makes the current declaration rest on an assumption. Nil is none.
func (p *parser) assume(assumption *preprocess.Assumption) { p.assumeFor(p.declaration, assumption) }

func (p *parser) assumeFor(d *Declaration, assumption *preprocess.Assumption) {
	if d != nil && assumption != nil {
		d.assume(assumption)
	}
}

// noteSkippedMacro looks at the words up to a member function's parameters. An undefined one at their start,
// unless it is the return type, is most often a qualifier such as HOST_DEVICE, but it could declare members.
func (p *parser) noteSkippedMacro(words []token.Token, name token.Token) {
	if len(words) < 2 || p.declaration == nil {
		return
	}
	first, next := words[0], words[1]
	isReturnType := next.Kind != token.Word && next.Text != "~" && next.Text != "[" ||
		next == name && name.Text != p.scope.class.Text && name.Text != "operator" || next.Text == "const" && !first.LooksLikeMacro()
	if first.Kind == token.Word && first != name && !isReturnType && !p.isKeyword(first.Text) && p.lookUp(first.Text, false) == nil {
		p.assume(p.unknownWord(first, "it declares no member", ""))
	}
}

// isKeyword knows the words that can start a member function.
func (p *parser) isKeyword(word string) bool {
	switch word {
	case "static", "const", "volatile", "constexpr", "consteval", "auto", "struct", "class", "union", "enum":
		return true
	}
	return p.takesBrackets(word)
}

// spreadAssumptions hands each declaration's assumptions on to those that rest on it.
func (f *File) spreadAssumptions() {
	f.doubtPacking()
	for _, d := range f.declarations {
		f.findAssumptions(d)
		for _, used := range d.uses {
			used.users = append(used.users, d)
		}
	}
	for changed := slices.Clone(f.declarations); len(changed) > 0; changed = changed[1:] {
		for _, user := range changed[0].users {
			if user.assume(changed[0].assumed...) {
				changed = append(changed, user)
			}
		}
	}
}

func (f *File) findAssumptions(d *Declaration) {
	d.parts(func(kept Range) { d.assume(f.Within(kept.Start, kept.Stop)...) }, func(o Range) {
		if o.Stop < d.Stop {
			// A conditional next to a member function may hold a data member.
			d.assume(f.Before(o.Start)...)
			d.assume(f.Before(o.Stop)...)
		}
	})
	if cause := f.continued[d.Start]; cause != nil {
		d.assume(cause)
	}
	if d.Stop > d.Start && f.Optional(d.Start) != nil && f.Optional(d.Start).SkipsHeader {
		d.assume(f.Optional(d.Start))
	}
	for _, name := range d.names {
		// Another branch may declare the name in another way.
		if rival := f.Hiding(name); rival != nil && d.Stop > d.Start && f.Under(d.Start) != nil {
			d.assume(rival)
		}
		if rival := f.rivals[name]; rival != nil {
			d.assume(rival)
		}
	}
}
