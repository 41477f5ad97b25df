package preprocess

import (
	"cmp"
	"slices"

	"kernmap/engine/read/source/token"
)

// Branch is a part of the text that is taken or skipped on an assumption.
type Branch struct {
	// Before is the index of its first token or, if it is skipped, of the token after it.
	Before int
	// Tokens are those of a skipped branch, with no macro expanded.
	Tokens []token.Token
	*Assumption
}

// keepSkipped keeps a token of a branch that other macros would select.
func (p *preprocessor) keepSkipped(t token.Token) {
	p.inDirectives++
	p.checkSize(t)
	if t.Kind == token.Word {
		p.skippedWords[t.Text] = p.enclosing()
	}
	last := len(p.Skipped) - 1
	if last < 0 || p.Skipped[last].Before != len(p.Tokens) || p.Skipped[last].Assumption != p.enclosing() {
		p.Skipped = append(p.Skipped, Branch{Before: len(p.Tokens), Assumption: p.enclosing()})
		last++
	}
	p.Skipped[last].Tokens = append(p.Skipped[last].Tokens, t)
}

// noteTaken records the assumption, if any, under which the next token is in the text.
func (p *preprocessor) noteTaken() {
	if last := len(p.taken) - 1; last < 0 || p.taken[last].Assumption != p.enclosing() {
		p.taken = append(p.taken, Branch{Before: len(p.Tokens), Assumption: p.enclosing()})
	}
}

// Optional gives the assumption without which a token would be missing, or nil.
// One that holds the rest of the text does not count, since the kernels would be missing too.
func (r *Result) Optional(i int) *Assumption {
	after, _ := slices.BinarySearchFunc(r.taken, i+1, func(b Branch, i int) int { return cmp.Compare(b.Before, i) })
	if after == 0 || r.taken[after-1].Assumption == r.taken[len(r.taken)-1].Assumption {
		return nil
	}
	return r.taken[after-1].Assumption
}
