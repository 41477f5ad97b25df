package reorder

import (
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/read/lex"
	"kernmap/engine/read/llvmir"
)

// Editor puts kernels' parameters in a new order, in the text that they were read from.
type Editor struct {
	text       string
	lineStarts lex.LineStarts
	// ir is nil for HIP and OpenCL.
	ir *llvmir.Rewriter
}

// Edit replaces the text from Start to End.
type Edit struct {
	Start, End int
	// After has the new order. Before has the old one with numbered parameters named, as in After, so that the two can be matched.
	Before, After string
	Signature     string
	Notes         []*diag.Diagnostic
}

// NewEditor indexes the text once, so that an Edit costs no more than its kernel.
func NewEditor(text string, isIR bool) *Editor {
	e := &Editor{text: text, lineStarts: lex.IndexLines(text)}
	if isIR {
		e.ir = llvmir.NewRewriter(text)
	}
	return e
}

// Edit gives the function the result's order. It leaves other declarations and the launches as they are.
func (e *Editor) Edit(f *kernel.Function, result *Result) (*Edit, error) {
	if e.ir == nil {
		return e.editSource(f, result)
	}
	list, err := e.findList(f, ";")
	if err != nil {
		return nil, err
	}
	if err := e.ir.Choose(f); err != nil {
		return nil, err
	}
	edit := &Edit{Start: list.start, Notes: list.notes()}
	write := func(order []int, marked int) (whole, signature string) {
		// Hidden arguments that an earlier pass appended stay at the end.
		order = slices.Concat(order, identity(len(f.Params))[len(order):])
		head := list.spell(func(position int) string { return e.ir.Param(order[position], position < marked) })
		rest, body, end := e.ir.Rest(list.end, order)
		edit.End = end
		return head + rest + body, strings.TrimSpace(head + rest)
	}
	edit.After, edit.Signature = write(result.Order, result.Marked)
	edit.Before = e.text[edit.Start:edit.End]
	if e.ir.Renames() {
		edit.Before, _ = write(nil, 0)
		edit.Notes = append(edit.Notes, diag.Notef(diag.ParametersNamed,
			"Numbered parameters cannot change places, so they are named after their old positions, in the body too."))
	}
	return edit, nil
}

func (e *Editor) editSource(f *kernel.Function, result *Result) (*Edit, error) {
	list, err := e.findList(f, "//")
	if err != nil {
		return nil, err
	}
	head := list.spell(func(position int) string {
		param := f.Params[result.Order[position]]
		return e.text[param.Start:param.End]
	})
	notes := list.notes()
	if result.Moves > 0 && slices.ContainsFunc(f.Params, func(p kernel.Param) bool { return strings.Contains(e.text[p.Start:p.End], "=") }) {
		notes = append(notes, diag.Warnf(diag.DefaultArgument, "A parameter has a default value, which C++ allows only at the end of the list.").
			Try("Pin it, or drop the default."))
	}
	return &Edit{Start: list.start, End: list.end, Before: e.text[list.start:list.end], After: head, Signature: strings.TrimSpace(head), Notes: notes}, nil
}

// paramList is a signature with its parameters cut out.
type paramList struct {
	// start is where the line of the kernel's name begins, and end is just after the closing parenthesis.
	start, end int
	// around has the text before each parameter, and after the last.
	around     []string
	hadComment bool
}

func (e *Editor) findList(f *kernel.Function, lineComment string) (*paramList, error) {
	refusal := diag.Errorf(diag.NotRewritten, "the signature is not rewritten, since macros or directives shape its parameter list").
		Try("Put the parameters in the new order yourself.")
	if f.Span.Line < 1 || f.Span.Line > len(e.lineStarts) {
		return nil, refusal
	}
	text, list, at := e.text, &paramList{start: e.lineStarts.Start(f.Span.Line)}, 0
	for i, param := range f.Params {
		if param.Start < max(at, list.start) || param.End <= param.Start {
			return nil, refusal
		}
		if i == 0 {
			list.start += statementStart(text[list.start:param.Start])
			list.around = append(list.around, text[list.start:param.Start])
		} else if gap, end := list.skip(text[:param.Start], at, ',', lineComment); end == param.Start {
			list.around = append(list.around, gap)
		} else {
			return nil, refusal
		}
		at = param.End
	}
	gap, end := list.skip(text, at, ')', lineComment)
	if end < 0 {
		return nil, refusal
	}
	list.around, list.end = append(list.around, gap), end
	return list, nil
}

// statementStart skips what else stands before a signature on its line, such as another kernel.
func statementStart(upToFirstParam string) int {
	parenthesis := max(0, strings.LastIndexByte(upToFirstParam, '('))
	return strings.LastIndexAny(upToFirstParam[:parenthesis], "};") + 1
}

// skip steps over one punctuation mark amid blanks and comments, stopping at once after a parenthesis.
// It gives that text without the comments, which would end up beside the wrong parameter, and its end or -1.
func (list *paramList) skip(text string, at int, mark byte, lineComment string) (gap string, end int) {
	found := false
	for at < len(text) && (!found || mark != ')') {
		rest, length := text[at:], 1
		switch {
		case strings.HasPrefix(rest, lineComment):
			gap, length, list.hadComment = strings.TrimRight(gap, " \t"), strings.IndexByte(rest, '\n'), true
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			gap, length, list.hadComment = strings.TrimRight(gap, " \t"), strings.Index(rest[2:], "*/")+4, true
			gap += strings.Repeat("\n", strings.Count(rest[:length], "\n")) // so that what follows keeps its line
		case rest[0] == mark && !found:
			gap, found = gap+rest[:1], true
		case rest[0] <= ' ':
			length = len(rest) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return r <= ' ' }))
			gap += rest[:length]
		default:
			length = -1
		}
		if length < 0 {
			return "", -1
		}
		at += length
	}
	if !found {
		return "", -1
	}
	return gap, at
}

func (list *paramList) spell(param func(position int) string) string {
	var out strings.Builder
	for position, before := range list.around[:len(list.around)-1] {
		out.WriteString(before + param(position))
	}
	return out.String() + list.around[len(list.around)-1]
}

func (list *paramList) notes() []*diag.Diagnostic {
	if !list.hadComment {
		return nil
	}
	return []*diag.Diagnostic{diag.Notef(diag.CommentsDropped, "Comments between the parameters are left out.")}
}
