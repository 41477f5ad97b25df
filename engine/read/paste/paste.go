// Package paste turns text as people save, quote and paste it into plain text.
// What it removes it replaces with blanks, so lines and columns stay where the user sees them.
package paste

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Gap is the line that stands where a diff leaves lines out.
const Gap = " ..."

// Decode reads UTF-8, or whatever a byte order mark announces, and ends lines with \n.
func Decode(data []byte) (string, error) { return DecodeOwn(slices.Clone(data)) }

// DecodeOwn is Decode for data that the caller will never write to again, which spares a copy.
func DecodeOwn(data []byte) (text string, err error) {
	if len(data) > 0 && data[0] >= utf8.RuneSelf { // as in every byte order mark
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	text = unsafe.String(unsafe.SliceData(data), len(data))
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	return text, err
}

// Clean removes colour codes, a CI log's times, typographic characters, "> " quoting, Markdown fences and line numbers.
// Of a diff it keeps the new side.
func Clean(text string) string {
	text = unwrap(text)
	if isDiff(text) {
		return side(text, '+')
	}
	return text
}

func unwrap(text string) string {
	return unnumber(unstamp(unfence(unquote(plainCharacters(uncolour(text))))))
}

// uncolour drops the colour codes that text copied from a terminal's log keeps.
func uncolour(text string) string {
	if strings.IndexByte(text, '\x1b') < 0 {
		return text
	}
	return regexp.MustCompile("\x1b\\[[0-9;]*[mK]").ReplaceAllString(text, "")
}

// unstamp drops the time with which GitHub Actions starts every line of a log.
func unstamp(text string) string {
	const stamp = "2025-01-31T23:59:59.1234567Z"
	if first := strings.TrimLeft(text, "\n"); len(first) < len(stamp) || first[len(stamp)-1] != 'Z' {
		return text
	}
	return regexp.MustCompile(`(?m)^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z ?`).ReplaceAllString(text, "")
}

func plainCharacters(text string) string {
	// Every character below starts with one of these bytes, which are far quicker to look for.
	for _, lead := range []byte{0xc2, 0xe2, 0xe3, 0xef} {
		for rest := text; ; rest = rest[1:] {
			at := strings.IndexByte(rest, lead)
			if at < 0 {
				break
			}
			rest = rest[at:]
			if r, _ := utf8.DecodeRuneInString(rest); plainCharacter(r) != r {
				return strings.Map(plainCharacter, text)
			}
		}
	}
	return text
}

func plainCharacter(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case r == '\u00a0', r >= '\u2000' && r <= '\u200a', r == '\u202f', r == '\u3000': // blanks of other widths
		return ' '
	case r >= '\u200b' && r <= '\u200f', r == '\u2060', r == '\ufeff', r == '\u00ad': // marks of no width
		return -1
	case r == '“' || r == '”':
		return '"'
	case r == '‘' || r == '’':
		return '\''
	}
	return r
}

// editLines rewrites each line, which it passes without its newline.
func editLines(text string, edit func(line string) string) string {
	var out strings.Builder
	out.Grow(len(text) + 1)
	for line := range strings.SplitSeq(text, "\n") {
		out.WriteString(edit(line))
		out.WriteByte('\n')
	}
	return out.String()[:out.Len()-1]
}

// unquote handles a quotation, alone or amid prose. In code, a line that starts with ">"
// closes a template or a vector type and stands alone, so two in a row are taken for quoting.
func unquote(text string) string {
	quotedLine := func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), ">") }
	quoted, previous := quotedLine(strings.TrimLeft(text, "\n")), false
	if !quoted && strings.Contains(text, "\n>") {
		for line := range strings.Lines(text) {
			current := line[0] == '>'
			quoted = quoted || current && previous
			previous = current
		}
	}
	if !quoted || onlyQuotes(text, "\n>") {
		return text
	}
	depth := len(text)
	marker := func(line string) int { return len(line) - len(strings.TrimLeft(line, "> ")) }
	for line := range strings.Lines(text) {
		if quotedLine(line) && strings.Trim(line, "> \t\n") != "" {
			depth = min(depth, marker(line))
		}
	}
	// The markers go, not blanked, where a diff's columns or a fence lie beneath them.
	stripped := editLines(text, func(line string) string {
		if !quotedLine(line) {
			return ""
		}
		return line[min(depth, marker(line)):]
	})
	if isDiff(unfence(stripped)) {
		return stripped
	}
	return editLines(text, func(line string) string {
		if !quotedLine(line) {
			return line
		}
		n := strings.LastIndexByte(line[:marker(line)], '>') + 1
		return strings.Repeat(" ", n) + line[n:]
	})
}

func isFence(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") && !strings.HasPrefix(line, "~~~~")
}

// unfence keeps what is inside Markdown fences, where there are any.
func unfence(text string) string {
	first := strings.Index(text, "```")
	if first < 0 {
		first = strings.Index(text, "~~~")
	}
	if first < 0 {
		return text
	}
	before := text[:first]
	inComment := strings.LastIndex(before, "/*") > strings.LastIndex(before, "*/") || onlyQuotes(text, text[first:first+3])
	if inComment || strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]) != "" {
		return text
	}
	if code, ok := strings.CutSuffix(strings.TrimSpace(text[first+3:]), "```"); ok && !strings.Contains(code, "\n") {
		return before + "   " + code
	}
	// A copy that missed the opening fence ends with its only one.
	inside := strings.TrimSpace(text[first+3:]) == ""
	return editLines(text, func(line string) string {
		if isFence(line) {
			inside = !inside
		} else if inside {
			return line
		}
		return ""
	})
}
