package abi

import (
	"kernmap/engine/irtype"
	"kernmap/engine/target"
)

// SizerFor measures types by the data layout of the target's module, or else of its release.
func SizerFor(t target.Target) irtype.Sizer {
	if t.PointerBits != nil {
		return irtype.Sizer{PointerBits: t.PointerBits}
	}
	return irtype.Sizer{NarrowHighSpaces: t.Release.Has(target.NarrowHighSpaces)}
}
