package permalink

import (
	"fmt"

	"kernmap/engine"
	"kernmap/engine/diag"
)

// What a link's length, in characters, allows.
const (
	// ComfortableLength survives every comment box and chat.
	ComfortableLength = 2000
	// ProxyLength passes the 8 KB that proxies commonly allow a request line.
	ProxyLength = 8000
	// MaxLength is the longest link that is handed out. Browsers, a command line and kernmap's server take it.
	MaxLength = 64000
)

// Form is a way to share a state.
type Form string

// The forms of link.
const (
	Full       Form = "full"
	LayoutOnly Form = "layout_only"
	Short      Form = "short"
)

// Link is one form of link, or the reason that there is none.
type Link struct {
	// URL is empty where this form is not to be had.
	URL string `json:"url,omitempty"`
	// Note says why there is no URL, or where it may not open.
	Note string `json:"note,omitempty"`
}

// Offers are the links for a state.
type Offers struct {
	// Best is the form to offer first. It is Short only where neither link is to be had.
	Best Form `json:"best"`
	// URL is the link of that form, and is empty for Short.
	URL        string `json:"url,omitempty"`
	Full       Link   `json:"full"`
	LayoutOnly Link   `json:"layout_only"`
}

// Offer makes the links for a state on the server at base, and ranks them by length.
func Offer(base string, s State) Offers {
	if s.IsComparison() {
		c, err := s.compare()
		if err != nil {
			return rank(linkTo(base, s, nil), linkTo(base, s, err))
		}
		return OfferComparison(base, c, c.Focus(s.View.Get(FocusKey)), s.View)
	}
	reduced, err := s.LayoutOnly()
	return rank(linkTo(base, s, nil), linkTo(base, reduced, err))
}

// EntryAlone is the layout-only link to one entry of a document.
func EntryAlone(base string, d *engine.Document, i int) Link {
	text, options, err := d.LayoutOnly(i)
	return linkTo(base, State{Sides: []Side{{Text: text, Options: options}}}, err)
}

// rank puts the layout-only link first where the full one is long and it is shorter.
func rank(full, reduced Link) Offers {
	offers := Offers{Best: Short, Full: full, LayoutOnly: reduced}
	reducedIsShorter := reduced.URL != "" && len(reduced.URL) < len(full.URL)
	switch {
	case full.URL != "" && (len(full.URL) <= ComfortableLength || !reducedIsShorter):
		offers.Best, offers.URL = Full, full.URL
	case reduced.URL != "":
		offers.Best, offers.URL = LayoutOnly, reduced.URL
	}
	return offers
}

// linkTo judges a state's link by its length. whyNone is the fault, if any, of making the state.
func linkTo(base string, s State, whyNone error) Link {
	if whyNone != nil {
		return Link{Note: "There is no such link: " + diag.From(whyNone).Message + "."}
	}
	url := s.URL(base)
	switch n := len(url); {
	case n > MaxLength:
		return Link{Note: fmt.Sprintf("The link would have %d characters, and the limit is %d.", n, MaxLength)}
	case n > ProxyLength:
		return Link{URL: url, Note: fmt.Sprintf("The link has %d characters. Many proxies and comment boxes refuse one so long.", n)}
	case n > ComfortableLength:
		return Link{URL: url, Note: fmt.Sprintf("The link has %d characters. Some sites cut one so long.", n)}
	}
	return Link{URL: url}
}
