package handlers

import (
	"net/http"
	"strings"

	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates"
)

// addSharing fills the Share sheet. The script asks for it when the sheet opens,
// so a page that came from a link only repeats that link.
func addSharing(r *http.Request, v *templates.Explore) {
	switch {
	case strings.HasPrefix(r.URL.Path, permalink.KernelPath):
		link := request.Base(r) + r.URL.Path
		v.Links = permalink.Offers{Best: permalink.Full, URL: link, Full: permalink.Link{URL: link}}
	case !v.Live || v.Form.Has("share"):
		v.Links = permalink.Offer(request.Base(r), exploreState(v))
	}
}
