package source

import (
	"cmp"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/lex"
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
	// authors are the options that the text was made with, and what other values would do to the full source.
	authors []layout.Assumption
}

func labelLine(kind, key, value string) string {
	return pragma + kind + " " + key + " " + strconv.QuoteToASCII(value) + "\n"
}

func doubtLine(warning *diag.Diagnostic) string {
	if warning == nil {
		return ""
	}
	return labelLine("doubt", string(warning.Code), warning.Message)
}

// AuthorsLines spells assumptions for layout-only text, where Authors finds them again.
func AuthorsLines(assumptions []layout.Assumption) string {
	var out strings.Builder
	for _, a := range assumptions {
		out.WriteString(labelLine("option", a.Option, a.Value))
		if a.Text != "" {
			out.WriteString(labelLine("assumed", a.Option, a.Text))
		}
		for _, other := range a.Alternatives {
			out.WriteString(labelLine("under", other.Value, other.Effect))
		}
	}
	return out.String()
}

// Authors gives the assumptions that layout-only text carries, and nil for any other text.
func (r *Reading) Authors() []layout.Assumption { return r.labels.authors }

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
		l.add(parts[0], parts[1], value, number)
	}
	return l
}

func (l *labels) add(kind, key, value string, line int) {
	const mostOptions = 8
	last := len(l.authors) - 1
	switch {
	case kind == "name":
		l.names[key] = value
	case kind == "doubt":
		l.doubt = diag.Warnf(diag.Code(key), "%s", value).At(diag.Span{Line: line}).Try("The full source is needed to settle this.")
	case kind == "option" && len(l.authors) < mostOptions:
		l.authors = append(l.authors, layout.Assumption{Option: key, Value: value})
	case kind == "assumed" && last >= 0:
		l.authors[last].Text = value
	case kind == "under" && last >= 0:
		l.authors[last].Alternatives = append(l.authors[last].Alternatives, layout.Alternative{Value: key, Effect: value})
	}
}

// name gives the author's spelling of a word.
func (l labels) name(word string) string { return cmp.Or(l.names[word], word) }

// respell puts the author's names back into a type's spelling.
func (l labels) respell(spelling *string) {
	if len(l.names) == 0 {
		return
	}
	var out strings.Builder
	for rest := *spelling; rest != ""; {
		end := max(1, strings.IndexFunc(rest+" ", lex.EndsWord))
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
