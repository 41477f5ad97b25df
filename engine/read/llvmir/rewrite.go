package llvmir

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
)

// Rewriter edits a function's text for a new order of its parameters. Numbered
// parameters must rise, so it gives them names, in the signature and in the body.
type Rewriter struct {
	scanner
	function *kernel.Function
	// names maps a numbered parameter, such as "%0", to its new name.
	names map[string]string
	// entry is the number that an unlabelled entry block has while the parameters keep theirs.
	entry int

	// These index the whole text, and are made when first needed. taken has the names that a parameter could clash with.
	taken, types map[string]bool
	definitions  map[string][]int
}

// NewRewriter takes the text that the functions were read from.
func NewRewriter(text string) *Rewriter { return &Rewriter{scanner: newScanner(text)} }

func (w *Rewriter) indexNames() {
	w.taken, w.types = map[string]bool{}, map[string]bool{}
	for w.seek(0); w.tok.kind != endOfText; {
		t := w.next()
		if name := strings.Trim(t.text, `%"`); strings.HasPrefix(name, "arg") {
			w.taken[name] = true
		}
		if t.kind == local && w.accept("=") && w.tok.text == "type" {
			w.types[t.text] = true
		}
	}
}

// Choose makes f the function that Param and Rest speak of.
func (w *Rewriter) Choose(f *kernel.Function) error {
	w.function, w.names = f, map[string]string{}
	for i, param := range f.Params {
		if param.Name != "" {
			continue
		}
		if w.taken == nil {
			w.indexNames()
		}
		number, name := "%"+strconv.Itoa(param.Number), layout.ArgumentID(i)
		if w.types[number] {
			return diag.Errorf(diag.NotRewritten, "`%s` is both a parameter and a type, so it cannot be renamed", number).
				Try("Name the parameters first, for instance with `opt -passes=instnamer`.")
		}
		for w.taken[name] {
			name += "_"
		}
		w.names[number], w.entry = "%"+name, param.Number+1
	}
	return nil
}

// Renames reports whether any parameter gets a name.
func (w *Rewriter) Renames() bool { return len(w.names) > 0 }

// definition finds the line "!N = ...", and gives the offset after the equals sign.
// A text may hold several modules, so the first one after the function is preferred.
func (w *Rewriter) definition(name string) (at int, ok bool) {
	if w.definitions == nil {
		w.indexDefinitions()
	}
	all := w.definitions[name]
	if len(all) == 0 {
		return 0, false
	}
	return all[min(sort.SearchInts(all, w.function.Params[0].Start), len(all)-1)], true
}

func (w *Rewriter) indexDefinitions() {
	w.definitions = map[string][]int{}
	start := 0
	for line := range strings.Lines(w.src) {
		if name, _, found := strings.Cut(line, "="); found && strings.HasPrefix(strings.TrimSpace(name), "!") {
			key := strings.TrimSpace(name)
			w.definitions[key] = append(w.definitions[key], start+len(name)+1)
		}
		start += len(line)
	}
}

// Param spells parameter i with a name, and with inreg if that is asked for.
func (w *Rewriter) Param(i int, inReg bool) string {
	param := &w.function.Params[i]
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
	inFunction := func() bool { return w.tok.kind != endOfText && (!w.startsLine() || !w.startsEntity(w.tok.start)) }
	for w.seek(from); inFunction() && w.tok.text != "{"; {
		t := w.next()
		if t.kind != metadata {
			continue
		}
		if !strings.HasPrefix(t.text, "!kernel_arg_") {
			if t.text == "!" {
				w.operands()
			}
			continue
		}
		start := w.tok.start
		if list := w.list(); len(list) == len(order) && !slices.IsSorted(order) {
			permuted := make([]string, len(order))
			for position, i := range order {
				permuted[position] = list[i]
			}
			replace(start, w.previousEnd, "!{"+strings.Join(permuted, ", ")+"}")
		}
	}
	replace(w.previousEnd, w.previousEnd, "")
	signature = out.String()
	out.Reset()

	if w.accept("{") && w.Renames() {
		if w.byteAt(w.tok.end()) != ':' {
			replace(w.previousEnd, w.previousEnd, "\n"+strconv.Itoa(w.entry)+":")
		}
		for depth := 1; depth > 0 && inFunction(); {
			switch t := w.next(); {
			case t.text == "{":
				depth++
			case t.text == "}":
				depth--
			case t.kind == local && w.names[t.text] != "":
				replace(t.start, t.end(), w.names[t.text])
			}
		}
	}
	return signature, out.String(), copied
}

// list consumes a node, written in place or referred to, and gives the text of its operands.
func (w *Rewriter) list() []string {
	node := w.next()
	if node.text == "!" {
		return w.operands()
	}
	if node.kind != metadata {
		return nil
	}
	defer w.seek(node.end())
	at, ok := w.definition(node.text)
	if !ok {
		return nil
	}
	w.seek(at)
	w.accept("distinct")
	w.accept("!")
	return w.operands()
}

// operands consumes "{ ... }" if that comes next.
func (w *Rewriter) operands() (list []string) {
	if !w.accept("{") {
		return nil
	}
	for start, depth := w.tok.start, 1; depth > 0 && w.tok.kind != endOfText; {
		t := w.next()
		switch t.text {
		case "{", "(":
			depth++
		case "}", ")":
			depth--
		}
		if depth == 0 || depth == 1 && t.text == "," {
			list, start = append(list, strings.TrimSpace(w.src[start:t.start])), w.tok.start
		}
	}
	return list
}
