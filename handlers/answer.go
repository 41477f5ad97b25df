package handlers

import (
	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/pass/steps"
	"kernmap/present"
	"kernmap/templates"
)

// answered is an editor with what the engine makes of it. It is a value too.
type answered struct {
	editor
	templates.Result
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
	a.Document, d.SkipsPassViews = d, !e.withPassViews
	a, err = a.choosing()
	if err != nil {
		a.picker = e.listing(d.Entries, -1)
		return a.without(err)
	}
	a.picker, a.Position = e.listing(d.Entries, a.Index), templates.Position{}
	if a.Options.Kernel != "" {
		a.Position = templates.Position{Index: a.Index, Of: len(d.Entries)}
	}
	return a
}

// choosing puts an entry on show: the kernel at the caret, else the one that was chosen, else the first.
func (a answered) choosing() (answered, error) {
	d := a.Document
	name, err := a.follow(d)
	a.Options.Kernel, d.Options.Kernel = name, name
	if err == nil {
		a.Index, err = d.First()
	}
	isOnShow := err == nil && d.Entries[a.Index].Line == a.caretLine
	if at := a.kernelAtCaret(d); at >= 0 && !isOnShow {
		a.Index, a.Options.Kernel, d.Options.Kernel = at, d.Entries[at].Name, d.Entries[at].Name
		a.Selection, a.Open, a.switched = nil, nil, true
		return a, nil
	}
	return a, err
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

// lastGood answers for the text behind the stale map, so that its fields and tabs work beside an error.
func (a answered) lastGood() (answered, bool) {
	if a.Error == nil || a.lastText == "" {
		return answered{}, false
	}
	e := a.editor
	e.Text, e.caretLine, e.Loaded = a.lastText, 0, false
	good := e.answer()
	return good, good.Error == nil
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

// atFirstStep selects the field that the step-through begins with.
func (a answered) atFirstStep() answered {
	if list := steps.Of(a.Kernel.Layout); len(list) > 0 {
		a.Selection = []string{list[0].Field.ID}
	}
	return a
}

// unfinishedStep gives the step that places a field, unless that is the last.
func unfinishedStep(l *layout.Layout, f *layout.Field) *steps.Step {
	list := steps.Of(l)
	if at := steps.Find(list, f); at >= 0 && at < len(list)-1 {
		return &list[at]
	}
	return nil
}

// knownIDs gives the IDs that name a field or a register, each once.
func knownIDs(ids []string, l *layout.Layout) []string {
	if len(ids) == 0 {
		return nil
	}
	unseen := make(map[string]bool, len(l.Fields))
	for i := range l.Fields {
		unseen[l.Fields[i].ID] = true
	}
	for _, register := range present.EntryRegisters(l) {
		unseen[present.RegisterID(register.Name)] = true
	}
	var known []string
	for _, id := range ids {
		if unseen[id] {
			known, unseen[id] = append(known, id), false
		}
	}
	return known
}
