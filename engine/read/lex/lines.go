package lex

import (
	"slices"
	"strings"
)

// LineStarts holds the offset at which each line of a text starts.
type LineStarts []int32

// IndexLines counts a last line even where it is empty.
func IndexLines(text string) LineStarts {
	starts := make(LineStarts, 1, strings.Count(text, "\n")+1)
	for at := 0; ; {
		n := strings.IndexByte(text[at:], '\n')
		if n < 0 {
			return starts
		}
		at += n + 1
		starts = append(starts, int32(at))
	}
}

// Line gives the line that holds an offset, counted from 1.
func (starts LineStarts) Line(offset int) int {
	line, _ := slices.BinarySearch(starts, int32(offset)+1)
	return line
}

// Start is the offset of a line's first byte.
func (starts LineStarts) Start(line int) int { return int(starts[line-1]) }

// End is the offset of a line's newline, or of the end of the text.
func (starts LineStarts) End(line int, text string) int {
	if line < len(starts) {
		return int(starts[line]) - 1
	}
	return len(text)
}
