package diff

import (
	"fmt"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// compareArguments lists the changes in the new order, and then what was removed.
func (c *comparer) compareArguments() {
	before, after := withoutPadding(c.old.Layout, c.new.Layout), withoutPadding(c.new.Layout, c.old.Layout)
	name := usableName(before, after)
	p := matchArguments(before, after, name, func(a, b *layout.Field) bool {
		if a.Size != b.Size {
			return false
		}
		agreement, _ := compareTypes(a, b, c.old.Dialect == c.new.Dialect)
		return agreement != differ
	})
	for _, pair := range p.pairs() {
		a, b := p.items(pair)
		if a == nil || b == nil {
			c.recordAlone(Argument, a, b, HostChanged)
			continue
		}
		change := c.pair(Argument, a, b)
		c.compareArgument(change, a, b)
		switch {
		case name(a) == "" || name(b) == "":
			c.nameless++
		case name(a) != name(b):
			change.add(Renamed, Same, "was "+a.Name)
		}
		c.comparePreloading(change, a, b)
		if change.Is(Moved) && change.Note == "" {
			change.remark(moveNote(a, b, pair[1]-pair[0]))
		}
		c.record(change)
	}
}

// usableName gives an argument's name without what clang appends when it passes it as another type.
// A number is no name, and nor is one that any of the lists repeats.
func usableName(lists ...[]*layout.Field) func(*layout.Field) string {
	plain := func(f *layout.Field) string { return strings.TrimSuffix(f.Name, ".coerce") }
	repeated := map[string]bool{}
	for _, fields := range lists {
		seen := make(map[string]bool, len(fields))
		for _, f := range fields {
			if seen[plain(f)] {
				repeated[plain(f)] = true
			}
			seen[plain(f)] = true
		}
	}
	return func(f *layout.Field) string {
		if repeated[plain(f)] || strings.Trim(f.Name, "%0123456789") == "" {
			return ""
		}
		return plain(f)
	}
}

// pair starts the change of a field that both sides have.
func (c *comparer) pair(subject Subject, a, b *layout.Field) *Change {
	change := &Change{Subject: subject, Label: b.Label, Old: placeOf(a, c.registersOf(a)), New: placeOf(b, c.registersOf(b))}
	if b.Name == "" {
		change.Label = a.Label
	}
	return change
}

// recordAlone records a field that only one side has.
func (c *comparer) recordAlone(subject Subject, a, b *layout.Field, impact Verdict) {
	change := &Change{Subject: subject}
	if a != nil {
		change.Label, change.Old = a.Label, placeOf(a, c.registersOf(a))
		change.add(Removed, impact, describe(a.Type, a.Size))
	} else {
		change.Label, change.New = b.Label, placeOf(b, c.registersOf(b))
		change.add(Added, impact, describe(b.Type, b.Size))
	}
	c.record(change)
}

func describe(typeName string, size int) string {
	if typeName == "" {
		return diag.Count(size, "byte")
	}
	return diag.Count(size, "byte") + " of " + typeName
}

func (c *comparer) compareArgument(change *Change, a, b *layout.Field) {
	if a.Offset != b.Offset {
		// Another size or type is the cause, so it comes first.
		defer change.add(Moved, HostChanged, "")
	}
	alike := c.old.Dialect == c.new.Dialect
	types := ""
	if a.Type != b.Type && a.Type != "" && b.Type != "" {
		types = a.Type + " → " + b.Type
	}
	if a.Size != b.Size {
		change.add(Resized, HostChanged, fmt.Sprintf("%d → %d bytes", a.Size, b.Size))
		change.remark(types)
		return
	}
	switch agreement, detail := compareTypes(a, b, alike); {
	case agreement == differ:
		change.add(Retyped, HostChanged, types)
		if types == "" || min(len(a.Members), len(b.Members)) > 0 {
			change.remark(detail)
		}
	case a.TypeIsLabel && b.TypeIsLabel && types != "":
		change.add(Respelled, Same, types+" in .value_type, a label that nothing checks")
	case agreement == unsure:
		c.typeless++
	case alike && types != "" && strings.ReplaceAll(a.Type, " ", "") != strings.ReplaceAll(b.Type, " ", ""):
		change.add(Respelled, Same, types+", passed in the same bytes")
	}
}

// moveNote says why an argument is at another offset.
func moveNote(a, b *layout.Field, places int) string {
	was, is := a.Placement.Padding, b.Placement.Padding
	recorded := a.Placement.Rule != layout.PlacedAsStated && b.Placement.Rule != layout.PlacedAsStated
	switch {
	case recorded && was > 0 && is == 0:
		return "no longer behind " + diag.Count(was, "byte") + " of padding"
	case recorded && is > was:
		return "now behind " + diag.Count(is, "byte") + " of padding"
	case places > 0:
		return diag.Count(places, "place") + " later in the signature"
	case places < 0:
		return diag.Count(-places, "place") + " earlier in the signature"
	}
	return "the bytes before it changed"
}
