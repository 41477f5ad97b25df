package handlers

import (
	"slices"
	"strings"

	"kernmap/engine/answer/decode"
	"kernmap/engine/answer/lookup"
	"kernmap/engine/answer/reorder"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/present"
	"kernmap/templates"
)

func lookUp(l *layout.Layout, question string) templates.LookupAnswer {
	result, err := lookup.Find(l, question)
	if err != nil {
		return templates.LookupAnswer{LookupError: diag.From(err)}
	}
	found := append(knownIDs(result.Fields(), l), present.RegisterIDsAt(l, strings.TrimSpace(question))...)
	return templates.LookupAnswer{Lookup: result, Found: found}
}

// tabAnswers works out the hint chip and the tab on show.
func tabAnswers(in templates.Result, tools templates.Tools, tab string) templates.Answers {
	if in.Kernel == nil {
		return templates.Answers{}
	}
	a := reorderAnswers(in, tools.Constraints, tab == templates.ReorderTab)
	var err error
	switch {
	case tab == templates.HostTab:
		a.HostCode, err = in.Kernel.Host(tools.Language, tools.HiddenBlock)
	case tab == templates.DecodeTab && strings.TrimSpace(tools.Dump) != "":
		a.Decoded, err = decoded(tools.Dump, in.Kernel.Layout)
	}
	if err != nil {
		a.TabError = diag.From(err)
	}
	return a
}

// reorderAnswers searches in full only for the Reorder tab, or under constraints. The chip alone has a quicker way.
func reorderAnswers(in templates.Result, constraints reorder.Constraints, onShow bool) templates.Answers {
	if !onShow && len(constraints.Pin)+len(constraints.Must) == 0 {
		return templates.Answers{Hint: in.Document.ReorderHint(in.Kernel)}
	}
	order, err := in.Document.Reorder(in.Index, in.Kernel, constraints)
	switch {
	case err != nil:
		return templates.Answers{ReorderError: diag.From(err)}
	case order.Signature == "":
		return templates.Answers{Reordering: order}
	}
	return templates.Answers{Reordering: order, Hint: order.Hint()}
}

func decoded(text string, l *layout.Layout) (*decode.Result, error) {
	dump, err := decode.Parse(text)
	if err != nil {
		return nil, err
	}
	return dump.Against(l), nil
}

// applicable leaves out the pins and marks of another kernel, and of arguments that an edit has removed.
func (a answered) applicable(constraints reorder.Constraints) reorder.Constraints {
	if a.switched {
		return reorder.Constraints{}
	}
	if a.Kernel == nil {
		return constraints
	}
	explicit := func(ids []string) []string {
		return slices.DeleteFunc(knownIDs(ids, a.Kernel.Layout), func(id string) bool {
			f := a.Kernel.Field(id)
			return f == nil || f.Kind != layout.Explicit
		})
	}
	return reorder.Constraints{Pin: explicit(constraints.Pin), Must: explicit(constraints.Must)}
}
