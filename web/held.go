package web

import "kernmap/permalink"

// holding is a store with some further links, which are never written to disk.
type holding struct {
	permalink.Store
	held map[string]string
}

func (h holding) Get(id string) (string, error) {
	if path, isHeld := h.held[id]; isHeld {
		return path, nil
	}
	return h.Store.Get(id)
}
