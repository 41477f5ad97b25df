package handlers

import (
	"slices"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/pass/steps"
	"kernmap/templates"
)

// answered is an editor with what the engine makes of it. It is a value too.
type answered struct {
	editor
	templates.Result
	// switched says that the caret has put another kernel on show.
	switched bool
}

// open reads the text and chooses the entry on show, but lays nothing out.
func (e editor) open() answered {
	a := answered{editor: e}
	if e.fault != nil {
		return a.without(e.fault)
	}
	d, err := engine.Open([]byte(e.Text), e.Options)
	if err != nil {
		return a.without(err)
	}
	a.Document = d
	a.Index, err = d.First()
	at := e.kernelAtCaret(d)
	switch {
	case at >= 0 && (err != nil || d.Entries[a.Index].Line != e.caretLine):
		a.Index, a.Options.Kernel = at, d.Entries[at].Name
		a.Selection, a.Open, a.switched = nil, nil, true
	case err != nil && e.editable && len(d.Entries) == 1:
		// The only kernel has been renamed, and there is no picker to choose it again.
		a.Index, a.Options.Kernel = 0, ""
	case err != nil:
		a.picker = e.listing(d.Entries, -1)
		return a.without(err)
	}
	d.Options.Kernel = a.Options.Kernel
	a.picker = e.listing(d.Entries, a.Index)
	return a
}

// kernelAtCaret gives the index of the kernel that begins on the caret's line, among several, or -1.
func (e editor) kernelAtCaret(d *engine.Document) int {
	if e.caretLine <= 0 || len(d.Entries) < 2 {
		return -1
	}
	return slices.IndexFunc(d.Entries, func(entry engine.Entry) bool { return entry.Line == e.caretLine && !entry.Callable })
}

// answer opens the text and lays out the one entry on show.
func (e editor) answer() answered {
	a := e.open()
	var err error
	switch {
	case a.Error != nil:
		return a
	case a.Document.Entries[a.Index].Callable:
		a.Function, err = a.Document.Function(a.Index)
	default:
		a.Kernel, err = a.Document.Kernel(a.Index)
	}
	if err != nil {
		return a.without(err)
	}
	return a
}

// without gives the reason that there is no answer.
func (a answered) without(err error) answered {
	a.Error = diag.From(err)
	return a
}

func (a answered) selecting(ids []string) answered {
	a.Selection = ids
	return a
}

// view is what the templates draw of the input.
func (a answered) view() *templates.Input {
	in := &templates.Input{InputState: a.InputState, Result: a.Result, Picker: a.picker}
	if a.Kernel == nil {
		return in
	}
	in.Selection = knownIDs(a.Selection, a.Kernel.Layout)
	if a.Stepping {
		in.Step = unfinishedStep(a.Kernel.Layout, in.Selected())
	}
	return in
}

// unfinishedStep gives the step that places a field, unless that is the last.
func unfinishedStep(l *layout.Layout, f *layout.Field) *steps.Step {
	list := steps.Of(l)
	if at := steps.Find(list, f); at >= 0 && at < len(list)-1 {
		return &list[at]
	}
	return nil
}

// knownIDs gives the IDs that name a field, each once.
func knownIDs(ids []string, l *layout.Layout) []string {
	if len(ids) == 0 {
		return nil
	}
	unseen := make(map[string]bool, len(l.Fields))
	for i := range l.Fields {
		unseen[l.Fields[i].ID] = true
	}
	var known []string
	for _, id := range ids {
		if unseen[id] {
			known, unseen[id] = append(known, id), false
		}
	}
	return known
}
