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
	case len(lines) == 1 && !hasCode:
		return findOne(l, lines[0])
	}
	code := follow(l, lines, hasCode)
	if len(lines) == 1 {
		return code.answer(0)
	}
	all := &Result{Name: l.Name, Matches: []Match{}}
	for i, line := range lines {
		if code.isIdle(i) {
			continue
		}
		r, err := code.answer(i)
		if err != nil {
			message := diag.From(err).Message
			all.Lines = append(all.Lines, Line{line, strings.ToUpper(message[:1]) + message[1:] + "."})
			continue
		}
		all.Lines = append(all.Lines, Line{line, r.Summary})
		all.merge(r)
	}
	if all.Lines == nil {
		return code.answer(0)
	}
	for _, line := range all.Lines {
		all.Summary = strings.TrimSpace(all.Summary + " " + line.Answer)
	}
	return all, nil
}

func (r *Result) merge(one *Result) {
	for _, match := range one.Matches {
		if !slices.ContainsFunc(r.Matches, func(m Match) bool { return m.Offset == match.Offset && m.Label == match.Label }) {
			r.Matches = append(r.Matches, match)
		}
	}
	for _, register := range one.Registers {
		if !slices.ContainsFunc(r.Registers, func(other layout.Register) bool { return other.Name == register.Name }) {
			r.Registers = append(r.Registers, register)
		}
	}
	for _, note := range one.Notes {
		if !slices.ContainsFunc(r.Notes, func(other *diag.Diagnostic) bool { return other.Message == note.Message }) {
			r.Notes = append(r.Notes, note)
		}
	}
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
