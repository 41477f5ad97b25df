package api

import (
	"sync"
	"time"
)

// In each window one address may spend allowance units. A link costs one, and one more for each
// unitBytes that it stores: a lecture hall can share at once, but cannot fill the store in an hour.
const (
	window    = 10 * time.Minute
	allowance = 1000
	unitBytes = 16 << 10
)

// limiter counts short links by address. It stands in for httprate,
// whose imports add half a millisecond to the start of every command.
type limiter struct {
	mu    sync.Mutex
	ends  time.Time
	spent map[string]int
}

// spend charges a client for a link of size bytes, or says how long it must wait.
func (l *limiter) spend(client string, size int, now time.Time) (wait time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !now.Before(l.ends) {
		l.ends, l.spent = now.Add(window), map[string]int{}
	}
	if l.spent[client] >= allowance {
		return l.ends.Sub(now)
	}
	l.spent[client] += 1 + size/unitBytes
	return 0
}
