package course

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// Prose is text with `code`, facts as in ${offset out}, and links to the reference as in [every GPU](gpus).
// A link to a term of the glossary, as in [padding](padding), marks the place where the course explains it.
type Prose string

// Run is a piece of prose in one style.
type Run struct {
	Text string
	Code bool
	// Anchor is the place in the reference that the run links to, or "".
	Anchor string
	// Defines says that the term at Anchor is explained here.
	Defines bool
}

// Plain cuts prose that has no facts into runs.
func (p Prose) Plain() []Run {
	var runs []Run
	for rest := string(p); rest != ""; {
		var run Run
		switch at := strings.IndexAny(rest, "`["); {
		case at < 0:
			run.Text, rest = rest, ""
		case at > 0:
			run.Text, rest = rest[:at], rest[at:]
		case rest[0] == '`':
			run.Text, rest, _ = strings.Cut(rest[1:], "`")
			run.Code = true
		default:
			run.Text, rest, _ = strings.Cut(rest[1:], "](")
			run.Anchor, rest, _ = strings.Cut(rest, ")")
			run.Defines = FindTerm(run.Anchor) >= 0
		}
		runs = append(runs, run)
	}
	return runs
}

// Runs fills in the facts of a kernel. It does so last, so that a learner's names are never read as markup.
func (p Prose) Runs(of facts) ([]Run, error) {
	var err error
	runs := p.Plain()
	for i := range runs {
		runs[i].Text = os.Expand(runs[i].Text, func(name string) string {
			value, ok := of.find(name)
			if !ok {
				err = fmt.Errorf("the kernel has no %s", name)
			}
			return value
		})
	}
	return runs, err
}

// withTerms links the first use of each of some terms, given by index, and hands back those that it did not meet.
func withTerms(runs []Run, terms []int) (linked []Run, unused []int) {
	for _, run := range runs {
		for !run.Code && run.Anchor == "" {
			term, at := firstTerm(run.Text, terms)
			if at == nil {
				break
			}
			linked = append(linked, Run{Text: run.Text[:at[0]]}, Run{Text: run.Text[at[0]:at[1]], Anchor: Glossary[term].Anchor})
			run.Text, terms = run.Text[at[1]:], slices.DeleteFunc(terms, func(i int) bool { return i == term })
		}
		linked = append(linked, run)
	}
	return linked, terms
}

// firstTerm gives the term that comes first in a text, and its place, or nil.
func firstTerm(text string, terms []int) (term int, at []int) {
	for _, i := range terms {
		if found := termPatterns()[i].FindStringIndex(text); found != nil && (at == nil || found[0] < at[0]) {
			term, at = i, found
		}
	}
	return term, at
}
