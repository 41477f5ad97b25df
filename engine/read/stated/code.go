package stated

import (
	"slices"

	"kernmap/engine/layout"
	"kernmap/engine/read/isa"
	"kernmap/engine/target"
)

// CodeReader fills a Program with a kernel's instructions, from where firmware that preloads enters.
// It reports false if the file has none that can be read. The GPU is zero where it is not known.
type CodeReader func(target.GPU, *isa.Program) bool

// HasPrologue reports whether the code starts with a block for firmware without preloading, which gfx12.5 never had.
func (k *Kernel) HasPrologue(gpu target.GPU) bool {
	return k.Descriptor != nil && k.Descriptor[PreloadLength].N > 0 && gpu.Generation < 12
}

// WithPaddingOf copies the facts, and marks the entries that the code has shown to be padding, for a text that has no code.
func (k *Kernel) WithPaddingOf(l *layout.Layout) *Kernel {
	if k.Metadata == nil {
		return k
	}
	isPadding := map[int]bool{}
	for _, field := range l.OfKind(layout.Explicit) {
		isPadding[field.Index] = field.IsPadding
	}
	marked, metadata := *k, *k.Metadata
	marked.Metadata, metadata.Arguments = &metadata, slices.Clone(metadata.Arguments)
	index := 0
	for i := range metadata.Arguments {
		if entry := &metadata.Arguments[i]; !entry.isHidden() {
			entry.NeverRead = isPadding[index]
			index++
		}
	}
	return &marked
}
