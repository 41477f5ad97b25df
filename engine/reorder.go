package engine

import (
	"context"

	"kernmap/engine/answer/reorder"
	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/read/paste"
)

// Reordering is the best order of one kernel's arguments.
type Reordering struct {
	*reorder.Result
	// Signature is the rewritten signature, where the order changes and the text allows it.
	Signature string `json:"signature,omitempty"`
	// Old and New are the whole input in both orders, where Reorder gives a Signature.
	Old, New Variant `json:"-"`

	entry int
	// written is the function to rewrite. It is nil for a compiled kernel, and where the order stays.
	written *kernel.Function
	edit    *reorder.Edit
	// symbol is the kernel's in the rewritten text. A mangled name spells the parameter types, so it changes with their order.
	symbol string
	// fault is why a function is not rewritten.
	fault error
}

// Variant is a text with the options under which it is to be read.
type Variant struct {
	Text    string
	Options Options
}

// ReorderAll finds the best order for every chosen kernel.
func (d *Document) ReorderAll(ctx context.Context, c reorder.Constraints) (*Reorderings, error) {
	kernels, refused, err := answerEach(ctx, d, func(i int, k *Kernel) (*Reordering, error) { return d.bestOrder(i, k, c) })
	if err != nil {
		return nil, err
	}
	d.rewrite(ctx, kernels)
	return &Reorderings{kernels, refused}, context.Cause(ctx)
}

// Reorder finds the best order for k, which is the kernel Entries[i], and gives the whole input in both orders.
func (d *Document) Reorder(i int, k *Kernel, c reorder.Constraints) (*Reordering, error) {
	r, err := d.bestOrder(i, k, c)
	if err != nil {
		return nil, err
	}
	d.rewrite(context.Background(), []*Reordering{r})
	if r.Signature == "" {
		return r, nil
	}
	text, options := paste.Clean(d.Text), d.Options.WithoutLaunch()
	head, tail := text[:r.edit.Start], text[r.edit.End:]
	r.Old, r.New = Variant{head + r.edit.Before + tail, options}, Variant{head + r.edit.After + tail, options}
	r.Old.Options.Kernel, r.New.Options.Kernel = k.Name, r.symbol
	if !d.Has(IsIR) && r.Marked > 0 {
		r.New.Options.Preload = &r.Marked
	}
	return r, nil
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
	r, err := d.Reorder(i, k, c)
	if err != nil || !r.Changes() {
		return d.Text, nil, err
	}
	return r.New.Text, r.Notes, r.fault
}

// ReorderHint words what another order would gain, or gives "". It is cheap enough for every keystroke.
func (d *Document) ReorderHint(k *Kernel) string {
	s := k.Summary()
	isIdeal := s.PaddingBytes == 0 && s.PreloadedArguments == s.Arguments
	if k.scenario == nil || isIdeal {
		return ""
	}
	r, err := d.bestOrder(0, k, reorder.Constraints{})
	if err != nil {
		return ""
	}
	return r.Hint()
}

func (d *Document) bestOrder(i int, k *Kernel, c reorder.Constraints) (*Reordering, error) {
	if k.incomplete != nil {
		return nil, k.incomplete
	}
	subject, s := reorder.Kernel{Layout: k.Layout, AsksByCount: !d.Has(IsIR)}, k.scenario
	if s != nil {
		subject.Module, subject.Function, subject.Target = s.module, s.function, s.target
	}
	result, err := subject.Best(c)
	r := &Reordering{Result: result, entry: i}
	if err == nil && s != nil && r.Changes() {
		r.written = s.written
	}
	return r, err
}
