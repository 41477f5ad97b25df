package templates

import (
	"context"
	"io"

	"github.com/a-h/templ"
)

type baseKey struct{}

// WithBase tells the components that are drawn without a Page, as in a live reply, the sub-path of the site.
func WithBase(ctx context.Context, base string) context.Context {
	return context.WithValue(ctx, baseKey{}, base)
}

// term is a word that links to its place in the reference. Its target takes it out of an embedding frame.
func term(anchor, word string) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		base, _ := ctx.Value(baseKey{}).(string)
		return drawn(func(m *markup) {
			m.raw(`<a class="term" target="_top" href="`).text(base).text(string(ReferenceSection)).raw("#").text(anchor).raw(`">`).text(word).raw("</a>")
		}).Render(ctx, w)
	})
}
