package engine

import (
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// MostPreloaded is the highest preload count worth offering: more arguments than any GPU has SGPRs for.
const MostPreloaded = 32

// OptionsToPreload gives the options to set, on top of the current ones, so that a kernel which preloads nothing tries to.
// That is not possible for a compiled kernel, or where they are set already.
func (k *Kernel) OptionsToPreload(current Options) (needed Options, possible bool) {
	count := min(k.Summary().Arguments, MostPreloaded)
	if k.Basis == layout.Stated || k.Preload.Length > 0 || count == 0 {
		return Options{}, false
	}
	// Before AMDGPUPreloadKernelArguments was a pass of its own, the count belonged to the attributor.
	release, _ := target.FindRelease(k.Target.LLVM)
	needed = Options{Preload: &count, Infer: !release.Has(target.PreloadPass)}
	if !k.Target.CanPreload {
		needed.CPU = Defaults{}.Resolved().CPU
		return needed, true
	}
	hasCount := current.Preload != nil && *current.Preload == count
	return needed, !hasCount || needed.Infer && !current.Infer
}
