package templates

import "context"

type baseKey struct{}

// WithBase tells the components that are drawn without a Page, as in a live reply, the sub-path of the site.
func WithBase(ctx context.Context, base string) context.Context {
	return context.WithValue(ctx, baseKey{}, base)
}

func termURL(ctx context.Context, anchor string) string {
	base, _ := ctx.Value(baseKey{}).(string)
	return base + string(ReferenceSection) + "#" + anchor
}
