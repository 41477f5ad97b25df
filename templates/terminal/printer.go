// Package terminal draws answers as text. All text passes through Safe on its
// way out, so callers hand over users' names as they are.
package terminal

import (
	"bufio"
	"fmt"
	"strings"

	"kernmap/templates/plain"
)

// Style is the parameter of an ANSI graphic rendition. The 16 basic colours follow the user's theme.
type Style string

// The styles.
const (
	Plain    Style = ""
	Bold     Style = "1"
	Faint    Style = "2"
	Bad      Style = "1;31"
	Good     Style = "32"
	Caution  Style = "1;33"
	Explicit Style = "34"
	Hidden   Style = "35"
	Padding  Style = "33"
	Register Style = "32"
)

// Text is a run of characters in one style.
type Text struct {
	Text  string
	Style Style
}

// Of puts text in the style.
func (s Style) Of(text string) Text { return Text{text, s} }

// Sprintf puts formatted text in the style.
func (s Style) Sprintf(format string, args ...any) Text { return Text{fmt.Sprintf(format, args...), s} }

// indent sets a section's content off from its heading.
const indent = 2

// Printer writes to a buffer, whose Flush reports any failure to write.
type Printer struct {
	out    *bufio.Writer
	colour bool
	width  int
}

// NewPrinter makes a Printer that wraps prose at width columns.
func NewPrinter(out *bufio.Writer, colour bool, width int) *Printer {
	return &Printer{out: out, colour: colour, width: width}
}

// Line writes the parts, unwrapped, and ends the line.
func (p *Printer) Line(parts ...Text) {
	for _, part := range parts {
		p.write(part.Style, plain.Safe(part.Text))
	}
	p.newline()
}

// Heading starts a section, after an empty line.
func (p *Printer) Heading(title string) {
	p.newline()
	p.Line(Bold.Of(title))
}

// Paragraph writes prose, indented and wrapped.
func (p *Printer) Paragraph(text Text) { p.hanging(indent, Text{}, text) }

// Item is Paragraph with a label, such as a number, before its first line.
func (p *Printer) Item(label, text Text) {
	label.Text += " "
	p.hanging(indent, label, text)
}

func (p *Printer) hanging(margin int, label, text Text) {
	label.Text = plain.Safe(label.Text)
	hang := margin + plain.Columns(label.Text)
	p.space(margin)
	p.write(label.Style, label.Text)
	for i, line := range plain.Wrap(text.Text, p.width-hang) {
		if i > 0 {
			p.space(hang)
		}
		p.write(text.Style, line)
		p.newline()
	}
}

// Code writes lines of code, indented and never wrapped.
func (p *Printer) Code(code string) {
	for line := range strings.Lines(code) {
		line = strings.TrimRight(line, " \n")
		if line != "" {
			p.space(indent)
			p.write(Plain, plain.Safe(strings.ReplaceAll(line, "\t", "  ")))
		}
		p.newline()
	}
}

func (p *Printer) write(style Style, safe string) {
	if !p.colour || style == Plain || safe == "" {
		p.out.WriteString(safe)
		return
	}
	p.out.WriteString("\x1b[" + string(style) + "m" + safe + "\x1b[0m")
}

func (p *Printer) space(n int) {
	for range n {
		p.out.WriteByte(' ')
	}
}

func (p *Printer) newline() { p.out.WriteByte('\n') }
