package preprocess

import (
	"cmp"
	"slices"

	"kernmap/engine/diag"
)

// Assumption is a conditional that was decided by a macro which the text does not define.
type Assumption struct {
	Macro string
	At    diag.Span
	// InClass says that it is instead an undefined macro among a class's members, which was taken to declare none.
	InClass bool
	// Taken and Advice, where set, say what was assumed of something that is no condition, and how to settle it.
	Taken, Advice string
	// skipsHeader says that a branch which it skips includes a header that cannot be read.
	skipsHeader bool
}

// SkipsHeader reports whether a header that cannot be read may take the place of the branch that is taken.
func (a *Assumption) SkipsHeader() bool { return a != nil && a.skipsHeader }

// Assumptions tells which parts of the text could read differently under other macros.
type Assumptions struct {
	marks marks
	// macroDoubts holds the macros that an assumed branch, taken or not, defines or undefines.
	macroDoubts  map[string]*Assumption
	skippedWords map[string]*Assumption
}

// mark is a place in the tokens at which an assumption had an effect.
type mark struct {
	// place is 2i for the directive before token i, and 2i+1 for the token itself.
	place int
	*Assumption
}

// marks are in the order of their places.
type marks []mark

// from gives the index of the first mark at or after a place.
func (list marks) from(place int) int {
	i, _ := slices.BinarySearchFunc(list, place, func(m mark, place int) int { return cmp.Compare(m.place, place) })
	return i
}

func (p *preprocessor) mark(assumption *Assumption, directive bool) {
	place := 2 * len(p.Tokens)
	if !directive {
		place++
	}
	p.marks = append(p.marks, mark{place, assumption})
}

// doubt sets the assumption behind a macro's meaning, which may be nil.
func (p *preprocessor) doubt(macro string, assumption *Assumption) {
	p.special.add(macro)
	if assumption == nil {
		delete(p.macroDoubts, macro)
	} else {
		p.macroDoubts[macro] = assumption
	}
}

// Any reports whether anything was assumed.
func (a *Assumptions) Any() bool { return len(a.marks) > 0 }

// Within lists the assumptions that shaped the tokens from start up to stop.
func (a *Assumptions) Within(start, stop int) []*Assumption { return a.between(2*start+1, 2*stop) }

// Before lists the assumptions of the conditionals that stand just before a token.
func (a *Assumptions) Before(i int) []*Assumption { return a.between(2*i, 2*i+1) }

func (a *Assumptions) between(start, stop int) (found []*Assumption) {
	for _, m := range a.marks[a.marks.from(start):a.marks.from(max(start, stop))] {
		found = append(found, m.Assumption)
	}
	return found
}

// Hiding gives an assumption under which a branch that names or defines the word was skipped, or nil.
func (a *Assumptions) Hiding(word string) *Assumption {
	return cmp.Or(a.skippedWords[word], a.macroDoubts[word])
}
