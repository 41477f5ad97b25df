// Package markdown writes a kernel or a comparison as a review comment, in GitHub's dialect.
package markdown

import (
	"strings"
	"unicode"

	"kernmap/present"
	"kernmap/templates/plain"
)

// These keep a name or a sentence that fills kilobytes from filling the comment.
const maxName, maxSentence = 160, 1500

// prose escapes text so that it shows as written. A word joiner stops a site from
// making a mention, a reference or a link of it.
func prose(text string) string {
	const joiner = "&#8288;"
	runes := []rune(plain.Clip(text, maxSentence))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && unicode.In(runes[i], unicode.Letter, unicode.Digit)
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
		case startsLink(runes, i):
			out.WriteString(joiner + string(r) + joiner)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// startsLink reports whether a character can make a mention, a reference or an address of the text around it.
func startsLink(runes []rune, i int) bool {
	switch runes[i] {
	case ':':
		return i+1 < len(runes) && runes[i+1] != ' '
	case '.':
		return i >= 3 && strings.EqualFold(string(runes[i-3:i]), "www")
	}
	return runes[i] == '@' || runes[i] == '#'
}

// code sets a name in a code span, unless it holds what could end the span or its table cell.
func code(text string) string {
	text = plain.Clip(text, maxName)
	if strings.TrimSpace(text) != text || text == "" || strings.ContainsAny(text, "`|\\<>") {
		return prose(text)
	}
	return "`" + text + "`"
}

// cells escapes a row of a table.
func cells(row present.TableRow) []string {
	texts := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		set := prose
		if cell.Tone == present.Code || cell.Tone == present.InRegister {
			set = code
		}
		texts[i] = strings.TrimSpace(set(cell.Text) + " " + prose(cell.Aside))
	}
	return texts
}
