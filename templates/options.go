package templates

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"sync"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/target"
	"kernmap/present"
)

// menu is a select for one option. Its first entry leaves the choice to the input.
type menu struct {
	name, label string
	// chosen is the user's value. automatic words what applies without one.
	chosen, automatic string
	origin            engine.Origin
	disabled          bool
	// assumed says that nothing names the value, and that others change the answer.
	assumed bool
	// hasValue is false where the menu reads "Auto" or the like.
	hasValue bool
	entries  []menuEntry
}

// menuEntry has a hint that shows only in the open list.
type menuEntry struct{ value, label, hint string }

func (e menuEntry) text(chosen string) string {
	if e.hint == "" || e.value == chosen {
		return e.label
	}
	return e.label + present.Separator + e.hint
}

// menuEntries gives the values of each option, but for the RUN line, whose values depend on the text.
var menuEntries = sync.OnceValue(func() map[string][]menuEntry {
	entries := map[string][]menuEntry{}
	add := func(option, value, label, hint string) {
		entries[option] = append(entries[option], menuEntry{value, cmp.Or(label, value), hint})
	}
	for _, gpu := range slices.Backward(target.GPUs) {
		add("cpu", gpu.Name, "", gpu.Products)
	}
	for _, release := range slices.Backward(target.Releases) {
		add("llvm", strconv.Itoa(release.Version), "", present.ReleaseHint(release))
	}
	for _, version := range slices.Backward(target.CodeObjects) {
		add("code-object", strconv.Itoa(version), "v"+strconv.Itoa(version), "")
	}
	for count := range engine.MostPreloaded + 1 {
		add("preload", strconv.Itoa(count), "", "")
	}
	for _, os := range target.OSes {
		add("os", os.Name, "", "")
	}
	for _, kind := range engine.Kinds {
		if !kind.Has(engine.Binary) {
			add("kind", string(kind), kind.Label(), "")
		}
	}
	for _, host := range engine.HostABIs {
		add("host-abi", host, "", "")
	}
	for _, standard := range engine.Standards() {
		add("std", standard, "", "")
	}
	return entries
})

// menus lists the options that are always on show, and those under More.
func (in *Input) menus() (main, others []menu) {
	chosen := in.Options.Query()
	menuOf := func(name, label string) menu { return in.menu(name, label, chosen, menuEntries()[name]) }

	gpu, preload := menuOf("cpu", "GPU"), menuOf("preload", "Preload")
	if gpu.origin == engine.FromDefault && !gpu.hasValue {
		gpu.origin, gpu.automatic = "", "not named"
	}
	if preload.origin != engine.Fixed && preload.origin != engine.FromRunLine {
		preload.automatic = "as inreg"
	}
	main = []menu{gpu, menuOf("llvm", "LLVM"), menuOf("code-object", "Code object"), preload}
	if lines := in.runLines(); len(lines) > 0 || chosen.Has("run") {
		main = append(main, in.runMenu(lines, chosen))
	}
	others = []menu{menuOf("os", "OS"), menuOf("kind", "Read as")}
	if in.kind().Has(engine.CPlusPlus) || chosen.Has("host-abi") || chosen.Has("std") {
		others = append(others, menuOf("host-abi", "Host"), menuOf("std", "C++ version"))
	}
	return main, others
}

// rowMenus brings an option out from under More while it is assumed. last is the name of the last one that is.
func (in *Input) rowMenus() (row, others []menu, last string) {
	row, more := in.menus()
	for _, m := range more {
		if m.assumed {
			row = append(row, m)
		} else {
			others = append(others, m)
		}
	}
	for _, m := range row {
		if m.assumed {
			last = m.name
		}
	}
	return row, others, last
}

func (in *Input) menu(name, label string, chosen url.Values, entries []menuEntry) menu {
	setting := in.setting(name)
	m := menu{name: name, label: label, chosen: chosen.Get(name), automatic: "Auto", origin: setting.Origin, entries: entries}
	m.assumed, m.hasValue = in.assumes(name), m.chosen != "" || setting.Value != ""
	if m.origin == engine.Fixed {
		// A choice that was made stays open to change, and the GPU chooses among a text's targets.
		hasTargets := name == "cpu" && len(in.Document.GPUs()) > 1
		m.automatic, m.disabled = "as built", m.chosen == "" && !hasTargets
	}
	if setting.Value != "" && m.origin != engine.FromUser && m.origin != engine.FromBuild {
		m.automatic = m.labelOf(setting.Value)
	}
	if m.chosen != "" && !slices.ContainsFunc(entries, func(e menuEntry) bool { return e.value == m.chosen }) {
		m.entries = append(slices.Clip(entries), menuEntry{value: m.chosen, label: m.chosen})
	}
	return m
}

func (m menu) labelOf(value string) string {
	if at := slices.IndexFunc(m.entries, func(e menuEntry) bool { return e.value == value }); at >= 0 {
		return m.entries[at].label
	}
	return value
}

func (in *Input) runLines() []engine.RunLine {
	if in.Document == nil {
		return nil
	}
	return in.Document.RunLines()
}

func (in *Input) runMenu(lines []engine.RunLine, chosen url.Values) menu {
	var entries []menuEntry
	used := "Auto"
	for _, line := range lines {
		entry := menuEntry{value: strconv.Itoa(line.Number), label: strconv.Itoa(line.Number) + ": " + line.Summary}
		entries = append(entries, entry)
		if line.Used {
			used = entry.label
		}
	}
	m := in.menu("run", "RUN line", chosen, append(entries, menuEntry{value: "0", label: "None"}))
	m.origin = engine.FromUser
	if m.chosen == "" {
		m.automatic, m.origin = used, engine.FromDefault
	}
	return m
}

// speaksForItself says that a value such as "gfx942" or "v6" needs no label beside it.
func (m menu) speaksForItself() bool {
	return m.hasValue && (m.name == "cpu" || m.name == "code-object")
}

func (m menu) title() string {
	return m.label + when(m.origin != "", present.Separator+present.OriginName(m.origin))
}

func (in *Input) setting(name string) engine.Setting {
	if k := in.heading(); k != nil {
		for _, setting := range k.Settings {
			if setting.Name == name {
				return setting
			}
		}
	}
	return engine.Setting{}
}

func (in *Input) assumes(option string) bool {
	k := in.heading()
	return k != nil && slices.ContainsFunc(k.Assumptions, func(a layout.Assumption) bool { return a.Option == option && !a.Minor })
}

// asksForSourceOptions says that the macro and template fields are in use, or that a message asks for them.
func (in *Input) asksForSourceOptions() bool {
	asks := func(message *diag.Diagnostic) bool {
		return message.Code == diag.NeedsTemplate || message.Code == diag.NeedsDefinition
	}
	return in.Options.Define != "" || in.Options.Template != "" || slices.ContainsFunc(in.Diagnostics(), asks)
}

// isMidEdit says that the text has a fault which no option mends, so the options on show may stay.
func (in *Input) isMidEdit() bool {
	hasTypo := in.Error != nil && in.Error.Line > 0 && !in.Loaded
	optionsMayMend := in.Options.Kind != "" || in.kind().Has(engine.Compiled) || in.asksForSourceOptions()
	return hasTypo && !optionsMayMend
}
