package handlers

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates"
	"kernmap/templates/grid"
)

// Bounds on the drawing that a request can ask for.
const (
	maxOpenFolds = 32
	maxSelection = 256
)

// readForm reads a posted form, and applies the button that was pressed: one named
// "set" holds new values for other fields, and one named "pick" the field to select.
// The script does the same before it posts.
func readForm(r *http.Request) (request.Fields, error) {
	form, err := request.Form(r)
	if err != nil {
		return form, err
	}
	changes, _ := url.ParseQuery(form.Values.Get("set")) // what does not parse changes nothing
	for name, values := range form.Values {
		if prefix, ok := strings.CutSuffix(name, "pick"); ok {
			changes[prefix+"sel"] = values
		}
	}
	maps.Copy(form.Values, changes)
	return form, nil
}

// isLive reports whether the script posted the form, and wants only the regions that change.
func isLive(form url.Values) bool { return form.Has("live") }

// postedInput answers for the input whose fields begin with prefix.
func postedInput(form request.Fields, prefix string) *templates.Input {
	values := withoutPrefix(form.Values, prefix)
	in := &templates.Input{Prefix: prefix, Text: strings.ReplaceAll(values.Get("source"), "\r\n", "\n")}
	readView(in, values)
	if width, _ := strconv.Atoi(form.Values.Get("live")); width == grid.Wide || width == grid.Narrow {
		in.RowBytes = width
	}
	in.Picker.Find, in.Picker.Held = values.Get("find"), values.Has("held")

	var err error
	in.Options, err = engine.ParseOptions(values)
	in.Options.Defaults = readDefaults(values.Get("defaults"))
	file, uploaded := form.Files[prefix+"file"]
	switch {
	case err != nil:
	case values.Has("too-large"):
		err = request.TooLarge()
	case uploaded:
		err = loadFile(in, file, values.Get("file-cpu"))
	case permalink.IsLink(strings.TrimSpace(in.Text)):
		err = loadLink(in)
	default:
		line, _ := strconv.Atoi(values.Get("line"))
		chosen := in.Options.Kernel
		if err = answerAt(in, line); in.Options.Kernel != chosen {
			// Pins and marks name the arguments of the kernel that was on show.
			form.Values.Del("pin")
			form.Values.Del("must")
		}
		if err != nil && in.Options.Kernel != "" && in.Document != nil && len(in.Document.Entries) == 1 {
			// The only kernel may have been renamed, and there is no picker to choose it again.
			in.Options.Kernel = ""
			err = answer(in)
		}
	}
	setError(in, err)
	return in
}

// linkedInput answers for one side of a link, or for any fixed text. The view may be nil.
func linkedInput(side permalink.Side, view url.Values, prefix string) *templates.Input {
	in := &templates.Input{Prefix: prefix, Text: side.Text, Options: side.Options}
	readView(in, withoutPrefix(view, prefix))
	setError(in, answer(in))
	return in
}

// sideOf is what a link keeps of an input. It adds the selection and the opened folds to the link's view.
func sideOf(in *templates.Input, view url.Values) permalink.Side {
	if len(in.Selection) > 0 {
		view.Set(in.Name("sel"), strings.Join(in.Selection, " "))
	}
	if len(in.Open) > 0 {
		view.Set(in.Name("open"), in.OpenList())
	}
	return permalink.Side{Text: in.Text, Options: in.Options}
}

func withoutPrefix(values url.Values, prefix string) url.Values {
	if prefix == "" {
		return values
	}
	own := url.Values{}
	for name, list := range values {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			own[rest] = list
		}
	}
	return own
}

func readView(in *templates.Input, values url.Values) {
	in.Selection = firstWords(values.Get("sel"), maxSelection)
	for _, word := range firstWords(values.Get("open"), maxOpenFolds) {
		if offset, err := strconv.Atoi(word); err == nil {
			in.Open = append(in.Open, offset)
		}
	}
}

func firstWords(text string, limit int) []string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		if words = append(words, word); len(words) == limit {
			break
		}
	}
	return words
}

func readDefaults(text string) engine.Defaults {
	words := strings.Fields(text)
	if len(words) != 3 {
		return engine.Defaults{}
	}
	release, _ := strconv.Atoi(words[1]) // 0 means today's
	return engine.Defaults{CPU: words[0], LLVM: release, OS: words[2]}
}

func setError(in *templates.Input, err error) {
	if err != nil {
		in.Error = diag.From(err)
	}
}

// loadLink takes the text and options of a link that was pasted into the editor.
func loadLink(in *templates.Input) error {
	state, err := permalink.Parse(in.Text)
	if err != nil {
		return err
	}
	if state.IsComparison() {
		return diag.Errorf(diag.ComparisonLink, "this link holds a comparison").Try("Open it in the browser’s address bar.")
	}
	in.Text, in.Options, in.Loaded = state.Sides[0].Text, state.Sides[0].Options, true
	readView(in, state.View)
	return answer(in)
}

// answer opens the input's text and lays out the one entry on show.
func answer(in *templates.Input) error { return answerAt(in, 0) }

// answerAt is answer with the caret on a line. A kernel that begins there becomes the one on show.
func answerAt(in *templates.Input, line int) error {
	d, err := engine.Open([]byte(in.Text), in.Options)
	if err != nil {
		return err
	}
	in.Document = d
	in.Index, err = d.First()
	at := slices.IndexFunc(d.Entries, func(entry engine.Entry) bool { return line > 0 && entry.Line == line && !entry.Callable })
	if at >= 0 && len(d.Entries) > 1 && (err != nil || d.Entries[in.Index].Line != line) {
		in.Index, err, in.Selection, in.Open = at, nil, nil, nil
		in.Options.Kernel, d.Options.Kernel = d.Entries[at].Name, d.Entries[at].Name
	}
	if in.Picker.File == "" && !in.Picker.Held {
		current := in.Index
		if err != nil {
			current = -1
		}
		listEntries(&in.Picker, d.Entries, current)
	}
	if err != nil {
		return err
	}
	if d.Entries[in.Index].Callable {
		in.Function, err = d.Function(in.Index)
		return err
	}
	if in.Kernel, err = d.Kernel(in.Index); err != nil {
		return err
	}
	in.Selection = keepKnown(in.Selection, in.Kernel.Layout)
	return nil
}

// keepKnown drops the IDs that name no field, and repeats.
func keepKnown(ids []string, l *layout.Layout) []string {
	if len(ids) == 0 {
		return nil
	}
	known := make(map[string]bool, len(l.Fields))
	for i := range l.Fields {
		known[l.Fields[i].ID] = true
	}
	return slices.DeleteFunc(ids, func(id string) bool {
		keep := known[id]
		delete(known, id)
		return !keep
	})
}
