package decode

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"kernmap/engine/answer/lookup"
	"kernmap/engine/answer/value"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Value is what a dump holds for a field, or for one member of it.
type Value struct {
	lookup.Spot
	// Text is empty where the bytes have no reading. Hex is the bytes in memory order.
	Text string `json:"text,omitempty"`
	Hex  string `json:"bytes,omitempty"`
	// Missing says that the dump ends before the field does.
	Missing bool `json:"missing,omitempty"`
}

// Result is a dump read against one kernel's layout.
type Result struct {
	Name        string `json:"name"`
	Format      string `json:"format"`
	DumpSize    int    `json:"dump_size"`
	SegmentSize int    `json:"segment_size"`
	// Short says that the dump ends before the segment does.
	Short bool `json:"short"`
	// Values lists every argument, and any padding or reserved bytes that are not zero.
	Values []Value            `json:"values"`
	Notes  []*diag.Diagnostic `json:"notes,omitempty"`

	// preloaded is the bytes that go to the SGPRs from firstSGPR on.
	preloaded []byte
	firstSGPR int
}

// Against reads each field of a layout from the dump.
func (d *Dump) Against(l *layout.Layout) *Result {
	r := &Result{
		Name: l.Name, Format: d.Format, DumpSize: len(d.Bytes), SegmentSize: l.Segment.Size,
		Short: len(d.Bytes) < l.Segment.Size, Values: []Value{},
		preloaded: d.Bytes[min(l.Preload.Start(), len(d.Bytes)):min(l.Preload.End(), len(d.Bytes))], firstSGPR: l.Preload.FirstSGPR,
	}
	for _, place := range lookup.Leaves(l, 0, layout.MaxSegment) {
		if v, shown := d.read(place); shown {
			r.Values = append(r.Values, v)
		}
	}
	if r.DumpSize != r.SegmentSize {
		r.Notes = append(r.Notes, r.sizeNote(l))
	}
	r.Notes = append(r.Notes, d.Notes...)
	return r
}

// Shown is Values without the hidden fields that are all missing, which the note on the size names.
func (r *Result) Shown() []Value {
	return slices.DeleteFunc(slices.Clone(r.Values), func(v Value) bool { return v.Kind == layout.Hidden && v.Hex == "" })
}

// At gives the value that starts at an offset, where the dump holds all of it.
func (r *Result) At(offset int) (Value, bool) {
	i, _ := slices.BinarySearchFunc(r.Values, offset, func(v Value, offset int) int { return cmp.Compare(v.Offset, offset) })
	for ; i < len(r.Values) && r.Values[i].Offset == offset; i++ {
		if v := r.Values[i]; v.Hex != "" && !v.Missing {
			return v, true
		}
	}
	return Value{}, false
}

// SGPR spells what the dump preloads into a register, or gives "" where it lacks any of that.
func (r *Result) SGPR(number int) string {
	at := 4 * (number - r.firstSGPR)
	if at < 0 || at+4 > len(r.preloaded) {
		return ""
	}
	return fmt.Sprintf("0x%08x", binary.LittleEndian.Uint32(r.preloaded[at:]))
}

func (d *Dump) read(place lookup.Place) (v Value, shown bool) {
	v.Spot = place.Spot()
	data := d.Bytes[min(v.Offset, len(d.Bytes)):min(v.Offset+v.Size, len(d.Bytes))]
	v.Type, v.Hex = cmp.Or(v.Type, place.Field.TypeName), value.Hex(data)
	switch {
	case v.Kind != layout.Explicit && v.Kind != layout.Hidden:
		return v, slices.ContainsFunc(data, func(b byte) bool { return b != 0 })
	case len(data) < v.Size:
		v.Missing = true
	case place.Member != nil:
		v.Text = value.FormatMember(*place.Member, data)
	default:
		v.Text = value.Format(place.Content(), data)
	}
	return v, true
}

func (r *Result) sizeNote(l *layout.Layout) *diag.Diagnostic {
	first := slices.IndexFunc(r.Values, func(v Value) bool { return v.Missing })
	size := diag.Count(r.DumpSize, "byte")
	switch {
	case r.DumpSize > r.SegmentSize:
		return diag.Notef(diag.LongBuffer, "The dump has %s, and those past the segment's %d are ignored.", size, r.SegmentSize)
	case first >= 0 && r.Values[first].Kind == layout.Explicit:
		v := r.Values[first]
		return diag.Warnf(diag.ShortBuffer, "The buffer is too short: it has %s, and the arguments need %d. The first that it lacks is `%s`, at bytes %d to %d.",
			size, l.Segment.ExplicitEnd, v.Label, v.Offset, v.Offset+v.Size-1).Try("Check that the host's struct has every argument, or dump more.")
	case first >= 0:
		return diag.Warnf(diag.ShortBuffer, "The buffer is too short for the segment: it has %s of %d. It holds every explicit argument, and lacks the hidden ones from `%s` on.",
			size, r.SegmentSize, r.Values[first].Label).Try("That is right for a buffer handed to HIP, which adds the hidden block, but not for one that a dispatch packet points to.")
	}
	return diag.Warnf(diag.ShortBuffer, "The buffer is too short for the segment: it has %s of %d. No listed argument is cut off.", size, r.SegmentSize)
}
