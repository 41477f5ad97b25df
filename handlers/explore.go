package handlers

import (
	_ "embed"
	"net/http"
	"net/url"
	"strings"

	"kernmap/engine"
	"kernmap/engine/answer/reorder"
	"kernmap/permalink"
	"kernmap/present"
	"kernmap/templates"
)

//go:embed example.ll
var exampleText string

const (
	siteTitle       = "AMDGPU kernel arguments, byte by byte"
	siteDescription = "Paste an AMDGPU kernel and see its kernarg segment: arguments, padding, hidden arguments and the SGPRs they land in."
)

// exploreState is all that the Explore page depends on.
type exploreState struct {
	editor editor
	tools  templates.Tools
	// followsLookup is false once the user has selected something else than the look-up found.
	followsLookup bool
	// startsStepping says that the step-through has just been opened.
	startsStepping bool
	optionChange   templates.OptionChange
	share          shareRequest
	live           bool
}

func linkedExplore(link permalink.State) exploreState {
	return exploreState{editor: linkedEditor(link.Sides[0], link.View, "")}.viewing(link.View)
}

func postedExplore(f form) exploreState {
	s := exploreState{editor: postedEditor(f, ""), share: postedShare(f), live: f.live()}
	if s.editor.pastedView != nil {
		return s.viewing(s.editor.pastedView)
	}
	s.tools = templates.ParseTools(f.Values)
	s.tools.Struct, s.optionChange = f.text("struct"), postedOptionChange(f)
	isNewQuestion := f.Get("looked-up") != strings.TrimSpace(s.tools.Question)
	s.followsLookup = isNewQuestion || f.Get("found") == f.Get("sel")
	s.startsStepping = s.tools.Tab == templates.StepsTab && !f.Has(templates.SteppingField)
	if f.Get(templates.ApplyOrderField) != "" {
		return s.reordered()
	}
	return s
}

// viewing takes the tabs and the look-up from a link. The link's own selection wins over the look-up's.
func (s exploreState) viewing(view url.Values) exploreState {
	s.tools, s.followsLookup = templates.ParseTools(view), !view.Has("sel")
	return s
}

// reordered puts the best order into the editor. Selections and pins go by position, so they are dropped.
func (s exploreState) reordered() exploreState {
	a := s.editor.answer()
	if a.Kernel == nil {
		return s
	}
	sides := reorderedSides(a, s.tools)
	if sides == nil {
		return s
	}
	better, options := sides[engine.New], a.Options
	options.Kernel, options.Preload = better.Options.Kernel, better.Options.Preload
	s.editor = s.editor.loading(permalink.Side{Text: better.Text, Options: options}).viewing(nil)
	s.editor.picker = templates.Picker{} // the text is no longer a file's
	s.tools.Constraints = reorder.Constraints{}
	return s
}

func (h *Handlers) example(w http.ResponseWriter, r *http.Request, _ form) error {
	link := permalink.State{Sides: []permalink.Side{{Text: strings.TrimSpace(exampleText)}}, View: url.Values{"sel": {"arg2"}}}
	v := h.exploreView(r, linkedExplore(link))
	v.Title, v.Description = siteTitle, siteDescription
	return render(w, r, templates.ExplorePage(v))
}

func (h *Handlers) explorePosted(w http.ResponseWriter, r *http.Request, f form) error {
	v := h.exploreView(r, postedExplore(f))
	return f.reply(w, r, templates.ExplorePage(v), templates.ExploreRegions(v))
}

// openInExplore takes a lesson's kernel, or the side of a comparison whose prefix the field "side" holds.
func (h *Handlers) openInExplore(w http.ResponseWriter, r *http.Request, f form) error {
	in := postedEditor(f, f.Get("side")).answer().view()
	in.Prefix = ""
	return h.leadTo(w, r, linkState(templates.ParseTools(f.Values).Query(), in))
}

func (h *Handlers) exploreView(r *http.Request, s exploreState) *templates.Explore {
	s.editor.Stepping = s.tools.Tab == templates.StepsTab
	s.editor.withPassViews = s.tools.Tab == templates.LoweredTab || s.tools.Tab == templates.MetadataTab
	a := s.editor.answer()
	v := h.answerView(s, a)
	if good, ok := a.lastGood(); ok {
		v.LastGood = h.answerView(s, good)
		v.LastGood.Stale, v.Input.Selection = true, v.LastGood.Input.Selection
	}
	link := linkState(v.Query(), v.Input)
	v.Sharing = kernelSharing(r, s.share, link, v)
	v.Address = h.addressAfter(r, s.live, v.Section, link)
	return v
}

// answerView is the part of the view that follows from one text's answer.
func (h *Handlers) answerView(s exploreState, a answered) *templates.Explore {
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
		if s.startsStepping {
			a = a.atFirstStep()
		}
	}
	v.Input, v.OptionChange = a.view(), a.optionChange(s.optionChange)
	v.Answers = tabAnswers(a.Result, v.Tools, v.ShownTab())
	v.Input.Dump = v.Decoded
	return v
}

func titleOf(k *engine.Kernel) string {
	if k.Target.CPU == "" {
		return engine.ShortName(k.Name)
	}
	return engine.ShortName(k.Name) + " on " + k.Target.CPU
}
