// Package jsonout writes JSON the one way that the terminal and the API share.
package jsonout

import (
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Write encodes a value on one line. It writes nothing where encoding fails.
func Write(w io.Writer, value any) error { return write(w, value, "", "") }

// WriteIndented is Write for a person to read. It takes four times as long.
func WriteIndented(w io.Writer, value any) error { return write(w, value, "", "  ") }

func write(w io.Writer, value any, prefix, indent string) error {
	encoder := json.NewEncoder(visible{w})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	return encoder.Encode(value)
}

// visible escapes the control and bidirectional characters that JSON allows raw and a terminal would obey.
// An Encoder writes a whole value at once, so no character is split.
type visible struct{ io.Writer }

func (v visible) Write(text []byte) (int, error) {
	var escaped []byte
	copied := 0
	for i := 0; i < len(text); i++ {
		if text[i] <= '~' {
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if !unicode.IsGraphic(r) {
			escaped, copied = append(escaped, text[copied:i]...), i+size
			for _, unit := range utf16.AppendRune(nil, r) {
				escaped = fmt.Appendf(escaped, `\u%04x`, unit)
			}
		}
		i += size - 1
	}
	if escaped == nil {
		return v.Writer.Write(text)
	}
	_, err := v.Writer.Write(append(escaped, text[copied:]...))
	return len(text), err
}
