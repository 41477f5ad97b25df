package lookup

import "kernmap/engine/layout"

// Place is an argument, or one member of it.
type Place struct {
	Field *layout.Field
	// Member is nil for the whole field.
	Member *layout.Member
}

// Offset is where the place starts in the segment.
func (p Place) Offset() int {
	if p.Member != nil {
		return p.Field.Offset + p.Member.Offset
	}
	return p.Field.Offset
}

// Size counts the place's bytes.
func (p Place) Size() int {
	if p.Member != nil {
		return p.Member.Size
	}
	return p.Field.Size
}

// Content says how the place's bytes are read.
func (p Place) Content() layout.Content {
	if p.Member != nil {
		return p.Member.Content
	}
	return p.Field.Content
}

// Label names the place: "shape", "shape.rows", "tile[2].0".
func (p Place) Label() string {
	switch {
	case p.Member == nil:
		return p.Field.Label
	case p.Member.Padding:
		return "padding in " + p.Field.Label
	}
	return layout.MemberPath(p.Field.Label, p.Member.Name)
}

// Kind is the field's, except for the padding inside a struct.
func (p Place) Kind() layout.Kind {
	if p.Member != nil && p.Member.Padding {
		return layout.Padding
	}
	return p.Field.Kind
}

// Leaves lists all that has a byte from start up to end, with structs and conflicts opened.
func Leaves(l *layout.Layout, start, end int) []Place {
	var places []Place
	add := func(place Place) {
		if max(start, place.Offset()) < min(end, place.Offset()+place.Size()) {
			places = append(places, place)
		}
	}
	var visit func(fields []layout.Field)
	visit = func(fields []layout.Field) {
		for i := range fields {
			field := &fields[i]
			visit(field.Overlapping)
			if len(field.Members)+len(field.Overlapping) == 0 {
				add(Place{Field: field})
			}
			for j := range field.Members {
				add(Place{field, &field.Members[j]})
			}
		}
	}
	visit(l.Fields)
	return places
}
