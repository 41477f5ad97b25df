package engine

import (
	"context"

	"kernmap/engine/answer/host"
)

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
