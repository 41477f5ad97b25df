package cli

import (
	"cmp"
	"net/url"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/permalink"
	"kernmap/templates"
	"kernmap/templates/markdown"
	"kernmap/templates/svg"
)

const (
	markdownHelp   = "print Markdown for a review comment"
	svgHelp        = "print a self-contained SVG picture"
	htmlHelp       = "print one HTML page that opens from disk, with no server or network"
	layoutOnlyFlag = "layout-only"
	noNamesFlag    = "no-names"
)

func (l linker) kernelMarkdown(in *input, _ *engine.Report) error {
	offer := func(base string) (permalink.Offers, error) {
		side, err := permalink.SideOf(in.Document)
		return permalink.Offer(base, permalink.State{Sides: []permalink.Side{side}, View: in.view}), err
	}
	return l.writeMarkdown(offer, func(links markdown.Links) (string, error) { return markdown.Document(in.Document, links) })
}

func (c *call) kernelSVG(in *input, report *engine.Report) error {
	c.warnOfOthers(engine.FunctionName(report.Kernels[0].Name), 1+report.Omitted+in.LeftOut)
	_, err := c.stdout.Write(svg.Kernel(report.Kernels[0].Layout))
	return err
}

func (c *call) kernelPage(in *input, _ *engine.Report) error {
	chosen, err := in.Select()
	if err == nil {
		_, err = c.stdout.Write(templates.FileOfKernels(c.ctx, in.Document, chosen))
	}
	return err
}

func (c *call) warnOfOthers(drawn string, kernels int) {
	if kernels > 1 {
		c.warn(diag.Warnf(diag.OneOfSeveral, "the picture shows %s, one of %d kernels", drawn, kernels).Try("Choose another with --kernel."))
	}
}

// linker holds the flags that decide what is shared, and where its link leads.
type linker struct {
	*call
	base                *string
	layoutOnly, noNames *bool
}

func (c *call) linkFlags() linker {
	return linker{
		call: c,
		base: c.flags.String("base", "", "the `URL` of the server that links lead to, or of a static site with # at its end (default: "+
			baseVariable+", or base in "+settingsName+"); empty for Markdown without a link"),
		layoutOnly: c.flags.Bool(layoutOnlyFlag, false, "leave the kernel's code out of a link or an HTML page"),
		noNames:    c.noNamesFlag(),
	}
}

func (c *call) noNamesFlag() *bool {
	return c.flags.Bool(noNamesFlag, false, "leave out the code and every name: of kernels, arguments, members, types, files and callees")
}

// omission is what a format leaves out of the answer itself.
func (l linker) omission(format string) engine.Omission {
	switch {
	case *l.noNames:
		return engine.OmitNames
	case format == "html":
		return l.codeOmission()
	}
	return engine.OmitNothing
}

// codeOmission is what --layout-only leaves out of an HTML page.
func (c *call) codeOmission() engine.Omission {
	if on, _ := c.flags.GetBool(layoutOnlyFlag); on {
		return engine.OmitCode
	}
	return engine.OmitNothing
}

// reduce makes a format's omission. A link's view goes too, since it can hold the user's text.
func (l linker) reduce(in *input, format string) (*input, error) {
	omit := l.omission(format)
	if omit == engine.OmitNothing {
		return in, nil
	}
	chosen, err := in.Select()
	if err != nil {
		return nil, in.fault(err)
	}
	d, err := in.Without(omit, chosen)
	if err != nil {
		return nil, in.fault(err)
	}
	if d.LeftOut > 0 {
		l.warn(diag.Warnf(diag.LeftOut, "the answer leaves out %s", diag.Count(d.LeftOut, "kernel")).Try("Choose some with --kernel."))
	}
	return &input{Document: d, name: in.name}, nil
}

// reduceComparison is reduce for a comparison, and also gives the kernel in view.
func (l linker) reduceComparison(whole *engine.Comparison, view url.Values, format string) (*engine.Comparison, *engine.ComparedKernel, url.Values) {
	comparison, focus := whole.Without(l.ctx, l.omission(format), whole.Focus(view.Get(permalink.FocusKey)))
	if comparison != whole {
		view = nil
	}
	return comparison, focus, view
}

// site gives the base of links. Where none is set, that is the usual local server.
func (l linker) site() (base string, isLocal bool, err error) {
	if l.flags.Changed("base") {
		return *l.base, false, checkBase(*l.base)
	}
	base, err = configuredBase()
	return cmp.Or(base, permalink.DefaultBase), base == "", err
}

func (l linker) withoutCode() bool { return *l.layoutOnly || *l.noNames }

type offerer func(base string) (permalink.Offers, error)

func (l linker) links(offer offerer) (links markdown.Links, err error) {
	links.Base, links.Local, err = l.site()
	if err != nil {
		return links, err
	}
	offers, err := offer(links.Base)
	if l.withoutCode() {
		offers.Full, offers.URL = offers.LayoutOnly, offers.LayoutOnly.URL
	}
	links.Offers, links.Chosen = offers, offers.URL
	return links, err
}

func (l linker) writeLink(offer offerer) error {
	links, err := l.links(offer)
	if err != nil {
		return err
	}
	return l.printLink(links.Offers, l.withoutCode())
}

func (l linker) writeMarkdown(offer offerer, comment func(markdown.Links) (string, error)) (err error) {
	var links markdown.Links
	if *l.base != "" || !l.flags.Changed("base") {
		links, err = l.links(offer)
		if err != nil {
			return err
		}
		if links.Chosen == "" {
			l.warn(diag.Warnf(diag.NoLink, "the comment has no link").Try("%s", links.Offers.Full.Note))
		}
	}
	text, err := comment(links)
	if err != nil {
		return err
	}
	_, err = l.stdout.WriteString(text)
	return err
}
