package engine

import (
	"context"

	"kernmap/engine/answer/decode"
	"kernmap/engine/answer/host"
	"kernmap/engine/answer/lookup"
)

// Answers has one answer for each chosen kernel that is not refused.
type Answers[T any] struct {
	Kernels []T       `json:"kernels"`
	Refused []Refusal `json:"refused,omitempty"`
}

// The JSON of lookup, decode and reorder.
type (
	Lookups     Answers[*lookup.Result]
	Decodings   Answers[*decode.Result]
	Reorderings Answers[*Reordering]
)

// LookUpAll answers a query for every chosen kernel.
func (d *Document) LookUpAll(ctx context.Context, query string) (*Lookups, error) {
	kernels, refused, err := answerEach(ctx, d, func(_ int, k *Kernel) (*lookup.Result, error) { return lookup.Find(k.Layout, query) })
	return &Lookups{kernels, refused}, err
}

// DecodeAll reads a dump against every chosen kernel.
func (d *Document) DecodeAll(ctx context.Context, dump *decode.Dump) (*Decodings, error) {
	kernels, refused, err := answerEach(ctx, d, func(_ int, k *Kernel) (*decode.Result, error) { return dump.Against(k.Layout), nil })
	return &Decodings{kernels, refused}, err
}

// HostCode is a file with the struct that a launcher fills for each chosen kernel.
type HostCode struct {
	Code string `json:"code"`
	// Structs has one entry for each kernel in the code.
	Structs []HostStruct `json:"structs"`
	Refused []Refusal    `json:"refused,omitempty"`
}

// HostStruct ties a kernel to the name of its struct, which is empty for a kernel with nothing to pass.
type HostStruct struct {
	Kernel string `json:"kernel"`
	Name   string `json:"name"`
}

// HostAll writes the structs of the chosen kernels in one of host.Languages.
func (d *Document) HostAll(ctx context.Context, language string, withHidden bool) (*HostCode, error) {
	file, err := host.NewFile(language, withHidden)
	if err != nil {
		return nil, err
	}
	structs, refused, err := answerEach(ctx, d, func(_ int, k *Kernel) (HostStruct, error) {
		name, err := k.addTo(file)
		return HostStruct{k.Name, name}, err
	})
	return &HostCode{file.String(), structs, refused}, err
}

// Host writes one kernel's struct.
func (k *Kernel) Host(language string, withHidden bool) (string, error) {
	file, err := host.NewFile(language, withHidden)
	if err != nil {
		return "", err
	}
	_, err = k.addTo(file)
	return file.String(), err
}

func (k *Kernel) addTo(file *host.File) (structName string, err error) {
	if k.incomplete != nil {
		return "", k.incomplete
	}
	return file.Add(ShortName(k.Name), k.Layout)
}
