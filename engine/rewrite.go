package engine

import (
	"context"
	"slices"
	"strings"

	"kernmap/engine/answer/reorder"
	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/read/paste"
)

// rewriting is one kernel's way from a new order to a signature.
type rewriting struct {
	*Reordering
	entry    int
	function *kernel.Function
	edit     *reorder.Edit
	// line and symbol are the kernel's in the rewritten text. A mangled name spells the parameter types, so it changes with their order.
	line   int
	symbol string
	fault  *diag.Diagnostic
}

// rewrite gives each kernel its Signature or a fault, and returns the text that the edits refer to.
// Macros can make parameters mean something else in another order, so the new text is read back: once, with all the edits in it.
func (d *Document) rewrite(ctx context.Context, all []*rewriting) (string, error) {
	if len(all) == 0 {
		return "", nil
	}
	text := paste.Clean(d.Text)
	editor := reorder.NewEditor(text, d.Has(IsIR))
	var pending []*rewriting
	for _, w := range all {
		if d.Entries[w.entry].Header != "" {
			w.fault = diag.Errorf(diag.NotRewritten, "the signature is not rewritten, since it is in a header").Try("Give the header itself.")
			continue
		}
		edit, err := editor.Edit(w.function, w.Result)
		if err != nil {
			w.fault = diag.From(err)
			continue
		}
		w.edit, pending = edit, append(pending, w)
	}
	slices.SortStableFunc(pending, func(a, b *rewriting) int { return a.edit.Start - b.edit.Start })
	for len(pending) > 0 {
		changed, applied, clashing := d.applyEdits(text, pending)
		if err := d.confirm(ctx, changed, applied); err != nil {
			return "", err
		}
		pending = clashing
	}
	return text, nil
}

// applyEdits leaves out those that clash with an earlier one, as two instances of one template can.
func (d *Document) applyEdits(text string, sorted []*rewriting) (changed string, applied, clashing []*rewriting) {
	var out strings.Builder
	copied, addedLines := 0, 0
	for _, w := range sorted {
		if w.edit.Start < copied {
			clashing = append(clashing, w)
			continue
		}
		out.WriteString(text[copied:w.edit.Start])
		out.WriteString(w.edit.After)
		w.line, copied, applied = d.Entries[w.entry].Line+addedLines, w.edit.End, append(applied, w)
		addedLines += strings.Count(w.edit.After, "\n") - strings.Count(text[w.edit.Start:w.edit.End], "\n")
	}
	return out.String() + text[copied:], applied, clashing
}

// confirm reads a rewritten text, and accepts the signature of each kernel that has the promised offsets there.
func (d *Document) confirm(ctx context.Context, text string, applied []*rewriting) error {
	options := d.Options.WithoutLaunch()
	options.Kind = d.Kind
	changed, err := openText(text, options)
	if err != nil {
		changed = &Document{} // it confirms nothing
	}
	before, after := d.entriesByLine(), changed.entriesByLine()
	for _, w := range applied {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// A declaration in the old order has become an overload, and so an entry of its own. Hence the count from the line's end.
		was, is := before[d.Entries[w.entry].Line], after[w.line]
		at := len(is) - len(was) + slices.Index(was, w.entry)
		if at < 0 || !changed.hasOffsets(is[at], w.Arguments) {
			w.fault = diag.Errorf(diag.NotRewritten, "the signature is not rewritten, since its parameters do not mean the same in another order").
				Try("Put them in the new order yourself.")
			continue
		}
		w.symbol, w.Signature, w.Notes = changed.Entries[is[at]].Name, w.edit.Signature, append(w.Notes, w.edit.Notes...)
	}
	return nil
}

func (d *Document) entriesByLine() map[int][]int {
	byLine := map[int][]int{}
	for i, entry := range d.Entries {
		byLine[entry.Line] = append(byLine[entry.Line], i)
	}
	return byLine
}

func (d *Document) hasOffsets(i int, promised []reorder.Argument) bool {
	l, err := d.Layout(i)
	return err == nil && slices.EqualFunc(l.OfKind(layout.Explicit), promised, func(f *layout.Field, a reorder.Argument) bool { return f.Offset == a.Offset })
}

// noteFault turns a failed rewrite into a warning, since the order still stands.
func (w *rewriting) noteFault() {
	if w.fault != nil {
		w.fault.Severity, w.Notes = diag.Warning, append(w.Notes, w.fault)
	}
}
