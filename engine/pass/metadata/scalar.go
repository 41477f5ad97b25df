package metadata

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// scalar spells a string that is not empty as LLVM's YAML writer does. That writer decides tag and quotes
// apart, by two different ideas of a number, so a YAML library would give other text.
func scalar(s string, plainYesAndNo bool) string {
	tag := ""
	isBoolean := s == "true" || s == "false"
	isOldStyle := !plainYesAndNo && isOldBoolean(s)
	isNumber := mayBeNumber(s) && cNumber().MatchString(s)
	if isBoolean || isOldStyle || isNumber {
		tag = "!str "
	}
	switch {
	case strings.ContainsFunc(s, needsEscape):
		return tag + `"` + escape(s) + `"`
	case needsQuotes(s):
		return tag + "'" + strings.ReplaceAll(s, "'", "''") + "'"
	}
	return tag + s
}

// isOldBoolean knows the booleans of YAML 1.1.
func isOldBoolean(s string) bool {
	switch s {
	case "y", "Y", "n", "N", "yes", "Yes", "YES", "no", "No", "NO",
		"on", "On", "ON", "off", "Off", "OFF", "True", "TRUE", "False", "FALSE":
		return true
	}
	return false
}

const decimal = `(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`

var (
	// cNumber is what LLVM would read back as an integer, or through strtod.
	cNumber = sync.OnceValue(func() *regexp.Regexp {
		const hexadecimal = `0x([\da-f]+\.?[\da-f]*|\.[\da-f]+)(p[+-]?\d+)?`
		return regexp.MustCompile(`^(-?0[bB][01]{1,64}|-?0o[0-7]{1,21}|[\s\v]*[+-]?(?i:` + decimal + `|` + hexadecimal + `|inf|infinity|nan|nan\(\w*\)))$`)
	})
	// yamlNumber follows the core schema of YAML 1.2. A leading sign forces quotes anyway.
	yamlNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(0o[0-7]+|0x[\da-fA-F]+|` + decimal + `)$`) })
)

// mayBeNumber spares ordinary names the patterns.
func mayBeNumber(s string) bool {
	start := s[:min(len(s), 3)]
	return s[0] <= '9' || strings.EqualFold(start, "inf") || strings.EqualFold(start, "nan")
}

func needsEscape(r rune) bool { return r < ' ' && r != '\t' || r >= 0x7f }

func needsQuotes(s string) bool {
	switch s {
	case "null", "Null", "NULL", "true", "True", "TRUE", "false", "False", "FALSE",
		".nan", ".NaN", ".NAN", ".inf", ".Inf", ".INF":
		return true
	}
	isNumber := mayBeNumber(s) && yamlNumber().MatchString(s)
	if strings.ContainsRune("-, \t", rune(s[0])) || strings.ContainsRune(" \t", rune(s[len(s)-1])) || isNumber {
		return true
	}
	return strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-^., \t", r)
	})
}

func escape(s string) string {
	const named, names = "\\\"\x00\a\b\t\n\v\f\r\x1b\u0085\u00a0\u2028\u2029", `\"0abtnvfreN_LP`
	var out strings.Builder
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
			// LLVM gives up on a string at its first byte that is not UTF-8.
			return out.String() + string(utf8.RuneError)
		}
		switch at := strings.IndexRune(named, r); {
		case at >= 0:
			out.WriteString(`\` + string(names[utf8.RuneCountInString(named[:at])]))
		case unicode.IsGraphic(r), r == '\x7f', r == '\u00ad': // LLVM prints DEL and the soft hyphen too
			out.WriteRune(r)
		case r <= 0xff:
			fmt.Fprintf(&out, `\x%02X`, r)
		case r <= 0xffff:
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			fmt.Fprintf(&out, `\U%08X`, r)
		}
	}
	return out.String()
}
