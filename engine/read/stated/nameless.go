package stated

import (
	"slices"

	"kernmap/engine/layout"
	"kernmap/engine/read/alias"
)

// Renamed copies the facts under other names. The types that l took from a mangled symbol are written out.
func (k *Kernel) Renamed(l *layout.Layout, names *alias.Table) *Kernel {
	if names == nil {
		return k
	}
	renamed := *k
	renamed.Symbol, renamed.Condition = names.Kernel(k.Symbol), names.Symbol(k.Condition)
	if k.Descriptor != nil {
		renamed.Descriptor = new(*k.Descriptor)
		for i := range renamed.Descriptor {
			renamed.Descriptor[i].rename(names)
		}
	}
	if k.Metadata != nil {
		renamed.Metadata = k.Metadata.renamed(l, names)
	}
	return &renamed
}

func (m *Metadata) renamed(l *layout.Layout, names *alias.Table) *Metadata {
	renamed := *m
	renamed.Name, renamed.Arguments = names.Kernel(m.Name), slices.Clone(m.Arguments)
	if m.Symbol != "" {
		renamed.Symbol = names.Kernel(m.Symbol) + DescriptorSuffix
	}
	renameValues(renamed.Keys(), names)
	typeOf := map[int]string{}
	for _, field := range l.OfKind(layout.Explicit) {
		if !field.TypeIsLabel {
			typeOf[field.Index] = field.Type
		}
	}
	index := 0
	for i := range renamed.Arguments {
		a := &renamed.Arguments[i]
		if !a.isHidden() {
			a.TypeName = typeOf[index]
			index++
		}
		a.Name, a.TypeName, a.ValueType = names.Argument(a.Name), names.Spelling(a.TypeName), names.Spelling(a.ValueType)
		renameValues(a.Keys(), names)
	}
	return &renamed
}

func renameValues(keys []Key, names *alias.Table) {
	for _, key := range keys {
		if value, isValue := key.Field.(*Value); isValue {
			value.rename(names)
		}
	}
}

func (v *Value) rename(names *alias.Table) {
	if v.DependsOn != LeftOut {
		v.DependsOn = names.Symbol(v.DependsOn)
	}
}
