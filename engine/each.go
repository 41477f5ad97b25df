package engine

import (
	"context"
	"errors"

	"kernmap/engine/diag"
)

// halt ends a walk with its error, which is nil where enough is answered. Any other error refuses only one entry.
type halt struct{ error }

// walk is the one loop over a document's entries. It lays each kernel out once, and hands a callable function over as nil.
// It fails where no kernel has an answer, when ctx ends, and beyond maxFields fields and members, unless that is 0.
func (d *Document) walk(ctx context.Context, chosen []int, maxFields int, answer func(i int, k *Kernel) error) ([]Refusal, error) {
	fields := 0
	visit := func(i int) error {
		if d.Entries[i].Callable {
			return answer(i, nil)
		}
		k, err := d.layOut(i)
		if err != nil {
			return err
		}
		for n := range k.Fields {
			fields += 1 + len(k.Fields[n].Members)
		}
		if maxFields > 0 && fields > maxFields {
			return halt{diag.Errorf(diag.TooLarge, "the chosen kernels have more fields and members than the %d that one answer holds", maxFields).Try(chooseFewer)}
		}
		return answer(i, k)
	}

	var refused []Refusal
	var kernelFault error
	hasKernel := false
	for _, i := range chosen {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		err, isKernel := visit(i), !d.Entries[i].Callable
		if stop, ok := errors.AsType[halt](err); ok {
			return refused, stop.error
		}
		if err == nil {
			hasKernel = hasKernel || isKernel
			continue
		}
		refused = append(refused, Refusal{Name: d.Entries[i].Name, Error: diag.From(err)})
		if kernelFault == nil && isKernel {
			kernelFault = err
		}
	}
	switch {
	case !hasKernel && kernelFault != nil:
		return nil, kernelFault
	case len(refused) == len(chosen):
		return nil, refused[0].Error
	}
	return refused, nil
}

const chooseFewer = "Choose fewer by name or pattern with the kernel option. kernmap list names them all."

// answerEach answers for every chosen kernel. It fails only where none has an answer.
func answerEach[T any](ctx context.Context, d *Document, answer func(i int, k *Kernel) (T, error)) ([]T, []Refusal, error) {
	chosen, err := d.Select()
	if err != nil {
		return nil, nil, err
	}
	var answers []T
	refused, err := d.walk(ctx, chosen, d.MaxFields, func(i int, k *Kernel) error {
		if k == nil {
			return nil
		}
		one, err := answer(i, k)
		if err == nil {
			answers = append(answers, one)
		}
		return err
	})
	if err == nil && answers == nil {
		err = diag.Errorf(diag.NotAKernel, "only a kernel has a kernarg segment, and none is chosen").Try("See the input's kernels with kernmap list.")
	}
	return answers, refused, err
}
