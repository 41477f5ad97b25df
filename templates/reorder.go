package templates

import (
	"slices"
	"strings"

	"kernmap/engine/answer/reorder"
	"kernmap/engine/layout"
)

// toggled spells the value of a button that adds an ID to a field's list, or takes it out.
func toggled(in *Input, name string, ids []string, id string) string {
	changed := slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return other == id })
	if len(changed) == len(ids) {
		changed = append(changed, id)
	}
	return in.Set(name, strings.Join(changed, " "))
}

// reorderRow is an argument in its present place, with its new one where there is an order.
type reorderRow struct {
	field *layout.Field
	after *reorder.Argument
	// place is the new position, from 1.
	place int
}

// reorderRows keeps the present order, so that no row jumps away when it is pinned.
func (v *Explore) reorderRows() []reorderRow {
	fields := v.Input.Kernel.Arguments()
	if len(fields) > reorder.MaxArguments {
		return nil
	}
	rows := make([]reorderRow, len(fields))
	for i, field := range fields {
		rows[i].field = field
	}
	if v.Reordering != nil {
		for position, i := range v.Reordering.Order {
			rows[i].after, rows[i].place = &v.Reordering.Arguments[position], position+1
		}
	}
	return rows
}
