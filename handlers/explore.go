package handlers

import (
	_ "embed"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/permalink"
	"kernmap/templates"
)

//go:embed example.ll
var exampleText string

const (
	siteTitle       = "AMDGPU kernel arguments, byte by byte"
	siteDescription = "Paste an AMDGPU kernel and see its kernarg segment: arguments, padding, hidden arguments and the SGPRs they land in."
	// addressText is the longest text whose link is worked out for the address bar at every keystroke.
	addressText = 32 << 10
)

func (h *Handlers) example(w http.ResponseWriter, r *http.Request) {
	state := permalink.State{Sides: []permalink.Side{{Text: strings.TrimSpace(exampleText)}}, View: url.Values{"sel": {"arg2"}}}
	v := h.linkedView(r, state)
	v.Title, v.Description = siteTitle, siteDescription
	render(w, r, http.StatusOK, templates.ExplorePage(v))
}

func (h *Handlers) linked(w http.ResponseWriter, r *http.Request) {
	state, err := permalink.Parse(r.URL.Path)
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	render(w, r, http.StatusOK, templates.ExplorePage(h.linkedView(r, state)))
}

func (h *Handlers) posted(w http.ResponseWriter, r *http.Request) {
	form, err := readForm(r)
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	v := h.exploreView(r, postedInput(form, ""), form.Values)
	if !v.Live {
		render(w, r, http.StatusOK, templates.ExplorePage(v))
		return
	}
	if len(v.Input.Text) <= addressText {
		v.Address = h.address(exploreState(v))
	}
	render(w, r, http.StatusOK, templates.ExploreRegions(v))
}

func (h *Handlers) linkedView(r *http.Request, state permalink.State) *templates.Explore {
	form := url.Values{}
	for _, name := range append(viewFields(), "sel", "open") {
		if state.View.Has(name) {
			form[name] = state.View[name]
		}
	}
	return h.exploreView(r, linkedInput(state.Sides[0], form, ""), form)
}

func (h *Handlers) exploreView(r *http.Request, in *templates.Input, form url.Values) *templates.Explore {
	// A link or a file can bring options that the form did not have.
	for _, option := range engine.AllOptions() {
		form.Del(option.Name)
	}
	maps.Copy(form, in.Options.Query())

	v := &templates.Explore{
		Page: h.page(templates.ExploreSection, "", siteDescription), Input: in, Tab: form.Get("tab"), Form: form, Live: isLive(form),
	}
	v.Shareable = true
	if k := in.Kernel; k != nil {
		v.Title, v.Description = engine.ShortName(k.Name), templates.Describe(k.Layout)
		if k.Target.CPU != "" {
			v.Title += " on " + k.Target.CPU
		}
	}
	addAnswers(v)
	if v.Tab == templates.StepsTab {
		in.StartStepping()
	}
	addSharing(r, v)
	return v
}

// viewFields names the fields that a link keeps beside the options and the selection.
func viewFields() []string {
	names := []string{"tab"}
	options := engine.AllOptions()
	for _, tab := range templates.AllTabs() {
		for _, name := range tab.Fields {
			if !slices.ContainsFunc(options, func(option engine.Option) bool { return option.Name == name }) {
				names = append(names, name)
			}
		}
	}
	return names
}

// exploreState is what a link to the page holds.
func exploreState(v *templates.Explore) permalink.State {
	view := url.Values{}
	for _, name := range viewFields() {
		if value := v.Form.Get(name); value != "" {
			view.Set(name, value)
		}
	}
	return permalink.State{Sides: []permalink.Side{sideOf(v.Input, view)}, View: view}
}

// address gives a state's path for the address bar, or "" where a proxy might refuse it on a reload.
func (h *Handlers) address(state permalink.State) string {
	if path := h.config.Base + state.Path(); len(path) <= permalink.ProxyLength {
		return path
	}
	return ""
}
