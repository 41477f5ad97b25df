package assembly

import (
	"cmp"
	"strings"

	"kernmap/engine/diag"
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
	if s.keyword == "" || s.definesSymbol() {
		return false
	}
	switch s.keyword[1:] {
	case "if", "ifne", "ifeq", "ifgt", "ifge", "iflt", "ifle", "ifdef", "ifndef", "ifnotdef", "ifb", "ifnb", "ifc", "ifnc", "ifeqs", "ifnes":
		if len(r.branches) > maxBranches {
			s.fail(diag.Errorf(diag.TooLarge, "conditionals nest past the limit of %d levels", maxBranches))
		}
		r.branches = append(r.branches, branch{opened: true, settled: r.branch().skipped})
	case "elseif", "elif", "else", "endif":
		if !r.branch().opened {
			return false
		}
	default:
		return false
	}
	if s.keyword[1:] == "endif" {
		r.branches = r.branches[:len(r.branches)-1]
	} else {
		r.enterArm(r.condition(s))
	}
	return true
}

func (r *reader) enterArm(condition value) {
	b, outer := r.branch(), r.branches[len(r.branches)-2]
	b.skipped = b.settled || condition == value{}
	b.settled = b.settled || condition.known() && condition.n != 0
	b.undecided = cmp.Or(b.undecided, condition.dependsOn)
	b.dependsOn, b.undecidedAt = outer.dependsOn, outer.undecidedAt
	if b.undecided != "" {
		b.dependsOn, b.undecidedAt = b.undecided, len(r.branches)-1
	}
}

func (r *reader) condition(s statement) value {
	undecided := value{dependsOn: cmp.Or(s.rest, s.word)}
	test := s.keyword[1:]
	switch test {
	case "else":
		return value{n: 1}
	case "ifdef", "ifndef", "ifnotdef":
		// A symbol that the text does not define may come from an include or the command line.
		if found := r.symbols[s.rest]; found != nil && (found.defined || found.absent) {
			return value{n: truth(found.defined == (test == "ifdef"))}
		}
		return undecided
	case "ifb", "ifnb":
		return value{n: truth((s.rest == "") == (test == "ifb"))}
	case "ifc", "ifnc", "ifeqs", "ifnes":
		first := leadingSymbol(s.rest) // a string may hold a comma
		more, second, _ := strings.Cut(s.rest[len(first):], ",")
		areSame := strings.TrimSpace(first+more) == strings.TrimSpace(second)
		return value{n: truth(areSame == (test == "ifc" || test == "ifeqs"))}
	}
	// C's operators bind differently, so the preprocessor's #if is followed only for a plain value.
	if s.word[0] == '#' && leadingSymbol(s.rest) != s.rest {
		return undecided
	}
	v := r.symbols.evaluate(s.rest)
	holds := v.n != 0
	switch test {
	case "ifeq":
		holds = v.n == 0
	case "ifgt", "ifle":
		holds = (v.n > 0) == (test == "ifgt")
	case "iflt", "ifge":
		holds = (v.n < 0) == (test == "iflt")
	}
	return value{truth(holds), v.dependsOn}
}
