package api

import (
	"math"
	"net/url"
	"slices"
	"strconv"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/read/paste"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates/markdown"
	"kernmap/templates/svg"
)

const (
	markdownMedia = "text/markdown; charset=utf-8"
	svgMedia      = "image/svg+xml"
)

func compareEndpoints() []endpoint {
	layoutOnly := parameter{name: "layout-only", kind: "boolean", help: "leave the kernel's code out of the Markdown's link"}
	return []endpoint{{
		path: "/diff", summary: "Compare two inputs, as kernmap diff does",
		parameters: slices.Concat(optionParameters(""), optionParameters("old-"), optionParameters("new-"), []parameter{
			{name: "format", help: "the form of the reply; json by default", choices: []string{"json", "markdown", "svg"}}, layoutOnly,
		}),
		body: "A unified diff, a comparison's permalink, or one input to compare under old- and new- options.",
		parts: []parameter{
			{name: "old", help: "the input before, or the text /dev/null for a file that was added"},
			{name: "new", help: "the input after, or the text /dev/null for a file that was deleted"},
		},
		reply: engine.Comparison{}, media: []string{markdownMedia, svgMedia}, serve: compare,
	}, {
		path: "/markdown", summary: "Write each kernel as a review comment, as kernmap explain --markdown does",
		parameters: append(optionParameters(""), layoutOnly), body: inputBody, media: []string{markdownMedia}, serve: onInput(math.MaxInt, kernelMarkdown),
	}, {
		path: "/svg", summary: "Draw the first chosen kernel, as kernmap explain --svg does",
		parameters: optionParameters(""), body: inputBody, media: []string{svgMedia}, serve: onInput(math.MaxInt, kernelSVG),
	}}
}

// comparison compares the request's two sides. The view is that of a link.
func (c *call) comparison() (*engine.Comparison, url.Values, error) {
	open, view, err := c.pair()
	if err != nil {
		return nil, nil, err
	}
	var documents [2]*engine.Document
	for side := range documents {
		documents[side], err = open(side, engine.SideName(side)+"-")
		if err != nil {
			return nil, nil, onSide(side, err)
		}
	}
	comparison, err := engine.CompareAtMost(c.request.Context(), documents, maxEntries)
	if side, ok := engine.FaultySide(err); ok {
		err = onSide(side, err)
	}
	return comparison, view, err
}

func compare(c *call) (any, error) {
	comparison, view, err := c.comparison()
	if err != nil {
		return nil, err
	}
	focus := comparison.Focus(view.Get(permalink.FocusKey))
	switch c.query.Get("format") {
	case "markdown":
		links := c.linksOf(permalink.OfferComparison(c.LinkBase, comparison, focus, view))
		return raw{markdownMedia, []byte(markdown.Comparison(comparison, links))}, nil
	case "svg":
		return raw{svgMedia, svg.Comparison(comparison, focus)}, nil
	}
	return comparison, nil
}

func onSide(side int, err error) error {
	fault := *diag.From(err)
	fault.Prefix("%s side: ", engine.SideName(side))
	return &fault
}

// opener opens one side under the query's options, of which those behind the prefix win.
type opener func(side int, prefix string) (*engine.Document, error)

// pair finds the two sides in a form, a link, a unified diff or one input.
func (c *call) pair() (opener, url.Values, error) {
	if request.IsMultipart(c.request) {
		return func(side int, prefix string) (*engine.Document, error) {
			data, err := c.part(engine.SideName(side))
			if err != nil || engine.IsAbsent(data) {
				return nil, err
			}
			return c.openData(data, prefix)
		}, nil, nil
	}
	data, text := request.Body(c.request), ""
	if len(data) <= engine.MaxText {
		text, _ = paste.Decode(data) // what is no text is no diff
	}
	state, holdsBoth, err := permalink.Pair(text)
	sided := slices.ContainsFunc(engine.AllOptions(), func(o engine.Option) bool { return c.query.Has("old-"+o.Name) || c.query.Has("new-"+o.Name) })
	if err == nil && !holdsBoth && !sided {
		err = diag.Errorf(request.BadRequest, "the body is one input, and no unified diff").
			Try("Send two as curl -F old=@A -F new=@B does, or add an option for one side, such as new-cpu=gfx90a.")
	}
	return func(side int, prefix string) (*engine.Document, error) {
		switch {
		case !state.IsComparison():
			return c.openData(data, prefix)
		case state.Sides[side].Text == engine.Absent:
			return nil, nil
		}
		return c.openSide(state.Sides[side], prefix)
	}, state.View, err
}

func (c *call) linksOf(offers permalink.Offers) markdown.Links {
	links := markdown.Links{Base: c.LinkBase, Offers: offers, Chosen: offers.URL, Local: c.IsLocal}
	if on, _ := strconv.ParseBool(c.query.Get("layout-only")); on {
		links.Chosen = offers.LayoutOnly.URL
	}
	return links
}

func kernelMarkdown(c *call, d *engine.Document) (any, error) {
	if _, err := d.Leading(c.request.Context(), markdown.MaxKernels); err != nil {
		return nil, err
	}
	side, err := permalink.SideOf(d)
	if err != nil {
		return nil, err
	}
	links := c.linksOf(permalink.Offer(c.LinkBase, permalink.State{Sides: []permalink.Side{side}}))
	text, err := markdown.Document(d, links)
	return raw{markdownMedia, []byte(text)}, err
}

func kernelSVG(_ *call, d *engine.Document) (any, error) {
	i, err := d.First()
	if err != nil {
		return nil, err
	}
	k, err := d.Kernel(i)
	if err != nil {
		return nil, err
	}
	return raw{svgMedia, svg.Kernel(k.Layout)}, nil
}
