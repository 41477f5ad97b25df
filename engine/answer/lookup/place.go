package lookup

import "kernmap/engine/layout"

// Place is an argument, or one member of it.
type Place struct {
	Field *layout.Field
	// Member is nil for the whole field.
	Member *layout.Member
}

// Spot is a Place as the JSON has it.
type Spot struct {
	// Field is the field's ID.
	Field string `json:"field"`
	// Kind is the field's, except for the padding inside a struct.
	Kind layout.Kind `json:"kind"`
	// Label names the place: "shape", "shape.rows", "tile[2].0".
	Label  string `json:"label"`
	Type   string `json:"type,omitempty"`
	Offset int    `json:"offset"`
	Size   int    `json:"size"`
}

// Spot describes the place.
func (p Place) Spot() Spot {
	f, member := p.Field, p.Member
	switch {
	case member == nil:
		return Spot{f.ID, f.Kind, f.Label, f.Type, f.Offset, f.Size}
	case member.Padding:
		return Spot{f.ID, layout.Padding, "padding in " + f.Label, "", f.Offset + member.Offset, member.Size}
	}
	return Spot{f.ID, f.Kind, layout.MemberPath(f.Label, member.Name), member.Type, f.Offset + member.Offset, member.Size}
}

// Content says how the place's bytes are read.
func (p Place) Content() layout.Content {
	if p.Member != nil {
		return p.Member.Content
	}
	return p.Field.Content
}

// Leaves lists all that has a byte from start up to end, with structs and conflicts opened.
func Leaves(l *layout.Layout, start, end int) []Place {
	var places []Place
	add := func(place Place, offset, size int) {
		if max(start, offset) < min(end, offset+size) {
			places = append(places, place)
		}
	}
	for field := range l.EachField(start, end) {
		if len(field.Members) == 0 {
			add(Place{Field: field}, field.Offset, field.Size)
		}
		for i, member := range field.Members {
			add(Place{field, &field.Members[i]}, field.Offset+member.Offset, member.Size)
		}
	}
	return places
}
