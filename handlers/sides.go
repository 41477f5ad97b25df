package handlers

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates"
)

const (
	// againstField comes from the Explore page, with what the new side has otherwise than the kernel on show.
	againstField = "against"
	swapField    = "swap"
	// editField asks for the page with its editors open.
	editField = "edit"
)

func sidePrefix(side int) string { return engine.SideName(side) + "-" }

func linkedSides(state permalink.State, view url.Values) (sides [2]*templates.Input) {
	for side := range sides {
		sides[side] = linkedInput(state.Sides[side], view, sidePrefix(side))
	}
	return sides
}

// postedSides answers for the two inputs of the Compare page's form.
func postedSides(form request.Fields) (sides [2]*templates.Input) {
	if form.Values.Has(againstField) {
		fillFromExplore(form)
	}
	swapped := form.Values.Get(swapField) != ""
	if swapped {
		swapSides(form)
	}
	for side := range sides {
		in := postedInput(form, sidePrefix(side))
		if file, uploaded := form.Files[in.Name("file")]; uploaded && in.Picker.File != "" {
			loadEveryKernel(in, file, form.Values.Get(in.Name("kernel")))
		}
		in.Loaded, sides[side] = in.Loaded || swapped, in
	}
	for _, in := range sides {
		if both, ok := sidesIn(in.Text, sides); ok {
			for side, old := range sides {
				sides[side] = linkedInput(both[side], nil, old.Prefix)
				sides[side].Loaded, sides[side].RowBytes = true, old.RowBytes
			}
			clearView(form.Values)
			break
		}
	}
	return sides
}

// sidesIn finds both sides in one text: a unified diff, which keeps the options, or a comparison's link.
func sidesIn(text string, current [2]*templates.Input) (both [2]permalink.Side, ok bool) {
	state, ok, _ := permalink.Pair(text) // the side itself says what is wrong with a link
	copy(both[:], state.Sides)
	for side := 0; side < len(both) && !permalink.IsLink(text); side++ {
		both[side].Options = current[side].Options
		both[side].Options.Kernel, both[side].Options.Kind = "", ""
	}
	return both, ok
}

func clearView(form url.Values) {
	for _, name := range []string{permalink.FocusKey, templates.ChangeField, "old-sel", "new-sel"} {
		form.Del(name)
	}
}

// fillFromExplore gives both sides the Explore form's input, narrowed to the kernel on show.
func fillFromExplore(form request.Fields) {
	in := postedInput(form, "")
	shared := in.Options.Query()
	shared["source"], shared["defaults"] = []string{in.Text}, form.Values["defaults"]
	if in.Kernel != nil && len(in.Document.Entries) > 1 {
		shared.Set("kernel", in.Kernel.Name)
	}
	changes, _ := url.ParseQuery(form.Values.Get(againstField)) // what does not parse changes nothing
	changed := maps.Clone(shared)
	if changes.Has("source") {
		changed.Del("kind")
		changed.Del("kernel")
	}
	maps.Copy(changed, changes)
	for side, values := range []url.Values{shared, changed} {
		for name, list := range values {
			form.Values[sidePrefix(side)+name] = list
		}
	}
	form.Values.Del(templates.ShareField)
}

// swapSides exchanges the fields of the two sides. A binary that the browser holds stays behind, as its facts are in the text.
func swapSides(form request.Fields) {
	fields := [2]url.Values{withoutPrefix(form.Values, "old-"), withoutPrefix(form.Values, "new-")}
	maps.DeleteFunc(form.Values, func(name string, _ []string) bool {
		return strings.HasPrefix(name, "old-") || strings.HasPrefix(name, "new-")
	})
	for side, values := range fields {
		values.Del("held")
		for name, list := range values {
			form.Values[sidePrefix(1-side)+name] = list
		}
	}
	clear(form.Files)
	form.Values.Del(templates.ChangeField)
}

// loadEveryKernel widens the text of a binary from one kernel's facts to those of all for its GPU, unless they are too many.
func loadEveryKernel(in *templates.Input, file request.File, chosen string) {
	binary, err := engine.Open(file.Data, engine.Options{})
	if err != nil {
		return
	}
	var entries []int
	for i, entry := range binary.Entries {
		if entry.CPU == in.Picker.CPU {
			entries = append(entries, i)
		}
	}
	if len(entries) > engine.MaxFacts {
		return
	}
	if in.Text, _, err = binary.Facts(entries); err == nil {
		in.Options.Kernel, in.Error = chosen, nil
		err = answer(in)
	}
	setError(in, err)
}

// listAllKernels adds the choice of the whole module, which is what a comparison takes by default.
func listAllKernels(in *templates.Input) {
	const label = "All kernels"
	picker := &in.Picker
	if picker.Total < 2 || in.Document == nil || len(in.Document.Entries) < 2 {
		return
	}
	all := in.Options.Kernel == ""
	if all {
		picker.Current = label
		for i := range picker.Choices {
			picker.Choices[i].Current = false
		}
	}
	if picker.Find == "" {
		picker.Choices = slices.Insert(picker.Choices, 0, templates.Choice{Demangled: label, Current: all})
	}
}
