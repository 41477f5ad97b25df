package engine

import (
	"context"

	"kernmap/engine/diag"
)

// answerEach answers for every chosen kernel. It fails only where none has an answer.
func answerEach[T any](ctx context.Context, d *Document, answer func(i int, k *Kernel) (T, error)) ([]T, []Refusal, error) {
	chosen, err := d.Select()
	if err != nil {
		return nil, nil, err
	}
	var answers []T
	var refused []Refusal
	for _, i := range chosen {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		if d.Entries[i].Callable {
			continue
		}
		var one T
		k, err := d.reader.kernel(i)
		if err == nil {
			one, err = answer(i, k)
		}
		if err != nil {
			refused = append(refused, Refusal{Name: d.Entries[i].Name, Error: diag.From(err)})
		} else {
			answers = append(answers, one)
		}
	}
	switch {
	case answers != nil:
		return answers, refused, nil
	case refused != nil:
		return nil, nil, refused[0].Error
	}
	return nil, nil, diag.Errorf("not_a_kernel", "only a kernel has a kernarg segment, and none is chosen").
		Try("See the input's kernels with kernmap list.")
}
