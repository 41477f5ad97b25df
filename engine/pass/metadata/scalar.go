package metadata

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// scalar spells a string as LLVM's YAML writer does. That writer decides tag and quotes
// apart, by two different ideas of a number, so a YAML library would give other text.
func scalar(s string, plainYesAndNo bool) string {
	tag := ""
	isBoolean := s == "true" || s == "false"
	isOldStyle := !plainYesAndNo && isOldBoolean(s)
	if isBoolean || isOldStyle || readsAsNumber(s) {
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

// readsAsNumber reports whether LLVM would read s back as an integer, or through strtod.
func readsAsNumber(s string) bool {
	if s == "" || !strings.ContainsRune("0123456789+-.iInN \t\n\v\f\r", rune(s[0])) {
		return false
	}
	float := strings.ToLower(strings.TrimLeft(s, " \t\n\v\f\r"))
	unsigned := trimSign(float)
	if payload, isNaN := strings.CutPrefix(unsigned, "nan"); isNaN {
		return payload == "" || payload[0] == '(' && strings.TrimLeft(payload[1:], "0123456789abcdefghijklmnopqrstuvwxyz_") == ")"
	}
	// Go alone allows underscores, and a capital in the octal prefix.
	if strings.ContainsAny(s, "_O") {
		return false
	}
	if _, err := strconv.ParseUint(strings.TrimPrefix(s, "-"), 0, 64); err == nil {
		return true
	}
	if strings.HasPrefix(unsigned, "0x") && !strings.Contains(unsigned, "p") {
		float += "p0" // C lets a hexadecimal float go without an exponent
	}
	_, err := strconv.ParseFloat(float, 64)
	return err == nil || errors.Is(err, strconv.ErrRange)
}

func trimSign(s string) string {
	if strings.HasPrefix(s, "+") || strings.HasPrefix(s, "-") {
		return s[1:]
	}
	return s
}

func needsEscape(r rune) bool { return r < ' ' && r != '\t' || r >= 0x7f }

func needsQuotes(s string) bool {
	switch s {
	case "", "null", "Null", "NULL", "true", "True", "TRUE", "false", "False", "FALSE",
		".nan", ".NaN", ".NAN", ".inf", ".Inf", ".INF":
		return true
	}
	if strings.ContainsRune("-, \t", rune(s[0])) || strings.ContainsRune(" \t", rune(s[len(s)-1])) || isYAMLNumber(s) {
		return true
	}
	return strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-^., \t", r)
	})
}

// isYAMLNumber follows the core schema of YAML 1.2. A leading sign forces quotes anyway.
func isYAMLNumber(s string) bool {
	if s[0] != '.' && (s[0] < '0' || s[0] > '9') {
		return false
	}
	if digits, ok := strings.CutPrefix(s, "0o"); ok {
		return digits != "" && strings.Trim(digits, "01234567") == ""
	}
	if digits, ok := strings.CutPrefix(s, "0x"); ok {
		return digits != "" && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
	}
	_, err := strconv.ParseFloat(s, 64)
	return strings.Trim(s, "0123456789.eE+-") == "" && (err == nil || errors.Is(err, strconv.ErrRange))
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
