package token

import (
	"slices"
	"unicode/utf8"

	"kernmap/engine/diag"
)

// stride is how many bytes lie between two counts of characters. It keeps a vast line cheap.
const stride = 128

// Places turns byte offsets into lines and columns.
type Places struct {
	text       string
	lineStarts []int32
	characters []int32
}

// NewPlaces indexes a text.
func NewPlaces(text string) *Places {
	p := &Places{text: text, lineStarts: []int32{0}, characters: []int32{0}}
	for i := range len(text) {
		if text[i] == '\n' {
			p.lineStarts = append(p.lineStarts, int32(i+1))
		}
		if (i+1)%stride == 0 {
			p.characters = append(p.characters, int32(p.charactersBefore(i)+countCharacters(text[i:i+1])))
		}
	}
	return p
}

// Line is the line that a token starts on, from 1.
func (p *Places) Line(t Token) int {
	line, _ := slices.BinarySearch(p.lineStarts, t.Start+1)
	return line
}

// Span is the place of a token, and nowhere for one that is not from the text.
func (p *Places) Span(t Token) diag.Span {
	if t.Stop == 0 {
		return diag.Span{}
	}
	line, start, stop := p.Line(t), p.charactersBefore(int(t.Start)), int(t.Stop)
	if line < len(p.lineStarts) {
		stop = min(stop, int(p.lineStarts[line])-1)
	}
	column := start - p.charactersBefore(int(p.lineStarts[line-1])) + 1
	return diag.Span{Line: line, Column: column, Length: p.charactersBefore(stop) - start}
}

func (p *Places) charactersBefore(offset int) int {
	return int(p.characters[offset/stride]) + countCharacters(p.text[offset/stride*stride:offset])
}

func countCharacters(text string) (count int) {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}
