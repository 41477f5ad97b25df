package templates

import (
	"maps"

	"kernmap/engine/diag"

	"github.com/a-h/templ"
)

// Tab is a view under the editor. Only the one on show is drawn.
type Tab struct {
	ID, Label string
	// Fields names the form fields in its body. They keep their values while it is hidden, and in links.
	Fields []string
	// Shown says whether the tab applies. Nil means: whenever a kernel is on show.
	Shown func(*Explore) bool
	Body  func(*Explore) templ.Component
}

// AllTabs lists the tabs in order, whether or not they apply.
func AllTabs() []Tab {
	predicted := func(v *Explore) bool { return v.Input.Kernel != nil && v.Input.Kernel.Lowered != nil }
	hasRegisters := func(v *Explore) bool { return v.Input.Kernel != nil && v.Input.Kernel.HasRegisters }
	return []Tab{
		{ID: "table", Label: "Table", Body: func(v *Explore) templ.Component { return FieldTable(v.Input) }},
		{ID: "lowered", Label: "Lowered IR", Shown: predicted, Body: loweredTab},
		{ID: "reads", Label: "Hidden reads", Shown: func(v *Explore) bool { return readsOf(v) != nil }, Body: readsTab},
		{ID: "metadata", Label: "Metadata", Fields: []string{proposalField}, Body: metadataTab},
		{ID: "inputs", Label: "Inputs", Shown: predicted, Body: inputsTab},
		{ID: "values", Label: "Registers", Shown: hasRegisters, Body: valuesTab},
		{ID: "launch", Label: "Launch", Fields: []string{"grid", "group", "grid-unit", "dynamic-lds", "values"}, Body: launchTab},
		{ID: DecodeTab, Label: "Decode", Fields: []string{"dump"}, Body: decodeTab},
		{ID: HostTab, Label: "Host struct", Fields: []string{"lang", "hidden-block"}, Body: hostTab},
		{ID: ReorderTab, Label: "Reorder", Fields: []string{"pin", "must"}, Body: reorderTab},
		{ID: StepsTab, Label: "Step through", Body: stepsPanel},
	}
}

func (tab Tab) appliesTo(v *Explore) bool {
	if tab.Shown == nil {
		return v.Input.Kernel != nil
	}
	return v.Input.Error == nil && tab.Shown(v)
}

// tabs lists those that apply, and the one on show: the one asked for, else the first.
func (v *Explore) tabs() (tabs []Tab, shown Tab) {
	for _, tab := range AllTabs() {
		if !tab.appliesTo(v) {
			continue
		}
		tabs = append(tabs, tab)
		if len(tabs) == 1 || tab.ID == v.Tab {
			shown = tab
		}
	}
	return tabs, shown
}

// ShownTab gives the ID of the tab on show, or "".
func (v *Explore) ShownTab() string {
	_, shown := v.tabs()
	return shown.ID
}

// field is a form field with its value.
type field struct{ name, value string }

// keptFields lists the hidden tabs' fields that have a value.
func (v *Explore) keptFields(shown Tab) []field {
	values := v.Query()
	maps.Copy(values, v.Input.Options.Query())
	var kept []field
	for _, tab := range AllTabs() {
		for _, name := range tab.Fields {
			if tab.ID != shown.ID && values.Has(name) {
				kept = append(kept, field{name, values.Get(name)})
			}
		}
	}
	return kept
}

// proposalField is the option behind the Metadata tab's switch.
const proposalField = "preload-registers"

// The tabs whose answers are worked out only while they are on show.
const (
	DecodeTab  = "decode"
	HostTab    = "host"
	ReorderTab = "reorder"
)

// placeless moves a message's line, which is not one of the editor's, into its text.
func placeless(message *diag.Diagnostic) *diag.Diagnostic {
	plain := *message
	if plain.Line > 0 {
		plain.Prefix("Line %d: ", plain.Line).At(diag.Span{})
	}
	return &plain
}
