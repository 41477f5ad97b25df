package parse

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/read/source/preprocess"
	"kernmap/engine/read/source/token"
)

// Declaration is an outermost declaration of the text. A library's has none, and nil stands for it.
type Declaration struct {
	Range
	scope *scope
	// before and after stand for an extern "C" block or a function around it.
	before, after string
	names         []string
	uses          []*Declaration
	// omitted are the parts that no layout depends on, such as member functions and bodies.
	omitted []omission
	// unpacked says that it defines a record which a #pragma pack that the text does not show would change.
	unpacked bool
	// assumed and users are filled in by spreadAssumptions.
	assumed []*preprocess.Assumption
	users   []*Declaration
}

type omission struct {
	Range
	// standIn is written in its place.
	standIn string
	// unless, where set, is a name: the part stays if anything else in the excerpt mentions it.
	unless string
}

func (p *parser) newDeclaration(start int) *Declaration {
	d := &Declaration{Range: Range{start, start}, scope: p.scope}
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
		slices.SortStableFunc(d.omitted, func(a, b omission) int { return cmp.Compare(a.Start, b.Start) })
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

func (p *parser) omit(part Range, standIn string) {
	if p.declaration != nil && p.instantiating == 0 && part.Stop > part.Start {
		p.declaration.omitted = append(p.declaration.omitted, omission{Range: part, standIn: standIn})
	}
}

// omitInitialiser drops the value that was just passed for a member, unless the excerpt uses the name.
func (p *parser) omitInitialiser(start int, name string) {
	if first := p.Ahead(start - p.At).Text; (first == "=" || first == "{") && p.declaration != nil && p.instantiating == 0 {
		p.declaration.omitted = append(p.declaration.omitted, omission{Range{start, p.At}, " = {}", name})
	}
}

// needed lists a declaration and all that it rests on, in the order of the text.
func (f *File) needed(root *Declaration) []*Declaration {
	var found []*Declaration
	seen := map[*Declaration]bool{}
	for pending := append([]*Declaration{root}, f.directives...); len(pending) > 0; pending = pending[1:] {
		if d := pending[0]; !seen[d] {
			seen[d] = true
			if pending = append(pending, d.uses...); d.Stop > d.Start {
				found = append(found, d)
			}
		}
	}
	slices.SortFunc(found, func(a, b *Declaration) int { return cmp.Compare(a.Start, b.Start) })
	return found
}

// parts calls keep for each run of tokens that matters, and drop for each omission between them.
func (d *Declaration) parts(keep func(Range), drop func(omission)) {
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

// Excerpt writes a declaration and those that it rests on, with macros expanded and without code.
// An edit is written before the token at its index, or in place of a body that starts there.
func (f *File) Excerpt(root *Declaration, edits map[int]string) string {
	var out strings.Builder
	pack := uint8(0)
	keep := func(kept Range) {
		start := kept.Start
		for i := start; i < kept.Stop; i++ {
			edit := edits[i]
			if t := f.Tokens[i]; t.Pack != pack {
				pack, edit = t.Pack, edit+"\n#pragma pack("+strings.TrimPrefix(strconv.Itoa(int(t.Pack)), "0")+")\n"
			}
			if edit != "" {
				token.Write(&out, f.Tokens[start:i])
				out.WriteString(edit)
				start = i
			}
		}
		token.Write(&out, f.Tokens[start:kept.Stop])
	}
	needed, mentions := f.needed(root), map[string]int{}
	count := func(part Range) {
		for _, t := range f.Tokens[part.Start:part.Stop] {
			mentions[t.Text]++
		}
	}
	for _, d := range needed {
		d.parts(count, func(o omission) {
			if o.unless != "" {
				count(o.Range)
			}
		})
	}
	drop := func(o omission) {
		if o.unless != "" && mentions[o.unless] > 1 {
			keep(o.Range)
		} else {
			out.WriteString(cmp.Or(edits[o.Start], o.standIn, " "))
		}
	}
	for _, d := range needed {
		closer := openBlocks(&out, d.scope)
		out.WriteString(d.before)
		d.parts(keep, drop)
		out.WriteString(d.after + closer + "\n")
	}
	return out.String()
}

func openBlocks(out *strings.Builder, s *scope) (closer string) {
	if s == nil {
		return ""
	}
	if closer = openBlocks(out, s.parent); s.opener == "" {
		return closer
	}
	out.WriteString(s.opener + " { ")
	return closer + " }"
}
