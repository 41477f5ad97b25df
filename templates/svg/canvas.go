// Package svg draws a kernel or a comparison as one self-contained picture. It uses
// presentation attributes only, which slide programs and review sites all keep.
package svg

import (
	"bytes"
	"fmt"
	"html"
	"strings"

	"kernmap/templates/plain"
)

// The light theme's colours.
const (
	paper, panel, hairline, ink, muted = "#ffffff", "#f7f8fa", "#e3e6eb", "#161a22", "#5b6472"
	bracketEdge, wrong                 = "#848c99", "#b42318"
	hatchFill                          = "url(#hatch)"
)

const (
	margin = 24
	// The widths of a character, in ems. No font is embedded, so text is measured by the widest likely one.
	monoAdvance, proseAdvance = 0.61, 0.56
	monoFamily                = "'JetBrains Mono',ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace"
	proseFamily               = "Inter,system-ui,'Segoe UI',Helvetica,Arial,sans-serif"
)

// font is a way to set text.
type font struct {
	size       int
	colour     string
	mono, bold bool
	// anchor is "middle" or "end", or empty for the start.
	anchor string
}

func (f font) advance() float64 {
	advance := proseAdvance
	if f.mono {
		advance = monoAdvance
	} else if f.bold {
		advance += 0.04
	}
	return advance * float64(f.size)
}

// fit is how many characters fill a width.
func (f font) fit(width int) int { return max(1, int(float64(width)/f.advance())) }

func (f font) width(text string) int { return int(float64(plain.Columns(text))*f.advance()) + 1 }

// canvas is a picture that grows downwards.
type canvas struct {
	body     bytes.Buffer
	width, y int
}

// escape makes any text character data. XML has no way to write a control character, so those are spelled out.
func escape(text string) string { return html.EscapeString(plain.Safe(text)) }

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(&c.body, format, args...) }

// text sets one line on the baseline y.
func (c *canvas) text(x, y int, f font, text string) {
	if text == "" {
		return
	}
	c.printf(`<text x="%d" y="%d" font-size="%d" fill="%s"`, x, y, f.size, f.colour)
	if f.mono {
		c.printf(` font-family="%s"`, monoFamily)
	}
	if f.bold {
		c.printf(` font-weight="600"`)
	}
	if f.anchor != "" {
		c.printf(` text-anchor="%s"`, f.anchor)
	}
	c.printf(">%s</text>\n", escape(text))
}

// maxLines bounds a paragraph that quotes a vast name.
const maxLines = 6

// paragraph sets wrapped text across the picture, and moves below it.
func (c *canvas) paragraph(f font, text string) {
	if text == "" {
		return
	}
	limit := f.fit(c.width - 2*margin)
	for _, line := range plain.Wrap(plain.Clip(text, maxLines*limit), limit) {
		c.y += f.size * 3 / 2
		c.text(margin, c.y-f.size/3, f, plain.Clip(line, limit))
	}
}

func (c *canvas) box(x, y, width, height int, s swatch) {
	c.printf(`<rect x="%d" y="%d" width="%d" height="%d" rx="4" fill="%s" stroke="%s"`, x, y, width, height, s.fill, s.edge)
	if s.dashed {
		c.printf(` stroke-dasharray="3 3"`)
	}
	c.printf("/>\n")
}

func (c *canvas) path(colour string, width float64, format string, args ...any) {
	c.printf(`<path d="%s" fill="none" stroke="%s" stroke-width="%g"/>`+"\n", fmt.Sprintf(format, args...), colour, width)
}

func (c *canvas) dot(x, y int, colour string) {
	c.printf(`<circle cx="%d" cy="%d" r="3" fill="%s"/>`+"\n", x, y, colour)
}

// badgeSize is the room that the number of a change takes.
const badgeSize = 17

// badge draws a change's number around a point: outlined before, filled after.
func (c *canvas) badge(x, y, number int, filled bool) {
	fill, digits := paper, font{size: 10, colour: ink, bold: true, anchor: "middle"}
	if filled {
		fill, digits.colour = ink, paper
	}
	if number >= 100 {
		digits.size = 7
	}
	c.printf(`<circle cx="%d" cy="%d" r="7.5" fill="%s" stroke="%s"/>`+"\n", x, y, fill, ink)
	c.text(x, y+digits.size/3, digits, fmt.Sprint(number))
}

// finish wraps what was drawn. The title and description are what a screen reader gets.
func (c *canvas) finish(title string, description ...string) []byte {
	var out bytes.Buffer
	height := c.y + margin
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="%s">
<title>%s</title>
<desc>%s</desc>
<defs><pattern id="hatch" width="7" height="7" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
<rect width="7" height="7" fill="#fff7fa"/><rect width="1.2" height="7" fill="#e6a9c2"/></pattern></defs>
<rect width="%[1]d" height="%[2]d" fill="%[6]s"/>
%s</svg>
`, c.width, height, proseFamily, escape(title), escape(strings.TrimSpace(strings.Join(description, " "))), paper, c.body.Bytes())
	return out.Bytes()
}
