package preprocess

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/read/source/token"
)

// Branch is a part of the text that is taken or skipped on an assumption.
type Branch struct {
	// Before is the index of its first token or, if it is skipped, of the token after it.
	Before int
	// Tokens are those of a skipped branch, with no macro expanded.
	Tokens []token.Token
	*Assumption
	// header holds the tokens, or is nil. skimmed says that all of it is skipped.
	header  *token.File
	skimmed bool
}

// keepSkipped keeps a token of a branch that other macros would select.
func (p *preprocessor) keepSkipped(t token.Token) {
	p.inDirectives++
	p.checkSize(&t)
	if t.Kind == token.Word {
		p.skippedWords[t.Text] = p.enclosing()
	}
	last := len(p.Skipped) - 1
	if last < 0 || !p.continues(&p.Skipped[last]) {
		p.Skipped = append(p.Skipped, Branch{Before: len(p.Tokens), Assumption: p.enclosing(), header: p.currentHeader(), skimmed: p.isSkimming()})
		last++
	}
	p.Skipped[last].Tokens = append(p.Skipped[last].Tokens, t)
	if !p.special.mayHave(t.Text) {
		return
	}
	if m := p.macros[t.Text]; m != nil && m.reachesOut && m.keptIn != last+1 {
		// Its body stands in for its expansion, once in a branch.
		m.keptIn, p.inDirectives = last+1, p.inDirectives+len(m.body)
		p.Skipped[last].Tokens = append(p.Skipped[last].Tokens, m.body...)
	}
}

// continues reports whether the next skipped token belongs to a branch.
func (p *preprocessor) continues(b *Branch) bool {
	return b.Before == len(p.Tokens) && b.Assumption == p.enclosing() && b.header == p.currentHeader()
}

// reachesOut reports whether a macro's body could change a declaration that it is no part of.
func reachesOut(body []token.Token) bool {
	for i, t := range body {
		if t.Text == "_Pragma" && i+2 < len(body) && strings.Contains(body[i+2].Text, "pack") {
			return true
		}
		if t.Text == "struct" && i > 0 && body[i-1].Text == ">" {
			return true
		}
	}
	return false
}

// keepOtherBody keeps, where a macro is used, what a skipped branch would have defined it as.
func (p *preprocessor) keepOtherBody(name string, doubt *Assumption) {
	if body := p.otherBodies[name]; body != nil {
		p.inDirectives += directiveCost
		p.Skipped = append(p.Skipped, Branch{Before: len(p.Tokens), Tokens: slices.Clip(body), Assumption: doubt})
	}
}

// noteTaken records the assumption, if any, under which the next token is in the text.
func (p *preprocessor) noteTaken(doubt *Assumption) {
	if last := len(p.taken) - 1; last < 0 || p.taken[last].Assumption != doubt {
		p.taken = append(p.taken, Branch{Before: len(p.Tokens), Assumption: doubt})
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
