// Package source reads HIP and OpenCL kernels, and the structs of host code, without a compiler or headers.
//
// The text goes through preprocess and parse, which build ctype's types. This package then passes
// each parameter as clang does, and package builtin estimates the rest from the body.
package source

import (
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/parse"
	"kernmap/engine/read/source/preprocess"
	"kernmap/engine/read/source/token"
	"kernmap/engine/target"
)

// Options stand for the compiler's command line.
type Options struct {
	Language ctype.Language
	// Define lists macros, and Template holds a template kernel's arguments, as the user typed them.
	Define, Template string
	GPU              target.GPU
	CodeObject       int
}

func read(text string, o Options) (*parse.File, error) {
	environment := preprocess.Environment{
		Macros: append(predefined(o), preprocess.Definitions(o.Define)...), NeverDefined: neverDefined,
		Keywords: []string{"__global__", "__device__", "__shared__"},
	}
	if o.Language == ctype.OpenCL {
		environment.Guessed = []string{"__OPENCL_VERSION__ 120", "__OPENCL_C_VERSION__ 120"}
		environment.Keywords = []string{"__kernel", "kernel", "__global", "global", "__local", "local", "__constant", "constant"}
	}
	template := token.Scan(o.Template)
	if last := len(template) - 1; last > 0 && template[0].Text == "<" && template[last].Text == ">" {
		template = template[1:last]
	}
	environment.Template = template
	preprocessed, err := preprocess.Run(text, environment)
	if err != nil {
		return nil, err
	}
	return parse.Read(preprocessed, o.Language)
}

// predefined lists the macros of clang and of the language's own headers that code tends to test.
func predefined(o Options) []string {
	macros := []string{"__clang__ 1", "__GNUC__ 4", "__LP64__ 1", "__SIZEOF_POINTER__ 8", "__SIZEOF_LONG__ 8"}
	if o.Language == ctype.OpenCL {
		macros = append(macros, "cl_khr_fp16 1", "cl_khr_fp64 1", "__IMAGE_SUPPORT__ 1", "__ENDIAN_LITTLE__ 1",
			"CL_VERSION_1_0 100", "CL_VERSION_1_1 110", "CL_VERSION_1_2 120", "CL_VERSION_2_0 200", "CL_VERSION_3_0 300")
	} else {
		macros = append(macros, "__cplusplus 201703L", "__linux__ 1", "__x86_64__ 1", "__HIP_PLATFORM_AMD__ 1",
			"__align__(n) __attribute__((aligned(n)))")
	}
	if o.Language == ctype.HIP {
		macros = append(macros, "__HIP__ 1", "__HIPCC__ 1", "__HIP_DEVICE_COMPILE__ 1")
	}
	if o.Language != ctype.Host {
		macros = append(macros, "__AMDGCN__ 1", "__AMDGPU__ 1", "__AMD__ 1",
			"__"+strings.ReplaceAll(o.GPU.Name, "-", "_")+"__ 1", "__GFX"+strconv.Itoa(o.GPU.Generation)+"__ 1")
	}
	return macros
}

// neverDefined knows the macros of other GPUs and other systems.
func neverDefined(name string) bool {
	switch name {
	case "_WIN32", "_WIN64", "_MSC_VER", "__APPLE__", "__NVCC__", "__HIP_PLATFORM_NVIDIA__", "__HIP_PLATFORM_NVCC__", "__cplusplus":
		return true
	}
	return strings.HasPrefix(name, "__gfx") || strings.HasPrefix(name, "__GFX")
}

// assumedWarning says that a declaration rests on conditionals which the text does not decide, or gives nil.
func assumedWarning(subject string, assumed []*preprocess.Assumption) *diag.Diagnostic {
	if len(assumed) == 0 {
		return nil
	}
	var names []string
	for _, each := range assumed {
		names = append(names, ctype.Abbreviate(each.Macro)+" (line "+strconv.Itoa(each.Line)+")")
	}
	shown, advice := "no header or -D flag sets it", "If not, #undef it at the top to say so."
	if assumed[0].InClass {
		shown, advice = "it declares no member", "If it only qualifies a function, define it as nothing: "+ctype.Abbreviate(assumed[0].Macro)+"="
	}
	advice = "If your build defines it, define it here too. " + advice
	if assumed[0].Taken != "" {
		shown, advice = assumed[0].Taken, assumed[0].Advice
	}
	return diag.Warnf("needs_definition", "%s depends on %s, which the text does not settle; shown as if %s", subject, strings.Join(names, ", "), shown).
		At(diag.Span{Line: assumed[0].Line}).Try("%s", advice)
}
