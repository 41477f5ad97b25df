package web

import (
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"kernmap/handlers/request"
)

const (
	// memoryBudget bounds the bodies and replies that are held at once: two of the largest uploads fit.
	memoryBudget = 352 << 20
	// largeBytes is where a body starts to count as large. Large ones leave an eighth of the budget to the rest.
	largeBytes = 1 << 20
	// stallTimeout is how long a transfer may stand still, or lag behind minRate bytes a second.
	stallTimeout = 20 * time.Second
	minRate      = 16 << 10
)

// budget counts the bytes that requests hold.
type budget struct {
	held  atomic.Int64
	limit int64
}

// claim is one request's share of a budget.
type claim struct {
	budget *budget
	bytes  int64
}

// resize changes the share, unless growing would pass the budget.
func (c *claim) resize(bytes int64) bool {
	limit := c.budget.limit
	if bytes > largeBytes {
		limit -= limit / 8
	}
	growth := bytes - c.bytes
	held := c.budget.held.Add(growth)
	if growth > 0 && held > limit {
		c.budget.held.Add(-growth)
		return false
	}
	c.bytes = bytes
	return true
}

// receive reads a body into memory. It claims room only as bytes arrive, so that announcing a size holds nothing.
func (c *claim) receive(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength == 0 {
		return nil, nil
	}
	if r.ContentLength > request.MaxBody {
		return nil, request.TooLarge()
	}
	most := int64(request.MaxBody) + 1
	if r.ContentLength > 0 {
		most = r.ContentLength + 1 // with room to meet the end
	}
	connection, start := http.NewResponseController(w), time.Now()
	var data []byte
	for {
		if len(data) == cap(data) {
			size := nextSize(int64(len(data)), most)
			if !c.resize(size) {
				return nil, busy()
			}
			data = append(make([]byte, 0, size), data...)
		}
		_ = connection.SetReadDeadline(deadline(start, time.Now(), len(data)))
		n, err := r.Body.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		switch {
		case int64(len(data)) == most:
			return nil, request.TooLarge()
		case err == io.EOF:
			_ = connection.SetReadDeadline(time.Time{}) // or its passing would cancel the work
			return data, nil
		case err != nil:
			return nil, request.Incomplete()
		}
	}
}

// nextSize grows a buffer fourfold, in steps that end at most exactly.
func nextSize(full, most int64) int64 {
	size := most
	for size/4 > max(full, 4<<10) {
		size /= 4
	}
	return size
}

// deadline gives the time by which a transfer must get further, so that a trickle cannot keep its memory.
func deadline(start, now time.Time, done int) time.Time {
	earned := time.Duration(done/minRate) * time.Second
	return start.Add(min(min(now.Sub(start), earned)+stallTimeout, transferTimeout))
}
