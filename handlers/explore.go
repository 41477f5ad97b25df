package handlers

import (
	_ "embed"
	"net/http"
	"net/url"
	"strings"

	"kernmap/engine"
	"kernmap/permalink"
	"kernmap/present"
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

// exploreState is all that the Explore page depends on.
type exploreState struct {
	editor editor
	tools  templates.Tools
	// followsLookup is false once the user has selected something else than the look-up found.
	followsLookup bool
	share         shareRequest
	live          bool
}

func linkedExplore(link permalink.State) exploreState {
	return exploreState{editor: linkedEditor(link.Sides[0], link.View, ""), tools: templates.ParseTools(link.View)}
}

func postedExplore(f form) exploreState {
	s := exploreState{editor: postedEditor(f, ""), tools: templates.ParseTools(f.Values), share: postedShare(f), live: f.live()}
	s.tools.Question, s.tools.Struct = f.Get("lookup"), f.text("struct")
	isNewQuestion := f.Get("looked-up") != strings.TrimSpace(s.tools.Question)
	s.followsLookup = isNewQuestion || f.Get("found") == f.Get("sel")
	return s
}

func (h *Handlers) example(w http.ResponseWriter, r *http.Request) {
	link := permalink.State{Sides: []permalink.Side{{Text: strings.TrimSpace(exampleText)}}, View: url.Values{"sel": {"arg2"}}}
	v := h.exploreView(r, linkedExplore(link))
	v.Title, v.Description = siteTitle, siteDescription
	render(w, r, http.StatusOK, templates.ExplorePage(v))
}

func (h *Handlers) exploreLinked(w http.ResponseWriter, r *http.Request, link permalink.State) {
	render(w, r, http.StatusOK, templates.ExplorePage(h.exploreView(r, linkedExplore(link))))
}

func (h *Handlers) explorePosted(w http.ResponseWriter, r *http.Request, f form) {
	v := h.exploreView(r, postedExplore(f))
	if v.Live {
		render(w, r, http.StatusOK, templates.ExploreRegions(v))
	} else {
		render(w, r, http.StatusOK, templates.ExplorePage(v))
	}
}

func (h *Handlers) exploreView(r *http.Request, s exploreState) *templates.Explore {
	s.editor.Stepping = s.tools.Tab == templates.StepsTab
	a := s.editor.answer()
	v := &templates.Explore{Page: h.page(templates.ExploreSection, "", siteDescription), Tools: s.tools, Live: s.live}
	v.Shareable, v.Constraints = true, a.applicable(s.tools.Constraints)
	if k := a.Kernel; k != nil {
		v.Title, v.Description = titleOf(k), present.Describe(k.Layout)
		if strings.TrimSpace(s.tools.Question) != "" {
			v.LookupAnswer = lookUp(k.Layout, s.tools.Question)
			if s.followsLookup {
				a = a.selecting(v.Found)
			}
		}
	}
	v.Input = a.view()
	v.Answers = tabAnswers(a.Result, v.Tools, v.ShownTab())
	link := linkState(v.Tools.Query(), v.Input)
	v.Sharing = kernelSharing(r, s.share, link, v)
	if s.live && len(a.Text) <= addressText {
		v.Address = h.address(link)
	}
	return v
}

func titleOf(k *engine.Kernel) string {
	if k.Target.CPU == "" {
		return engine.ShortName(k.Name)
	}
	return engine.ShortName(k.Name) + " on " + k.Target.CPU
}

// address gives a link's path for the address bar, or "" where a proxy might refuse it on a reload.
func (h *Handlers) address(link permalink.State) string {
	if path := h.config.Base + link.Path(); len(path) <= permalink.ProxyLength {
		return path
	}
	return ""
}
