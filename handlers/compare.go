package handlers

import "github.com/go-chi/chi/v5"

func (h *Handlers) compareRoutes(r chi.Router) {}
