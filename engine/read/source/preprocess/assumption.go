package preprocess

import (
	"cmp"
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/token"
)

// Assumption is a conditional that was decided by a macro which the text does not define.
type Assumption struct {
	Macro string
	At    diag.Span
	// Taken and Advice, where set, say what was assumed of something that is no condition, and how to settle it.
	Taken, Advice string
	// SkipsHeader says that a header which cannot be read may take the place of the branch that is taken.
	SkipsHeader bool
}

// Assumptions tells which parts of the text could read differently under other macros.
type Assumptions struct {
	// marks has the tokens and directives at which one had an effect, by placeOf and placeBefore.
	marks marks
	// taken has the first token of each run that is in the text under one assumption, or under none.
	taken marks
	// unseen has the headers of the project's own that are not read, by the index of their token.
	unseen       marks
	symbols      map[string]symbol
	skippedWords map[string]*Assumption
}

// marks are in the order of their places.
type marks []mark

type mark struct {
	place int
	*Assumption
}

// placeOf is the place of token i, and placeBefore that of the directives before it.
func placeOf(i int) int     { return 2*i + 1 }
func placeBefore(i int) int { return 2 * i }

// from gives the index of the first mark at or after a place.
func (list marks) from(place int) int {
	i, _ := slices.BinarySearchFunc(list, place, func(m mark, place int) int { return cmp.Compare(m.place, place) })
	return i
}

func (list marks) between(start, stop int) (found []*Assumption) {
	for _, m := range list[list.from(start):list.from(max(start, stop))] {
		found = append(found, m.Assumption)
	}
	return found
}

// Within lists the assumptions that shaped the tokens from start up to stop.
func (a *Assumptions) Within(start, stop int) []*Assumption {
	return a.marks.between(placeOf(start), placeBefore(stop))
}

// Before lists the assumptions of the conditionals that stand just before a token.
func (a *Assumptions) Before(i int) []*Assumption { return a.marks.between(placeBefore(i), placeOf(i)) }

// Under gives the assumption on which the branch around a token is taken, or nil.
func (a *Assumptions) Under(i int) *Assumption {
	if after := a.taken.from(i + 1); after > 0 {
		return a.taken[after-1].Assumption
	}
	return nil
}

// Optional is Under, but for an assumption that holds the rest of the text: without it the kernels would be missing too.
func (a *Assumptions) Optional(i int) *Assumption {
	if under := a.Under(i); under != nil && under != a.taken[len(a.taken)-1].Assumption {
		return under
	}
	return nil
}

// UnseenHeader gives the first header of the project's own that is included among some tokens and is not read, or nil.
func (a *Assumptions) UnseenHeader(start, stop int) *Assumption {
	if i := a.unseen.from(start); i < len(a.unseen) && a.unseen[i].place < stop {
		return a.unseen[i].Assumption
	}
	return nil
}

// Hiding gives an assumption under which a branch that names or defines the word was skipped, or nil.
func (a *Assumptions) Hiding(word string) *Assumption {
	return cmp.Or(a.skippedWords[word], a.symbols[word].doubt)
}

// Branch is a part of the text that is skipped on an assumption.
type Branch struct {
	// Before is the index of the token after it.
	Before int
	Tokens []token.Token
	*Assumption
	// header holds the tokens, or is nil. skimmed says that all of it is skipped.
	header  *Header
	skimmed bool
}

// keepSkipped keeps the tokens between two directives of a branch that other macros would select.
func (p *preprocessor) keepSkipped(tokens []token.Token) {
	tokens, _ = p.expandApart(tokens)
	branch := Branch{Before: len(p.Tokens), Tokens: tokens, Assumption: p.enclosing(), header: p.file().Header, skimmed: p.isSkimming()}
	for _, t := range tokens {
		if t.Kind == token.Word {
			p.skippedWords[t.Text] = branch.Assumption
		}
	}
	if last := len(p.Skipped) - 1; last >= 0 && branch.continues(p.Skipped[last]) {
		p.Skipped[last].Tokens = append(p.Skipped[last].Tokens, tokens...)
	} else {
		p.Skipped = append(p.Skipped, branch)
	}
}

func (b Branch) continues(earlier Branch) bool {
	return b.Before == earlier.Before && b.Assumption == earlier.Assumption && b.header == earlier.header
}
