package handlers

import (
	"mime"
	"net/http"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/read/lex"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates"
	"kernmap/templates/markdown"
	"kernmap/templates/svg"
)

// shareRequest says whether the Share sheet is asked for, as the script does when it opens, and how.
type shareRequest struct{ asked, withoutCode bool }

func postedShare(f form) shareRequest {
	return shareRequest{asked: f.Has(templates.ShareField), withoutCode: f.Has(templates.WithoutCodeField)}
}

func kernelSharing(r *http.Request, share shareRequest, link permalink.State, v *templates.Explore) templates.Sharing {
	if !share.asked {
		return share.closed(r)
	}
	s := share.offering(r, link, permalink.Offer(request.Base(r), link))
	if k := v.Input.Kernel; k != nil {
		s.Markdown, s.Picture = markdown.Kernel(k.Layout, s.Chosen()), v.URL(templates.KernelPicture)
	}
	return s
}

func comparisonSharing(r *http.Request, share shareRequest, link permalink.State, v *templates.Compare) templates.Sharing {
	if !share.asked {
		return share.closed(r)
	}
	if v.Comparison == nil {
		return share.offering(r, link, permalink.Offer(request.Base(r), link))
	}
	s := share.offering(r, link, permalink.OfferComparison(request.Base(r), v.Comparison, v.Focus, link.View))
	links := markdown.Links{Base: s.Site, Offers: s.Links, Chosen: s.Chosen()}
	s.Markdown, s.Picture = markdown.Comparison(v.Comparison, links), v.URL(templates.ComparisonPicture)
	return s
}

// closed is the sheet until it is asked for. A page that came from a link of a handy length repeats that link.
func (share shareRequest) closed(r *http.Request) templates.Sharing {
	s := templates.Sharing{Site: request.Base(r), WithoutCode: share.withoutCode}
	linked := strings.HasPrefix(r.URL.Path, permalink.KernelPath) || strings.HasPrefix(r.URL.Path, permalink.ComparePath)
	if link := s.Site + r.URL.Path; linked && len(link) <= permalink.ComfortableLength {
		s.Links = permalink.Offers{Best: permalink.Full, URL: link, Full: permalink.Link{URL: link}}
	}
	return s
}

func (share shareRequest) offering(r *http.Request, link permalink.State, offers permalink.Offers) templates.Sharing {
	s := templates.Sharing{Asked: true, Site: request.Base(r), WithoutCode: share.withoutCode, Links: offers, Whole: offers.Full.URL}
	if s.Whole == "" {
		s.Whole = link.URL(s.Site)
	}
	return s
}

func (h *Handlers) kernelPicture(w http.ResponseWriter, r *http.Request, f form) {
	k := postedEditor(f, "").answer().Kernel
	if k == nil {
		h.refuse(w, r, nothingToDraw())
		return
	}
	download(w, engine.ShortName(k.Name), svg.Kernel(k.Layout))
}

func (h *Handlers) comparisonPicture(w http.ResponseWriter, r *http.Request, f form) {
	s := postedCompare(f)
	comparison, _ := compare(r.Context(), s.sides)
	if comparison == nil {
		h.refuse(w, r, nothingToDraw())
		return
	}
	k := comparison.Focus(s.focus)
	download(w, k.Name+"-diff", svg.Comparison(comparison, k))
}

func nothingToDraw() error {
	return diag.Errorf(diag.NoKernel, "there is no kernel to draw").Try("Go back, and mend the text first.")
}

// download names the file after the kernel, in characters that every system takes.
func download(w http.ResponseWriter, name string, picture []byte) {
	const maxLength = 80
	words := strings.FieldsFunc(name, lex.EndsWord)
	name = strings.Join(append([]string{"kernmap"}, words...), "-")
	w.Header().Set("Content-Type", "image/svg+xml")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name[:min(len(name), maxLength)] + ".svg"}))
	_, _ = w.Write(picture) // it fails only when the client has left
}
