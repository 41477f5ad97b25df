// Package jsonout writes JSON the one way that the terminal and the API share.
package jsonout

import (
	"encoding/binary"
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

// plainPrefix counts the leading bytes that are at most '~'. That is nearly all of them, so it takes eight at a time.
func plainPrefix(text []byte) (n int) {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(text); n += 8 {
		if word := binary.LittleEndian.Uint64(text[n:]); (word|(word+ones))&highBits != 0 {
			break
		}
	}
	for n < len(text) && text[n] <= '~' {
		n++
	}
	return n
}

func (v visible) Write(text []byte) (int, error) {
	var escaped []byte
	copied := 0
	for i := plainPrefix(text); i < len(text); i += plainPrefix(text[i:]) {
		r, size := utf8.DecodeRune(text[i:])
		if !unicode.IsGraphic(r) {
			escaped, copied = append(escaped, text[copied:i]...), i+size
			for _, unit := range utf16.AppendRune(nil, r) {
				escaped = fmt.Appendf(escaped, `\u%04x`, unit)
			}
		}
		i += size
	}
	if escaped == nil {
		return v.Writer.Write(text)
	}
	_, err := v.Writer.Write(append(escaped, text[copied:]...))
	return len(text), err
}
