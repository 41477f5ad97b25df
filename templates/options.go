package templates

import (
	"slices"
	"strconv"

	"kernmap/engine"
	"kernmap/engine/diag"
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

// tryPreloading gives the button that turns preloading on, where the options can.
func (in *Input) tryPreloading() (label, set string) {
	needed, possible := in.Kernel.OptionsToPreload(in.Options)
	switch {
	case !possible:
		return "", ""
	case needed.CPU != "":
		return "Show it preloaded on " + needed.CPU, needed.Query().Encode()
	}
	return "Show it with preloading on", needed.Query().Encode()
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

func (in *Input) menu(name, label string, entries []menuEntry) menu {
	setting := in.setting(name)
	m := menu{name: name, label: label, chosen: in.Option(name), automatic: "Auto", origin: setting.Origin, entries: entries}
	m.assumed, m.hasValue = in.assumes(name), m.chosen != "" || setting.Value != ""
	if m.origin == engine.Fixed {
		m.automatic = "as built"
		// A choice that was made stays open to change, and the GPU chooses among a text's targets.
		m.disabled = m.chosen == "" && (name != "cpu" || len(in.Document.GPUs()) < 2)
	}
	if setting.Value != "" && setting.Origin != engine.FromUser && setting.Origin != engine.FromBuild {
		m.automatic = setting.Value
	}
	if name == "cpu" && in.compiled() && setting.Origin == engine.FromDefault && setting.Value == "" {
		m.origin, m.automatic = "", "not named"
	}
	listed := m.chosen == ""
	for _, entry := range entries {
		listed = listed || entry.value == m.chosen
		if entry.value == m.automatic {
			m.automatic = entry.label
		}
	}
	if !listed {
		m.entries = append(m.entries, menuEntry{value: m.chosen, label: m.chosen})
	}
	return m
}

func (e menuEntry) text(chosen bool) string {
	if e.hint == "" || chosen {
		return e.label
	}
	return e.label + present.Separator + e.hint
}

func (in *Input) compiled() bool { return in.kind().Has(engine.Compiled) }

func (in *Input) isSource() bool { return in.kind().Has(engine.Source) }

func (in *Input) gpuMenu() menu {
	entries := make([]menuEntry, len(target.GPUs))
	for i, gpu := range target.GPUs {
		entries[len(entries)-1-i] = menuEntry{gpu.Name, gpu.Name, gpu.Products}
	}
	return in.menu("cpu", "GPU", entries)
}

func releaseHint(release target.Release) string {
	if release.ROCm == "" {
		return "in development, as in " + release.Snapshot
	}
	return "nearest ROCm: " + release.ROCm
}

func (in *Input) releaseMenu() menu {
	entries := make([]menuEntry, len(target.Releases))
	for i, release := range target.Releases {
		version := strconv.Itoa(release.Version)
		entries[len(entries)-1-i] = menuEntry{version, version, releaseHint(release)}
	}
	return in.menu("llvm", "LLVM", entries)
}

func (in *Input) codeObjectMenu() menu {
	entries := make([]menuEntry, len(target.CodeObjects))
	for i, version := range target.CodeObjects {
		entries[len(entries)-1-i] = menuEntry{value: strconv.Itoa(version), label: "v" + strconv.Itoa(version)}
	}
	return in.menu("code-object", "Code object", entries)
}

func (in *Input) preloadMenu() menu {
	entries := make([]menuEntry, engine.MostPreloaded+1)
	for count := range entries {
		entries[count] = menuEntry{value: strconv.Itoa(count), label: strconv.Itoa(count)}
	}
	m := in.menu("preload", "Preload", entries)
	if m.origin != engine.Fixed && m.origin != engine.FromRunLine {
		m.automatic = "as inreg"
	}
	return m
}

func (in *Input) osMenu() menu {
	entries := make([]menuEntry, len(target.OSes))
	for i, os := range target.OSes {
		entries[i] = menuEntry{value: os.Name, label: os.Name}
	}
	return in.menu("os", "OS", entries)
}

// runMenu has entries only where there is a choice to make, or one to take back.
func (in *Input) runMenu() menu {
	var lines []engine.RunLine
	if in.Document != nil {
		lines = in.Document.RunLines()
	}
	if len(lines) == 0 && in.Options.Run == nil {
		return menu{}
	}
	entries := make([]menuEntry, len(lines), len(lines)+1)
	used := "Auto"
	for i, line := range lines {
		entries[i] = menuEntry{value: strconv.Itoa(line.Number), label: strconv.Itoa(line.Number) + ": " + line.Summary}
		if line.Used && in.Options.Run == nil {
			used = entries[i].label
		}
	}
	m := in.menu("run", "RUN line", append(entries, menuEntry{value: "0", label: "None"}))
	m.automatic, m.origin = used, engine.FromDefault
	if m.chosen != "" {
		m.origin = engine.FromUser
	}
	return m
}

func (in *Input) kindMenu() menu {
	var entries []menuEntry
	for _, kind := range engine.Kinds {
		if !kind.Has(engine.Binary) {
			entries = append(entries, menuEntry{value: string(kind), label: kind.Label()})
		}
	}
	m := in.menu("kind", "Read as", entries)
	m.origin, m.automatic = "", "Auto"
	return m
}

// asksForSourceOptions says that the macro and template fields are in use, or that a message asks for them.
func (in *Input) asksForSourceOptions() bool {
	return in.Options.Define != "" || in.Options.Template != "" || slices.ContainsFunc(in.Diagnostics(), func(message *diag.Diagnostic) bool {
		return message.Code == diag.NeedsTemplate || message.Code == diag.NeedsDefinition
	})
}

// isMidEdit says that the text has a fault which no option mends, so the options on show may stay.
func (in *Input) isMidEdit() bool {
	return in.Error != nil && in.Error.Line > 0 && !in.Loaded && in.Options.Kind == "" && !in.compiled() && !in.asksForSourceOptions()
}

func (p *Picker) count() string {
	switch {
	case p.Matches == 0:
		return "No name holds that text."
	case p.Matches > len(p.Choices):
		return "The first " + strconv.Itoa(len(p.Choices)) + " are listed. Type to narrow them down."
	}
	return strconv.Itoa(p.Matches) + " of " + strconv.Itoa(p.Total)
}
