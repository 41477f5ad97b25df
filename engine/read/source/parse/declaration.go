package parse

import (
	"cmp"
	"slices"

	"kernmap/engine/read/source/preprocess"
)

// Declaration is an outermost declaration of the text. A library's has none, and nil stands for it.
type Declaration struct {
	Range
	names []string
	uses  []*Declaration
	// omitted are the parts that no layout depends on, such as member functions and bodies.
	omitted []Range
	// unpacked says that it defines a record which a #pragma pack that the text does not show would change.
	unpacked bool
	// assumed and users are filled in by spreadAssumptions.
	assumed []*preprocess.Assumption
	users   []*Declaration
}

func (p *parser) newDeclaration(start int) *Declaration {
	d := &Declaration{Range: Range{start, start}}
	p.file.declarations = append(p.file.declarations, d)
	return d
}

// begin opens the outermost declaration at a token. Call the result at its end.
func (p *parser) begin(start int) (end func()) {
	if !p.inText() {
		return func() {}
	}
	d := p.newDeclaration(start)
	p.declaration = d
	return func() { d.Stop, p.declaration = p.At, nil }
}

func (d *Declaration) use(other *Declaration) {
	if d == nil || other == nil {
		return
	}
	if len(d.uses) == 0 || d.uses[len(d.uses)-1] != other {
		d.uses = append(d.uses, other)
	}
}

// omit marks the tokens from start up to the cursor as a part that no layout depends on.
func (p *parser) omit(start int) {
	if p.declaration != nil && p.instantiating == 0 && p.At > start {
		p.declaration.omitted = append(p.declaration.omitted, Range{start, p.At})
	}
}

func (d *Declaration) declares(name string) {
	if d != nil {
		d.names = append(d.names, name)
	}
}

// mostAssumed bounds the macros that one declaration is said to depend on.
const mostAssumed = 8

// Assumed lists assumptions under which the declaration, or one that it rests on, could read differently.
func (d *Declaration) Assumed() []*preprocess.Assumption { return d.assumed }

// assume adds assumptions, of which nil is none.
func (d *Declaration) assume(assumptions ...*preprocess.Assumption) (grew bool) {
	for _, each := range assumptions {
		if d == nil || each == nil {
			continue
		}
		known := func(other *preprocess.Assumption) bool { return other.Macro == each.Macro }
		if len(d.assumed) < mostAssumed && !slices.ContainsFunc(d.assumed, known) {
			d.assumed, grew = append(d.assumed, each), true
		}
	}
	return grew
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
	slices.SortStableFunc(d.omitted, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	at := d.Start
	for _, o := range d.omitted {
		if o.Start < at || o.Stop > d.Stop {
			continue
		}
		d.assume(f.Within(at, o.Start)...)
		if o.Stop < d.Stop {
			// A conditional next to a member function may hold a data member.
			d.assume(slices.Concat(f.Before(o.Start), f.Before(o.Stop))...)
		}
		at = o.Stop
	}
	d.assume(f.Within(at, d.Stop)...)
	d.assume(f.continued[d.Start])
	isConditional := d.Stop > d.Start && f.Under(d.Start) != nil
	if optional := f.Optional(d.Start); isConditional && optional != nil && optional.SkipsHeader {
		d.assume(optional)
	}
	for _, name := range d.names {
		if isConditional {
			// Another branch may declare the name in another way.
			d.assume(f.Hiding(name))
		}
		d.assume(f.rivals[name])
	}
}
