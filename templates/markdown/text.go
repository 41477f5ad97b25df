// Package markdown writes a kernel or a comparison as a review comment, in GitHub's dialect.
package markdown

import (
	"strings"
	"unicode"

	"kernmap/engine/diag"
	"kernmap/templates/plain"
)

// maxName keeps a name that fills kilobytes from filling the comment.
const maxName = 160

// prose escapes text so that it shows as written. A word joiner stops a site from
// making a mention, a reference or a link of it.
func prose(text string) string {
	const joiner = "&#8288;"
	runes := []rune(plain.Safe(text))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		switch {
		case r == '<':
			out.WriteString("&lt;")
		case r == '>':
			out.WriteString("&gt;")
		case r == '&':
			out.WriteString("&amp;")
		case r == '\\':
			out.WriteString("&#92;") // renderers disagree on a backslash before an escaped pipe
		case r == '_' && inWord(i-1) && inWord(i+1):
			out.WriteRune(r)
		case strings.ContainsRune("`*_[]|~$", r):
			out.WriteString(`\` + string(r))
		case r == '@' || r == '#', r == ':' && i+1 < len(runes) && runes[i+1] != ' ',
			r == '.' && i >= 3 && strings.EqualFold(string(runes[i-3:i]), "www"):
			out.WriteString(joiner + string(r) + joiner)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// code sets a name in a code span, unless it holds what could end the span or its table cell.
func code(text string) string {
	text = plain.Clip(text, maxName)
	if strings.TrimSpace(text) != text || text == "" || strings.ContainsAny(text, "`|\\<>") {
		return prose(text)
	}
	return "`" + text + "`"
}

// maxRows keeps a table within the 65,536 characters of a comment.
const maxRows = 100

// comment collects blocks, each set off by an empty line.
type comment struct{ strings.Builder }

func (c *comment) block(lines ...string) {
	if c.Len() > 0 {
		c.WriteByte('\n')
	}
	for _, line := range lines {
		c.WriteString(line + "\n")
	}
}

func (c *comment) paragraph(sentences ...string) {
	if text := strings.TrimSpace(strings.Join(sentences, " ")); text != "" {
		c.block(prose(text))
	}
}

func (c *comment) list(items []string) {
	lines := make([]string, min(len(items), maxRows))
	for i := range lines {
		lines[i] = "- " + prose(items[i])
	}
	if len(lines) > 0 {
		c.block(lines...)
	}
}

// table takes cells that are escaped already.
func (c *comment) table(heads []string, count int, row func(i int) []string) {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	lines := []string{line(heads), "|" + strings.Repeat("---|", len(heads))}
	for i := range min(count, maxRows) {
		lines = append(lines, line(row(i)))
	}
	c.block(lines...)
	if count > maxRows {
		c.paragraph("Left out:", diag.Count(count-maxRows, "more row")+".")
	}
}

func (c *comment) link(url string) {
	if url != "" {
		c.block("[Open in kernmap](" + strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E").Replace(plain.Safe(url)) + ")")
	}
}
