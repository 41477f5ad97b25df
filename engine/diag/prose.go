package diag

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Prose is plain text that knows which of its parts are code.
type Prose struct {
	Text string `json:"text"`
	// marks are the offsets in Text at which code starts and ends, by turns.
	marks []int
}

// Prosef is Sprintf, where backticks in the format enclose code: "`%s` ends at %d".
// Those in the arguments are only text. Each verb takes one argument, in order.
func Prosef(format string, args ...any) Prose {
	if len(args) == 0 && !strings.ContainsAny(format, "`%") {
		return Prose{Text: format}
	}
	if !strings.Contains(format, "`") {
		return Prose{Text: fmt.Sprintf(format, args...)}
	}
	text, marks := make([]byte, 0, 256), make([]int, 0, strings.Count(format, "`"))
	for {
		part, rest, more := strings.Cut(format, "`")
		verbs := 0
		if strings.Contains(part, "%") {
			verbs = min(strings.Count(part, "%")-2*strings.Count(part, "%%"), len(args))
			text = fmt.Appendf(text, part, args[:verbs]...)
		} else {
			text = append(text, part...)
		}
		if !more {
			return Prose{string(text), marks}
		}
		marks, format, args = append(marks, len(text)), rest, args[verbs:]
	}
}

// Then gives the prose with more after it.
func (p Prose) Then(more Prose) Prose {
	marks := slices.Clip(p.marks)
	for _, mark := range more.marks {
		marks = append(marks, len(p.Text)+mark)
	}
	return Prose{p.Text + more.Text, marks}
}

// Thenf is Then for a format.
func (p Prose) Thenf(format string, args ...any) Prose { return p.Then(Prosef(format, args...)) }

// Runs yields the text piece by piece, and whether each piece is code.
func (p Prose) Runs() iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		start := 0
		for i, end := range append(slices.Clip(p.marks), len(p.Text)) {
			if start < end && !yield(p.Text[start:end], i%2 == 1) {
				return
			}
			start = end
		}
	}
}

// Sentence gives the prose a full stop, and a capital unless it opens with code.
func (p Prose) Sentence() Prose {
	if p.Text == "" {
		return p
	}
	opensWithCode := len(p.marks) > 0 && p.marks[0] == 0
	if first := p.Text[0]; first < utf8.RuneSelf && !opensWithCode {
		p.Text = string(unicode.ToUpper(rune(first))) + p.Text[1:]
	}
	if !strings.ContainsAny(p.Text[len(p.Text)-1:], ".?!") {
		p.Text += "."
	}
	return p
}
