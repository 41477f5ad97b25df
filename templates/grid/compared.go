package grid

import (
	"kernmap/engine/answer/diff"
	"kernmap/engine/layout"
)

// Compared cuts the two sides of a comparison alike. Changed fields stay in view, and unread tails fold.
// A side without a layout has no map.
func Compared(k *diff.Kernel, layouts [2]*layout.Layout, options Options) (maps [2]*Map) {
	sides := [2]Options{options, options}
	for side := range sides {
		marks := k.Marks(side)
		sides[side].FoldUnread = true
		sides[side].Keep = func(f *layout.Field) bool { return len(marks[f.ID]) > 0 }
	}
	if layouts[0] != nil && layouts[1] != nil {
		maps[0], maps[1] = Aligned(layouts[0], layouts[1], sides[0], sides[1])
		return maps
	}
	for side, l := range layouts {
		if l != nil {
			maps[side] = New(l, sides[side])
		}
	}
	return maps
}
