package assembly

import "kernmap/engine/diag"

const (
	// maxNesting bounds parentheses, chains of symbols, and macros within macros.
	maxNesting = 100
	// assemblerNesting is the most that llvm-mc takes by default (asm-macro-max-nesting-depth).
	assemblerNesting = 20
	// maxBranches bounds the conditionals that are open at once, in all those macros.
	maxBranches = 10 * maxNesting
	// maxExpansion bounds the text that macros and loops produce in all.
	maxExpansion = 16 << 20
	// expansionCost is charged for each expansion and parameter, so that empty ones are bounded too.
	expansionCost = 32
)

// allowance bounds what takes far more memory than its text. It grows with the
// input, so that macros cannot make a small one expensive.
type allowance struct {
	what        string
	limit, used int
}

func (a *allowance) spend(n int, at diag.Span) {
	a.used += n
	if a.used > a.limit {
		diag.Fail(diag.Errorf(diag.TooLarge, "the text is past the limit of %d %s", a.limit, a.what).At(at).
			Try("Cut it down, or give the code object."))
	}
}

// mostValues bounds the values in YAML by the marks that can introduce one.
func mostValues(yaml []byte) int {
	count := 0
	for _, c := range yaml {
		switch c {
		case ':', ',', '-', '?', '[', '{':
			count++
		}
	}
	return count
}
