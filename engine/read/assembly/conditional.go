package assembly

import (
	"cmp"
	"strings"
)

// branch is the arm of an .if that is being read.
type branch struct {
	skipped bool
	// dependsOn is set where the text does not decide whether the arm is assembled. It is then
	// read all the same, and what it sets depends on this too.
	dependsOn string
	// settled says that no later arm can be taken.
	settled bool
	// undecided is what an earlier arm's condition depended on.
	undecided string
	// undecidedAt is the index of the innermost branch, this one included, that is undecided itself.
	undecidedAt int
	// opened is false for the text itself and for an expansion, which no .endif closes.
	opened bool
	// mayHaveExited says that an undecided .exitm lies behind.
	mayHaveExited bool
}

func (r *reader) branch() *branch { return &r.branches[len(r.branches)-1] }

// undecidedSince gives what the statement depends on through the branches after the first n.
func (r *reader) undecidedSince(n int) string {
	if b := r.branch(); b.undecidedAt >= n {
		return b.dependsOn
	}
	return ""
}

// conditional follows .if and its kin, and reports whether the statement was one of them.
func (r *reader) conditional(s statement) bool {
	if len(s.word) < 3 || s.word[0] != '.' && s.word[0] != '#' || strings.HasPrefix(s.rest, ":") || strings.HasPrefix(s.rest, "=") {
		return false
	}
	switch name := s.word[1:]; {
	case strings.HasPrefix(name, "if"):
		r.branches = append(r.branches, branch{opened: true, settled: r.branch().skipped})
		r.enterArm(r.condition(s))
	case !r.branch().opened:
		return false
	case name == "elseif" || name == "elif":
		r.enterArm(r.condition(s))
	case name == "else":
		r.enterArm(value{n: 1})
	case name == "endif":
		r.branches = r.branches[:len(r.branches)-1]
	default:
		return false
	}
	return true
}

func (r *reader) enterArm(condition value) {
	b, outer := r.branch(), r.branches[len(r.branches)-2]
	b.skipped = b.settled || condition.known() && condition.n == 0
	b.settled = b.settled || condition.known() && condition.n != 0
	b.undecided = cmp.Or(b.undecided, condition.dependsOn)
	b.dependsOn, b.undecidedAt = outer.dependsOn, outer.undecidedAt
	if b.undecided != "" {
		b.dependsOn, b.undecidedAt = b.undecided, len(r.branches)-1
	}
}

func (r *reader) condition(s statement) value {
	test := s.word[1:]
	switch test {
	case "ifdef", "ifndef", "ifnotdef":
		// A symbol that the text does not define may come from an include or the command line.
		if found := r.symbols[s.rest]; found == nil || !found.defined {
			return value{dependsOn: cmp.Or(s.rest, s.word)}
		}
		return value{n: truth(test == "ifdef")}
	case "ifb", "ifnb":
		return value{n: truth((s.rest == "") == (test == "ifb"))}
	case "ifc", "ifnc", "ifeqs", "ifnes":
		a, b, _ := strings.Cut(s.rest, ",")
		return value{n: truth((strings.TrimSpace(a) == strings.TrimSpace(b)) == (test[2] != 'n'))}
	}
	operator := comparisonWithZero(test)
	// C's operators bind differently, so the preprocessor's #if is followed only for a plain value.
	if operator == "" || s.word[0] == '#' && leadingSymbol(s.rest) != s.rest {
		return value{dependsOn: cmp.Or(s.rest, s.word)}
	}
	operand := r.symbols.evaluate(s.rest)
	return value{n: apply(operator, operand.n, 0), dependsOn: operand.dependsOn}
}

func comparisonWithZero(test string) string {
	switch test {
	case "if", "ifne", "elseif", "elif":
		return "!="
	case "ifeq":
		return "=="
	case "ifgt":
		return ">"
	case "ifge":
		return ">="
	case "iflt":
		return "<"
	case "ifle":
		return "<="
	}
	return ""
}
