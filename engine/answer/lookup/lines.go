package lookup

import (
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/listing"
	"kernmap/engine/read/paste"
)

// maxLines bounds a query of several lines.
const maxLines = 256

// Line is the answer for one line of a query that has several.
type Line struct {
	Query string `json:"query"`
	// Answer is a sentence, which may say why nothing was found.
	Answer string `json:"answer"`
}

// Find answers a query: "0x1c", "+64", "s9", "s[4:5]", "s[0:1] + 0x60", a name, an instruction, or several of these, one to a line.
// Instructions are read in order, so a register holds what an earlier line has loaded.
func Find(l *layout.Layout, query string) (*Result, error) {
	if len(query) > maxLines*maxQuery {
		return nil, diag.Errorf(diag.TooLarge, "the query is longer than %d characters", maxLines*maxQuery).Try(formsHint)
	}
	lines, hasCode := split(query)
	switch {
	case len(lines) > maxLines:
		return nil, diag.Errorf(diag.TooLarge, "the query has more than the limit of %d lines", maxLines).Try("Give a whole disassembly as the input instead.")
	case len(lines) == 0:
		return findOne(l, query)
	}
	answer, isIdle := func(i int) (*Result, error) { return findOne(l, lines[i]) }, func(int) bool { return false }
	if hasCode {
		code := follow(l, lines)
		answer, isIdle = code.answer, code.isIdle
	}
	if len(lines) == 1 {
		return answer(0)
	}
	all := &Result{Name: l.Name, Matches: []Match{}}
	for i, line := range lines {
		if isIdle(i) {
			continue
		}
		r, err := answer(i)
		if err != nil {
			all.Lines = append(all.Lines, Line{line, diag.From(err).Prose().Sentence().Text})
			continue
		}
		all.Lines = append(all.Lines, Line{line, r.Summary})
		all.merge(r)
	}
	if all.Lines == nil {
		return answer(0)
	}
	for _, line := range all.Lines {
		all.Summary = strings.TrimSpace(all.Summary + " " + line.Answer)
	}
	return all, nil
}

func (r *Result) merge(one *Result) {
	r.Matches = appendNew(r.Matches, one.Matches, func(a, b Match) bool { return a.Offset == b.Offset && a.Label == b.Label })
	r.Registers = appendNew(r.Registers, one.Registers, func(a, b layout.Register) bool { return a.Name == b.Name })
	r.Notes = appendNew(r.Notes, one.Notes, func(a, b *diag.Diagnostic) bool { return a.Message == b.Message })
}

func appendNew[T any](list, more []T, same func(a, b T) bool) []T {
	for _, item := range more {
		if !slices.ContainsFunc(list, func(other T) bool { return same(item, other) }) {
			list = append(list, item)
		}
	}
	return list
}

// split gives the instructions of a query that has any, without their addresses and the text around them. Otherwise it gives its lines.
func split(query string) (lines []string, hasCode bool) {
	for line := range strings.Lines(paste.Clean(query)) {
		lines = append(lines, listing.Instructions(strings.ToLower(strings.Trim(line, "` \t\n")))...)
	}
	if lines != nil {
		return lines, true
	}
	// paste.Clean would take "+64" for a line of a diff.
	for line := range strings.Lines(query) {
		line = strings.Trim(line, "` \t\r\n")
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines, false
}
