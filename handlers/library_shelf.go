package handlers

import (
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"kernmap/engine/audit"
	"kernmap/handlers/request"
	"kernmap/templates"
)

const (
	// shelfBytes has room for the largest upload, and some small ones beside it.
	shelfBytes = request.MaxUpload + 32<<20
	shelfLife  = 30 * time.Minute
	// About what a library takes besides its files.
	bytesPerLibrary, bytesPerKernel = 64 << 10, 1 << 10
)

// heldLibrary is a library that the page can ask about.
type heldLibrary struct {
	templates.OpenLibrary
	bytes  int
	expiry *time.Timer
}

func hold(id string, library *audit.Library) *heldLibrary {
	return &heldLibrary{OpenLibrary: templates.OpenLibrary{Library: library, ID: id, Totals: library.Ask(audit.Query{}).Totals}}
}

// shelf keeps uploads in memory while they are in use, each under an id that only its sender knows.
type shelf struct {
	mutex sync.Mutex
	// held has the last used last.
	held []*heldLibrary
}

// put makes room by dropping what was not used for longest.
func (s *shelf) put(library *audit.Library, fileBytes int) (id string) {
	id = rand.Text()
	added := hold(id, library)
	added.bytes = fileBytes + bytesPerLibrary + bytesPerKernel*(len(library.Kernels)+len(library.Unread)+library.Skipped)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	total := added.bytes
	for _, held := range s.held {
		total += held.bytes
	}
	for total > shelfBytes && len(s.held) > 0 {
		total -= s.held[0].bytes
		s.take(s.held[0].ID).expiry.Stop()
	}
	added.expiry = time.AfterFunc(shelfLife, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.take(id)
	})
	s.held = append(s.held, added)
	return id
}

// find gives nil for what is not held.
func (s *shelf) find(id string) *heldLibrary {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	held := s.take(id)
	if held != nil {
		held.expiry.Reset(shelfLife)
		s.held = append(s.held, held)
	}
	return held
}

// take removes a library, if it is held. The caller has the lock.
func (s *shelf) take(id string) *heldLibrary {
	at := slices.IndexFunc(s.held, func(held *heldLibrary) bool { return held.ID == id })
	if at < 0 {
		return nil
	}
	held := s.held[at]
	s.held = slices.Delete(s.held, at, at+1)
	return held
}
