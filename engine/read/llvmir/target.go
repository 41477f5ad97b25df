package llvmir

import (
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/target"
)

// parseTriple gives the OS of an AMD GPU's triple, and the GPU where the triple
// carries one, as in amdgpu9.42-amd-amdhsa.
func parseTriple(triple string) (os, cpu string, isAMDGPU bool) {
	parts := strings.Split(triple, "-")
	version, versioned := strings.CutPrefix(parts[0], "amdgpu")
	if parts[0] != "amdgcn" && !versioned {
		return "", "", false
	}
	if version != "" && versioned {
		// A GPU that is not known keeps a name for the warning.
		cpu = "gfx" + strings.ReplaceAll(version, ".", "")
		if gpu, ok := target.GPUForArch(parts[0]); ok {
			cpu = gpu.Name
		}
	}
	system, _ := target.FindOS("")
	for _, part := range parts[1:] {
		if known, ok := target.FindOS(part); ok && known != system {
			return known.Name, cpu, true
		}
	}
	return system.Name, cpu, true
}

// checkTarget records what the triple states, and refuses a module for another target.
func (r *reader) checkTarget(m *module) *diag.Diagnostic {
	const hint = "Paste the device module for an AMD GPU; clang writes it with --offload-device-only -S -emit-llvm."
	if triple := unquote(m.triple.text); triple != "" {
		var ok bool
		m.OS, m.CPU, ok = parseTriple(triple)
		if !ok {
			return diag.Errorf(diag.OtherTarget, "this IR is for %.60s, not for an AMD GPU (amdgcn)", triple).At(r.span(m.triple)).Try(hint)
		}
		return nil
	}
	var fault *diag.Diagnostic
	for _, f := range m.functions {
		if f.IsKernel() {
			return nil
		}
		if f.Convention == kernel.Foreign && f.defined {
			fault = diag.Errorf(diag.OtherTarget, "`@%s` has the calling convention of another target, not of an AMD GPU", f.Name).At(f.Span).Try(hint)
		}
	}
	return fault
}
