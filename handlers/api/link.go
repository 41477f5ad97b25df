package api

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/handlers/request"
	"kernmap/permalink"
)

// shortLink is the reply to storing one.
type shortLink struct {
	URL string `json:"url"`
	permalink.Stored
}

func (a *API) linkEndpoints() []endpoint {
	parameters := slices.Concat(optionParameters(""), optionParameters("old-"), optionParameters("new-"),
		[]parameter{{name: "view", help: "what the page shows, as a query string such as tab=table"}})
	body := inputBody + " A permalink may be of any length, and may hold a comparison."
	parts := []parameter{{name: "old", help: "a comparison's input before"}, {name: "new", help: "its input after"}}
	return []endpoint{{
		path: "/link", summary: "Make the full and the layout-only link; nothing is stored",
		parameters: parameters, body: body, parts: parts, reply: permalink.Offers{}, serve: offerLinks,
	}, {
		path: "/short", summary: "Store the input, and make a short link to it", status: http.StatusCreated,
		parameters: parameters, body: body, parts: parts, reply: shortLink{}, serve: a.createShort,
	}, {
		method: http.MethodDelete, path: "/short/{id}", summary: "Delete a short link, given Authorization: Bearer DELETE_KEY",
		status: http.StatusNoContent, serve: a.deleteShort,
	}}
}

func offerLinks(c *call) (any, error) {
	state, err := c.state()
	if err != nil {
		return nil, err
	}
	return permalink.Offer(c.LinkBase, state), nil
}

func (a *API) createShort(c *call) (any, error) {
	state, err := c.state()
	if err != nil {
		return nil, err
	}
	path := state.Path()
	if wait := a.limiter.spend(c.Client, len(path), time.Now()); wait > 0 {
		c.header.Set("Retry-After", strconv.Itoa(int(wait.Seconds())+1))
		return nil, diag.Errorf(request.RateLimited, "too many short links were made from this address").
			Try("Try again in %s, or share a full or layout-only link.", diag.Count(int(wait.Minutes())+1, "minute"))
	}
	stored, err := a.store.Put(path)
	if err != nil {
		return nil, err
	}
	return shortLink{URL: c.Base + permalink.ShortPath + stored.ID, Stored: stored}, nil
}

func (a *API) deleteShort(c *call) (any, error) {
	key := strings.TrimPrefix(c.request.Header.Get("Authorization"), "Bearer ")
	return nil, a.store.Delete(chi.URLParam(c.request, "id"), key)
}

// state reads what a link is to hold: a file, another link, or a form with an old and a new input.
func (c *call) state() (permalink.State, error) {
	state, err := c.sides()
	if err != nil || !c.query.Has("view") {
		return state, err
	}
	state.View, err = url.ParseQuery(c.query.Get("view"))
	if err != nil {
		return state, diag.Errorf(request.BadRequest, "view is not a query string: %v", err)
	}
	return state, nil
}

func (c *call) sides() (permalink.State, error) {
	if request.IsMultipart(c.request) {
		comparison, view, err := c.comparison()
		if err != nil {
			return permalink.State{}, err
		}
		return permalink.OfComparison(comparison, comparison.Focus(""), view)
	}
	data := request.Body(c.request)
	if isLink(data) {
		return c.relink(string(data))
	}
	d, err := c.openData(data, "")
	if err != nil {
		return permalink.State{}, err
	}
	side, err := permalink.SideOf(d)
	return permalink.State{Sides: []permalink.Side{side}}, err
}

// relink keeps a link's texts unread, so that a kernel with an error in it can be shared too.
func (c *call) relink(link string) (permalink.State, error) {
	state, err := permalink.Parse(link)
	for i := 0; i < len(state.Sides) && err == nil; i++ {
		prefix := ""
		if state.IsComparison() {
			prefix = engine.SideName(i) + "-"
		}
		state.Sides[i].Options, err = c.options(state.Sides[i].Options, prefix)
	}
	return state, err
}
