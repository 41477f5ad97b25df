package handlers

import (
	"net/http"
	"net/url"

	"kernmap/engine"
	"kernmap/permalink"
	"kernmap/templates"
)

// sidesFrom makes two sides from the kernel on show, or gives nil.
type sidesFrom func(answered, templates.Tools) []permalink.Side

// fromExplore opens Compare on two sides that it makes from the Explore form. Where there are
// none it shows the Explore page again, on the tab that says why, so that nothing typed is lost.
func (h *Handlers) fromExplore(sides sidesFrom, tab string) route {
	return func(w http.ResponseWriter, r *http.Request, f form) error {
		s := postedExplore(f)
		var link permalink.State
		if a := s.editor.answer(); a.Kernel != nil {
			link.Sides = sides(a, s.tools)
		}
		if link.Sides != nil {
			return h.leadTo(w, r, link)
		}
		s.tools.Tab = tab
		return render(w, r, templates.ExplorePage(h.exploreView(r, s)))
	}
}

func reorderedSides(a answered, tools templates.Tools) []permalink.Side {
	order, err := a.Document.Reorder(a.Index, a.Kernel, a.applicable(tools.Constraints))
	if err != nil || order.Signature == "" {
		return nil
	}
	return []permalink.Side{permalink.Side(order.Old), permalink.Side(order.New)}
}

func structSides(a answered, tools templates.Tools) []permalink.Side {
	kernel := permalink.Side{Text: a.Text, Options: a.Options.WithoutLaunch()}
	kernel.Options.Kernel = a.Kernel.Name
	return []permalink.Side{{Text: tools.Struct, Options: engine.Options{Kind: engine.Host}}, kernel}
}

// against holds the kernel on show against itself with other options, which the button gives as a query.
// The button may also give another source, of which the kind and the kernel are then not known.
func against(a answered, button string) permalink.State {
	old := permalink.Side{Text: a.Text, Options: a.Options}
	if a.Kernel != nil && len(a.Document.Entries) > 1 {
		old.Options.Kernel = a.Kernel.Name
	}
	fields := changed(old.Options.Query(), button)
	other := old
	if options, err := engine.ParseOptions(fields); err == nil {
		other.Options, other.Options.Defaults = options, old.Options.Defaults
	}
	if fields.Has("source") {
		other.Text, other.Options.Kind, other.Options.Kernel = fields.Get("source"), "", ""
	}
	link := permalink.State{Sides: []permalink.Side{old, other}}
	if button == "" {
		link.View = url.Values{editField: {"1"}}
	}
	return link
}
