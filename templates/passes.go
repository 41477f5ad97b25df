package templates

import (
	"slices"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/reads"
)

// proposalField is the option behind the Metadata tab's switch.
const proposalField = "preload-registers"

// passTabs lists the tabs that show what each compiler pass does.
func passTabs() []Tab {
	predicted := func(v *Explore) bool { return v.Input.Kernel != nil && v.Input.Kernel.Lowered != nil }
	hasRegisters := func(v *Explore) bool { return v.Input.Kernel != nil && v.Input.Kernel.HasRegisters }
	return []Tab{
		{ID: "lowered", Label: "Lowered IR", Shown: predicted, Body: loweredTab},
		{ID: "reads", Label: "Hidden reads", Shown: func(v *Explore) bool { return readsOf(v) != nil }, Body: readsTab},
		{ID: "metadata", Label: "Metadata", Fields: []string{proposalField}, Body: metadataTab},
		{ID: "inputs", Label: "Inputs", Shown: predicted, Body: inputsTab},
		{ID: "values", Label: "Registers", Shown: hasRegisters, Body: valuesTab},
	}
}

// readsOf gives the reads of the kernel or function on show, or nil.
func readsOf(v *Explore) *reads.View {
	switch {
	case v.Input.Kernel != nil:
		return v.Input.Kernel.Reads
	case v.Input.Function != nil:
		return v.Input.Function.Reads
	}
	return nil
}

func kindOfField(id string, l *layout.Layout) layout.Kind {
	if field := l.Field(id); field != nil {
		return field.Kind
	}
	return layout.Unknown
}

func loweredKind(appended bool) layout.Kind {
	if appended {
		return layout.Hidden
	}
	return layout.Explicit
}

func anyRemovable(inputs []engine.Input) bool {
	return slices.ContainsFunc(inputs, func(input engine.Input) bool { return input.Removable })
}
