package templates

import (
	"net/url"
	"slices"

	"github.com/a-h/templ"
)

// Explore is the main page: one input, its answer and the tabs.
type Explore struct {
	Page
	Input *Input
	// Tab is the ID of the tab that was asked for.
	Tab string
	// Form holds the request's fields, or the link's. Tabs read their own from it.
	Form url.Values
	// Address is what the address bar should show: the path of the permalink, where that is short.
	Address string
	// Live says that only the changing regions are drawn, for the script to swap in.
	Live bool

	Answers
	Sharing
}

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
	table := Tab{ID: "table", Label: "Table", Body: func(v *Explore) templ.Component { return FieldTable(v.Input) }}
	return slices.Concat([]Tab{table}, passTabs(), answerTabs(), learnTabs())
}

// tabs lists those that apply, and the one on show: the one asked for, else the first.
func (v *Explore) tabs() (tabs []Tab, shown Tab) {
	for _, tab := range AllTabs() {
		if v.Input.Error != nil || tab.Shown == nil && v.Input.Kernel == nil || tab.Shown != nil && !tab.Shown(v) {
			continue
		}
		if tabs = append(tabs, tab); len(tabs) == 1 || tab.ID == v.Tab {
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

// keptFields lists the hidden tabs' fields that have a value.
func (v *Explore) keptFields(shown Tab) []string {
	var names []string
	for _, tab := range AllTabs() {
		for _, name := range tab.Fields {
			if v.Form.Get(name) != "" && !slices.Contains(shown.Fields, name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
