package engine

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/alias"
	"kernmap/engine/read/paste"
)

// Omission is what a shared answer leaves out. Such an answer is made from layout-only text that is read anew,
// so no face and no message can hold what that text does not.
type Omission int

// The omissions. Each includes the one before.
const (
	OmitNothing Omission = iota
	OmitCode
	OmitNames
)

// maxReduced bounds the kernels that are written and read again for one answer.
const maxReduced = 300

func (o Omission) names(index int) *alias.Table {
	if o == OmitNames {
		return alias.New(index)
	}
	return nil
}

// Without gives the chosen kernels as a Document of their own. Its Text is that of the first.
func (d *Document) Without(omit Omission, chosen []int) (*Document, error) {
	reduced, fault := &Document{}, noKernels()
	for _, i := range chosen {
		switch {
		case d.Entries[i].Callable:
		case len(reduced.Entries) == maxReduced:
			reduced.LeftOut++
		default:
			own, err := d.reopened(i, omit.names(len(reduced.Entries)))
			if err != nil {
				fault = err
				reduced.LeftOut++
				continue
			}
			reduced.gather(own)
		}
	}
	if len(reduced.Entries) == 0 {
		return nil, fault
	}
	return reduced, nil
}

// Nameless gives Entries[i] as a Document of its own, under the alias with a number.
func (d *Document) Nameless(i, number int) (*Document, error) {
	own, err := d.reopened(i, alias.New(number))
	if err != nil {
		return nil, err
	}
	nameless := &Document{}
	nameless.gather(own)
	return nameless, nil
}

// reopened reads the layout-only text of Entries[i]. It refuses other names if they give another map.
func (d *Document) reopened(i int, names *alias.Table) (*Document, error) {
	text, options, err := d.layoutOnly(i, names)
	if err != nil {
		return nil, err
	}
	own, err := openText(text, options)
	if err != nil {
		return nil, err
	}
	l, err := own.firstLayout()
	if err != nil || names == nil {
		return own, err
	}
	named, err := d.reopened(i, nil)
	if err != nil {
		return nil, err
	}
	if original, err := named.firstLayout(); err != nil || !samePlaces(original, l) {
		return nil, diag.Errorf(diag.LeftOut, "the names cannot be left out, since the layout rests on them").Try("Leave out only the code.")
	}
	return own, nil
}

func (d *Document) firstLayout() (*layout.Layout, error) {
	i, err := d.First()
	if err != nil {
		return nil, err
	}
	return d.Layout(i)
}

func samePlaces(a, b *layout.Layout) bool {
	return a.Segment == b.Segment && slices.EqualFunc(a.Fields, b.Fields, func(f, g layout.Field) bool {
		return f.ID == g.ID && f.Offset == g.Offset && f.Location == g.Location
	})
}

// gather adds the kernel of a layout-only text, and gives its index.
func (d *Document) gather(own *Document) int {
	i, _ := own.First() // it has been laid out
	if len(d.Entries) == 0 {
		d.Kind, d.Text, d.Options = own.Kind, own.Text, own.Options
		d.Options.Kernel, d.IsReduced = "", true
	}
	d.Entries, d.places = append(d.Entries, own.Entries[i]), append(d.places, place{&file{File: paste.File{Text: own.Text}, document: own}, i})
	return len(d.Entries) - 1
}

// Listing gives the text to which the lines in the answer for Entries[i] refer.
func (d *Document) Listing(i int) string {
	if !d.hasFiles() {
		d, _, i = d.origin(i)
	}
	if !d.Has(Binary) {
		return d.Text
	}
	text, _, _ := d.Shareable(i) // a kernel that cannot be read has no lines
	return text
}

// Without compares the gravest kernels again, and the one in focus, from their layout-only texts. Every verdict stays.
func (c *Comparison) Without(ctx context.Context, omit Omission, focus *ComparedKernel) (*Comparison, *ComparedKernel) {
	if omit == OmitNothing {
		return c, focus
	}
	kept := slices.Clone(c.Kernels[:min(len(c.Kernels), maxReduced)])
	if !slices.Contains(kept, focus) {
		kept = append(kept, focus)
	}
	reduced := c.emptied()
	var outcomes []*diff.Kernel
	for n, k := range kept {
		again := reduced.compareAgain(ctx, c.Documents, k, omit.names(n))
		again.Key = strconv.Itoa(n)
		reduced.Kernels, outcomes = append(reduced.Kernels, again), append(outcomes, again.Kernel)
	}
	reduced.Outcome = diff.Summarise(outcomes)
	if len(c.Kernels) > 1 {
		reduced.Verdict, reduced.Headline, reduced.Summary, reduced.Advice = c.Verdict, c.Headline, c.Summary, c.Advice
	}
	if n := len(c.Kernels) - len(kept); n > 0 {
		reduced.Advice = strings.TrimSpace(reduced.Advice + " Left out: " + diag.Count(n, "more kernel") + ", none graver than these.")
	}
	return reduced, reduced.Kernels[slices.Index(kept, focus)]
}

// emptied has the same sides, with no kernel yet.
func (c *Comparison) emptied() *Comparison {
	empty := &Comparison{}
	for side, d := range c.Documents {
		if d != nil {
			empty.Documents[side] = &Document{}
		}
	}
	return empty
}

func (c *Comparison) compareAgain(ctx context.Context, documents [2]*Document, k *ComparedKernel, names *alias.Table) *ComparedKernel {
	again := &ComparedKernel{Kernel: &diff.Kernel{IsFile: k.IsFile, Changes: []*diff.Change{}}, Entries: [2]int{-1, -1}}
	if pair := reducedPair(ctx, documents, k, names); pair != nil {
		again.Kernel = pair.Kernels[0].Kernel
		for side, i := range pair.Kernels[0].Entries {
			if i >= 0 {
				again.Entries[side] = c.Documents[side].gather(pair.Documents[side])
			}
		}
	}
	again.Name = names.Kernel(k.Name)
	if k.IsFile {
		again.Name = names.Symbol(k.Name)
	}
	if names == nil {
		again.File = k.File
	}
	if again.Verdict != k.Verdict || k.RestsOnCode {
		again.RestsOnCode = true
		again.Outcome = diff.Outcome{
			Verdict: k.Verdict, ReadsMore: k.ReadsMore, Headline: k.Headline, Summary: "this rests on text that is left out", Gaps: []diff.Gap{},
		}
	}
	return again
}

// reducedPair is nil where a side has no layout-only text.
func reducedPair(ctx context.Context, documents [2]*Document, k *ComparedKernel, names *alias.Table) *Comparison {
	var sides [2]*Document
	for side, i := range k.Entries {
		if i < 0 {
			continue
		}
		var err error
		sides[side], err = documents[side].reopened(i, names)
		if err != nil {
			return nil
		}
	}
	if sides == [2]*Document{} {
		return nil
	}
	pair, _ := Compare(ctx, sides[Old], sides[New]) // the first verdict stands without it
	return pair
}

// withoutEffects keeps which options were assumed, and drops what their other values do, which names arguments.
func withoutEffects(assumptions []layout.Assumption) (bare []layout.Assumption) {
	for _, a := range assumptions {
		if opening, _, hasText := strings.Cut(a.Text, ": "); hasText {
			a.Text = opening + ": another would change the layout."
		}
		a.Alternatives = slices.Clone(a.Alternatives)
		for i := range a.Alternatives {
			a.Alternatives[i].Effect = "change the layout"
		}
		bare = append(bare, a)
	}
	return bare
}
