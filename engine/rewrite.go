package engine

import (
	"context"
	"slices"
	"strings"

	"kernmap/engine/answer/reorder"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/lex"
	"kernmap/engine/read/llvmir"
	"kernmap/engine/read/paste"
)

// rewrite gives each kernel whose order changes its Signature, or a fault.
func (d *Document) rewrite(ctx context.Context, all []*Reordering) {
	all = slices.DeleteFunc(slices.Clone(all), func(r *Reordering) bool { return r.written == nil })
	if len(all) == 0 {
		return
	}
	text := paste.Clean(d.Text)
	editor := reorder.Editor{Text: text, Lines: lex.IndexLines(text)}
	if d.Has(IsIR) {
		editor.IR = llvmir.NewRewriter(text)
	}
	for _, r := range all {
		if d.Entries[r.entry].Header == "" {
			r.edit, r.fault = editor.Edit(r.written, r.Result)
		} else {
			r.fault = diag.Errorf(diag.NotRewritten, "the signature is not rewritten, since it is in a header").Try("Give the header itself.")
		}
	}
	pending := slices.DeleteFunc(slices.Clone(all), func(r *Reordering) bool { return r.fault != nil })
	slices.SortStableFunc(pending, func(a, b *Reordering) int { return a.edit.Start - b.edit.Start })
	for len(pending) > 0 && ctx.Err() == nil {
		pending = d.readBack(ctx, text, pending)
	}
	for _, r := range all {
		if r.fault != nil { // only a warning here, since the order still stands
			warning := *diag.From(r.fault)
			warning.Severity, r.Notes = diag.Warning, append(r.Notes, &warning)
		}
	}
}

// readBack accepts the edit of each kernel that has the promised offsets in the new text: macros can make parameters mean something else
// in another order. It reads all edits at once, but for those that clash with an earlier one, as two instances of one template do.
func (d *Document) readBack(ctx context.Context, text string, sorted []*Reordering) (clashing []*Reordering) {
	var out strings.Builder
	newLines := map[*Reordering]int{}
	copied, addedLines := 0, 0
	for _, r := range sorted {
		if r.edit.Start < copied {
			clashing = append(clashing, r)
			continue
		}
		out.WriteString(text[copied:r.edit.Start] + r.edit.After)
		newLines[r], copied = d.Entries[r.entry].Line+addedLines, r.edit.End
		addedLines += strings.Count(r.edit.After, "\n") - strings.Count(text[r.edit.Start:r.edit.End], "\n")
	}
	options := d.Options.WithoutLaunch()
	options.Kind = d.Kind
	changed, err := openText(out.String()+text[copied:], options)
	if err != nil {
		changed = &Document{} // it confirms nothing
	}
	before, after := d.entriesByLine(), changed.entriesByLine()
	for r, line := range newLines {
		// A declaration in the old order has become an overload, and so an entry of its own. Hence the count from the line's end.
		was, is := before[d.Entries[r.entry].Line], after[line]
		at := len(is) - len(was) + slices.Index(was, r.entry)
		if at >= 0 && ctx.Err() == nil && changed.hasOffsets(is[at], r.Arguments) {
			r.symbol, r.Signature, r.Notes = changed.Entries[is[at]].Name, r.edit.Signature, append(r.Notes, r.edit.Notes...)
		} else {
			r.fault = diag.Errorf(diag.NotRewritten, "the signature is not rewritten, since its parameters do not mean the same in another order").
				Try("Put them in the new order yourself.")
		}
	}
	return clashing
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
