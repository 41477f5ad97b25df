package handlers

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"

	"kernmap/engine"
	"kernmap/engine/audit"
	"kernmap/engine/diag"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates"
)

const libraryDescription = "Every kernel of a folder or a library: its size, padding and user SGPRs, and what its code never reads."

func (h *Handlers) library(w http.ResponseWriter, r *http.Request, f form) error {
	v := &templates.Library{Page: h.page(templates.LibrarySection, "Library", libraryDescription)}
	fields := f.Values
	id, refused := h.takeUpload(r.Context(), f)
	if id != "" {
		fields = url.Values{"library": {id}}
	} else if r.Method != http.MethodPost {
		fields = r.URL.Query()
	}
	held, err := h.findLibrary(fields.Get("library"))
	if held != nil {
		v.Show(held.OpenLibrary, fields)
		v.Address = v.URL(templates.LibrarySection + "?" + v.Fields().Encode())
	}
	if err == nil && held != nil && fields.Get("open") != "" {
		var link permalink.State
		link, err = kernelLink(held.Library, fields.Get("open"))
		if err == nil {
			v.Opened = v.URL(link.Path())
		}
	}
	if fault := cmp.Or(refused, err); fault != nil {
		v.Error = diag.From(fault)
	}
	w.Header().Set("Cache-Control", "no-store")
	return f.reply(w, r, templates.LibraryPage(v), templates.LibraryRegions(v))
}

// findLibrary gives an upload by its id, and without one what the server was started on, which may be nil.
func (h *Handlers) findLibrary(id string) (*heldLibrary, error) {
	if id == "" {
		return h.served, nil
	}
	if held := h.shelf.find(id); held != nil {
		return held, nil
	}
	return h.served, diag.Errorf(request.NotFound, "the files that you opened are no longer held").Try("Open them again.")
}

// libraryKernel leads to a kernel's link, or shows its page where that link is too long. A request names no file, only a number.
func (h *Handlers) libraryKernel(w http.ResponseWriter, r *http.Request, _ form) error {
	held, err := h.findLibrary(r.URL.Query().Get("library"))
	if err != nil || held == nil {
		return cmp.Or(err, request.NoRoute())
	}
	link, err := kernelLink(held.Library, r.URL.Query().Get("open"))
	if err != nil {
		return err
	}
	w.Header().Set("Cache-Control", "no-store")
	return h.leadTo(w, r, link)
}

func kernelLink(library *audit.Library, number string) (permalink.State, error) {
	i, err := strconv.Atoi(number)
	if err != nil || i < 0 || i >= len(library.Kernels) {
		return permalink.State{}, request.NoRoute()
	}
	var side permalink.Side
	err = library.Open(&library.Kernels[i], func(d *engine.Document, entry int) (err error) {
		side.Text, side.Options, err = d.Shareable(entry)
		if side.Text == d.Text && len(d.Entries) > 1 {
			side.Options.Kernel = d.Entries[entry].Name
		}
		if side.Text == d.Text && len(d.GPUs()) > 1 {
			side.Options.CPU = d.Entries[entry].CPU
		}
		return err
	})
	return permalink.State{Sides: []permalink.Side{side}, View: url.Values{}}, err
}
