package handlers

import (
	"net/url"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates"
)

// Bounds on the drawing that a request can ask for.
const (
	maxOpenFolds = 32
	maxSelection = 256
)

// editor is the state of one input. It is a value: a step that changes it gives a new one.
type editor struct {
	templates.InputState
	picker templates.Picker
	// caretLine is the line that was just typed or clicked on, or 0.
	caretLine int
	// formerKernel is the kernel that was chosen in the text that this one has just replaced, or "".
	formerKernel string
	// switched says that another kernel has come on show, by the caret or with a new file.
	switched bool
	// withPassViews asks for the lowered IR and the metadata, which cost more than the layout.
	withPassViews bool
	// lastText is the last text that had an answer. The script sends it with a click, where the text has changed since.
	lastText string
	// pastedView is the view of a link that was pasted in, or nil.
	pastedView url.Values
	// fault is why the options, the file or the pasted link cannot be used.
	fault error
}

// linkedEditor is one side of a link, or any fixed text. The view may be nil.
func linkedEditor(side permalink.Side, view url.Values, prefix string) editor {
	e := editor{InputState: templates.InputState{Prefix: prefix, Text: side.Text, Options: side.Options}}
	return e.viewing(withoutPrefix(view, prefix))
}

// postedEditor reads the input whose fields begin with prefix, and takes in its file or pasted link.
func postedEditor(f form, prefix string) editor {
	fields := withoutPrefix(f.Values, prefix)
	e := editor{lastText: f.text(prefix + "last-source")}.viewing(fields)
	e.Prefix, e.Text, e.RowBytes = prefix, f.text(prefix+"source"), f.rowBytes()
	e.Position = templates.ParsePosition(fields.Get("kernel-at"))
	e.picker = templates.Picker{Find: fields.Get("find"), FileID: fields.Get("file-id"), Held: fields.Has("held")}
	e.Options, e.fault = engine.ParseOptions(fields)
	e.Options.Defaults = readDefaults(fields.Get("defaults"))

	files := f.files[prefix+"file"]
	switch {
	case e.fault != nil:
		return e
	case fields.Has("too-large"):
		return e.refusingFile(request.TooLarge())
	case len(files) > 0 && fields.Has("new-file"):
		return e.withNewFiles(files, fields.Get("new-file"))
	case len(files) > 0:
		return e.withFiles(files, fields.Get("file-cpu"))
	case permalink.IsLink(e.Text):
		return e.withPastedLink()
	}
	e.caretLine, _ = strconv.Atoi(fields.Get("line"))
	e.formerKernel = fields.Get("former-kernel")
	return e
}

func readDefaults(text string) engine.Defaults {
	words := strings.Fields(text)
	if len(words) != 3 {
		return engine.Defaults{}
	}
	release, _ := strconv.Atoi(words[1]) // 0 means today's
	return engine.Defaults{CPU: words[0], LLVM: release, OS: words[2]}
}

// viewing takes the selection and the opened folds from fields that have no prefix.
func (e editor) viewing(fields url.Values) editor {
	e.Selection, e.Open = firstWords(fields.Get("sel"), maxSelection), nil
	for _, word := range firstWords(fields.Get("open"), maxOpenFolds) {
		if offset, err := strconv.Atoi(word); err == nil {
			e.Open = append(e.Open, offset)
		}
	}
	return e
}

// loading replaces the text and the options, in the browser too.
func (e editor) loading(side permalink.Side) editor {
	e.Text, e.Options, e.Loaded, e.fault = side.Text, side.Options, true, nil
	e.Position = templates.Position{}
	return e
}

func (e editor) failing(fault error) editor {
	e.fault = fault
	return e
}

func (e editor) withPastedLink() editor {
	if _, isShort := permalink.ShortIDIn(e.Text); isShort {
		return e.failing(diag.Errorf(permalink.NoSuchLink, "this short link is not stored here").
			Try("It may have been deleted. If it is another server’s, open it in the browser’s address bar."))
	}
	state, err := permalink.Parse(e.Text)
	if err != nil {
		return e.failing(err)
	}
	if state.IsComparison() {
		return e.failing(diag.Errorf(diag.ComparisonLink, "this link holds a comparison").Try("Open it in the browser’s address bar."))
	}
	e.pastedView = state.View
	return e.loading(state.Sides[0]).viewing(state.View)
}

// linkState is what a link keeps of a page: its inputs, with their selections and folds added to the view.
func linkState(view url.Values, inputs ...*templates.Input) permalink.State {
	state := permalink.State{View: view}
	for _, in := range inputs {
		state.Sides = append(state.Sides, permalink.Side{Text: in.Text, Options: in.Options})
		if len(in.Selection) > 0 {
			view.Set(in.Name("sel"), strings.Join(in.Selection, " "))
		}
		if len(in.Open) > 0 {
			view.Set(in.Name("open"), in.OpenList())
		}
	}
	return state
}
