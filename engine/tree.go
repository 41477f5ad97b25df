package engine

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"kernmap/engine/answer/diff"
	"kernmap/engine/read/outline"
	"kernmap/engine/read/triton"
)

// Tree is one side of a comparison of folders or commits.
type Tree struct {
	Project *Project
	Options Options
	// Digests has every file, by its path. Files with one digest have the same content.
	Digests map[string]string
}

// Trees holds two versions of a project against each other.
type Trees struct {
	Sides [2]Tree
	// Paths are patterns of MatchPath. If there are any, only changes within them count. Changes within Ignored never do.
	Paths, Ignored []string
	// Launchers are checked on the new side, whatever has changed.
	Launchers []Launcher
}

// TreeComparison is the whole answer for two folders or commits, and its JSON.
type TreeComparison struct {
	diff.Outcome
	// ChangedFiles counts the files that differ, with or without kernels.
	ChangedFiles int `json:"changed_files"`
	// Groups has the gravest verdicts first.
	Groups []*Group `json:"kernels"`
}

// treeComparer is what the comparisons of a Trees' files share.
type treeComparer struct {
	Trees
	// changed has the files that differ, and includes each side's graph.
	changed  map[string]bool
	includes [2]*includeGraph
	// optionsDiffer says that even a file which is the same may be read differently.
	optionsDiffer bool
	// macros says where each changed macro of the build is defined, and touched has the files that differ or name one.
	macros  map[string]string
	touched map[string]bool
	// outlines holds a func() *outline.File for each outlineKey.
	// words holds a func() map[string]bool for each path of the new side.
	outlines, words sync.Map
}

// Compare opens the files that differ and those that include one, on every core.
func (t Trees) Compare(ctx context.Context) (*TreeComparison, error) {
	if err := t.checkPaths(); err != nil {
		return nil, err
	}
	c := newTreeComparer(t)
	within, outside := c.affected()
	findings := c.compareFiles(ctx, within)
	findings = c.followMoves(ctx, findings, outside)
	findings = append(findings, c.checkLaunchers(ctx)...)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	changed := slices.DeleteFunc(slices.Collect(maps.Keys(c.changed)), func(name string) bool { return !c.covers(name) })
	return summariseTree(findings, len(changed)), nil
}

func newTreeComparer(t Trees) *treeComparer {
	c := &treeComparer{Trees: t, changed: map[string]bool{}, macros: map[string]string{}}
	before, after := t.Sides[Old], t.Sides[New]
	for _, side := range t.Sides {
		for name := range side.Digests {
			if before.Digests[name] != after.Digests[name] {
				c.changed[name] = true
			}
		}
	}
	c.optionsDiffer = before.Options.spelling() != after.Options.spelling() || !slices.Equal(before.Project.Include, after.Project.Include)
	scans := new(sync.Map)
	for side, tree := range t.Sides {
		c.includes[side] = newIncludeGraph(tree, scans)
	}
	c.findChangedMacros()
	c.touched = maps.Clone(c.changed)
	for _, name := range c.macroUsers() {
		c.touched[name] = true
	}
	return c
}

// spelling is the same for options that choose the same.
func (o Options) spelling() (text string) {
	for _, option := range AllOptions() {
		text += option.Get(&o) + "\x00"
	}
	return text
}

// affected lists the files whose kernels may have changed: those that count, and those outside Paths, to which a kernel may have moved.
func (c *treeComparer) affected() (within, outside []string) {
	var counted []string
	for name := range c.touched {
		if c.covers(name) {
			counted = append(counted, name)
		}
	}
	isWithin := map[string]bool{}
	for side, graph := range c.includes {
		for _, name := range graph.includers(counted) {
			isWithin[name] = true
		}
		if len(counted) < len(c.touched) {
			for _, name := range graph.includers(slices.Collect(maps.Keys(c.touched))) {
				isWithin[name] = isWithin[name] || c.covers(name)
			}
		}
		for name := range c.Sides[side].Digests {
			if c.optionsDiffer && c.covers(name) {
				isWithin[name] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(isWithin)) {
		switch {
		case outline.LanguageOf(name) == outline.Prose, matchesAny(c.Ignored, name), c.isRepeat(name, isWithin):
		case isWithin[name]:
			within = append(within, name)
		default:
			outside = append(outside, name)
		}
	}
	return within, outside
}

// isRepeat recognises a file of Triton's cache whose kernel is compared through a better one, on each side that has it.
func (c *treeComparer) isRepeat(name string, isWithin map[string]bool) bool {
	for _, side := range c.Sides {
		counts := func(other string) bool {
			return side.Digests[other] != "" && (!triton.IsCode(other) || isWithin[other] || !isWithin[name])
		}
		if side.Digests[name] != "" && !triton.IsRepeat(name, counts) {
			return false
		}
	}
	return true
}

// compareFiles compares each file with its namesake.
func (c *treeComparer) compareFiles(ctx context.Context, names []string) []*finding {
	found := onEveryCore(ctx, names, func(name string) []*finding { return c.compareFile([2]string{name, name}) })
	return withoutRepeats(slices.Concat(found...))
}

// onEveryCore answers for each item, in their order. Once ctx ends, the answers stay zero.
func onEveryCore[T, R any](ctx context.Context, items []T, answer func(T) R) []R {
	answers := make([]R, len(items))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(items) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				answers[i] = answer(items[i])
			}
		})
	}
	workers.Wait()
	return answers
}
