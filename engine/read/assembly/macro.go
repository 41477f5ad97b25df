package assembly

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
)

// expander is the state of macros and loops.
type expander struct {
	// macros has several definitions of a name where undecided conditions choose between them.
	macros   map[string][]*macro
	altMacro bool
	// calls is the value of \@.
	calls           int
	depth, expanded int
	// base is the index of the innermost expansion's branch.
	base int
	// effects counts what the statements have changed, so that a loop of instructions is read once.
	effects int
	// exiting says that .exitm is leaving an expansion.
	exiting bool
}

type macro struct {
	parameters []parameter
	body       source
	dependsOn  string
	used       bool
}

// expand handles the statement if it defines or uses a macro, or opens a loop.
func (r *reader) expand(s statement, src *source) (bool, error) {
	switch s.word {
	case ".macro":
		return true, r.defineMacro(s, src)
	case ".rept", ".rep", ".irp", ".irpc":
		return true, r.loop(s, src)
	case ".altmacro", ".noaltmacro":
		r.altMacro = s.word == ".altmacro"
	case ".exitm":
		r.exit()
	default:
		definitions := r.macros[s.word]
		if c := r.code; c != nil && c.callLine == 0 && len(definitions) > 0 {
			c.callLine = s.line
			defer func() { c.callLine = 0 }()
		}
		for _, m := range definitions {
			m.used = true
			r.expanded += expansionCost * len(m.parameters)
			if err := r.runExpansion(s, m.body, r.bind(m.parameters, s.rest), m.dependsOn); err != nil {
				return true, err
			}
			r.calls++
		}
		return len(definitions) > 0, nil
	}
	return true, nil
}

func (r *reader) defineMacro(s statement, src *source) error {
	body, err := src.body(s, []string{".macro"}, []string{".endm", ".endmacro"})
	if err != nil {
		return err
	}
	if r.macros == nil {
		r.macros = map[string][]*macro{}
	}
	name := leadingSymbol(s.rest)
	m := &macro{parameters: parseParameters(s.rest[len(name):]), body: body, dependsOn: r.branch().dependsOn}
	if m.dependsOn == "" {
		delete(r.macros, name)
	}
	if name != "" {
		r.macros[name] = append(r.macros[name], m)
	}
	r.effects++
	return nil
}

// body takes the lines up to the one that closes the block which start opens.
func (src *source) body(start statement, openers, closers []string) (source, error) {
	body := *src
	for depth := 1; ; {
		left := len(src.text)
		s, ok := src.next()
		switch word := s.withoutLabels().word; {
		case !ok:
			return body, cutShort(start, closers[0])
		case slices.Contains(openers, word):
			depth++
		case slices.Contains(closers, word):
			depth--
			if depth == 0 {
				body.text = body.text[:len(body.text)-left]
				return body, nil
			}
		}
	}
}

func (r *reader) loop(s statement, src *source) error {
	body, err := src.body(s, []string{".rept", ".rep", ".irp", ".irpc"}, []string{".endr"})
	if err != nil {
		return err
	}
	if s.word == ".irp" || s.word == ".irpc" {
		return r.loopOver(s, body)
	}
	count := r.symbols.evaluate(s.rest)
	if !count.known() {
		// In a second pass, what the first has changed can open other branches.
		count.n = 2
	}
	for range count.n {
		before := r.effects
		if err := r.runExpansion(s, body, nil, count.dependsOn); err != nil || r.effects == before {
			return err
		}
	}
	return nil
}

func (r *reader) loopOver(s statement, body source) error {
	name := leadingSymbol(s.rest)
	list := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(s.rest[len(name):]), ","))
	items := slices.Values(splitArguments(list))
	if s.word == ".irpc" {
		items = strings.SplitSeq(unquote(list), "")
	}
	for item := range items {
		if err := r.runExpansion(s, body, map[string]string{name: item}, ""); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) runExpansion(at statement, body source, arguments map[string]string, dependsOn string) error {
	r.expanded += expansionCost + len(at.rest) + len(body.text)
	if arguments != nil {
		body.text = r.substitute(body.text, arguments)
	}
	if r.expanded > maxExpansion || r.depth >= maxNesting {
		return diag.Errorf(diag.TooLarge, "macros and loops expand past the limit of %d MiB or %d levels", maxExpansion>>20, maxNesting).
			At(at.span()).Try("Define the symbols that end the recursion, or assemble the file and give the object.")
	}
	outerBase := r.base
	r.base = len(r.branches)
	r.branches = append(r.branches, branch{dependsOn: cmp.Or(dependsOn, r.branch().dependsOn)})
	r.depth++
	err := r.run(body)
	r.depth--
	r.branches, r.base, r.exiting = r.branches[:r.base], outerBase, false
	return err
}

// exit leaves the expansion. Under an undecided condition, the rest of it is undecided.
func (r *reader) exit() {
	if r.depth == 0 {
		return
	}
	cause := r.undecidedSince(r.base)
	r.exiting = cause == ""
	for i := len(r.branches) - 1; cause != "" && i >= r.base && !r.branches[i].mayHaveExited; i-- {
		b := &r.branches[i]
		b.dependsOn, b.undecidedAt, b.mayHaveExited = cause, i, true
	}
}

// substitute puts the arguments in place of \name, and under .altmacro in place of name.
func (r *reader) substitute(body string, arguments map[string]string) string {
	var out strings.Builder
	for body != "" && r.expanded <= maxExpansion {
		escaped := body[0] == '\\'
		end := int(truth(escaped))
		for end < len(body) && isSymbolByte(body[end]) {
			end++
		}
		argument, isParameter := arguments[body[truth(escaped):end]]
		switch {
		case strings.HasPrefix(body, `\()`):
			end = 3
		case strings.HasPrefix(body, `\@`):
			end = 2
			out.WriteString(strconv.Itoa(r.calls))
		case end > 0 && isParameter && (escaped || r.altMacro):
			r.expanded += len(argument)
			out.WriteString(argument)
		default:
			end = max(end, 1)
			out.WriteString(body[:end])
		}
		body = body[end:]
	}
	return out.String()
}
