package engine

import (
	"slices"
	"strings"

	"kernmap/engine/answer/diff"
	"kernmap/engine/layout"
	"kernmap/engine/read/outline"
	"kernmap/engine/read/paste"
)

// maxInstantiated bounds the source text that is read again for the instances of templates, in bytes.
const maxInstantiated = 64 << 20

// templates holds the kernel templates of a source file against a side that has their instances.
type templates struct {
	side    int
	outline *outline.File
	// instances has the source as read under each list of template arguments.
	instances map[string]*Document
}

// matchInstances gives each instance that is alone to its template. A template that is left alone was never instantiated, and is no change.
func (c *Comparison) matchInstances(pairs [][2]int, chosen [2][]int) [][2]int {
	side := slices.IndexFunc(c.Documents[:], func(d *Document) bool { return d.dialect() == diff.Source })
	if side < 0 || c.Documents[1-side].dialect() == diff.Source || c.isPatch() {
		return pairs
	}
	source, built := c.Documents[side], c.Documents[1-side]
	c.templates = &templates{side, outline.Read("", paste.Clean(source.Text), outline.Source), map[string]*Document{}}
	patterns := map[string][]int{}
	for _, i := range chosen[side] {
		if name := source.Entries[i].Name; c.templates.declares(name) {
			patterns[bareName(name)] = append(patterns[bareName(name)], i)
		}
	}
	for n, pair := range pairs {
		if pair[side] >= 0 {
			continue
		}
		symbol := built.Entries[pair[1-side]].Name
		if candidates := patterns[bareName(symbol)]; len(candidates) > 0 && templateArguments(symbol) != "" {
			pairs[n][side] = candidates[0]
		}
	}
	kept := slices.DeleteFunc(slices.Clone(pairs), func(pair [2]int) bool {
		return pair[1-side] < 0 && c.templates.declares(source.Entries[pair[side]].Name)
	})
	if !slices.ContainsFunc(kept, func(pair [2]int) bool { return pair[side] >= 0 }) {
		return pairs // the build is of something else
	}
	return kept
}

func (t *templates) areOn(side int) bool { return t != nil && t.side == side }

func (t *templates) declares(symbol string) bool {
	return slices.ContainsFunc(t.outline.Named(bareName(symbol), outline.Kernel), func(d *outline.Declaration) bool { return d.Template })
}

// templateArguments gives "float, 4" for the symbol of k<float, 4>.
func templateArguments(symbol string) string {
	_, arguments, _ := strings.Cut(FunctionName(symbol), bareName(symbol)+"<")
	return strings.TrimSuffix(arguments, ">")
}

// layout lays out one side of a pair: for a template, the instance that the other side has.
func (c *Comparison) layout(side int, entries [2]int) (*layout.Layout, error) {
	d, _, i := c.Documents[side].origin(entries[side])
	if c.skipsAssumptions {
		return d.Layout(i)
	}
	l, err := d.comparedLayout(i)
	if !c.templates.areOn(side) || entries[1-side] < 0 || d.Options.Template != "" {
		return l, err
	}
	own, symbol := d.Entries[i].Name, c.Documents[1-side].Entries[entries[1-side]].Name
	arguments := templateArguments(symbol)
	isPlainKernel := err == nil && !strings.Contains(FunctionName(own), "<")
	if own == symbol || arguments == "" || isPlainKernel {
		return l, err
	}
	if instance := c.templates.instantiate(d, symbol, arguments); instance != nil {
		return instance, nil
	}
	return l, err
}

func (t *templates) instantiate(source *Document, symbol, arguments string) *layout.Layout {
	d, known := t.instances[arguments]
	if !known && len(t.instances)*len(source.Text) < maxInstantiated {
		options := source.Options
		options.Template = arguments
		d, _ = openText(source.Text, options) // the template's own fault is then the cause
		t.instances[arguments] = d
	}
	if d == nil {
		return nil
	}
	at := slices.IndexFunc(d.Entries, func(e Entry) bool { return e.Name == symbol })
	if at < 0 {
		at = slices.IndexFunc(d.Entries, func(e Entry) bool { return bareName(e.Name) == bareName(symbol) })
	}
	if at < 0 {
		return nil
	}
	l, _ := d.Layout(at)
	return l
}

// reformedTemplates finds the templates of two source files that have gained or lost a parameter,
// so that no two of their instances have as many arguments.
func reformedTemplates(documents [2]*Document) map[string]bool {
	if !documents[Old].Has(Source) || !documents[New].Has(Source) {
		return nil
	}
	counts, reformed := [2]map[string][]int{{}, {}}, map[string]bool{}
	for side, d := range documents {
		for _, entry := range d.Entries {
			name := bareName(entry.Name)
			counts[side][name] = append(counts[side][name], outline.CountArguments(templateArguments(entry.Name)))
		}
	}
	for name, before := range counts[Old] {
		after := counts[New][name]
		reformed[name] = after != nil && !slices.ContainsFunc(before, func(count int) bool { return slices.Contains(after, count) })
	}
	return reformed
}
