// Package templates draws the pages. It takes the engine's results as they are,
// and does no ABI arithmetic.
package templates

import (
	"strings"

	"kernmap/permalink"
	"kernmap/static"
)

// The paths of the sections, which are the entries of the navigation.
const (
	ExploreSection   = "/"
	CompareSection   = "/compare"
	LibrarySection   = "/library"
	ExamplesSection  = "/examples"
	LearnSection     = "/learn"
	ReferenceSection = "/reference"
)

var navigation = [...]struct{ section, label string }{
	{ExploreSection, "Explore"}, {CompareSection, "Compare"}, {LibrarySection, "Library"}, {ExamplesSection, "Examples"},
	{LearnSection, "Learn"}, {ReferenceSection, "Reference"},
}

// Page is what the shell needs to know.
type Page struct {
	// Base is the sub-path that the site is served under: "" or "/kernmap". On a static site it is "/#" or "/kernmap/#".
	Base    string
	Section string
	// Title and Description also make the preview of a link.
	Title, Description string
	// Address is what the address bar should show, where that is not the request's: after an edit the
	// path of the permalink, if that is short, and after a post to another address the page's own.
	Address string
	// Shareable shows the Share button, which opens the page's popover with the id "share".
	Shareable bool
}

// URL gives the address of one of the site's paths, which begins with a slash.
func (p *Page) URL(path string) string { return p.Base + path }

func (p *Page) asset(name string) string {
	return strings.TrimSuffix(p.Base, "/"+permalink.InFragment) + static.Path(name)
}

// HasServer is false on a static site, which can store nothing.
func (p *Page) HasServer() bool { return !strings.HasSuffix(p.Base, permalink.InFragment) }

// FullTitle is the title of the browser's tab.
func (p *Page) FullTitle() string {
	if p.Title == "" {
		return "kernmap"
	}
	return p.Title + " · kernmap"
}
