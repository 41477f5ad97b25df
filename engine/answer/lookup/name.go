package lookup

import (
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
	"kernmap/engine/layout"
)

// Names finds places by what users call them.
type Names struct {
	arguments []*layout.Field
	byName    map[string][]*layout.Field
}

// NamesOf indexes a layout's explicit and hidden arguments.
func NamesOf(l *layout.Layout) Names {
	names := Names{
		arguments: append(l.OfKind(layout.Explicit), l.OfKind(layout.Hidden)...),
		byName:    map[string][]*layout.Field{},
	}
	for _, field := range names.arguments {
		names.byName[field.Label] = append(names.byName[field.Label], field)
	}
	// Other spellings apply only where no argument is called so.
	for _, field := range names.arguments {
		aliases := []string{field.ID, strconv.Itoa(field.Index)}
		if field.Kind == layout.Hidden {
			aliases = []string{hidden.Prefix + field.Name, "_" + hidden.Prefix + field.Name}
		}
		for _, alias := range aliases {
			if names.byName[alias] == nil {
				names.byName[alias] = []*layout.Field{field}
			}
		}
	}
	return names
}

// Exact lists the places of a name: "n", "%n", "arg2", "2", "hidden_grid_dims" or "shape.rows".
func (n Names) Exact(name string) []Place {
	if n.byName[name] == nil {
		name = strings.Trim(strings.TrimPrefix(name, "%"), `"`)
	}
	var places []Place
	for _, field := range n.byName[name] {
		places = append(places, Place{Field: field})
	}
	// An argument's own name may hold dots, so each is tried as the start of the member's path.
	for cut := 0; cut < len(name) && places == nil; cut++ {
		if name[cut] != '.' && name[cut] != '[' {
			continue
		}
		for _, field := range n.byName[name[:cut]] {
			for i := range field.Members {
				member := &field.Members[i]
				if !member.Padding && strings.TrimPrefix(member.Name, ".") == strings.TrimPrefix(name[cut:], ".") {
					places = append(places, Place{field, member})
				}
			}
		}
	}
	return places
}

// One gives the only place of a name. An explicit argument wins over a hidden one.
func (n Names) One(name string) (Place, error) {
	places := n.Exact(name)
	switch {
	case len(places) == 0:
		return Place{}, diag.Errorf(diag.NoSuchArgument, "the kernel has no argument named %q", name).
			Try("Give a name from the map, or a position such as arg0.")
	case len(places) > 1 && places[1].Field.Kind == layout.Explicit:
		return Place{}, diag.Errorf(diag.AmbiguousName, "several arguments are named %q", name).
			Try("Give its position instead, such as %s.", places[0].Field.ID)
	}
	return places[0], nil
}

// containing lists the arguments whose name holds the text, else the members whose name does.
func (n Names) containing(text string) []Place {
	text = strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(text, "%"), hidden.Prefix))
	var fields, members []Place
	for _, field := range n.arguments {
		if strings.Contains(strings.ToLower(field.Label), text) {
			fields = append(fields, Place{Field: field})
		}
		for i := range field.Members {
			if strings.Contains(strings.ToLower(field.Members[i].Name), text) {
				members = append(members, Place{field, &field.Members[i]})
			}
		}
	}
	if fields != nil {
		return fields
	}
	return members
}
