package templates

import (
	"strconv"

	"kernmap/engine/layout"
	"kernmap/templates/grid"
)

// sketchWidth draws a field to scale as far as one row of the map, and cuts a longer one off.
func sketchWidth(f *layout.Field) string {
	if f.Size > grid.Wide {
		return "cut n" + strconv.Itoa(grid.Wide)
	}
	return "n" + strconv.Itoa(max(f.Size, 1))
}

// before gives the field whose end a field's place follows from, and the padding between them.
func before(l *layout.Layout, f *layout.Field) (previous, padding *layout.Field) {
	if f.Kind != layout.Explicit || f.Placement.After == "" {
		return nil, nil
	}
	for i := 1; i < len(l.Fields); i++ {
		if &l.Fields[i] == f && l.Fields[i-1].Kind == layout.Padding {
			padding = &l.Fields[i-1]
		}
	}
	return l.Field(f.Placement.After), padding
}
