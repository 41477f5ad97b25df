package cli

import (
	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/permalink"
	"kernmap/templates/markdown"
	"kernmap/templates/svg"
)

const (
	markdownHelp = "print Markdown for a review comment"
	svgHelp      = "print a self-contained SVG picture"
)

// shareFormats are explain's formats for pasting elsewhere.
func shareFormats(c *call) []format {
	links := c.linkFlags()
	return []format{
		{"markdown", markdownHelp, markdown.MaxKernels, func(in *input, report *engine.Report) error {
			if _, err := report.Layouts(); err != nil {
				return in.fault(err)
			}
			return links.writeMarkdown(func(base string) (permalink.Offers, error) {
				side, err := permalink.SideOf(in.Document)
				return permalink.Offer(base, permalink.State{Sides: []permalink.Side{side}, View: in.view}), err
			}, func(links markdown.Links) (string, error) { return markdown.Document(in.Document, links) })
		}},
		{"svg", svgHelp, 1, func(in *input, report *engine.Report) error {
			layouts, err := report.Layouts()
			if err != nil {
				return in.fault(err)
			}
			c.warnOfOthers(engine.FunctionName(layouts[0].Name), 1+report.Omitted)
			_, err = c.stdout.Write(svg.Kernel(layouts[0]))
			return err
		}},
	}
}

func (c *call) warnOfOthers(drawn string, kernels int) {
	if kernels > 1 {
		c.warn(diag.Warnf(diag.OneOfSeveral, "the picture shows %s, one of %d kernels", drawn, kernels).Try("Choose another with --kernel."))
	}
}

// linker holds the flags that decide which link goes into the output.
type linker struct {
	*call
	base       *string
	layoutOnly *bool
}

func (c *call) linkFlags() linker {
	return linker{
		call:       c,
		base:       c.flags.String("base", permalink.DefaultBase, "the `URL` of the server that links lead to, or of a static site with # at its end; empty for Markdown without a link"),
		layoutOnly: c.flags.Bool("layout-only", false, "leave the kernel's code out of the link"),
	}
}

type offerer func(base string) (permalink.Offers, error)

func (l linker) offers(offer offerer) (permalink.Offers, error) {
	if err := checkBase(*l.base); err != nil {
		return permalink.Offers{}, err
	}
	offers, err := offer(*l.base)
	if *l.layoutOnly {
		offers.Full, offers.URL = offers.LayoutOnly, offers.LayoutOnly.URL
	}
	return offers, err
}

func (l linker) writeLink(offer offerer) error {
	offers, err := l.offers(offer)
	if err != nil {
		return err
	}
	return l.printLink(offers, *l.layoutOnly)
}

func (l linker) writeMarkdown(offer offerer, comment func(markdown.Links) (string, error)) error {
	var offers permalink.Offers
	var err error
	if *l.base != "" {
		offers, err = l.offers(offer)
		if err != nil {
			return err
		}
		if offers.URL == "" {
			l.warn(diag.Warnf(diag.NoLink, "the comment has no link").Try("%s", offers.Full.Note))
		}
	}
	text, err := comment(markdown.Links{Base: *l.base, Offers: offers, Chosen: offers.URL})
	if err != nil {
		return err
	}
	_, err = l.stdout.WriteString(text)
	return err
}
