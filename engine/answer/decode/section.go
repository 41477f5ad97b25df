package decode

import (
	"regexp"
	"slices"
	"strings"
)

// formatSection has four groups of 4 bytes in memory order after each address, and then the text without any mark.
const formatSection = "objdump -s"

// sectionColumns is the width of those groups.
const sectionColumns = 4 * len(" 00000000")

// isSectionDump recognises a whole line of objdump -s or readelf -x.
func isSectionDump(lines []plainLine) bool {
	whole := regexp.MustCompile(`^(0x)?[0-9a-f]{4,16}( [0-9a-f]{8}){4}  ?[ -~]{1,16}$`)
	return slices.ContainsFunc(lines[:min(len(lines), 8)], func(line plainLine) bool {
		r, ok := readSectionRow(line.text)
		return ok && whole.MatchString(line.text) && r.agrees(false)
	})
}

func readSectionRow(line string) (row, bool) {
	address, _, _ := strings.Cut(line, " ")
	rest := line[len(address):]
	end := min(len(rest), sectionColumns)
	r := row{address: digitsOf(address), format: formatSection, groups: strings.Fields(rest[:end]), characters: strings.TrimSpace(rest[end:])}
	return r, len(r.groups) > 0 && strings.Trim(r.address, "0123456789abcdef") == ""
}

func isSectionHeading(line string) bool {
	return strings.HasPrefix(line, "Contents of section ") || strings.HasPrefix(line, "Hex dump of section ") || strings.Contains(line, "file format elf")
}
