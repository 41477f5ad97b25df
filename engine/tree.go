package engine

import (
	"context"
	"maps"
	"slices"
	"sync"

	"kernmap/engine/answer/diff"
	"kernmap/engine/read/outline"
	"kernmap/engine/read/triton"
	"kernmap/internal/parallel"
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
	// Paths are patterns of matchPath. If there are any, only changes within them count. Changes within Ignored never do.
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
	indexes [2]*index
	// changed has the files that differ.
	changed map[string]bool
	// optionsDiffer says that even a file which is the same may be read differently.
	optionsDiffer bool
	// macros says where each changed macro of the build is defined, and touched has the files that differ or name one.
	macros  map[string]string
	touched map[string]bool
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
	c.optionsDiffer = slices.ContainsFunc(AllOptions(), func(o Option) bool { return o.Get(&before.Options) != o.Get(&after.Options) }) ||
		!slices.Equal(before.Project.Include, after.Project.Include)
	cache := new(sync.Map)
	c.indexes = [2]*index{newIndex(before, cache), newIndex(after, cache)}
	c.touched = maps.Clone(c.changed)
	c.findChangedMacros()
	return c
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
	for _, index := range c.indexes {
		for _, name := range index.includers(counted) {
			isWithin[name] = true
		}
		if len(counted) < len(c.touched) {
			for _, name := range index.includers(slices.Collect(maps.Keys(c.touched))) {
				isWithin[name] = isWithin[name] || c.covers(name)
			}
		}
		for name := range index.Digests {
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
			isLeftOut := triton.IsCode(other) && isWithin[name] && !isWithin[other]
			return side.Digests[other] != "" && !isLeftOut
		}
		if side.Digests[name] != "" && !triton.IsRepeat(name, counts) {
			return false
		}
	}
	return true
}

// compareFiles compares each file with its namesake.
func (c *treeComparer) compareFiles(ctx context.Context, names []string) []*finding {
	found := parallel.Map(ctx, names, func(name string) []*finding {
		if !c.mayDiffer(name) {
			return nil
		}
		return c.compareFile([2]string{name, name})
	})
	return withoutRepeats(slices.Concat(found...))
}

// mayDiffer spares source that has no kernel, and source whose headers have only a namesake that changed.
func (c *treeComparer) mayDiffer(name string) bool {
	if c.changed[name] || !isIncludable(name) {
		return true
	}
	differs, hasKernel := c.optionsDiffer, false
	for _, index := range c.indexes {
		for _, each := range append(index.headers(name, nil), name) {
			if index.includesAnything(each) {
				return true
			}
			differs, hasKernel = differs || c.touched[each], hasKernel || index.scan(each).mentionsKernel
		}
	}
	return differs && hasKernel
}
