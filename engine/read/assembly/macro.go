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
	// callLine is the line of the outermost use of a macro, while that is expanded.
	callLine int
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

// macroDirective reports whether the statement is one that defines macros or steers expansions, and then follows it.
func (r *reader) macroDirective(s statement, src *source) bool {
	loops := []string{".rept", ".rep", ".irp", ".irpc"}
	switch s.keyword {
	case ".macro":
		r.defineMacro(s, src.body(s, []string{".macro"}, []string{".endm", ".endmacro"}))
	case ".purgem":
		r.purgeMacro(s.rest)
	case ".rept", ".rep":
		r.repeat(s, src.body(s, loops, []string{".endr"}))
	case ".irp", ".irpc":
		r.loopOver(s, src.body(s, loops, []string{".endr"}))
	case ".altmacro", ".noaltmacro":
		r.altMacro = s.keyword == ".altmacro"
	case ".exitm":
		r.exit()
	default:
		return false
	}
	return true
}

// useMacro reports whether the statement is the use of a macro, and then expands it.
func (r *reader) useMacro(s statement) bool {
	definitions := r.macros[s.word]
	for _, m := range definitions {
		m.used = true
		r.expanded += expansionCost * len(m.parameters)
		outerLine := r.callLine
		r.callLine = cmp.Or(outerLine, s.line)
		r.runExpansion(s, m.body, r.bind(m.parameters, s.rest), m.dependsOn)
		r.calls, r.callLine = r.calls+1, outerLine
	}
	return len(definitions) > 0
}

func (r *reader) defineMacro(s statement, body source) {
	name := leadingSymbol(s.rest)
	r.purgeMacro(name)
	if name != "" {
		r.macros[name] = append(r.macros[name], &macro{parameters: parseParameters(s.rest[len(name):]), body: body, dependsOn: r.branch().dependsOn})
	}
}

// purgeMacro forgets a macro, unless it is undecided whether the statement is assembled.
func (r *reader) purgeMacro(name string) {
	r.effects++
	if r.branch().dependsOn == "" {
		delete(r.macros, name)
	}
}

// body takes the lines up to the one that closes the block which start opens.
func (src *source) body(start statement, openers, closers []string) source {
	body := *src
	for depth := 1; ; {
		left := len(src.text)
		s, ok := src.next()
		switch keyword := s.withoutLabels().keyword; {
		case !ok:
			start.failUnclosed(closers[0])
		case slices.Contains(openers, keyword):
			depth++
		case slices.Contains(closers, keyword):
			depth--
		}
		if depth == 0 {
			return source{body.text[:len(body.text)-left], body.line}
		}
	}
}

func (r *reader) repeat(s statement, body source) {
	count := r.symbols.evaluate(s.rest)
	if !count.known() {
		// In a second pass, what the first has changed can open other branches.
		count.n = 2
	}
	for range count.n {
		before := r.effects
		r.runExpansion(s, body, nil, count.dependsOn)
		if r.effects == before {
			return
		}
	}
}

func (r *reader) loopOver(s statement, body source) {
	name, list := cutName(s.rest)
	if name == "" {
		s.fail(diag.Errorf(diag.Syntax, "`%s` names no parameter", s.word))
	}
	items := slices.Values(splitArguments(list, false))
	if s.keyword == ".irpc" {
		items = strings.SplitSeq(unquote(list), "")
	}
	for item := range items {
		r.runExpansion(s, body, map[string]string{name: item}, "")
	}
}

func (r *reader) runExpansion(at statement, body source, arguments map[string]string, dependsOn string) {
	dependsOn = cmp.Or(dependsOn, r.branch().dependsOn)
	if dependsOn != "" && r.depth >= assemblerNesting {
		return // a recursion whose end is undecided has ended by now in any build that succeeds
	}
	r.expanded += expansionCost + len(at.rest) + len(body.text)
	if arguments != nil {
		body.text = r.substitute(body.text, arguments)
	}
	if r.expanded > maxExpansion || r.depth >= maxNesting {
		at.fail(diag.Errorf(diag.TooLarge, "macros and loops expand past the limit of %d MiB or %d levels", maxExpansion>>20, maxNesting).
			Try("Define the symbols that end the recursion, or assemble the file and give the object."))
	}
	outerBase := r.base
	r.base = len(r.branches)
	r.branches = append(r.branches, branch{dependsOn: dependsOn})
	r.depth++
	r.run(body)
	r.depth--
	r.branches, r.base, r.exiting = r.branches[:r.base], outerBase, false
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
		name, escaped := strings.CutPrefix(body, `\`)
		end := len(body) - len(name)
		name = name[:symbolLength(name)]
		end += len(name)
		argument, isParameter := arguments[name]
		switch {
		case strings.HasPrefix(body, `\()`):
			end = 3
		case strings.HasPrefix(body, `\@`):
			end = 2
			out.WriteString(strconv.Itoa(r.calls))
		case isParameter && (escaped || r.altMacro):
			r.expanded += len(argument)
			out.WriteString(argument)
			if r.altMacro && strings.HasPrefix(body[end:], "&") { // it only ends the name
				end++
			}
		default:
			end = max(end, 1)
			out.WriteString(body[:end])
		}
		body = body[end:]
	}
	return out.String()
}
