package handlers

import (
	"net/url"
	"slices"
	"strconv"

	"kernmap/engine"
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

// compareState is all that the Compare page depends on.
type compareState struct {
	sides [2]editor
	// focus is the key of the kernel in view, and change the number of the selected change, or 0.
	focus   string
	change  int
	editing bool
	share   shareRequest
	live    bool
}

func sidePrefix(side int) string { return engine.SideName(side) + "-" }

func linkedCompare(link permalink.State) compareState {
	s := compareState{editing: link.View.Get(editField) != ""}.viewing(link.View)
	for side := range s.sides {
		s.sides[side] = linkedEditor(link.Sides[side], link.View, sidePrefix(side))
	}
	return s
}

func postedCompare(f form) compareState {
	s := compareState{share: postedShare(f), live: f.live()}.viewing(f.Values)
	// Without the script, the editors stay open for as long as it is they that post the form.
	otherButtons := []string{"set", "old-pick", "new-pick", swapField, templates.ShareField}
	s.editing = !s.live && !slices.ContainsFunc(otherButtons, func(button string) bool { return f.Get(button) != "" })
	for side := range s.sides {
		s.sides[side] = postedEditor(f, sidePrefix(side))
	}
	if f.Get(swapField) != "" {
		s = s.swapped()
	}
	return s.withPastedPair()
}

func (s compareState) viewing(fields url.Values) compareState {
	s.focus = fields.Get(permalink.FocusKey)
	s.change, _ = strconv.Atoi(fields.Get(templates.ChangeField))
	return s
}

// swapped exchanges the sides. A binary that the browser holds stays behind, as its facts are in the text.
func (s compareState) swapped() compareState {
	s.sides, s.change = [2]editor{s.sides[engine.New], s.sides[engine.Old]}, 0
	for side := range s.sides {
		e := &s.sides[side]
		e.Prefix, e.Loaded, e.picker = sidePrefix(side), true, templates.Picker{Find: e.picker.Find}
	}
	return s
}

// withPastedPair fills both sides from one text: a unified diff, which keeps the options, or a comparison's link.
func (s compareState) withPastedPair() compareState {
	for _, pasted := range s.sides {
		pair, holdsBoth, _ := permalink.Pair(pasted.Text) // the side itself says what is wrong with a link
		if !holdsBoth {
			continue
		}
		for side, old := range s.sides {
			fresh := pair.Sides[side]
			if !permalink.IsLink(pasted.Text) {
				fresh.Options = old.Options
				fresh.Options.Kernel, fresh.Options.Kind = "", ""
			}
			s.sides[side] = editor{InputState: templates.InputState{Prefix: old.Prefix, RowBytes: old.RowBytes}}.loading(fresh)
		}
		return s.viewing(nil)
	}
	return s
}
