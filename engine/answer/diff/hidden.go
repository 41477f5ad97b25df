package diff

import (
	"cmp"
	"fmt"
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

const (
	hiddenBlock = "hidden block"
	// hiddenNone is the value kind of an entry that only holds a place.
	hiddenNone = "hidden_none"
)

// compareHidden measures from the start of the block, so that a block that moves is one change.
func (c *comparer) compareHidden() {
	before, after := listedHidden(c.old.Layout), listedHidden(c.new.Layout)
	oldBase, newBase := c.old.Segment.HiddenBase, c.new.Segment.HiddenBase
	block := &Change{Subject: Hidden, Label: hiddenBlock, Old: c.blockOf(c.old.Layout, before), New: c.blockOf(c.new.Layout, after)}
	switch {
	case block.Old == nil && block.New == nil:
		return
	case block.Old == nil:
		block.add(Added, HiddenChanged, diag.Count(block.New.Size, "byte"))
	case block.New == nil:
		block.add(Removed, HiddenChanged, diag.Count(block.Old.Size, "byte"))
	default:
		c.compareHiddenFields(before, after)
		preloadedOnBoth := c.registersKnown && block.Old.Registers != inMemory && block.New.Registers != inMemory
		if oldBase != newBase {
			block.add(Shifted, HiddenChanged, "it follows the explicit arguments")
		} else if preloadedOnBoth && c.old.Preload.FirstSGPR != c.new.Preload.FirstSGPR {
			block.add(Relocated, RegistersChanged, "")
		}
	}
	c.record(block)
}

func (c *comparer) compareHiddenFields(before, after []*layout.Field) {
	p := newPairing(before, after).joinInOrder(func(f *layout.Field) string { return f.ValueKind })
	for _, pair := range p.pairs() {
		a, b := p.items(pair)
		if a == nil || b == nil {
			c.recordAlone(Hidden, a, b, HiddenChanged)
			continue
		}
		change := c.pair(Hidden, a, b)
		if was, is := a.Offset-c.old.Segment.HiddenBase, b.Offset-c.new.Segment.HiddenBase; was != is {
			change.add(Moved, HiddenChanged, fmt.Sprintf("+%d → +%d in the hidden block", was, is))
		}
		if a.Size != b.Size {
			change.add(Resized, HiddenChanged, fmt.Sprintf("%d → %d bytes", a.Size, b.Size))
		}
		c.comparePreloading(change, a, b)
		c.record(change)
	}
}

func listedHidden(l *layout.Layout) []*layout.Field {
	return slices.DeleteFunc(l.OfKind(layout.Hidden), func(f *layout.Field) bool { return f.ValueKind == hiddenNone })
}

func (c *comparer) blockOf(l *layout.Layout, fields []*layout.Field) *Place {
	if l.Segment.HiddenSize == 0 {
		return nil
	}
	place := &Place{Offset: new(l.Segment.HiddenBase), Size: l.Segment.HiddenSize}
	if len(fields) > 0 {
		place.Field = fields[0].ID
	}
	if c.registersKnown {
		_, registers := l.Locate(l.Segment.HiddenBase, l.Segment.HiddenSize)
		place.Registers = cmp.Or(registers, inMemory)
	}
	return place
}
