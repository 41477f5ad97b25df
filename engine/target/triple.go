package target

import (
	"strconv"
	"strings"
)

// Arch gives the start of a triple that names the GPU: amdgpu9.42, or amdgpu9.4 for gfx9-4-generic.
func (g GPU) Arch() string {
	if g.Machine == 0 {
		return "amdgcn"
	}
	version := strings.TrimPrefix(g.Name, "gfx")
	if family, isGeneric := strings.CutSuffix(version, "-generic"); isGeneric {
		return "amdgpu" + strings.ReplaceAll(family, "-", ".")
	}
	major := strconv.Itoa(g.Generation)
	return "amdgpu" + major + "." + strings.Replace(version[len(major):], "-strict", "s", 1)
}

// GPUForArch is the reverse of Arch. As in llc, a generation without a generic target stands for its first GPU.
func GPUForArch(arch string) (GPU, bool) {
	var first GPU
	for _, gpu := range GPUs {
		switch {
		case gpu.Machine == 0:
		case gpu.Arch() == arch:
			return gpu, true
		case first.Name == "" && arch == "amdgpu"+strconv.Itoa(gpu.Generation):
			first = gpu
		}
	}
	return first, first.Name != ""
}

// Triple is the triple to give llc.
func (t Target) Triple() string {
	if t.Release.Has(TripleNamesGPU) && !t.BareTriple {
		return t.GPU.Arch() + "-amd-" + t.OS.Name
	}
	return "amdgcn-amd-" + t.OS.Name
}

// AttributorSeesApertures reports whether amdgpu-attributor knows that the GPU has aperture registers.
func (t Target) AttributorSeesApertures() bool {
	if t.BareTriple && t.Release.Has(TripleNamesGPU) {
		return false
	}
	return t.GPU.HasApertureRegisters()
}
