package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kernmap/engine/read/outline"
)

// finding is what two texts say of a kernel or declaration. The zero finding says that they agree.
type finding struct {
	verdict Verdict
	summary string
	changes []*Change
}

func undecided(format string, values ...any) finding {
	return finding{verdict: Undecided, summary: fmt.Sprintf(format, values...)}
}

// or keeps the graver finding, and of two equals the first.
func (f finding) or(other finding) finding {
	if other.verdict.Rank() > f.verdict.Rank() {
		return other
	}
	return f
}

// compareSignatures compares the kernels of one name by their text.
func compareSignatures(before, after []*outline.Declaration) finding {
	crossesGap := !slices.Equal(hunksOfParameters(before), hunksOfParameters(after))
	if leavesPrototype(before, after) {
		before, after = definitions(before), definitions(after)
	}
	before, after = joinCut(before), joinCut(after)
	alternatives := hasAlternatives(before) || hasAlternatives(after)
	spell := func(d *outline.Declaration) string {
		if alternatives {
			return fmt.Sprint(d.Scope, d.Text, d.Parameters, d.Condition)
		}
		return fmt.Sprint(d.Scope, d.Text, d.Parameters)
	}
	gone, come := lacking(before, after, spell), lacking(after, before, spell)
	switch {
	case len(gone)+len(come) == 0 && crossesGap:
		return undecided("a parameter has moved past lines that the diff leaves out")
	case len(gone)+len(come) == 0:
		return finding{}
	case len(gone) == 0 && come[0].Cut:
		return compareParameters(&outline.Declaration{}, come[0])
	case len(come) == 0 && gone[0].Cut:
		return compareParameters(gone[0], &outline.Declaration{})
	case len(gone) == 0:
		return finding{verdict: KernelAdded, summary: "only the new side has one of its signatures"}
	case len(gone) != len(come):
		return undecided("its signatures differ")
	}
	var found finding
	for i := range gone {
		found = found.or(compareParameters(gone[i], come[i]))
		if gone[i].Scope != come[i].Scope {
			found = found.or(undecided("its namespace differs, and so its symbol"))
		}
		if alternatives && gone[i].Condition != come[i].Condition {
			found = found.or(undecided("the #if that chooses its signature differs"))
		}
	}
	return found
}

// leavesPrototype reports whether a definition has new types, while a prototype keeps the old. That is no added overload.
func leavesPrototype(before, after []*outline.Declaration) bool {
	types := func(d *outline.Declaration) (text string) {
		for _, p := range d.Parameters {
			text += p.Type + ","
		}
		return text
	}
	undefined := lacking(definitions(before), definitions(after), types)
	isStillDeclared := len(lacking(undefined, after, types)) < len(undefined)
	return isStillDeclared && len(lacking(definitions(after), definitions(before), types)) > 0
}

func definitions(declarations []*outline.Declaration) []*outline.Declaration {
	return slices.DeleteFunc(slices.Clone(declarations), func(d *outline.Declaration) bool { return !d.HasBody })
}

// hunksOfParameters gives the hunk of each parameter of the signatures that are cut.
func hunksOfParameters(declarations []*outline.Declaration) (hunks []int) {
	for _, d := range declarations {
		if d.Cut {
			hunks = append(hunks, slices.Repeat([]int{d.Hunk}, len(d.Parameters))...)
		}
	}
	return hunks
}

// hasAlternatives reports whether an #if has signatures to choose from. A declaration that repeats the definition is none.
func hasAlternatives(declarations []*outline.Declaration) bool {
	return slices.ContainsFunc(declarations, func(d *outline.Declaration) bool {
		return !slices.Equal(d.Parameters, declarations[0].Parameters) || d.Text != declarations[0].Text
	})
}

// joinCut makes one signature of the parts that several hunks show.
func joinCut(declarations []*outline.Declaration) (joined []*outline.Declaration) {
	var cut *outline.Declaration
	for _, d := range declarations {
		switch {
		case !d.Cut:
			joined = append(joined, d)
		case cut == nil:
			cut = new(*d)
			cut.Parameters = slices.Clone(d.Parameters)
			joined = append(joined, cut)
		default:
			cut.Parameters = append(cut.Parameters, d.Parameters...)
			cut.Indirect, cut.Unsure, cut.Text = cut.Indirect || d.Indirect, cut.Unsure && d.Unsure, cut.Text+d.Text
		}
	}
	return joined
}

func compareParameters(before, after *outline.Declaration) (found finding) {
	p := matchArguments(before.Parameters, after.Parameters,
		func(p outline.Parameter) string { return p.Name }, func(a, b outline.Parameter) bool { return a.Type == b.Type })
	// Macros may stand for any number of parameters, and what may be no kernel breaks no host for sure.
	isPlain := func(d *outline.Declaration) bool { return !d.Indirect && !d.Unsure }
	record := func(kind Kind, impact Verdict, parameter outline.Parameter, note string) {
		change := &Change{Number: len(found.changes) + 1, Subject: Argument, Label: cmp.Or(parameter.Name, parameter.Type)}
		if !isPlain(before) || !isPlain(after) {
			impact = Undecided
		}
		change.add(kind, impact, note)
		found.changes, found.verdict = append(found.changes, change), worse(found.verdict, impact)
	}
	latest := unmatched
	for _, pair := range p.pairs() {
		switch a, b := p.items(pair); {
		case pair[0] == unmatched:
			record(Added, HostChanged, b, b.Type)
		case pair[1] == unmatched:
			record(Removed, HostChanged, a, a.Type)
		case pair[0] < latest:
			record(Moved, HostChanged, b, "later in the signature")
		case a.Type != b.Type && a.Basic && b.Basic:
			record(Retyped, HostChanged, b, a.Type+" → "+b.Type)
		case a.Type != b.Type:
			record(Retyped, Undecided, b, a.Type+" → "+b.Type)
		case a.Preloaded != b.Preloaded:
			record(Relocated, RegistersChanged, b, "inreg came or went")
		}
		latest = max(latest, pair[0])
	}
	found.summary = summarise(found.changes)
	if before.Text != after.Text && (dependsOnTemplate(before) || dependsOnTemplate(after)) {
		return found.or(undecided("the template parameters that its arguments rest on differ"))
	}
	return found
}

// dependsOnTemplate reports whether a template's parameter has a part in what is passed by value.
func dependsOnTemplate(d *outline.Declaration) bool {
	head := strings.Fields(d.Text)
	return slices.ContainsFunc(d.Parameters, func(p outline.Parameter) bool {
		return !p.Basic && slices.ContainsFunc(strings.Fields(p.Type), func(word string) bool {
			return !strings.ContainsAny(word, "<>,:") && slices.Contains(head, word)
		})
	})
}
