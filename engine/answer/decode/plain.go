package decode

import (
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"kernmap/engine/diag"
)

// plainLine is a line without the blanks around it, of which indent came before.
type plainLine struct {
	number, indent int
	text           string
}

// widestWord is the digits of a 64-bit word. A longer run after 0x can only be a string of bytes.
const widestWord = 16

func isSeparator(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;:{}[]\"'", r) }

// withoutDeclaration drops the C that xxd -i puts around the bytes of a file. An array of wider elements keeps it, and is refused.
func withoutDeclaration(line string) string {
	declared, value, found := strings.Cut(line, "=")
	switch {
	case !found:
	case strings.Contains(declared, "[") && (strings.Contains(declared, "char ") || strings.Contains(declared, "int8_t ")):
		return value
	case strings.HasSuffix(strings.ToLower(strings.TrimSpace(declared)), "_len"):
		return ""
	}
	return line
}

// checkBareOD refuses what od -An prints, unless it is bytes in hexadecimal. Without addresses,
// only the blanks give it away: one before each word, and more to pad a decimal number.
func checkBareOD(lines []plainLine) error {
	if len(lines) == 0 {
		return nil
	}
	// The first line often loses its blanks when it is copied.
	line := lines[min(1, len(lines)-1)]
	if line.text == "*" {
		line = lines[0]
	}
	var r row
	r.splitColumns(lines[0].text)
	if len(r.groups) < 2 || strings.Trim(strings.Join(r.groups, ""), "0123456789abcdef") != "" {
		return nil
	}
	refusal := func(message string) error {
		return diag.Errorf(diag.BadDump, "%s", message).At(diag.Span{Line: lines[0].number}).
			Try("Dump again with `od -Ax -tx1`. If these are bytes in memory order, remove the blanks that start the lines.")
	}
	switch {
	case line.indent > 1 && r.mayBeDecimal():
		return refusal("this looks like decimal numbers from od -An, and only hexadecimal is read")
	case line.indent%2 == 1 && len(r.groups[0]) > 2 && len(r.groups[0]) == len(r.groups[1]): // a quote or a code block adds two or four
		return refusal("this looks like words from od -An, which do not show their base or byte order")
	}
	return nil
}

// readPlain reads digits in memory order. After 0x, as in a C array or a debugger, they are little-endian words of one width.
func readPlain(lines []plainLine) (*Dump, error) {
	dump, width := &Dump{Format: formatPlain}, 0
	if err := checkBareOD(lines); err != nil {
		return nil, err
	}
	for _, line := range lines {
		for word := range strings.FieldsFuncSeq(strings.ReplaceAll(withoutDeclaration(line.text), `\x`, " "), isSeparator) {
			digits, isWord := strings.CutPrefix(strings.ToLower(word), "0x")
			isWord = isWord && len(digits) <= widestWord
			if isWord && len(digits) == 1 {
				digits = "0" + digits
			}
			data, err := hex.DecodeString(digits)
			if err != nil || len(data) == 0 {
				return nil, notHex(word, line.number)
			}
			if isWord {
				if width != 0 && width != len(data) || len(data)&(len(data)-1) != 0 {
					return nil, diag.Errorf(diag.BadDump, "`%s` leaves the size of a word in doubt", word).
						At(diag.Span{Line: line.number}).Try("Print every word with 2, 4, 8 or 16 digits, leading zeros included.")
				}
				width = len(data)
				if width > 1 {
					dump.Format = formatWords
				}
				slices.Reverse(data)
			}
			dump.Bytes = append(dump.Bytes, data...)
			if len(dump.Bytes) > MaxBytes {
				return nil, tooLarge()
			}
		}
	}
	if len(dump.Bytes) == 0 {
		return nil, noBytes()
	}
	return dump, nil
}
