package decode

import (
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"kernmap/engine/diag"
)

// plainLine is a line that has no address.
type plainLine struct {
	number int
	text   string
}

// widestWord is the digits of a 64-bit word. A longer run after 0x can only be a string of bytes.
const widestWord = 16

func isSeparator(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;:{}[]\"'", r) }

// readPlain reads digits in memory order. After 0x, as in a C array or a debugger, they are little-endian words of one width.
func readPlain(lines []plainLine) (*Dump, error) {
	dump, width := &Dump{Format: formatPlain}, 0
	for _, line := range lines {
		for word := range strings.FieldsFuncSeq(strings.ReplaceAll(line.text, `\x`, " "), isSeparator) {
			digits, isWord := strings.CutPrefix(strings.ToLower(word), "0x")
			if isWord = isWord && len(digits) <= widestWord; isWord && len(digits) == 1 {
				digits = "0" + digits
			}
			data, err := hex.DecodeString(digits)
			if err != nil || len(data) == 0 {
				return nil, notHex(word, line.number)
			}
			if isWord {
				if width != 0 && width != len(data) || len(data)&(len(data)-1) != 0 {
					return nil, diag.Errorf("bad_dump", "%s leaves the size of a word in doubt", word).
						At(diag.Span{Line: line.number}).Try("Print every word with 2, 4, 8 or 16 digits, leading zeros included.")
				}
				if width = len(data); width > 1 {
					dump.Format = formatWords
				}
				slices.Reverse(data)
			}
			if dump.Bytes = append(dump.Bytes, data...); len(dump.Bytes) > MaxBytes {
				return nil, tooLarge()
			}
		}
	}
	if len(dump.Bytes) == 0 {
		return nil, noBytes()
	}
	return dump, nil
}
