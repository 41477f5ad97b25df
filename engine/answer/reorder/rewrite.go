package reorder

import (
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/read/llvmir"
)

// Rewritten is an input with one kernel's parameters in a new order.
type Rewritten struct {
	// Before is the input with numbered parameters named, as they are in After, so that the two can be matched.
	Before, After string
	Signature     string
	Notes         []*diag.Diagnostic
}

// RewriteIR puts a function's parameters in the result's order, in the text that it was read from.
func RewriteIR(text string, f *kernel.Function, result *Result) (*Rewritten, error) {
	list, err := findList(text, f, ";")
	if err != nil {
		return nil, err
	}
	w, err := llvmir.NewRewriter(text, f)
	if err != nil {
		return nil, err
	}
	write := func(order []int, marked int) (whole, signature string) {
		// Hidden arguments that an earlier pass appended stay at the end.
		order = append(order[:len(order):len(order)], identity(len(f.Params))[len(order):]...)
		head := list.spell(func(position int) string { return w.Param(order[position], position < marked) })
		end, following := w.Rest(list.end, order)
		return text[:list.start] + head + end + following, strings.TrimSpace(head + end)
	}
	rewritten := &Rewritten{Before: text, Notes: list.notes()}
	rewritten.After, rewritten.Signature = write(result.Order, result.Marked)
	if w.Renames() {
		rewritten.Before, _ = write(nil, 0)
		rewritten.Notes = append(rewritten.Notes, diag.Notef("parameters_named",
			"Numbered parameters cannot change places, so they are named after their old positions, in the body too."))
	}
	return rewritten, nil
}

// RewriteSource is RewriteIR for HIP and OpenCL. It leaves other declarations and the launches as they are.
func RewriteSource(text string, f *kernel.Function, result *Result) (*Rewritten, error) {
	list, err := findList(text, f, "//")
	if err != nil {
		return nil, err
	}
	head := list.spell(func(position int) string {
		param := f.Params[result.Order[position]]
		return text[param.Start:param.End]
	})
	notes := list.notes()
	if result.Moves > 0 && slices.ContainsFunc(f.Params, func(p kernel.Param) bool { return strings.Contains(text[p.Start:p.End], "=") }) {
		notes = append(notes, diag.Warnf("default_argument", "A parameter has a default value, which C++ allows only at the end of the list.").
			Try("Pin it, or drop the default."))
	}
	return &Rewritten{Before: text, After: text[:list.start] + head + text[list.end:], Signature: strings.TrimSpace(head), Notes: notes}, nil
}

// paramList is a signature with its parameters cut out.
type paramList struct {
	// start is where the line of the kernel's name begins, and end is just after the closing parenthesis.
	start, end int
	// around has the text before each parameter, and after the last.
	around     []string
	hadComment bool
}

func findList(text string, f *kernel.Function, lineComment string) (*paramList, error) {
	refusal := diag.Errorf("not_rewritten", "the signature is not rewritten, since macros or directives shape its parameter list").
		Try("Put the parameters in the new order yourself.")
	list, at := &paramList{}, 0
	for range f.Span.Line - 1 {
		list.start += strings.IndexByte(text[list.start:], '\n') + 1
	}
	for i, param := range f.Params {
		if param.Start < max(at, list.start) || param.End <= param.Start {
			return nil, refusal
		}
		if i == 0 {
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
	return []*diag.Diagnostic{diag.Notef("comments_dropped", "Comments between the parameters are left out.")}
}
