package source

import (
	"slices"
	"strings"

	"kernmap/engine/target"
)

// This file tells which other GPUs, hosts and versions of C++ could change a layout. Each costs one more reading to try.

// GPUMacros spells the macros of a GPU that the text or its headers name. GPUs that have the same ones read the same.
func (r *Reading) GPUMacros(gpu target.GPU) string {
	return strings.Join(slices.DeleteFunc(gpuMacros(gpu), func(name string) bool { return !r.file.Named[name] }), " ")
}

// TestsStandard reports whether the text or its headers ask for the version of C++.
func (r *Reading) TestsStandard() bool { return r.file.Named["__cplusplus"] }

// TestsHost reports whether they ask for the host, which also decides the default version.
func (r *Reading) TestsHost() bool {
	return r.TestsStandard() || slices.ContainsFunc(hostMacroNames(), func(name string) bool { return r.file.Named[name] })
}

// HasHostTypes reports whether some type that was read for Linux has another layout on Windows, whatever the macros.
func (r *Reading) HasHostTypes() bool { return r.file.DependsOnABI }

// MayRestOnTarget reports false for a kernel whose arguments no macro of the GPU, the host or the C++ version can change.
// Large headers nearly always test those. One more reading, with all of them in doubt, then spares one for each value.
// It cannot be the first reading too: a branch has room for one assumption, so each kind would hide the other.
func (s *Kernels) MayRestOnTarget(i int) bool {
	if len(s.file.Headers) == 0 {
		return true
	}
	if s.settled == nil {
		s.settled = map[string]bool{}
		o := s.Options
		o.doubted = targetMacros()
		if probe, err := ReadKernels(s.text, o); err == nil {
			for j, f := range probe.Module.Functions {
				s.settled[f.Name] = len(probe.file.Kernels[j].Assumed()) == 0
			}
			probe.file.Release()
		}
	}
	return !s.settled[s.Module.Functions[i].Name]
}
