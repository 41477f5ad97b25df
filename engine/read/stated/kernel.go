// Package stated holds what a compiled file says about a kernel, and joins its
// two halves, metadata and kernel descriptor, into a layout. Nothing is predicted.
package stated

import (
	"strings"

	"kernmap/engine/diag"
)

// Kernel is the facts of one kernel. One of its two halves may be missing.
type Kernel struct {
	// Symbol is the descriptor's symbol, without DescriptorSuffix.
	Symbol string
	Span   diag.Span
	// TargetID is the GPU with its settings ("gfx90a:xnack+"), and CodeObject the
	// version, as the ELF header or the directives have them. Either may be zero.
	TargetID   string
	CodeObject int
	// Condition is an undefined symbol on which it depends whether the kernel is assembled.
	Condition  string
	Metadata   *Metadata
	Descriptor *Descriptor
	// Code is nil where the file cannot have any.
	Code CodeReader
	// Brief asks for a Layout that is Brief.
	Brief bool
}

// DescriptorSuffix ends the symbol of a kernel descriptor.
const DescriptorSuffix = ".kd"

// Name is the kernel's name, which a runtime takes from the metadata.
func (k *Kernel) Name() string {
	switch {
	case k.Metadata != nil && k.Metadata.Name != "":
		return k.Metadata.Name
	case k.Symbol != "":
		return k.Symbol
	}
	return "(unnamed)"
}

// Target is the target id from wherever the file states it, or is empty.
func (k *Kernel) Target() string {
	if k.TargetID == "" && k.Metadata != nil {
		return k.Metadata.TargetID
	}
	return k.TargetID
}

// TargetID takes the GPU and its settings from the end of a triple.
func TargetID(triple string) string {
	start := strings.Index(triple, "gfx")
	if start < 0 {
		return ""
	}
	id := triple[start:]
	id = strings.TrimSuffix(id, strings.TrimLeft(id, "abcdefghijklmnopqrstuvwxyz0123456789:+-"))
	// Code object v3 spells a setting "+xnack".
	if !strings.Contains(id, ":") {
		id, _, _ = strings.Cut(id, "+")
	}
	return id
}

// Processor gives a target id without its settings.
func Processor(targetID string) string {
	name, _, _ := strings.Cut(targetID, ":")
	return name
}

// Value is a number that a file states, leaves out, or leaves undecided.
type Value struct {
	N     int
	Known bool
	// DependsOn is what keeps it from being known: a symbol, other text, or LeftOut.
	DependsOn string
	Line      int
}

// LeftOut is what a value depends on when the lines that would state it were cut from the text.
const LeftOut = "..."

// Number makes a known Value.
func Number(n int) Value { return Value{N: n, Known: true} }

// Absent reports that the file does not mention the value.
func (v Value) Absent() bool { return !v.Known && v.DependsOn == "" }

// Same reports whether two values say the same, wherever they stand.
func (v Value) Same(other Value) bool {
	v.Line = other.Line
	return v == other
}

// whyUnknown words why the value of a key or directive is not known.
func (v Value) whyUnknown(name string) diag.Prose {
	if v.Absent() || v.DependsOn == LeftOut {
		return diag.Prosef("The input leaves out `%s`.", name)
	}
	return diag.Prosef("The value of `%s` depends on %s, which the text does not decide.", name, v.DependsOn)
}
