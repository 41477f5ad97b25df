package web

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"kernmap/engine/diag"
	"kernmap/handlers/request"
)

// gate bounds the work that runs at once. Large and slow requests get only some of its slots, so that the rest stay quick.
type gate struct {
	slots, largeSlots chan struct{}
	// waiting counts the requests without a slot. Beyond maxWaiting, or after maxWait, they are refused.
	waiting    atomic.Int64
	maxWaiting int64
	maxWait    time.Duration
	// Work counts as large after slowAfter, and is stopped after maxWork.
	slowAfter, maxWork time.Duration
}

func newGate() *gate {
	cores := runtime.GOMAXPROCS(0)
	return &gate{
		slots:      make(chan struct{}, 2*cores+2),
		largeSlots: make(chan struct{}, min(cores, 4)),
		maxWaiting: 1024, maxWait: 10 * time.Second,
		slowAfter: 2 * time.Second, maxWork: 15 * time.Second,
	}
}

// run calls work once a slot is free, unless the wait is too long or the sender has gone.
// The work must stop when its context ends, and what it wrote is then void: run gives the cause.
func (g *gate) run(ctx context.Context, large bool, work func(context.Context)) error {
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
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	deadline := time.AfterFunc(g.maxWork, func() { stop(g.timedOut()) })
	defer deadline.Stop()
	if !large {
		slow := time.AfterFunc(g.slowAfter, func() { g.countAsLarge(ctx, stop) })
		defer slow.Stop()
	}
	work(ctx)
	// Without this, a busy connection keeps its core from one request to the next, and others wait tens of milliseconds.
	runtime.Gosched()
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return busy() // for the log: the sender has gone
}

// countAsLarge holds a large slot until the work ends, or stops the work where none is free.
func (g *gate) countAsLarge(ctx context.Context, stop context.CancelCauseFunc) {
	select {
	case g.largeSlots <- struct{}{}:
		<-ctx.Done()
		<-g.largeSlots
	default:
		stop(busy())
	}
}

func (g *gate) timedOut() error {
	return diag.Errorf(request.TimedOut, "the answer takes longer than the %v that this server gives a request", g.maxWork).
		Try("Choose fewer kernels, or use the kernmap command, which has no such limit.")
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
