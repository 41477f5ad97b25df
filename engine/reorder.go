package engine

import (
	"context"
	"slices"

	"kernmap/engine/answer/reorder"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/paste"
)

// Reordering is the best order of one kernel's arguments.
type Reordering struct {
	*reorder.Result
	// Signature is the rewritten signature, where the order changes and the text allows it.
	Signature string `json:"signature,omitempty"`
	// Old and New are the whole input in both orders, where there is a Signature.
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
	kernels, refused, err := answerEach(ctx, d, func(i int, k *Kernel) (*Reordering, error) { return d.Reorder(i, k, c) })
	return &Reorderings{kernels, refused}, err
}

// Reorder finds the best order for k, which is the kernel Entries[i].
func (d *Document) Reorder(i int, k *Kernel, c reorder.Constraints) (*Reordering, error) {
	if k.subject == nil {
		result, err := reorder.Stated(k.Layout, c)
		return &Reordering{Result: result}, err
	}
	result, err := d.reorderable(k).Best(c)
	if err != nil {
		return nil, err
	}
	r := &Reordering{Result: result}
	if result.Changes() {
		if err := d.rewrite(r, i, k); err != nil {
			fault := diag.From(err)
			fault.Severity, r.Notes = diag.Warning, append(r.Notes, fault)
		}
	}
	return r, nil
}

// Reordered gives the whole input with the first chosen kernel in its best order, and the notes on that.
func (d *Document) Reordered(c reorder.Constraints) (string, []*diag.Diagnostic, error) {
	i, err := d.First()
	if err != nil {
		return "", nil, err
	}
	k, err := d.reader.kernel(i)
	if err != nil {
		return "", nil, err
	}
	if k.subject == nil {
		return "", nil, diag.Errorf("not_rewritten", "a compiled kernel has no signature to rewrite").Try("Give its IR or source.")
	}
	result, err := d.reorderable(k).Best(c)
	if err != nil || !result.Changes() {
		return d.Text, nil, err
	}
	r := &Reordering{Result: result}
	err = d.rewrite(r, i, k)
	return r.New.Text, r.Notes, err
}

// ReorderHint words what another order would gain, or gives "". It is cheap enough for every keystroke.
func (d *Document) ReorderHint(k *Kernel) string {
	if k.subject == nil {
		return ""
	}
	return d.reorderable(k).Hint()
}

func (d *Document) reorderable(k *Kernel) reorder.Kernel {
	s := k.subject
	return reorder.Kernel{Module: s.module, Function: s.function, Target: s.target, Layout: k.Layout, AsksByCount: d.Kind != IR}
}

func (d *Document) rewrite(r *Reordering, i int, k *Kernel) error {
	options, write := d.Options.WithoutLaunch(), reorder.RewriteIR
	if d.Kind != IR {
		write = reorder.RewriteSource
	}
	rewritten, err := write(paste.Clean(d.Text), k.subject.written, r.Result)
	if err != nil {
		return err
	}
	options.Kernel = k.Name
	old, changed := Variant{rewritten.Before, options}, Variant{rewritten.After, options}
	if d.Kind != IR && r.Marked > 0 {
		changed.Options.Preload = &r.Marked
	}
	// A mangled name spells the parameter types, so it changes with their order.
	if changed.Options.Kernel, err = changed.confirm(i, d.Entries[i].Line, r.Result); err != nil {
		return err
	}
	r.Signature, r.Old, r.New, r.Notes = rewritten.Signature, old, changed, append(r.Notes, rewritten.Notes...)
	return nil
}

// confirm reads a rewritten text, and gives the name of the kernel on the line if that has the promised offsets.
func (v Variant) confirm(i, line int, promised *reorder.Result) (string, error) {
	refusal := diag.Errorf("not_rewritten", "the signature is not rewritten, since its parameters do not mean the same in another order").
		Try("Put them in the new order yourself.")
	d, err := openText(v.Text, v.Options)
	if err != nil {
		return "", refusal
	}
	// A declaration in the old order has become an overload, and so an entry of its own.
	later := slices.IndexFunc(d.Entries[min(i, len(d.Entries)):], func(e Entry) bool { return e.Line == line })
	if later < 0 {
		return "", refusal
	}
	l, err := d.Layout(i + later)
	if err != nil {
		return "", refusal
	}
	fields := l.OfKind(layout.Explicit)
	if len(fields) != len(promised.Arguments) {
		return "", refusal
	}
	for position, field := range fields {
		if field.Offset != promised.Arguments[position].Offset {
			return "", refusal
		}
	}
	return l.Name, nil
}
