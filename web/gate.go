package web

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"kernmap/engine/diag"
	"kernmap/handlers/request"
)

// gate bounds the work that runs at once. Large inputs get only some of its slots, so that small ones stay quick.
type gate struct {
	slots, largeSlots chan struct{}
	// waiting counts the requests without a slot. Beyond maxWaiting, or after maxWait, they are refused.
	waiting    atomic.Int64
	maxWaiting int64
	maxWait    time.Duration
}

func newGate() *gate {
	cores := runtime.GOMAXPROCS(0)
	return &gate{
		slots:      make(chan struct{}, 2*cores+2),
		largeSlots: make(chan struct{}, min(cores, 4)),
		maxWaiting: 1024, maxWait: 10 * time.Second,
	}
}

// run calls work once a slot is free, unless the wait is too long or the sender has gone.
func (g *gate) run(ctx context.Context, large bool, work func()) error {
	if large {
		if !g.take(ctx, g.largeSlots) {
			return busy()
		}
		defer func() { <-g.largeSlots }()
	}
	if !g.take(ctx, g.slots) {
		return busy()
	}
	defer func() { <-g.slots }()
	work()
	// Without this, a busy connection keeps its core from one request to the next, and others wait tens of milliseconds.
	runtime.Gosched()
	return nil
}

func (g *gate) take(ctx context.Context, slots chan<- struct{}) bool {
	if ctx.Err() != nil {
		return false
	}
	select {
	case slots <- struct{}{}:
		return true
	default:
	}
	defer g.waiting.Add(-1)
	if g.waiting.Add(1) > g.maxWaiting {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, g.maxWait)
	defer cancel()
	select {
	case slots <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func busy() error {
	return diag.Errorf(request.Busy, "the server is too busy to take this request").Try("Try again in a few seconds.")
}
