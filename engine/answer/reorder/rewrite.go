package reorder

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/read/lex"
	"kernmap/engine/read/llvmir"
)

// Edit replaces the text from Start to End.
type Edit struct {
	Start, End int
	// After has the new order. Before has the old one with numbered parameters named, as in After, so that the two can be matched.
	Before, After string
	Signature     string
	Notes         []*diag.Diagnostic
}

// Editor puts kernels' parameters in a new order, in the text that they were read from.
type Editor struct {
	Text  string
	Lines lex.LineStarts
	// IR is nil for HIP and OpenCL.
	IR *llvmir.Rewriter
}

// Edit gives a function the result's order. It leaves other declarations and the launches as they are.
func (e Editor) Edit(f *kernel.Function, r *Result) (*Edit, error) {
	text, ir := e.Text, e.IR
	edit, around := e.cutParams(f)
	if edit == nil {
		return nil, diag.Errorf(diag.NotRewritten, "the signature is not rewritten, since macros or directives shape its parameter list").
			Try("Put the parameters in the new order yourself.")
	}
	spell := func(order []int, param func(i, position int) string) string {
		parts := slices.Clone(around)
		for position, i := range order {
			parts[position] += param(i, position)
		}
		return strings.Join(parts, "")
	}
	if ir == nil {
		written := func(i, _ int) string { return text[f.Params[i].Start:f.Params[i].End] }
		edit.Before, edit.After = text[edit.Start:edit.End], spell(r.Order, written)
		edit.Signature = strings.TrimSpace(edit.After)
		if r.Moves > 0 && slices.ContainsFunc(r.Order, func(i int) bool { return strings.Contains(written(i, 0), "=") }) {
			edit.Notes = append(edit.Notes, diag.Warnf(diag.DefaultArgument, "A parameter has a default value, which C++ allows only at the end of the list.").
				Try("Pin it, or drop the default."))
		}
		return edit, nil
	}

	if err := ir.Choose(f); err != nil {
		return nil, err
	}
	listEnd := edit.End
	write := func(order []int, marked int) (whole, signature string) {
		// Hidden arguments that an earlier pass appended stay at the end.
		order = slices.Concat(order, identity(len(f.Params))[len(order):])
		head := spell(order, func(i, position int) string { return ir.Param(i, position < marked) })
		rest, body, end := ir.Rest(listEnd, order)
		edit.End = end
		return head + rest + body, strings.TrimSpace(head + rest)
	}
	edit.After, edit.Signature = write(r.Order, r.Marked)
	edit.Before = text[edit.Start:edit.End]
	if ir.Renames() {
		edit.Before, _ = write(nil, 0)
		edit.Notes = append(edit.Notes, diag.Notef(diag.ParametersNamed,
			"Numbered parameters cannot change places, so they are named after their old positions, in the body too."))
	}
	return edit, nil
}

// comment matches one of IR or of C, with the blanks before it.
const comment = `[ \t]*(?:(?://|;).*\n|/\*(?:[^*]|\*+[^*/])*\*+/)`

var (
	comments = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(comment) })
	closing  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\s|` + comment + `)*\)`) })
)

// cutParams starts the edit of a signature, up to its closing parenthesis. around has the text before each parameter and after the last,
// without the comments, which would end up beside the wrong one. The edit is nil where more than commas and comments part them.
func (e Editor) cutParams(f *kernel.Function) (edit *Edit, around []string) {
	if f.Span.Line < 1 || f.Span.Line > len(e.Lines) {
		return nil, nil
	}
	text, edit := e.Text, &Edit{End: e.Lines.Start(f.Span.Line)}
	for i, param := range f.Params {
		if param.Start < edit.End || param.End <= param.Start {
			return nil, nil
		}
		if i == 0 {
			// The signature starts on the line of its name, after what else stands there, such as another kernel.
			head := text[edit.End:param.Start]
			edit.End += strings.LastIndexAny(head[:max(0, strings.LastIndexByte(head, '('))], "};") + 1
			edit.Start = edit.End
		}
		around, edit.End = append(around, text[edit.End:param.Start]), param.End
	}
	tail := closing().FindString(text[edit.End:])
	around, edit.End = append(around, tail), edit.End+len(tail)
	for i := 1; i < len(around); i++ {
		// Line breaks stay, so that what follows keeps its line.
		gap := comments().ReplaceAllStringFunc(around[i], func(c string) string { return strings.Repeat("\n", strings.Count(c, "\n")) })
		if gap != around[i] {
			around[i], edit.Notes = gap, []*diag.Diagnostic{diag.Notef(diag.CommentsDropped, "Comments between the parameters are left out.")}
		}
		if mark := strings.TrimSpace(gap); mark != "," && mark != ")" {
			return nil, nil
		}
	}
	return edit, around
}
