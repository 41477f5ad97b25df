package templates

import (
	"html"
	"strings"

	"kernmap/permalink"
)

// The Share sheet's form fields, and the paths that its downloads post to.
const (
	ShareField        = "share"
	WithoutCodeField  = "share-without-code"
	WithoutNamesField = "share-without-names"
	KernelFile        = "/kernel.html"
	ComparisonFile    = "/compare.html"
	KernelPicture     = "/kernel.svg"
	ComparisonPicture = "/compare.svg"
)

// Sharing is what the Share sheet offers. Most of it is filled only when Asked.
type Sharing struct {
	Asked bool
	// Site is what links start with. IsLocal says that it is only the user's own machine.
	Site    string
	IsLocal bool
	Links   permalink.Offers
	// Whole is the full link however long it is, which a short link is made from.
	Whole string
	// WithoutCode puts the layout-only link in the Markdown and the embed code, and leaves the code out of the file.
	// WithoutNames does that too, and drops every name from those, the link and the picture.
	WithoutCode, WithoutNames bool
	Markdown                  string
	// Picture and File are where the form is posted for the SVG and the HTML. They are empty where there is nothing to draw.
	Picture, File string
}

// Chosen is the link that goes into the Markdown and the embed code.
func (s *Sharing) Chosen() string {
	if s.WithoutCode || s.WithoutNames {
		return s.Links.LayoutOnly.URL
	}
	return s.Links.URL
}

func (s *Sharing) embedCode() string {
	address := s.Site + permalink.EmbedPath + strings.TrimPrefix(s.Chosen(), s.Site)
	return `<iframe src="` + html.EscapeString(address) + `" title="Kernarg segment" width="100%" height="720" loading="lazy"></iframe>`
}

// offered is one of the links in the sheet.
type offered struct {
	permalink.Link
	label, holds string
}

// links lists the two forms, the better first.
func (s *Sharing) links() []offered {
	full := offered{s.Links.Full, "Link", "holds the text, options and selection"}
	reduced := offered{s.Links.LayoutOnly, "Layout-only link", "holds none of the kernel’s code"}
	switch {
	case !s.Asked && full.URL == "":
		return nil
	case !s.Asked:
		return []offered{full}
	case s.WithoutNames:
		reduced.holds = "holds no code and no names"
		return []offered{reduced}
	case s.Links.Best == permalink.LayoutOnly:
		full.label = "Full link"
		return []offered{reduced, full}
	}
	return []offered{full, reduced}
}
