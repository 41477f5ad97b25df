package engine

import (
	"context"

	"kernmap/engine/answer/decode"
)

// Decodings is the JSON of decode.
type Decodings struct {
	Kernels []*decode.Result `json:"kernels"`
	Refused []Refusal        `json:"refused,omitempty"`
}

// DecodeAll reads a dump against every chosen kernel.
func (d *Document) DecodeAll(ctx context.Context, dump *decode.Dump) (*Decodings, error) {
	kernels, refused, err := answerEach(ctx, d, func(_ int, k *Kernel) (*decode.Result, error) { return dump.Against(k.Layout), nil })
	return &Decodings{kernels, refused}, err
}
