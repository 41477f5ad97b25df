package templates

import (
	"context"

	"kernmap/course"
)

type (
	baseKey        struct{}
	definitionsKey struct{}
)

// WithBase tells the components that are drawn without a Page, as in a live reply, the sub-path of the site.
func WithBase(ctx context.Context, base string) context.Context {
	return context.WithValue(ctx, baseKey{}, base)
}

// withDefinitions says that the page holds the glossary's definitions.
func withDefinitions(ctx context.Context) context.Context {
	return context.WithValue(ctx, definitionsKey{}, true)
}

func opensInPlace(ctx context.Context, anchor string) bool {
	return ctx.Value(definitionsKey{}) != nil && course.FindTerm(anchor) >= 0
}

func definitionID(anchor string) string { return "term-" + anchor }

func termURL(ctx context.Context, anchor string) string {
	base, _ := ctx.Value(baseKey{}).(string)
	return base + string(ReferenceSection) + "#" + anchor
}
