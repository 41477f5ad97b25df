package llvmir

import (
	"fmt"
	"strconv"
	"strings"

	"kernmap/engine/read/lex"
)

// unquote gives the text of a string or of a name without its sigil, with \XX escapes resolved.
func unquote(text string) string {
	if !strings.HasPrefix(text, `"`) {
		return text
	}
	text = strings.TrimSuffix(text[1:], `"`)
	if !strings.Contains(text, `\`) {
		return text
	}
	var out []byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if strings.HasPrefix(text[i:], `\\`) {
			i++
		} else if c == '\\' && i+2 < len(text) {
			if value, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(value), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// key identifies a name without its sigil: %"x" is %x, but %"0" is not %0.
func key(name string) string {
	isQuoted := len(name) > 2 && name[0] == '"' && name[len(name)-1] == '"'
	if isQuoted && !lex.IsDigit(name[1]) {
		return name[1 : len(name)-1]
	}
	return name
}

// Quote spells a string as IR does.
func Quote(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, c := range []byte(text) {
		isPrintable := c >= ' ' && c <= '~'
		if !isPrintable || c == '"' || c == '\\' {
			fmt.Fprintf(&out, `\%02X`, c)
		} else {
			out.WriteByte(c)
		}
	}
	out.WriteByte('"')
	return out.String()
}

// Identifier spells a name to follow a sigil, in quotes where it needs them.
func Identifier(name string) string {
	for i := range len(name) {
		if !isNameByte(name[i]) || i == 0 && lex.IsDigit(name[i]) {
			return Quote(name)
		}
	}
	return name
}
