package launch

import (
	"slices"

	"kernmap/engine/answer/lookup"
	"kernmap/engine/layout"
)

// loggedEntries gives the bytes of a log to the arguments and members that they cover, and that the user left alone.
func loggedEntries(l *layout.Layout, logged [][]byte, given []entry) []entry {
	var entries []entry
	for _, field := range l.OfKind(layout.Explicit) {
		if field.Index >= len(logged) {
			break
		}
		for _, place := range lookup.Leaves(l, field.Offset, field.End()) {
			data, start := logged[field.Index], place.Offset()-field.Offset
			isGiven := slices.ContainsFunc(given, func(e entry) bool { return e.Place == place })
			if place.Kind() == layout.Explicit && start+place.Size() <= len(data) && !isGiven {
				entries = append(entries, entry{place, data[start:][:place.Size()]})
			}
		}
	}
	return entries
}
