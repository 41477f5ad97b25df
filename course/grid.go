package course

import (
	"regexp"
	"strconv"
	"sync"

	"kernmap/engine/diag"
)

// Grid is a one-dimensional launch that is small enough to draw.
type Grid struct {
	Groups, GroupSize int
	// N is the launch's first argument, or Items where that is no number.
	N int
}

// Spot is what a scene points at, other than a field: a part of the Grid, or a register.
type Spot string

// The spots.
const (
	EveryItem Spot = "all"
	OneGroup  Spot = "group"
	OneItem   Spot = "item"
	LastItem  Spot = "last"
	PastN     Spot = "past"

	WorkgroupID Spot = "workgroup-id"
)

// The workgroup and the work-item that serve as examples, and the most that are drawn.
const (
	exampleGroup, exampleItem = 1, 2
	maxGroups, maxGroupSize   = 16, 64
)

const launchPattern = `<<<\s*([1-9]\d{0,8})\s*,\s*([1-9]\d{0,8})\s*>>>`

var launchCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(launchPattern + `(?:\s*\(\s*(0|[1-9]\d{0,8})\s*[,)])?`)
})

// ReadGrid finds the first launch in HIP source.
func ReadGrid(text string) (Grid, error) {
	match := launchCall().FindStringSubmatch(text)
	if match == nil {
		return Grid{}, diag.Errorf(diag.NoQuestion, "the picture needs a launch with two plain numbers, such as `fill<<<3, 4>>>(10, out, 7)`")
	}
	var g Grid
	g.Groups, _ = strconv.Atoi(match[1])
	g.GroupSize, _ = strconv.Atoi(match[2])
	if g.Groups > maxGroups || g.GroupSize > maxGroupSize {
		return Grid{}, diag.Errorf(diag.NoQuestion, "the picture has room for %d workgroups of %d work-items, although a real launch can be far larger", maxGroups, maxGroupSize)
	}
	g.N = g.Items()
	if match[3] != "" {
		g.N, _ = strconv.Atoi(match[3])
	}
	return g, nil
}

// Items counts the work-items.
func (g Grid) Items() int { return g.Groups * g.GroupSize }

// Index is blockIdx.x * blockDim.x + threadIdx.x.
func (g Grid) Index(group, item int) int { return group*g.GroupSize + item }

// Lit reports whether a work-item belongs to a spot.
func (g Grid) Lit(spot Spot, group, item int) bool {
	switch spot {
	case OneGroup:
		return group == exampleGroup
	case OneItem:
		return group == exampleGroup && item == exampleItem
	case LastItem:
		return g.Index(group, item) == g.Items()-1
	case PastN:
		return g.Index(group, item) >= g.N
	}
	return spot == EveryItem
}

func (g Grid) facts() map[string]any {
	return map[string]any{
		"groups": g.Groups, "group-size": g.GroupSize, "items": g.Items(), "n": g.N, "past-n": max(0, g.Items()-g.N),
		"example-group": exampleGroup, "example-item": exampleItem, "example-index": g.Index(exampleGroup, exampleItem),
		"last-group": g.Groups - 1, "last-item": g.GroupSize - 1, "last-index": g.Items() - 1,
	}
}
