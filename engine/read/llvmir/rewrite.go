package llvmir

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
)

// Rewriter edits a function's text for a new order of its parameters. Numbered
// parameters must rise, so it gives them names, in the signature and in the body.
type Rewriter struct {
	*reader
	// functions has each function, with its module, by the place of its name.
	functions map[diag.Span]functionIn

	chosen *function
	// names maps a numbered parameter, such as "%0", to its new name.
	names map[string]string
	// entry is the number that an unlabelled entry block has while the parameters keep theirs.
	entry int
}

type functionIn struct {
	function *function
	module   *module
}

// NewRewriter takes the text that the functions were read from.
func NewRewriter(text string) *Rewriter {
	r, _ := scan(text) // Read has accepted it
	w := &Rewriter{reader: r, functions: map[diag.Span]functionIn{}}
	for _, m := range r.done {
		for _, f := range m.functions {
			w.functions[f.Span] = functionIn{f, m}
		}
	}
	return w
}

// ParameterList finds the parameters of the function whose name is at a place, from the first's start to the last's end.
// Without any, both are the offset after the opening parenthesis.
func ParameterList(text string, name diag.Span) (start, end int, found bool) {
	switch f := NewRewriter(text).functions[name].function; {
	case f == nil:
		return 0, 0, false
	case len(f.Params) == 0:
		return f.listStart, f.listStart, true
	default:
		return f.Params[0].Start, f.Params[len(f.Params)-1].End, true
	}
}

// Choose makes f the function that Param and Rest speak of.
func (w *Rewriter) Choose(f *kernel.Function) error {
	found, isKnown := w.functions[f.Span]
	if !isKnown {
		return diag.Errorf(diag.NotRewritten, "the signature is not rewritten, since it is not found in the text")
	}
	w.chosen, w.module, w.names = found.function, found.module, map[string]string{}
	taken := map[string]bool{}
	for w.seek(f.Params[0].Start); w.tok.start < max(w.chosen.signatureEnd, w.chosen.body.end); {
		taken[strings.Trim(w.next().text, `%"`)] = true
	}
	for i, param := range f.Params {
		if param.Name != "" {
			continue
		}
		number, name := strconv.Itoa(param.Number), layout.ArgumentID(i)
		if w.module.types[number] != nil {
			return diag.Errorf(diag.NotRewritten, "`%%%s` is both a parameter and a type, so it cannot be renamed", number).
				Try("Name the parameters first, for instance with `opt -passes=instnamer`.")
		}
		for taken[name] {
			name += "_"
		}
		w.names["%"+number], w.entry = "%"+name, param.Number+1
	}
	return nil
}

// Renames reports whether any parameter gets a name.
func (w *Rewriter) Renames() bool { return len(w.names) > 0 }

// Param spells parameter i with a name, and with inreg if that is asked for.
func (w *Rewriter) Param(i int, inReg bool) string {
	param := &w.chosen.Params[i]
	declaration, name := w.src[param.Start:param.End], ""
	for w.seek(param.Start); w.tok.start < param.End; w.next() {
		if w.tok.kind == local && w.tok.end() == param.End && w.tok.start > param.Start {
			declaration, name = w.src[param.Start:w.previousEnd], w.tok.text
		}
	}
	if param.Name == "" {
		name = w.names["%"+strconv.Itoa(param.Number)]
	}
	if inReg && !param.Has(kernel.InReg) {
		declaration += " inreg"
	}
	return declaration + " " + name
}

// Rest rewrites the text from just after the parameter list, as the end of the signature and what changes of the body, up to the offset end.
// The lists of OpenCL metadata, which other kernels may share, are written out in place in the new order.
func (w *Rewriter) Rest(from int, order []int) (signature, body string, end int) {
	var out strings.Builder
	copied := from
	replace := func(start, end int, text string) {
		out.WriteString(w.src[copied:start] + text)
		copied = end
	}
	f := w.chosen
	for _, a := range f.attachments {
		list, _ := w.tuple(a.start, len(order)+1)
		isPerParameter := strings.HasPrefix(a.name, "!kernel_arg_") && len(list) == len(order)
		if !isPerParameter || a.start < from || slices.IsSorted(order) {
			continue
		}
		permuted := make([]string, len(order))
		for position, i := range order {
			permuted[position] = w.src[list[i].from:list[i].end()]
		}
		replace(a.start, a.end, "!{"+strings.Join(permuted, ", ")+"}")
	}
	replace(f.signatureEnd, f.signatureEnd, "")
	signature = out.String()
	out.Reset()

	if f.body.start == 0 || !w.Renames() {
		return signature, "", copied
	}
	if w.entryBlock(&f.body) == 0 {
		replace(f.body.start, f.body.start, "\n"+strconv.Itoa(w.entry)+":")
	}
	for w.seek(f.body.start); w.tok.start < f.body.end; w.next() {
		if name := w.names[w.tok.text]; name != "" {
			replace(w.tok.start, w.tok.end(), name)
		}
	}
	return signature, out.String(), copied
}
