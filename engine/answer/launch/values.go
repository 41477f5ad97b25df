package launch

import (
	"slices"
	"strings"
	"unicode"

	"kernmap/engine/answer/lookup"
	"kernmap/engine/answer/value"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// maxValuesText bounds the list of argument values.
const maxValuesText = 16 << 10

// entry is the bytes of one place.
type entry struct {
	lookup.Place
	data []byte
}

// parseValues reads "n=1000 alpha=0.5 shape.rows=4". A value without a name goes to the
// argument after the one before. Fields in derived follow from the sizes, and cannot be set.
func parseValues(l *layout.Layout, text string, derived map[string]uint64) ([]entry, error) {
	if len(text) > maxValuesText {
		return nil, diag.Errorf(diag.TooLarge, "the list of values is longer than the limit of %d KiB", maxValuesText>>10)
	}
	words, afterComma := splitValues(text)
	if len(words) == 0 {
		return nil, nil
	}
	if err := checkSplitNumbers(words, afterComma); err != nil {
		return nil, err
	}
	names, next := lookup.NamesOf(l), 0
	explicit := l.OfKind(layout.Explicit)
	seen := map[lookup.Place]bool{}
	var entries []entry
	for len(words) > 0 {
		var place lookup.Place
		var err error
		switch named := len(words) > 1 && words[1] == "="; {
		case named && len(words) == 2:
			return nil, badValue("`%s` has no value", words[0])
		case named:
			place, err = names.One(words[0])
			if err != nil {
				return nil, err
			}
			words = words[2:]
		case next < len(explicit):
			place.Field = explicit[next]
		default:
			return nil, badValue("no argument is left for the value %.40q", words[0])
		}
		if seen[place] {
			return nil, badValue("`%s` has two values", place.Spot().Label)
		}
		data, err := parseValue(place, words[0], derived)
		if err != nil {
			return nil, err
		}
		seen[place], entries, words = true, append(entries, entry{place, data}), words[1:]
		if place.Field.Kind == layout.Explicit {
			next = place.Field.Index + 1
		}
	}
	return entries, nil
}

func parseValue(place lookup.Place, text string, derived map[string]uint64) ([]byte, error) {
	field := place.Field
	if _, ok := derived[field.Name]; ok && field.Kind == layout.Hidden && !strings.HasPrefix(field.Name, globalOffset) {
		return nil, badValue("`%s` follows from the launch's sizes, so it takes no value of its own", field.Name)
	}
	if place.Member != nil && place.Member.Bits > 0 {
		return nil, badValue("`%s` is a bit-field, which takes no value here", place.Spot().Label)
	}
	if place.Member == nil && field.Class == layout.Aggregate && len(field.Members) > 0 {
		return nil, badValue("`%s` is a struct, so its members take the values", field.Label).
			Try("Write %s=1.", lookup.Place{Field: field, Member: &field.Members[0]}.Spot().Label)
	}
	data, err := value.Parse(place.Content(), place.Spot().Size, text)
	if err != nil {
		return nil, badValue("the value %.40q of `%s` %v", text, place.Spot().Label, err)
	}
	return data, nil
}

func badValue(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf(diag.BadValue, format, args...).Try("Write values as n=1000 alpha=0.5 out=0x7f00 v=[1, 2].")
}

// checkSplitNumbers refuses "g=0,5" and "n=1 000", where one number may have been cut in two.
// A list that has nothing but commas between its values, as "1,2,3" has, is clear.
func checkSplitNumbers(words []string, afterComma []bool) error {
	onlyCommas := !slices.Contains(afterComma[1:], false)
	for i := 1; i < len(words); i++ {
		left, right := words[i-1], words[i]
		isName := i+1 < len(words) && words[i+1] == "="
		if isName || strings.Trim(left, "+-.0123456789") != "" || strings.Trim(right, "+-.0123456789eEfF") != "" {
			continue
		}
		mayBeDecimalComma := afterComma[i] && !onlyCommas && unicode.IsDigit(rune(right[0]))
		if isThousands(right) || mayBeDecimalComma {
			return diag.Errorf(diag.BadValue, "`%.40s` and `%.40s` may be one number or two", left, right).
				Try("Write one number as 0.5 or 1000, a vector as [1, 2], and two arguments each with its name.")
		}
	}
	return nil
}

// isThousands recognises the "024" of "1,024", which nobody writes as a number of its own.
func isThousands(word string) bool {
	return len(word) == 3 && word[0] == '0' && strings.Trim(word, "0123456789") == ""
}

// splitValues cuts at blanks, commas and semicolons outside brackets and quotes. "=" is a word of its own.
// afterComma says of each word whether a comma touches its start.
func splitValues(text string) (words []string, afterComma []bool) {
	start, depth, quoted := 0, 0, false
	for i, r := range text + " " {
		isSeparator := unicode.IsSpace(r) || strings.ContainsRune(",;=", r)
		switch {
		case r == '"':
			quoted = !quoted
		case quoted && i < len(text):
		case strings.ContainsRune("[{<(", r):
			depth++
		case strings.ContainsRune("]}>)", r):
			depth--
		case i == len(text) || depth <= 0 && isSeparator:
			if start < i {
				words, afterComma = append(words, text[start:i]), append(afterComma, strings.HasSuffix(text[:start], ","))
			}
			if r == '=' {
				words, afterComma = append(words, "="), append(afterComma, false)
			}
			start = i + len(string(r))
		}
	}
	return words, afterComma
}
