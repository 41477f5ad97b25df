package handlers

import (
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates/grid"
)

// form is a posted form. It is only read, into the state of a page.
type form struct {
	url.Values
	files map[string][]request.File
}

// readForm reads a posted form, and applies the button that was pressed: one named
// "set" holds new values for other fields, and one named "pick" the field to select.
// The script does the same before it posts.
func (h *Handlers) readForm(r *http.Request) (form, error) {
	if r.Method != http.MethodPost {
		return form{}, nil
	}
	posted, err := request.Form(r)
	if err != nil {
		return form{}, err
	}
	values := changed(posted.Values, posted.Values.Get("set"))
	for _, prefix := range []string{"", sidePrefix(engine.Old), sidePrefix(engine.New)} {
		if picked, ok := values[prefix+"pick"]; ok {
			values[prefix+"sel"] = picked
		}
		if link, ok := h.storedLink(values.Get(prefix + "source")); ok {
			values.Set(prefix+"source", link)
		}
	}
	return form{values, posted.Files}, nil
}

// storedLink gives the full link behind a short one of this server's. The host is not checked, as a server has many names.
func (h *Handlers) storedLink(text string) (string, bool) {
	id, isShort := permalink.ShortIDIn(text)
	if !isShort || h.config.Store == nil {
		return "", false
	}
	path, err := h.config.Store.Get(id)
	return permalink.DefaultBase + path, err == nil
}

// changed gives a copy of the fields, with the new values that a button holds as a query.
func changed(fields url.Values, button string) url.Values {
	changes, _ := url.ParseQuery(button) // what does not parse changes nothing
	all := maps.Clone(fields)
	maps.Copy(all, changes)
	return all
}

// live reports whether the script posted the form, and wants only the regions that change.
func (f form) live() bool { return f.Has("live") }

// rowBytes is the width of map that the script asked for, or 0.
func (f form) rowBytes() int {
	if width, _ := strconv.Atoi(f.Get("live")); width == grid.Wide || width == grid.Narrow {
		return width
	}
	return 0
}

// text reads a text area, whose newlines a browser sends as two bytes.
func (f form) text(name string) string { return strings.ReplaceAll(f.Get(name), "\r\n", "\n") }

func withoutPrefix(values url.Values, prefix string) url.Values {
	own := url.Values{}
	for name, list := range values {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			own[rest] = list
		}
	}
	return own
}

func firstWords(text string, limit int) []string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		if len(words) == limit {
			break
		}
		words = append(words, word)
	}
	return words
}
