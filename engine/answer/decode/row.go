package decode

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strings"

	"kernmap/engine/diag"
)

// row is one line of a dump that has addresses.
type row struct {
	line int
	// address is digits, whose radix only the whole dump shows.
	address string
	format  string
	// groups are runs of hex digits, and characters is the text column after them.
	groups     []string
	characters string
	// gap is the blanks between the first two groups of a row without a colon.
	gap int
	// afterRepeat says that a "*" came before: the row above fills the gap.
	afterRepeat bool
}

// readRow reads a line that starts with an address. One that has nothing else only ends a dump.
func readRow(line string, inDump, hasColumn bool) (r row, ok bool) {
	digits := strings.TrimPrefix(line, "0x")
	rest := strings.TrimLeft(digits, "0123456789abcdefABCDEF")
	digits = digits[:len(digits)-len(rest)]
	if digits == "" || len(digits) > widestWord {
		return r, false
	}
	r.address = digits
	if end := strings.LastIndex(rest, ">:"); strings.HasPrefix(rest, " <") && end >= 0 {
		rest = rest[end+1:]
	}
	data, hasColon := strings.CutPrefix(rest, ":")
	switch {
	case hasColon && (strings.HasPrefix(strings.TrimSpace(data), "0x") || strings.HasPrefix(data, "\t")):
		r.format = formatGDB
		// gdb breaks off with a message where the memory ends.
		data, _, _ = strings.Cut(data, "Cannot access memory")
		r.groups = strings.Fields(data)
	case hasColon:
		r.format = formatXXD
		r.groups, r.characters = splitXXD(data)
		// "e8:03:00" is bytes with colons between them.
		return r, strings.HasPrefix(data, " ")
	case rest == "":
		return r, inDump
	default:
		r.format = formatHexdump
		r.splitColumns(data)
		allBytes := !slices.ContainsFunc(r.groups, func(group string) bool { return len(group) != 2 })
		isAddress := hasColumn || len(digits) >= 6 && allBytes
		return r, isAddress && rest[0] <= ' ' && len(r.groups) > 0
	}
	return r, true
}

// splitColumns reads what od or hexdump prints after an address.
func (r *row) splitColumns(data string) {
	columns := beforeText(data)
	if text := data[len(columns):]; len(text) > 2 {
		r.characters = strings.TrimSpace(text[1 : len(text)-1])
	}
	r.groups = strings.Fields(columns)
	if len(r.groups) > 1 {
		_, after, _ := strings.Cut(columns, r.groups[0])
		r.gap = len(after) - len(strings.TrimLeft(after, " "))
	}
}

// isBinary recognises xxd -b, whose text column has one character for each group of eight digits.
func (r row) isBinary() bool {
	digits := strings.Join(r.groups, "")
	allBits := len(digits) == 8*len(r.groups) && strings.Trim(digits, "01") == ""
	return allBits && r.characters != "" && len(r.characters) <= len(r.groups)
}

// splitXXD parts the groups from the text column, which has one character for each byte
// and may itself look like hex. Two blanks part them, but xxd -e also pads inside a short row.
func splitXXD(data string) (groups []string, characters string) {
	columns, characters, _ := strings.Cut(strings.TrimLeft(data, " "), "  ")
	groups = strings.Fields(columns)
	if last, rest, ok := strings.Cut(strings.TrimLeft(characters, " "), "  "); ok && len(groups) > 0 && len(last) < len(groups[0]) {
		whole := row{groups: append(slices.Clip(groups), last), characters: strings.TrimSpace(rest)}
		if whole.characters != "" && whole.agrees(true) {
			return whole.groups, whole.characters
		}
	}
	return groups, strings.TrimSpace(characters)
}

func (r row) bytes(littleEndian bool) ([]byte, error) {
	if r.format == formatHexdump {
		if err := r.checkColumns(); err != nil {
			return nil, err
		}
	}
	if r.isBinary() {
		return nil, diag.Errorf(diag.BadDump, "the dump is in binary digits, and only hexadecimal is read").At(diag.Span{Line: r.line}).Try(formatsHint)
	}
	var data []byte
	for _, group := range r.groups {
		digits, hasPrefix := strings.CutPrefix(group, "0x")
		unit, err := hex.DecodeString(digits)
		isGDBWord := hasPrefix && len(group) == len(r.groups[0])
		if err != nil || r.format == formatGDB && !isGDBWord {
			return nil, notHex(group, r.line)
		}
		if littleEndian {
			slices.Reverse(unit)
		}
		data = append(data, unit...)
	}
	return data, nil
}

// agrees reports whether the text column fits the bytes.
func (r row) agrees(littleEndian bool) bool {
	data, _ := r.bytes(littleEndian)
	for i, b := range data {
		if b < ' ' || b > '~' {
			data[i] = '.'
		}
	}
	return string(bytes.TrimSpace(data)) == r.characters
}

func (r row) wordSize() uint64 {
	if len(r.groups) == 0 {
		return 0
	}
	return uint64(len(digitsOf(r.groups[0])) / 2)
}
