package templates

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"kernmap/present"

	"github.com/a-h/templ"
)

// Tab is a view under the editor. Only the one on show is drawn.
type Tab struct {
	ID, Label string
	// Group is the label that it shares with its neighbours in the row of tabs, or "" where it stands alone.
	Group string
	// Fields names the form fields in its body. They keep their values while it is hidden, and in links.
	Fields []string
	// Shown says whether the tab applies. Nil means: whenever a kernel is on show.
	Shown func(*Explore) bool
	Body  func(*Explore) templ.Component
}

// AllTabs lists the tabs in order, whether or not they apply.
func AllTabs() []Tab {
	predicted := func(v *Explore) bool { return v.Input.Kernel != nil && v.Input.Kernel.Reads != nil }
	hasRegisters := func(v *Explore) bool { return v.Input.Kernel != nil && v.Input.Kernel.HasRegisters }
	return []Tab{
		{ID: "table", Label: "Table", Body: func(v *Explore) templ.Component { return FieldTable(v.Input) }},
		{ID: LoweredTab, Group: "Passes", Label: present.LoweredHeading, Shown: predicted, Body: loweredTab},
		{ID: "reads", Group: "Passes", Label: present.ReadsHeading, Shown: func(v *Explore) bool { return readsOf(v) != nil }, Body: readsTab},
		{ID: MetadataTab, Group: "Passes", Label: present.MetadataHeading, Fields: []string{proposalField}, Body: metadataTab},
		{ID: "inputs", Group: "Passes", Label: present.InputsHeading, Shown: predicted, Body: inputsTab},
		{ID: "values", Group: "Passes", Label: "Registers", Shown: hasRegisters, Body: valuesTab},
		{ID: StepsTab, Label: "Steps", Body: stepsPanel},
		{ID: "launch", Group: present.LaunchHeading, Label: "Fill in a launch", Fields: []string{"grid", "group", "grid-unit", "dynamic-lds", "values"}, Body: launchTab},
		{ID: DecodeTab, Group: present.LaunchHeading, Label: "Decode a dump", Fields: []string{"dump"}, Body: decodeTab},
		{ID: HostTab, Label: "Host struct", Fields: []string{"lang", "hidden-block"}, Body: hostTab},
		{ID: ReorderTab, Label: "Reorder", Fields: []string{"pin", "must"}, Body: reorderTab},
	}
}

func (tab Tab) appliesTo(v *Explore) bool {
	if tab.Shown == nil {
		return v.Input.Kernel != nil
	}
	return v.Input.Error == nil && tab.Shown(v)
}

// heading is the tab's label in the row of tabs.
func (tab Tab) heading() string { return cmp.Or(tab.Group, tab.Label) }

// ButtonID is the id of the element that stands for the tab, or for its group, in the row of tabs.
func (tab Tab) ButtonID() string { return "tab-" + cmp.Or(strings.ToLower(tab.Group), tab.ID) }

// tabs lists those that apply, and the one on show. None is until one is asked for,
// and the first stands in for one that does not apply.
func (v *Explore) tabs() (tabs []Tab, shown Tab) {
	tabs = slices.DeleteFunc(AllTabs(), func(tab Tab) bool { return !tab.appliesTo(v) })
	if v.Tab == "" || len(tabs) == 0 {
		return tabs, Tab{}
	}
	return tabs, tabs[max(0, slices.IndexFunc(tabs, func(tab Tab) bool { return tab.ID == v.Tab }))]
}

// tabRow keeps one tab of each group: the one on show, else the first.
func tabRow(tabs []Tab, shown Tab) []Tab {
	row := slices.CompactFunc(slices.Clone(tabs), func(a, b Tab) bool { return a.heading() == b.heading() })
	for i, tab := range row {
		if tab.heading() == shown.heading() {
			row[i] = shown
		}
	}
	return row
}

// ShownTab gives the ID of the tab on show, or "".
func (v *Explore) ShownTab() string {
	if v.Tab == "" {
		return ""
	}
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
	LoweredTab  = "lowered"
	MetadataTab = "metadata"
	DecodeTab   = "decode"
	HostTab     = "host"
	ReorderTab  = "reorder"
)
