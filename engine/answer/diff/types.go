package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kernmap/engine/layout"
)

// agreement says whether two types give their bytes the same meaning. A later value outweighs an earlier.
type agreement int

const (
	agree agreement = iota
	unsure
	differ
)

// run is a stretch of bytes that holds values of one class and size.
type run struct {
	name        string
	offset, end int
	class       layout.Class
	element     int
	typeName    string
	// shape describes bytes that a union or bit-fields share. Their class is empty.
	shape string
}

// runsOf flattens a field to the values in it, without padding, in order and without overlap.
// Offsets count from base.
func runsOf(f *layout.Field, base int) []run {
	members := f.Members
	if len(members) == 0 {
		members = []layout.Member{{Size: f.Size, Content: f.Content}}
	}
	byOffset := func(a, b layout.Member) int { return cmp.Compare(a.Offset, b.Offset) }
	if !slices.IsSortedFunc(members, byOffset) {
		members = slices.SortedStableFunc(slices.Values(members), byOffset)
	}
	runs := make([]run, 0, len(members))
	for _, m := range members {
		if m.Padding || m.Size == 0 {
			continue
		}
		r := runOf(m, base)
		last := len(runs) - 1
		if last < 0 || r.offset >= runs[last].end {
			runs = append(runs, r)
			continue
		}
		runs[last].shape = runs[last].outline(base) + r.outline(base)
		runs[last].class, runs[last].end = "", max(runs[last].end, r.end)
	}
	return runs
}

func runOf(m layout.Member, base int) run {
	r := run{name: m.Name, offset: base + m.Offset, end: base + m.Offset + m.Size, class: m.Class, element: m.Size, typeName: m.Type}
	if m.Elements > 0 && m.ElementSize > 0 {
		r.element, r.end = m.ElementSize, min(r.end, r.offset+m.Elements*m.ElementSize)
	}
	if m.Bits > 0 {
		r.shape = fmt.Sprintf("%s%d:%d;", r.outline(base), m.BitOffset, m.Bits)
	}
	if m.Bits > 0 || m.Class == layout.Aggregate {
		r.class = ""
	}
	return r
}

func (r run) outline(base int) string {
	if r.shape != "" {
		return r.shape
	}
	return fmt.Sprintf("%d-%d %s/%d;", r.offset-base, r.end-base, r.class, r.element)
}

func (r run) isInteger() bool {
	return r.class == layout.Integer || r.class == layout.Signed || r.class == layout.Unsigned
}

// isBytes reports plain bytes, which is how padding and opaque storage are written out.
func (r run) isBytes() bool { return r.isInteger() && r.element == 1 }

func (r run) isByteArray() bool { return r.isBytes() && r.end-r.offset > 1 }

func (r run) isWideInteger() bool { return r.isInteger() && r.element > widestScalar }

func (r run) isSmallFloat() bool {
	return r.element <= 2 && (r.class == layout.Float || r.class == layout.BFloat)
}

// isCutAt reports whether an offset lies inside one of the run's values.
func (r run) isCutAt(offset int) bool {
	return r.offset < offset && offset < r.end && (offset-r.offset)%r.element != 0
}

// inStep reports whether two runs cut their common bytes into the same values.
func (r run) inStep(other run) bool {
	return r.element == other.element && (r.offset-other.offset)%r.element == 0
}

// sweep calls visit for each stretch from start to end in which neither list changes.
// A run is nil where its list has nothing. It stops when visit returns false.
func sweep(left, right []run, start, end int, visit func(a, b *run, offset int) bool) {
	current := func(runs *[]run, at int, next *int) *run {
		for len(*runs) > 0 && (*runs)[0].end <= at {
			*runs = (*runs)[1:]
		}
		if len(*runs) == 0 {
			return nil
		}
		first := &(*runs)[0]
		if first.offset > at {
			*next = min(*next, first.offset)
			return nil
		}
		*next = min(*next, first.end)
		return first
	}
	for at := start; at < end; {
		next := end
		a, b := current(&left, at, &next), current(&right, at, &next)
		if (a != nil || b != nil) && !visit(a, b, at) {
			return
		}
		at = next
	}
}

// compareTypes compares two arguments of one size by what their bytes mean, never by spelling.
// alike says that both sides are in one dialect, and so describe equal types equally.
func compareTypes(a, b *layout.Field, alike bool) (result agreement, detail string) {
	switch {
	case a.ValueKind != b.ValueKind && a.ValueKind != "" && b.ValueKind != "":
		return differ, a.ValueKind + " → " + b.ValueKind
	case a.ValueKind != "by_value" && a.ValueKind != "":
		return agree, ""
	case a.TypeIsLabel || b.TypeIsLabel:
		if alike && a.Type == b.Type {
			return agree, ""
		}
		return unsure, ""
	}
	if name, was, is, ok := movedMember(a, b); ok {
		return differ, fmt.Sprintf("member %s moved from %s to %s", name, was, is)
	}
	sweep(runsOf(a, 0), runsOf(b, 0), 0, a.Size, func(was, is *run, offset int) bool {
		result = max(result, compareRuns(was, is, alike))
		if result == differ {
			detail = fmt.Sprintf("at +%d, %s → %s", offset, was.words(), is.words())
		}
		return result != differ
	})
	return result, detail
}

func (r *run) words() string {
	switch {
	case r == nil:
		return "padding"
	case r.shape != "":
		return "a union or bit-fields"
	}
	return cmp.Or(r.typeName, string(r.class), "bytes")
}

// compareRuns takes nil for padding, on one side at most.
func compareRuns(a, b *run, alike bool) agreement {
	if a == nil {
		a, b = b, a
	}
	bothShared := b != nil && a.shape != "" && b.shape != ""
	switch {
	case alike && bothShared && a.shape == b.shape:
		return agree
	case alike && bothShared:
		return differ
	case a.class == "" || b != nil && b.class == "":
		return unsure
	case b == nil && a.isBytes() && !alike:
		return agree // IR writes some of a struct's padding out as i8
	case b == nil || !a.inStep(*b):
		return differ
	case a.class == b.class:
		return agree
	}
	if !a.isInteger() || b.class == layout.Integer {
		a, b = b, a
	}
	fitsInteger := b.isInteger() || !alike && b.class == layout.Bool
	switch {
	case a.class == layout.Integer && fitsInteger:
		return agree
	case !alike && a.isInteger() && b.isSmallFloat():
		return unsure // HIP's headers keep some small floats in integers
	}
	return differ
}

// movedMember finds a member that both sides name, and that is at another offset.
// IR numbers its members, and a number is no name.
func movedMember(a, b *layout.Field) (name, was, is string, found bool) {
	if len(a.Members) == 0 || len(b.Members) == 0 {
		return "", "", "", false
	}
	before := make(map[string]layout.Member, len(a.Members))
	for _, m := range a.Members {
		if !m.Padding && m.Class != "" && strings.Trim(m.Name, ".[]0123456789") != "" {
			before[m.Name] = m
		}
	}
	for _, m := range b.Members {
		if old, ok := before[m.Name]; ok && (old.Offset != m.Offset || old.BitOffset != m.BitOffset) {
			return strings.TrimPrefix(m.Name, "."), memberPlace(old), memberPlace(m), true
		}
	}
	return "", "", "", false
}

func memberPlace(m layout.Member) string {
	if m.Bits > 0 {
		return fmt.Sprintf("+%d bit %d", m.Offset, m.BitOffset)
	}
	return fmt.Sprintf("+%d", m.Offset)
}
