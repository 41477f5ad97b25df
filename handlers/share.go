package handlers

import (
	"mime"
	"net/http"
	"path"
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

func kernelSharing(r *http.Request, share shareRequest, link permalink.State, v *templates.Explore) templates.Sharing {
	s, k := share.sheet(r, link), v.Input.Kernel
	if !share.asked {
		return s
	}
	if share.withoutNames {
		nameless, err := kernelWithout(engine.OmitNames, v.Input.Result)
		if err != nil {
			s.Links.LayoutOnly.Note = diag.From(err).Prose().Sentence().Text
			return s
		}
		link = permalink.State{Sides: []permalink.Side{{Text: nameless.Document.Text, Options: nameless.Document.Options}}}
		k = nameless.Kernel
	}
	s.Links = permalink.Offer(s.Site, link)
	if k != nil {
		s.Markdown = markdown.Kernel(k.Layout, markdownLinks(&s))
		s.Picture, s.File = v.URL(templates.KernelPicture), v.URL(templates.KernelFile)
	}
	return s
}

func comparisonSharing(r *http.Request, share shareRequest, link permalink.State, v *templates.Compare) templates.Sharing {
	s, comparison, focus, view := share.sheet(r, link), v.Comparison, v.Focus, link.View
	switch {
	case !share.asked, comparison == nil && share.withoutNames:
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

// sheet offers nothing yet. Until it is asked for, a page that came from a link of a handy length repeats that link.
func (share shareRequest) sheet(r *http.Request, link permalink.State) templates.Sharing {
	s := templates.Sharing{
		Asked: share.asked, WithoutCode: share.withoutCode, WithoutNames: share.withoutNames,
		Site: permalink.Root(request.FactsOf(r).LinkBase), IsLocal: request.FactsOf(r).IsLocal,
	}
	linked := strings.HasPrefix(r.URL.Path, permalink.KernelPath) || strings.HasPrefix(r.URL.Path, permalink.ComparePath)
	if own := s.Site + r.URL.Path; linked && len(own) <= permalink.ComfortableLength {
		s.Links = permalink.Offers{Best: permalink.Full, URL: own, Full: permalink.Link{URL: own}}
	}
	if share.asked {
		s.Whole = link.URL(s.Site)
	}
	return s
}

// kernelWithout gives the kernel on show as a new Document's only entry.
func kernelWithout(omit engine.Omission, shown templates.Result) (templates.Result, error) {
	if shown.Kernel == nil {
		return shown, nothingToDraw()
	}
	d, err := shown.Document.Without(omit, []int{shown.Index})
	if err != nil {
		return shown, err
	}
	k, err := d.Kernel(0)
	return templates.Result{Document: d, Kernel: k}, err
}

// downloadKernel gives the picture or the file of the form's kernel.
func downloadKernel(w http.ResponseWriter, r *http.Request, f form) error {
	shown := postedEditor(f, "").answer().Result
	if omit := omissionFor(r, f); shown.Kernel == nil || omit != engine.OmitNothing {
		var err error
		shown, err = kernelWithout(omit, shown)
		if err != nil {
			return err
		}
	}
	name := engine.ShortName(shown.Kernel.Name)
	if isPicture(r) {
		return download(w, r, name, svg.Kernel(shown.Kernel.Layout))
	}
	return download(w, r, name, templates.FileOfKernels(r.Context(), shown.Document, []int{shown.Index}))
}

// downloadComparison gives the picture or the file of the form's two sides.
func downloadComparison(w http.ResponseWriter, r *http.Request, f form) error {
	s := postedCompare(f)
	whole, _ := compare(r.Context(), s.sides)
	if whole == nil {
		return nothingToDraw()
	}
	comparison, k := whole.Without(r.Context(), omissionFor(r, f), whole.Focus(s.focus))
	if isPicture(r) {
		return download(w, r, k.Name+"-diff", svg.Comparison(comparison, k))
	}
	return download(w, r, k.Name+"-diff", templates.FileOfComparison(r.Context(), comparison, k))
}

func isPicture(r *http.Request) bool { return path.Ext(r.URL.Path) == ".svg" }

// omissionFor is what a download leaves out.
func omissionFor(r *http.Request, f form) engine.Omission {
	switch share := postedShare(f); {
	case share.withoutNames:
		return engine.OmitNames
	case share.withoutCode && !isPicture(r): // a picture shows no code
		return engine.OmitCode
	}
	return engine.OmitNothing
}

func nothingToDraw() error {
	return diag.Errorf(diag.NoKernel, "there is no kernel to draw").Try("Go back, and mend the text first.")
}

// download names the file after the kernel, in characters that every system takes, and with the request's extension.
func download(w http.ResponseWriter, r *http.Request, name string, content []byte) error {
	const maxLength = 80
	name = strings.Join(append([]string{"kernmap"}, strings.FieldsFunc(name, lex.EndsWord)...), "-")
	name = name[:min(len(name), maxLength)] + path.Ext(r.URL.Path)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	w.Header().Set("Content-Type", htmlMedia)
	if isPicture(r) {
		w.Header().Set("Content-Type", "image/svg+xml")
	}
	_, _ = w.Write(content) // it fails only when the client has left
	return nil
}
