package terminal

import (
	"fmt"
	"slices"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/present"
)

// title names a kernel, with what its answer holds for and how far it can be trusted.
func (p *Printer) title(k *engine.Kernel) {
	p.Line(Bold.Of(k.Name))
	if k.Demangled != "" {
		p.Paragraph(Plain.Of(k.Demangled))
	}
	p.Settings(k.Settings)
	if k.AssumedLine()+present.Escape(k.Layout) != "" || len(k.Doubts)+len(k.Notes)+len(present.Faults(k.Layout)) > 0 {
		p.newline()
	}
	for _, assumption := range k.Assumptions {
		if line := present.Assumed(assumption); !assumption.Minor {
			p.Item(Caution.Of(line.Label), Plain.Of(line.Text))
		}
	}
	notes := slices.Clone(k.Notes)
	for _, doubt := range k.Doubts {
		cause := &diag.Diagnostic{Message: doubt.Cause, Span: diag.Span{Line: doubt.Line}}
		// A warning that gave the doubt its cause takes its place, since it has the advice too.
		saysCause := func(note *diag.Diagnostic) bool { return present.IsCause(note, doubt) }
		if i := slices.IndexFunc(notes, saysCause); i >= 0 {
			cause = notes[i]
			notes = slices.Delete(notes, i, i+1)
		}
		p.Item(Caution.Of(present.DoubtName(doubt)+":"), Plain.Of(withHint(cause)))
	}
	p.Notes(notes)
	p.codeWarnings(k.Layout)
}

// Settings writes the values in force.
func (p *Printer) Settings(settings []engine.Setting) { p.labelled(present.Settings(settings)) }

func (p *Printer) labelled(lines []present.Line) {
	rows := make([][]Text, len(lines))
	for i, line := range lines {
		rows[i] = []Text{Faint.Of(line.Label), Plain.Of(line.Text)}
	}
	p.Table(make([]Column, 2), rows)
}

func (p *Printer) summary(k *engine.Kernel, _ bool) {
	lines, arguments := present.Summary(k.Layout), k.Summary().Arguments
	canAsk := k.Target.CanPreload && k.Basis != layout.Stated && arguments > 0
	if canAsk && k.Preload.Stop.Cause == layout.NotAsked {
		lines = append(lines, present.Line{Text: fmt.Sprintf("Add --preload %d to ask for every argument.", arguments)})
	}
	p.Heading("Summary")
	p.labelled(lines)
}
