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
type shareRequest struct{ asked, withoutCode, withoutNames bool }

func postedShare(f form) shareRequest {
	return shareRequest{f.Has(templates.ShareField), f.Has(templates.WithoutCodeField), f.Has(templates.WithoutNamesField)}
}

// omission is what the file leaves out.
func (share shareRequest) omission() engine.Omission {
	switch {
	case share.withoutNames:
		return engine.OmitNames
	case share.withoutCode:
		return engine.OmitCode
	}
	return engine.OmitNothing
}

func kernelSharing(r *http.Request, share shareRequest, link permalink.State, v *templates.Explore) templates.Sharing {
	if !share.asked {
		return share.closed(r)
	}
	s, k := share.offering(r, link), v.Input.Kernel
	if share.withoutNames {
		d, err := kernelWithout(engine.OmitNames, v.Input.Result)
		if err != nil {
			s.Links.LayoutOnly.Note = diag.From(err).Prose().Sentence().Text
			return s
		}
		link = permalink.State{Sides: []permalink.Side{{Text: d.Text, Options: d.Options}}}
		k, _ = d.Kernel(0) // it has been laid out
	}
	s.Links = permalink.Offer(s.Site, link)
	if k != nil {
		s.Markdown = markdown.Kernel(k.Layout, markdownLinks(&s))
		s.Picture, s.File = v.URL(templates.KernelPicture), v.URL(templates.KernelFile)
	}
	return s
}

func comparisonSharing(r *http.Request, share shareRequest, link permalink.State, v *templates.Compare) templates.Sharing {
	if !share.asked {
		return share.closed(r)
	}
	s, comparison, focus, view := share.offering(r, link), v.Comparison, v.Focus, link.View
	switch {
	case comparison == nil && share.withoutNames:
		return s
	case comparison == nil:
		s.Links = permalink.Offer(s.Site, link)
		return s
	case share.withoutNames:
		comparison, focus = comparison.Without(r.Context(), engine.OmitNames, focus)
		view = nil
	}
	s.Links = permalink.OfferComparison(s.Site, comparison, focus, view)
	s.Markdown = markdown.Comparison(comparison, markdownLinks(&s))
	s.Picture, s.File = v.URL(templates.ComparisonPicture), v.URL(templates.ComparisonFile)
	return s
}

func markdownLinks(s *templates.Sharing) markdown.Links {
	return markdown.Links{Base: s.Site, Offers: s.Links, Chosen: s.Chosen(), Local: s.IsLocal}
}

func (share shareRequest) sheet(r *http.Request) templates.Sharing {
	return templates.Sharing{
		Site: permalink.Root(request.LinkBase(r)), IsLocal: request.IsLocal(r), WithoutCode: share.withoutCode, WithoutNames: share.withoutNames,
	}
}

// closed is the sheet until it is asked for. A page that came from a link of a handy length repeats that link.
func (share shareRequest) closed(r *http.Request) templates.Sharing {
	s := share.sheet(r)
	linked := strings.HasPrefix(r.URL.Path, permalink.KernelPath) || strings.HasPrefix(r.URL.Path, permalink.ComparePath)
	if link := s.Site + r.URL.Path; linked && len(link) <= permalink.ComfortableLength {
		s.Links = permalink.Offers{Best: permalink.Full, URL: link, Full: permalink.Link{URL: link}}
	}
	return s
}

func (share shareRequest) offering(r *http.Request, link permalink.State) templates.Sharing {
	s := share.sheet(r)
	s.Asked, s.Whole = true, link.URL(s.Site)
	return s
}

// kernelWithout gives the kernel on show as a Document's only entry.
func kernelWithout(omit engine.Omission, shown templates.Result) (*engine.Document, error) {
	if shown.Kernel == nil {
		return nil, nothingToDraw()
	}
	return shown.Document.Without(omit, []int{shown.Index})
}

// postedKernel answers for the form's kernel, with the omission made.
func postedKernel(f form, omit engine.Omission) (templates.Result, error) {
	shown := postedEditor(f, "").answer().Result
	if shown.Kernel != nil && omit == engine.OmitNothing {
		return shown, nil
	}
	d, err := kernelWithout(omit, shown)
	if err != nil {
		return shown, err
	}
	k, err := d.Kernel(0)
	return templates.Result{Document: d, Kernel: k}, err
}

func (h *Handlers) kernelPicture(w http.ResponseWriter, r *http.Request, f form) {
	shown, err := postedKernel(f, postedShare(f).omission().OfPicture())
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	download(w, engine.ShortName(shown.Kernel.Name), ".svg", svg.Kernel(shown.Kernel.Layout))
}

func (h *Handlers) kernelFile(w http.ResponseWriter, r *http.Request, f form) {
	shown, err := postedKernel(f, postedShare(f).omission())
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	download(w, engine.ShortName(shown.Kernel.Name), ".html", templates.FileOfKernels(r.Context(), shown.Document, []int{shown.Index}))
}

// postedComparison compares the form's sides, with the omission made. It gives nil where there is no verdict.
func postedComparison(r *http.Request, f form, omit engine.Omission) (*engine.Comparison, *engine.ComparedKernel) {
	s := postedCompare(f)
	comparison, _ := compare(r.Context(), s.sides)
	if comparison == nil {
		return nil, nil
	}
	return comparison.Without(r.Context(), omit, comparison.Focus(s.focus))
}

func (h *Handlers) comparisonPicture(w http.ResponseWriter, r *http.Request, f form) {
	comparison, k := postedComparison(r, f, postedShare(f).omission().OfPicture())
	if comparison == nil {
		h.refuse(w, r, nothingToDraw())
		return
	}
	download(w, k.Name+"-diff", ".svg", svg.Comparison(comparison, k))
}

func (h *Handlers) comparisonFile(w http.ResponseWriter, r *http.Request, f form) {
	comparison, k := postedComparison(r, f, postedShare(f).omission())
	if comparison == nil {
		h.refuse(w, r, nothingToDraw())
		return
	}
	download(w, k.Name+"-diff", ".html", templates.FileOfComparison(r.Context(), comparison, k))
}

func nothingToDraw() error {
	return diag.Errorf(diag.NoKernel, "there is no kernel to draw").Try("Go back, and mend the text first.")
}

// download names the file after the kernel, in characters that every system takes.
func download(w http.ResponseWriter, name, extension string, content []byte) {
	const maxLength = 80
	words := strings.FieldsFunc(name, lex.EndsWord)
	name = strings.Join(append([]string{"kernmap"}, words...), "-")
	w.Header().Set("Content-Type", map[string]string{".svg": "image/svg+xml", ".html": "text/html; charset=utf-8"}[extension])
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name[:min(len(name), maxLength)] + extension}))
	_, _ = w.Write(content) // it fails only when the client has left
}
