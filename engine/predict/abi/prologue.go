package abi

import (
	"fmt"

	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// prologue gives the start of the 256-byte block that firmware without preloading runs.
// Firmware that preloads enters after it. The loads are those of createBackCompatBlock.
func (p *predictor) prologue(l *layout.Layout) []string {
	switch {
	case l.Preload.Length == 0 || !p.target.NeedsPreloadPrologue():
		return nil
	case !p.target.Release.Has(target.LoadingPrologue) && p.target.OS.HasMetadata:
		return []string{"s_trap 2"}
	case !p.target.Release.Has(target.LoadingPrologue):
		return []string{"s_endpgm"}
	}
	base, _ := l.UserSGPR(layout.KernargSegmentPtr)
	var loads []string
	for done := 0; done < l.Preload.Length; {
		first, count := l.Preload.FirstSGPR+done, 8
		// Pairs start at an even register, and wider tuples at a multiple of four.
		for count > l.Preload.Length-done || first%min(count, 4) != 0 {
			count /= 2
		}
		loads = append(loads, fmt.Sprintf("%s %s, %s, %#x", scalarLoad(p.target.GPU, count), layout.RegisterRange("s", first, count), base, 4*done))
		done += count
	}
	return loads
}

func scalarLoad(gpu target.GPU, dwords int) string {
	switch {
	case gpu.Generation >= 11:
		return fmt.Sprintf("s_load_b%d", 32*dwords)
	case dwords == 1:
		return "s_load_dword"
	}
	return fmt.Sprintf("s_load_dwordx%d", dwords)
}
