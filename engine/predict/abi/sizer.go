package abi

import (
	"kernmap/engine/irtype"
	"kernmap/engine/target"
)

// SizerFor measures types by the data layout of the target's release.
func SizerFor(t target.Target) irtype.Sizer {
	return irtype.Sizer{NarrowHighSpaces: t.Release.Has(target.NarrowHighSpaces)}
}
