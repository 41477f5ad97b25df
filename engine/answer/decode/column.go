package decode

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
)

// hasAddressColumn reports whether the lines start with addresses that no colon sets off, as od and hexdump print them.
func hasAddressColumn(lines []plainLine) bool {
	for i, line := range lines {
		words := strings.Fields(beforeText(line.text))
		if len(words) < 2 {
			continue
		}
		first := digitsOf(words[0])
		if _, err := strconv.ParseUint(first, 16, 64); err != nil {
			continue
		}
		// Seven digits are no whole bytes. Six are od -Ax.
		hasAddressWidth := len(first) == 7 || len(first) == 6 && strings.HasPrefix(first, "00")
		if first == words[0] && hasAddressWidth {
			return true
		}
		startsAtZero := strings.Trim(first, "0") == "" && len(first) > len(digitsOf(words[1])) && len(words) > 4
		return len(first) >= 4 && (startsAtZero || countsOn(words, lines[i+1:]))
	}
	return false
}

// countsOn reports whether the next line's first word is this line's, plus the bytes that follow it.
func countsOn(words []string, following []plainLine) bool {
	folded := len(following) > 0 && following[0].text == "*"
	if folded {
		following = following[1:]
	}
	size := uint64(len(words)-1) * uint64(len(digitsOf(words[1]))) / 2
	if len(following) == 0 || size == 0 || size%4 != 0 {
		return false
	}
	next := strings.Fields(following[0].text)[0]
	return slices.ContainsFunc([]int{16, 10, 8}, func(radix int) bool {
		from, _ := strconv.ParseUint(digitsOf(words[0]), radix, 64)
		to, err := strconv.ParseUint(digitsOf(next), radix, 64)
		isAddress := err == nil && len(next) == len(words[0])
		return isAddress && (folded || to == from+size)
	})
}

func digitsOf(word string) string { return strings.TrimPrefix(word, "0x") }

// beforeText drops the text column, which hexdump opens with | and od with >.
func beforeText(line string) string {
	if start := strings.IndexAny(line, "|>"); start >= 0 {
		return line[:start]
	}
	return line
}

// checkColumns refuses the octal, decimal and character forms of od and hexdump. Their digits could pass for hexadecimal.
func (r row) checkColumns() error {
	for _, group := range r.groups {
		width := len(digitsOf(group))
		if len(group) != len(r.groups[0]) || !slices.Contains([]int{2, 4, 8, 16}, width) || r.mayBeDecimal() {
			return diag.Errorf(diag.BadDump, "%.40q looks like octal, decimal or text, and only hexadecimal is read", group).
				At(diag.Span{Line: r.line}).Try("Dump again with `od -Ax -tx1`, `hexdump -C` or `xxd`.")
		}
	}
	return nil
}

// mayBeDecimal goes by the blanks: od pads decimal numbers, and puts a single blank between hexadecimal ones.
func (r row) mayBeDecimal() bool {
	hexdumpX := r.gap == 4 && len(r.groups[0]) == 4
	return r.gap > 1 && !hexdumpX && strings.Trim(strings.Join(r.groups, ""), "0123456789") == ""
}

// radixes lists what the addresses may count in. Nothing in a dump says which, so the lines' lengths must.
func radixes(first row) []int {
	switch {
	case first.format == formatXXD:
		return []int{16, 10} // xxd -d
	case first.format != formatGDB && len(first.address) == 7:
		return []int{8, 16, 10} // od, hexdump, od -Ad
	}
	return []int{16}
}
