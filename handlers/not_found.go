package handlers

import (
	"net/http"

	"kernmap/handlers/request"
)

// NotFound is the page for an address that has no route.
func (h *Handlers) NotFound(w http.ResponseWriter, r *http.Request) {
	h.refuse(w, r, request.NoRoute())
}
