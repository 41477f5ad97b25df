package engine

import (
	"path"
	"slices"
	"strings"

	"kernmap/engine/diag"
)

// matchPath reports whether a pattern names a file, or a folder above it. A * stays within one name, and ** stands for any folders.
func matchPath(pattern, name string) bool {
	pattern = path.Clean(pattern)
	return pattern == "." || matchParts(strings.Split(pattern, "/"), strings.Split(name, "/"))
}

func matchParts(pattern, name []string) bool {
	// rest[i] says that the parts of the pattern so far lead up to name[i:].
	rest := make([]bool, len(name)+1)
	rest[0] = true
	for _, part := range pattern {
		next := make([]bool, len(rest))
		for i := range rest {
			if part == "**" {
				next[i] = rest[i] || i > 0 && next[i-1]
			} else if i > 0 && rest[i-1] {
				fits, _ := path.Match(part, name[i-1]) // what is no pattern can still be a name
				next[i] = fits || part == name[i-1]
			}
		}
		rest = next
	}
	return slices.Contains(rest, true)
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matchPath(pattern, name) })
}

func (t Trees) covers(name string) bool {
	return (len(t.Paths) == 0 || matchesAny(t.Paths, name)) && !matchesAny(t.Ignored, name)
}

// checkPaths keeps a mistyped path from passing as one without changes.
func (t Trees) checkPaths() error {
	for _, pattern := range t.Paths {
		if len(t.Sides[New].matching(pattern)) == 0 && len(t.Sides[Old].matching(pattern)) == 0 {
			return diag.Errorf(diag.BadOption, "neither side has a file at `%s`", pattern).Try("A `*` stays within one name, and `**` stands for any folders.")
		}
	}
	return nil
}

func (t Tree) matching(pattern string) (names []string) {
	for name := range t.Digests {
		if matchPath(pattern, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
