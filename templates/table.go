package templates

import (
	"cmp"

	"kernmap/engine/layout"
)

// sourceHeading makes no claim about a compiled kernel's code, which its metadata and descriptor do not describe.
func sourceHeading(l *layout.Layout) string {
	if l.Basis == layout.Stated {
		return "Address"
	}
	return "Read from"
}

// heldIn spells a gap's registers whole, since its bits can straddle two.
func heldIn(f *layout.Field) string {
	if f.IsArgument() {
		return f.Location
	}
	return registers(f)
}

func readsFrom(f *layout.Field) string {
	if f.Fetch.Wrong {
		return cmp.Or(f.Fetch.Registers, f.Fetch.Address) + " (wrong)"
	}
	switch f.Fetch.From {
	case layout.FromRegister:
		return f.Fetch.Registers
	case layout.FromBoth:
		return f.Fetch.Registers + " and " + f.Fetch.Address
	}
	return f.Fetch.Address
}
