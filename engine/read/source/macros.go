package source

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"kernmap/engine/read/source/ctype"
	"kernmap/engine/target"
)

// Standard is a version of C++.
type Standard struct {
	// Name is as clang's -std has it, and Date is the value of __cplusplus.
	Name string
	Date int
}

// Standards lists the versions that HIP can be compiled as.
var Standards = []Standard{{"c++11", 201103}, {"c++14", 201402}, {"c++17", 201703}, {"c++20", 202002}, {"c++23", 202302}, {"c++26", 202400}}

// FindStandard takes a name such as c++20, gnu++20 or 20.
func FindStandard(name string) (Standard, bool) {
	year := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(name), "gnu++"), "c++")
	i := slices.IndexFunc(Standards, func(s Standard) bool { return s.Name == "c++"+year })
	if i < 0 {
		return Standard{}, false
	}
	return Standards[i], true
}

// Standard is the version in force. clang's default depends on the host.
func (o Options) Standard() Standard {
	name := o.Std
	if name == "" {
		name = [...]string{ctype.Linux: "c++17", ctype.Windows: "c++14"}[o.ABI]
	}
	standard, _ := FindStandard(name)
	return standard
}

// hostMacros are those that clang defines for one host, and never for the other.
var hostMacros = [...][]string{
	ctype.Linux: {"__GNUC__ 4", "__GNUG__ 4", "__LP64__ 1", "_LP64 1", "__linux__ 1", "__linux 1", "__gnu_linux__ 1", "__unix__ 1", "__unix 1",
		"__SIZEOF_LONG__ 8", "__SIZEOF_WCHAR_T__ 4"},
	ctype.Windows: {"_WIN32 1", "_WIN64 1", "_MSC_VER 1933", "_M_X64 100", "_M_AMD64 100", "_MSVC_LANG __cplusplus", "__int64 long long",
		"__SIZEOF_LONG__ 4", "__SIZEOF_WCHAR_T__ 2"},
}

func hostMacroNames() []string {
	names := slices.Concat(hostMacros[:]...)
	for i, definition := range names {
		names[i], _, _ = strings.Cut(definition, " ")
	}
	return names
}

// predefined lists the macros of clang and of the language's own headers that code tends to test.
func predefined(o Options) []string {
	macros := []string{"__clang__ 1", "__SIZEOF_POINTER__ 8"}
	if o.Language == ctype.OpenCL {
		macros = append(macros, "__GNUC__ 4", "__LP64__ 1", "__SIZEOF_LONG__ 8",
			"cl_khr_fp16 1", "cl_khr_fp64 1", "__IMAGE_SUPPORT__ 1", "__ENDIAN_LITTLE__ 1",
			"CL_VERSION_1_0 100", "CL_VERSION_1_1 110", "CL_VERSION_1_2 120", "CL_VERSION_2_0 200", "CL_VERSION_3_0 300")
	} else {
		macros = append(macros, "__cplusplus "+strconv.Itoa(o.Standard().Date)+"L", "__x86_64__ 1", "__HIP_PLATFORM_AMD__ 1",
			"__align__(n) __attribute__((aligned(n)))")
		macros = append(macros, hostMacros[o.ABI]...)
	}
	if o.Language == ctype.HIP {
		macros = append(macros, "__HIP__ 1", "__HIPCC__ 1", "__HIP_DEVICE_COMPILE__ 1")
	}
	if o.Language != ctype.Host {
		macros = append(macros, "__AMDGCN__ 1", "__AMDGPU__ 1", "__AMD__ 1")
		for _, name := range gpuMacros(o.GPU) {
			macros = append(macros, name+" 1")
		}
	}
	return macros
}

func gpuMacros(gpu target.GPU) []string {
	return []string{"__" + strings.ReplaceAll(gpu.Name, "-", "_") + "__", "__GFX" + strconv.Itoa(gpu.Generation) + "__"}
}

// targetMacros are those that the choice of GPU, host and C++ version decides. One for a family of GPUs, such as __gfx9__, is a header's.
var targetMacros = sync.OnceValue(func() []string {
	names := append(hostMacroNames(), "__cplusplus")
	for _, gpu := range target.GPUs {
		names = append(names, gpuMacros(gpu)...)
	}
	return names
})

// neverDefined knows the compiler's macros for other GPUs and other systems.
func neverDefined(name string) bool {
	otherSystems := []string{"__APPLE__", "__NVCC__", "__HIP_PLATFORM_NVIDIA__", "__HIP_PLATFORM_NVCC__"}
	return slices.Contains(otherSystems, name) || slices.Contains(targetMacros(), name)
}
