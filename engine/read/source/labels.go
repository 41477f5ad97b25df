package source

import (
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/source/ctype"
)

// pragma starts the lines on which layout-only text says what C cannot. Links hold them, so each must keep its meaning.
const pragma = "#pragma kernmap "

// labels are what those lines say. None moves a byte.
type labels struct {
	// names gives the author's spelling for a word that stands in for it, such as Box<float> for Box_float.
	names map[string]string
	// doubt is the author's warning about the arguments, or nil.
	doubt *diag.Diagnostic
}

func nameLine(word, spelling string) string {
	return pragma + "name " + word + " " + strconv.QuoteToASCII(spelling) + "\n"
}

func doubtLine(warning *diag.Diagnostic) string {
	if warning == nil {
		return ""
	}
	return pragma + "doubt " + warning.Code + " " + strconv.QuoteToASCII(warning.Message) + "\n"
}

func readLabels(text string) (l labels) {
	if !strings.Contains(text, pragma) {
		return l
	}
	l.names = map[string]string{}
	number := 0
	for line := range strings.Lines(text) {
		number++
		rest, isOurs := strings.CutPrefix(strings.TrimSpace(line), pragma)
		parts := strings.SplitN(rest, " ", 3)
		if !isOurs || len(parts) < 3 {
			continue
		}
		value, err := strconv.Unquote(parts[2])
		if err != nil || value == "" {
			continue
		}
		switch parts[0] {
		case "name":
			l.names[parts[1]] = value
		case "doubt":
			l.doubt = diag.Warnf(parts[1], "%s", value).At(diag.Span{Line: number}).Try("The full source is needed to settle this.")
		}
	}
	return l
}

func isWordRune(r rune) bool {
	isLetter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	return isLetter || r == '_' || '0' <= r && r <= '9'
}

func isNotWordRune(r rune) bool { return !isWordRune(r) }

// name gives the author's spelling of a word.
func (l labels) name(word string) string {
	if spelling, isLabelled := l.names[word]; isLabelled {
		return spelling
	}
	return word
}

// respell puts the author's names back into a type's spelling.
func (l labels) respell(spelling *string) {
	if len(l.names) == 0 {
		return
	}
	var out strings.Builder
	for rest := *spelling; rest != ""; {
		end := max(1, strings.IndexFunc(rest+" ", isNotWordRune))
		out.WriteString(ctype.Abbreviate(l.name(rest[:end])))
		rest = rest[end:]
	}
	*spelling = ctype.Abbreviate(out.String())
}

func (l labels) respellAll(content *layout.Content, members []layout.Member) {
	l.respell(&content.Type)
	for i := range members {
		l.respell(&members[i].Type)
	}
}
