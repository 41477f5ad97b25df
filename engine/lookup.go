package engine

import (
	"context"

	"kernmap/engine/answer/lookup"
)

// Lookups is the JSON of lookup.
type Lookups struct {
	Kernels []*lookup.Result `json:"kernels"`
	Refused []Refusal        `json:"refused,omitempty"`
}

// LookUpAll answers a query for every chosen kernel.
func (d *Document) LookUpAll(ctx context.Context, query string) (*Lookups, error) {
	kernels, refused, err := answerEach(ctx, d, func(_ int, k *Kernel) (*lookup.Result, error) { return lookup.Find(k.Layout, query) })
	return &Lookups{kernels, refused}, err
}
