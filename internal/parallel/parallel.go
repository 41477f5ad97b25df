// Package parallel shares work out among the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each does a job for each index of a list, on every core, and returns when all are done. Once ctx ends, it starts no more.
func Each[T any](ctx context.Context, items []T, do func(i int)) {
	var taken atomic.Int64
	work := func() {
		for i := int(taken.Add(1)) - 1; i < len(items) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
			do(i)
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}

// Map answers for each item, in their order. Once ctx ends, the answers stay zero.
func Map[T, R any](ctx context.Context, items []T, answer func(T) R) []R {
	answers := make([]R, len(items))
	Each(ctx, items, func(i int) { answers[i] = answer(items[i]) })
	return answers
}
