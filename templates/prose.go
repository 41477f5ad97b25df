package templates

import (
	"context"
	"io"
	"strings"

	"github.com/a-h/templ"
)

// Prose draws one of the engine's sentences, with registers, addresses and identifiers set as code.
func Prose(text string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		var html strings.Builder
		for spaced := range strings.SplitAfterSeq(text, " ") {
			word := strings.TrimRight(spaced, " .,;:")
			if isCode(word) {
				html.WriteString("<code>" + templ.EscapeString(word) + "</code>" + spaced[len(word):])
			} else {
				html.WriteString(templ.EscapeString(spaced))
			}
		}
		_, err := io.WriteString(w, html.String())
		return err
	})
}

func isCode(word string) bool {
	register := len(word) > 1 && (word[0] == 's' || word[0] == 'v') && strings.IndexByte("[0123456789", word[1]) >= 0 &&
		(word[0] == 's' || strings.Contains(word, "["))
	return register || strings.HasPrefix(word, "0x") || strings.Contains(word, "_")
}
