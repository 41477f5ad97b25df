package engine

import (
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/predict/abi"
	"kernmap/engine/target"
)

// resolvePointers lets the module's data layout size its pointers, unless the user chose the release.
// llc replaces that line with its own layout, which is the same where it is the compiler that wrote the module.
func (s *scenario) resolvePointers(release Origin) {
	written := s.module.PointerBits
	if release != FromUser {
		s.target.PointerBits = written
	}
	if !s.dependsOnDataLayout() {
		return
	}
	version := s.target.Release.Version
	if release == FromUser {
		s.note(diag.Warnf(diag.DataLayout, "`llc %d` ignores the module's data layout, which gives a pointer among the arguments another size", version).
			At(s.function.Span).Try("Leave the release to the input, to follow the data layout."))
		return
	}
	s.note(diag.Warnf(diag.DataLayout, "a pointer among the arguments has its size from the module's data layout, which is not that of llc %d", version).
		At(s.function.Span).Try("Choose LLVM %d to see what that release would do.", version))
}

// dependsOnDataLayout reports whether the module's data layout and the release's own size an argument differently.
func (s *scenario) dependsOnDataLayout() bool {
	if s.module.PointerBits == nil {
		return false
	}
	own := abi.SizerFor(target.Target{Release: s.target.Release})
	written := abi.SizerFor(target.Target{PointerBits: s.module.PointerBits})
	return slices.ContainsFunc(s.function.Params, func(param kernel.Param) bool {
		return own.Known(param.Stored()).Bits != written.Known(param.Stored()).Bits
	})
}
