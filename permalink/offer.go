package permalink

import (
	"fmt"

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
			return rank(judge(s.URL(base)), noLayoutOnly(err))
		}
		return OfferComparison(base, c, c.Focus(s.View.Get(FocusKey)), s.View)
	}
	reduced, err := s.LayoutOnly()
	if err != nil {
		return rank(judge(s.URL(base)), noLayoutOnly(err))
	}
	return rank(judge(s.URL(base)), judge(reduced.URL(base)))
}

func noLayoutOnly(err error) Link {
	return Link{Note: "There is no layout-only link: " + diag.From(err).Message + "."}
}

func judge(url string) Link {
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
