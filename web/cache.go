package web

import (
	"bytes"
	"net/http"
	"strings"
	"sync"

	"kernmap/handlers/request"
	"kernmap/permalink"
)

const (
	// cacheBytes bounds each of the cache's two generations.
	cacheBytes = 4 << 20
	// maxCached bounds one entry, with its key.
	maxCached = 256 << 10
)

// pageKey is everything that a link's page depends on.
type pageKey struct {
	base, path, query string
	gzip              bool
}

// pageCache keeps the pages of the links that were opened last, since one link is opened by a whole review or class.
// When the recent generation is full it becomes the older one, and what nobody asked for again is dropped.
type pageCache struct {
	mu            sync.Mutex
	recent, older map[pageKey]*reply
	recentBytes   int
}

// keyOf gives the key of a request for a link's page, and false for any other.
func keyOf(r *http.Request) (pageKey, bool) {
	path := strings.TrimPrefix(r.URL.Path, permalink.EmbedPath)
	isLink := strings.HasPrefix(path, permalink.KernelPath) || strings.HasPrefix(path, permalink.ComparePath)
	return pageKey{request.Base(r), r.URL.Path, r.URL.RawQuery, acceptsGzip(r)}, isLink && r.Method == http.MethodGet
}

// load copies a kept page into out.
func (c *pageCache) load(key pageKey, out *reply) bool {
	c.mu.Lock()
	page := c.recent[key]
	if page == nil {
		page = c.older[key]
		if page != nil {
			c.add(key, page)
		}
	}
	c.mu.Unlock()
	if page == nil {
		return false
	}
	out.header = page.header.Clone()
	out.body.Write(page.content())
	return true
}

// store keeps a copy of a page that is whole and not too large.
func (c *pageCache) store(key pageKey, page *reply) {
	if page.status != http.StatusOK || key.cost(page) > maxCached {
		return
	}
	kept := &reply{header: page.header.Clone(), body: *bytes.NewBuffer(bytes.Clone(page.content()))}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(key, kept)
}

func (c *pageCache) add(key pageKey, page *reply) {
	if c.recent == nil || c.recentBytes+key.cost(page) > cacheBytes {
		c.recent, c.older, c.recentBytes = map[pageKey]*reply{}, c.recent, 0
	}
	c.recent[key] = page
	c.recentBytes += key.cost(page)
}

func (key pageKey) cost(page *reply) int {
	return len(key.base) + len(key.path) + len(key.query) + len(page.content())
}
