package handlers

import (
	"mime"
	"net/http"
	"net/url"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates"
	"kernmap/templates/markdown"
	"kernmap/templates/svg"
)

// addSharing fills the Explore page's Share sheet.
func addSharing(r *http.Request, v *templates.Explore) {
	if !startSharing(r, &v.Sharing, v.Form) {
		return
	}
	state := exploreState(v)
	offer(&v.Sharing, state, permalink.Offer(v.Site, state))
	if k := v.Input.Kernel; k != nil {
		v.Markdown, v.Picture = markdown.Kernel(k.Layout, v.Chosen()), v.URL(templates.KernelPicture)
	}
}

func addComparisonSharing(r *http.Request, v *templates.Compare) {
	if !startSharing(r, &v.Sharing, v.Form) {
		return
	}
	state := compareState(v)
	if v.Comparison == nil {
		offer(&v.Sharing, state, permalink.Offer(v.Site, state))
		return
	}
	offer(&v.Sharing, state, permalink.OfferComparison(v.Site, v.Comparison, v.Focus, state.View))
	links := markdown.Links{Base: v.Site, Offers: v.Links, Chosen: v.Chosen()}
	v.Markdown, v.Picture = markdown.Comparison(v.Comparison, links), v.URL(templates.ComparisonPicture)
}

// startSharing reports whether the sheet is asked for, as the script does when it opens.
// Until then, a page that came from a link of a handy length only repeats that link.
func startSharing(r *http.Request, s *templates.Sharing, form url.Values) bool {
	s.Site, s.Asked, s.WithoutCode = request.Base(r), form.Has(templates.ShareField), form.Has(templates.WithoutCodeField)
	linked := strings.HasPrefix(r.URL.Path, permalink.KernelPath) || strings.HasPrefix(r.URL.Path, permalink.ComparePath)
	if link := s.Site + r.URL.Path; linked && len(link) <= permalink.ComfortableLength {
		s.Links = permalink.Offers{Best: permalink.Full, URL: link, Full: permalink.Link{URL: link}}
	}
	return s.Asked
}

func offer(s *templates.Sharing, state permalink.State, offers permalink.Offers) {
	if s.Links, s.Whole = offers, offers.Full.URL; s.Whole == "" {
		s.Whole = state.URL(s.Site)
	}
}

func (h *Handlers) kernelPicture(w http.ResponseWriter, r *http.Request) {
	form, err := readForm(r)
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	in := postedInput(form, "")
	if in.Kernel == nil {
		h.refuse(w, r, nothingToDraw())
		return
	}
	download(w, engine.ShortName(in.Kernel.Name), svg.Kernel(in.Kernel.Layout))
}

func (h *Handlers) comparisonPicture(w http.ResponseWriter, r *http.Request) {
	form, err := readForm(r)
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	v := h.compareView(r, postedSides(form), form.Values)
	if v.Comparison == nil {
		h.refuse(w, r, nothingToDraw())
		return
	}
	download(w, v.Focus.Name+"-diff", svg.Comparison(v.Comparison, v.Focus))
}

func nothingToDraw() error {
	return diag.Errorf(diag.NoKernel, "there is no kernel to draw").Try("Go back, and mend the text first.")
}

// download names the file after the kernel, in characters that every system takes.
func download(w http.ResponseWriter, name string, picture []byte) {
	const maxLength = 80
	words := strings.FieldsFunc(name, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
	name = strings.Join(append([]string{"kernmap"}, words...), "-")
	w.Header().Set("Content-Type", "image/svg+xml")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name[:min(len(name), maxLength)] + ".svg"}))
	_, _ = w.Write(picture) // it fails only when the client has left
}
