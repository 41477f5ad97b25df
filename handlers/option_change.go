package handlers

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/templates"
)

// menuOptions are chosen from a list, so that each change of one is a step that can be told.
var menuOptions = [...]string{"cpu", "llvm", "code-object", "os", "preload", "infer", "run", "host-abi", "std"}

func postedOptionChange(f form) templates.OptionChange {
	return templates.OptionChange{Shown: f.Get(templates.ShownOptionsField), Earlier: f.Get(templates.EarlierOptionsField)}
}

// optionChange holds the answer against the one for the options before their last change.
// An edit, or another kernel, ends the comparison.
func (a answered) optionChange(last templates.OptionChange) templates.OptionChange {
	if a.Kernel == nil {
		return templates.OptionChange{}
	}
	subject, options := a.subject(), menuChoices(a.Options).Encode()
	change := templates.OptionChange{Shown: subject + " " + options}
	lastSubject, lastOptions, _ := strings.Cut(last.Shown, " ")
	switch {
	case lastSubject != subject:
		return change
	case lastOptions != options:
		change.Earlier = last.Shown
	default:
		change.Earlier = last.Earlier
	}
	if _, earlier, changed := strings.Cut(change.Earlier, " "); changed {
		if before := a.kernelUnder(earlier); before != nil {
			change.Sentence = engine.OptionChange(before, a.Kernel)
		}
	}
	return change
}

// subject sums up all that decides a layout, but for the menus.
func (a answered) subject() string {
	parts := []string{a.Text, a.Kernel.Name, string(a.Document.Kind), a.Options.Define, a.Options.Template}
	return fingerprint(strings.Join(parts, "\x00"))
}

func menuChoices(o engine.Options) url.Values {
	choices := o.Query()
	maps.DeleteFunc(choices, func(name string, _ []string) bool { return !slices.Contains(menuOptions[:], name) })
	return choices
}

// kernelUnder answers for the same kernel under other menu choices, or gives nil.
func (a answered) kernelUnder(choices string) *engine.Kernel {
	other, _ := url.ParseQuery(choices) // what does not parse is left to the input
	fields := a.Options.Query()
	for _, name := range menuOptions {
		fields.Set(name, other.Get(name))
	}
	e := a.editor
	e.Options, e.fault = engine.ParseOptions(fields)
	e.Options.Defaults, e.caretLine, e.withPassViews = a.Options.Defaults, 0, false
	return e.answer().Kernel
}
