package engine

import (
	"context"

	"kernmap/engine/answer/reorder"
	"kernmap/engine/diag"
)

// Reordering is the best order of one kernel's arguments.
type Reordering struct {
	*reorder.Result
	// Signature is the rewritten signature, where the order changes and the text allows it.
	Signature string `json:"signature,omitempty"`
	// Old and New are the whole input in both orders, where Reorder gives a Signature.
	Old, New Variant `json:"-"`
}

// Variant is a text with the options under which it is to be read.
type Variant struct {
	Text    string
	Options Options
}

// Reorderings is the JSON of reorder.
type Reorderings struct {
	Kernels []*Reordering `json:"kernels"`
	Refused []Refusal     `json:"refused,omitempty"`
}

// ReorderAll finds the best order for every chosen kernel.
func (d *Document) ReorderAll(ctx context.Context, c reorder.Constraints) (*Reorderings, error) {
	var changed []*rewriting
	kernels, refused, err := answerEach(ctx, d, func(i int, k *Kernel) (*Reordering, error) {
		result, err := d.bestOrder(k, c)
		r := &Reordering{Result: result}
		if err == nil && k.scenario != nil && result.Changes() {
			changed = append(changed, &rewriting{Reordering: r, entry: i, function: k.scenario.written})
		}
		return r, err
	})
	if err != nil {
		return nil, err
	}
	if _, err := d.rewrite(ctx, changed); err != nil {
		return nil, err
	}
	for _, w := range changed {
		w.noteFault()
	}
	return &Reorderings{kernels, refused}, nil
}

// Reorder finds the best order for k, which is the kernel Entries[i], and gives the whole input in both orders.
func (d *Document) Reorder(i int, k *Kernel, c reorder.Constraints) (*Reordering, error) {
	w, err := d.reorderOne(i, k, c)
	if err != nil {
		return nil, err
	}
	w.noteFault()
	return w.Reordering, nil
}

// Reordered gives the whole input with the first chosen kernel in its best order, and the notes on that.
func (d *Document) Reordered(c reorder.Constraints) (string, []*diag.Diagnostic, error) {
	i, err := d.First()
	if err != nil {
		return "", nil, err
	}
	k, err := d.layOut(i)
	if err != nil {
		return "", nil, err
	}
	if k.scenario == nil {
		return "", nil, diag.Errorf(diag.NotRewritten, "a compiled kernel has no signature to rewrite").Try("Give its IR or source.")
	}
	w, err := d.reorderOne(i, k, c)
	switch {
	case err != nil || !w.Changes():
		return d.Text, nil, err
	case w.fault != nil:
		return "", nil, w.fault
	}
	return w.New.Text, w.Notes, nil
}

func (d *Document) reorderOne(i int, k *Kernel, c reorder.Constraints) (*rewriting, error) {
	result, err := d.bestOrder(k, c)
	w := &rewriting{Reordering: &Reordering{Result: result}, entry: i}
	if err != nil || k.scenario == nil || !result.Changes() {
		return w, err
	}
	w.function = k.scenario.written
	text, err := d.rewrite(context.Background(), []*rewriting{w})
	if err != nil || w.fault != nil {
		return w, err
	}
	head, tail, options := text[:w.edit.Start], text[w.edit.End:], d.Options.WithoutLaunch()
	w.Old, w.New = Variant{head + w.edit.Before + tail, options}, Variant{head + w.edit.After + tail, options}
	w.Old.Options.Kernel, w.New.Options.Kernel = k.Name, w.symbol
	if !d.Has(IsIR) && w.Marked > 0 {
		w.New.Options.Preload = &w.Marked
	}
	return w, nil
}

func (d *Document) bestOrder(k *Kernel, c reorder.Constraints) (*reorder.Result, error) {
	if k.incomplete != nil {
		return nil, k.incomplete
	}
	if k.scenario == nil {
		return reorder.Stated(k.Layout, c)
	}
	return d.reorderable(k).Best(c)
}

// ReorderHint words what another order would gain, or gives "". It is cheap enough for every keystroke.
func (d *Document) ReorderHint(k *Kernel) string {
	if k.scenario == nil {
		return ""
	}
	return d.reorderable(k).Hint()
}

func (d *Document) reorderable(k *Kernel) reorder.Kernel {
	s := k.scenario
	return reorder.Kernel{Module: s.module, Function: s.function, Target: s.target, Layout: k.Layout, AsksByCount: !d.Has(IsIR)}
}
