package token

import (
	"cmp"
	"slices"
	"sync"
	"unicode/utf8"

	"kernmap/engine/diag"
	"kernmap/engine/read/lex"
)

// stride is how many bytes lie between two counts of characters. It keeps a vast line cheap.
const stride = 128

// File is a text with an index of its lines. It never changes, so readings can share it.
type File struct {
	// Name is what messages call a header.
	Name, Text string
	lineStarts lex.LineStarts
	characters []int32
	// cut scans a header once for all that include it.
	cut func() []cutToken
}

// NewFile indexes a text.
func NewFile(name, text string) *File {
	f := &File{Name: name, Text: text, lineStarts: lex.IndexLines(text), characters: []int32{0}}
	f.cut = sync.OnceValue(func() []cutToken { return cutUp(text) })
	for end, count := stride, 0; end <= len(text); end += stride {
		count += countCharacters(text[end-stride : end])
		f.characters = append(f.characters, int32(count))
	}
	return f
}

func (f *File) span(start, stop int32) diag.Span {
	line, before := f.lineStarts.Line(int(start)), f.charactersBefore(int(start))
	column := before - f.charactersBefore(f.lineStarts.Start(line)) + 1
	return diag.Span{Line: line, Column: column, Length: f.charactersBefore(min(int(stop), f.lineStarts.End(line, f.Text))) - before}
}

func (f *File) charactersBefore(offset int) int {
	return int(f.characters[offset/stride]) + countCharacters(f.Text[offset/stride*stride:offset])
}

func countCharacters(text string) (count int) {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}

// Places turns byte offsets into lines and columns. The offsets of each included header go on after all before it.
type Places struct {
	own      *File
	included []inclusion
	end      int32
}

// inclusion is one reading of a header.
type inclusion struct {
	*File
	start int32
	// from is the #include of the text itself that leads to it.
	from diag.Span
}

// NewPlaces indexes a text.
func NewPlaces(text string) *Places { return &Places{own: NewFile("", text), end: int32(len(text))} }

// Include gives a header its offsets, and a scanner that yields them.
func (p *Places) Include(header *File, directive Token) *Scanner {
	from, start := p.Span(directive), p.end+1
	from.Header = nil
	p.included, p.end = append(p.included, inclusion{header, start, from}), start+int32(len(header.Text))
	return &Scanner{text: header.Text, base: start, cut: header.cut()}
}

// inclusionOf gives nil for a token of the text itself.
func (p *Places) inclusionOf(t Token) *inclusion {
	after, _ := slices.BinarySearchFunc(p.included, t.Start+1, func(in inclusion, offset int32) int { return cmp.Compare(in.start, offset) })
	if after == 0 {
		return nil
	}
	return &p.included[after-1]
}

// HeaderOf gives the header that a token stands in, or nil.
func (p *Places) HeaderOf(t Token) *File {
	if in := p.inclusionOf(t); in != nil {
		return in.File
	}
	return nil
}

// IsWritten reports whether a token stands in the text itself as it is, and comes from no macro.
func (p *Places) IsWritten(t Token) bool {
	return int(t.Stop) <= len(p.own.Text) && p.own.Text[t.Start:t.Stop] == t.Text
}

// Line is the line of the text, from 1, that a token starts on or whose #include leads to it.
func (p *Places) Line(t Token) int {
	if in := p.inclusionOf(t); in != nil {
		return in.from.Line
	}
	return p.own.lineStarts.Line(int(t.Start))
}

// Span is the place of a token, and nowhere for one that is from no file.
func (p *Places) Span(t Token) diag.Span {
	if t.Stop == 0 {
		return diag.Span{}
	}
	in := p.inclusionOf(t)
	if in == nil {
		return p.own.span(t.Start, max(t.Start, t.Stop))
	}
	span, inner := in.from, in.span(t.Start-in.start, max(t.Start, t.Stop)-in.start)
	span.Header = &diag.HeaderSpan{File: in.Name, Span: inner, Text: in.Text[in.lineStarts.Start(inner.Line):in.lineStarts.End(inner.Line, in.Text)]}
	return span
}
