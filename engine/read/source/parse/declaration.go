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
	return func() {
		d.Stop, p.declaration = p.At, nil
		slices.SortStableFunc(d.omitted, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	}
}

func (d *Declaration) use(other *Declaration) {
	if d != nil && other != nil && other != d && (len(d.uses) == 0 || d.uses[len(d.uses)-1] != other) {
		d.uses = append(d.uses, other)
	}
}

func (d *Declaration) declares(name string) {
	if d != nil {
		d.names = append(d.names, name)
	}
}

func (p *parser) omit(part Range) {
	if p.declaration != nil && p.instantiating == 0 && part.Stop > part.Start {
		p.declaration.omitted = append(p.declaration.omitted, part)
	}
}

// omitInitialiser omits the value that was just passed for a member, if there was one.
func (p *parser) omitInitialiser(start int) {
	if first := p.Ahead(start - p.At).Text; first == "=" || first == "{" {
		p.omit(Range{start, p.At})
	}
}

// parts calls keep for each run of tokens that matters, and drop for each omission between them.
func (d *Declaration) parts(keep, drop func(Range)) {
	at := d.Start
	for _, o := range d.omitted {
		if o.Start >= at && o.Stop <= d.Stop {
			keep(Range{at, o.Start})
			drop(o)
			at = o.Stop
		}
	}
	keep(Range{at, max(at, d.Stop)})
}
