package handlers

import (
	"net/url"
	"slices"
	"strings"

	"kernmap/engine/answer/decode"
	"kernmap/engine/answer/reorder"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/permalink"
	"kernmap/templates"
)

// addAnswers works out the hint chip, the look-up and the tab on show.
func addAnswers(v *templates.Explore) {
	in, a := v.Input, &v.Answers
	if in.Kernel == nil {
		return
	}
	addLookup(v)
	tab := v.ShownTab()
	a.Constraints = constraintsOf(in, v.Form)
	var err error
	if constrained := len(a.Constraints.Pin)+len(a.Constraints.Must) > 0; constrained || tab == templates.ReorderTab {
		if a.Reordering, err = in.Document.Reorder(in.Index, in.Kernel, a.Constraints); err != nil {
			a.ReorderError = diag.From(err)
		} else if a.Reordering.Signature != "" {
			a.Hint = a.Reordering.Hint()
		}
	} else {
		a.Hint = in.Document.ReorderHint(in.Kernel)
	}
	switch text := v.Form.Get(permalink.DumpKey); {
	case tab == templates.HostTab:
		a.HostCode, err = in.Kernel.Host(v.Form.Get("lang"), v.Form.Get("hidden-block") != "")
	case tab == templates.DecodeTab && strings.TrimSpace(text) != "":
		var dump *decode.Dump
		if dump, err = decode.Parse(text); err == nil {
			a.Decoded = dump.Against(in.Kernel.Layout)
		}
	default:
		return
	}
	if err != nil {
		a.TabError = diag.From(err)
	}
}

// constraintsOf leaves out the arguments that an edit has removed since they were pinned or marked.
func constraintsOf(in *templates.Input, form url.Values) reorder.Constraints {
	explicit := func(name string) []string {
		ids := keepKnown(strings.Fields(form.Get(name)), in.Kernel.Layout)
		return slices.DeleteFunc(ids, func(id string) bool { return in.Kernel.Field(id).Kind != layout.Explicit })
	}
	return reorder.Constraints{Pin: explicit("pin"), Must: explicit("must")}
}
