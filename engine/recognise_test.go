package engine_test

import (
	"errors"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/diag"
)

func TestKindComesFromTheCode(t *testing.T) {
	const (
		hip    = "__global__ void real(char c, long n) {}\n"
		openCL = "__kernel void real(__global float* out, float3 v) {}\n"
		host   = "struct real { int a; };\n"
		ir     = "define amdgpu_kernel void @quoted(i32 %n) {\n  ret void\n}\n"
		patch  = "--- a/k.hip\n+++ b/k.hip\n@@ -1 +1 @@\n-__global__ void quoted(short n) {}\n+__global__ void quoted(int n) {}\n"
	)
	kinds := map[string]engine.Kind{
		"#ifdef __HIPCC__\n#define __kernel __global__\n#define __global\n#endif\n" + openCL: engine.OpenCL,
		"#ifndef __OPENCL_VERSION__\n#define __kernel __global__\n#endif\n" + openCL:         engine.OpenCL,
		"#define __kernel __global__\n#define __global\n" + openCL:                           engine.HIP,
		"#ifdef __OPENCL_VERSION__\n#define __global__ __kernel\n#endif\n" + hip:             engine.HIP,
		"#define UNUSED __global__\n" + openCL:                                               engine.OpenCL,
		"// __attribute__((global))\n" + openCL:                                              engine.OpenCL,
		"#if 0\n" + hip + "#endif\n" + openCL:                                                engine.OpenCL,
		"#if 0\n" + hip + "#endif\n" + host:                                                  engine.Host,
		host + "#ifdef __gfx942__\n" + hip + "#endif\n":                                      engine.HIP,
		host + "KERNEL_API void launch(real* r);\nEXPORT void run(real* r);\n":               engine.Host,
		"Arg a = {\n.value_kind = 1 };\n" + hip:                                              engine.HIP,
		"; from src/*.hip: " + hip + strings.Replace(ir, "quoted", "real", 1):                engine.IR,
		"Fix src/*.hip\n" + strings.ReplaceAll(patch, "quoted", "real") + " /* done */\n":    engine.HIP,
		"const char* text = R\"(\n" + strings.Replace(ir, "quoted", "real", 1) + ")\";\n":    engine.IR,
	}
	for _, quoted := range []string{ir, patch, ".amdhsa_kernel quoted\n.end_amdhsa_kernel\n", "```\n" + ir + "```\n", "> " + strings.ReplaceAll(patch, "\n", "\n> ") + "\n"} {
		for _, quote := range [][2]string{
			{"/* as in:\n", "*/\n"}, {"auto text = R\"x(\n", ")x\";\n"}, {"#if 0\n", "#endif\n"}, {"#if 1\n#else\n", "#endif\n"},
		} {
			block := quote[0] + quoted + quote[1]
			kinds[block+hip], kinds[hip+block], kinds[block+openCL], kinds[block+host] = engine.HIP, engine.HIP, engine.OpenCL, engine.Host
		}
	}
	for text, want := range kinds {
		d, err := engine.Open([]byte(text), engine.Options{})
		if err != nil {
			t.Errorf("%v, for\n%s", err, text)
		} else if d.Kind != want || !strings.Contains(d.Entries[0].Name, "real") {
			t.Errorf("got %s of %s, want %s, for\n%s", d.Entries[0].Name, d.Kind, want, text)
		}
	}
}

func TestAKernelWithoutItsKeywordIsNoHostStruct(t *testing.T) {
	for _, kernel := range []string{
		"__global void k(P p) {}", "_global_ void k(P p);", "__gobal__ void k(P p) {}", "void __GLOBAL__ k(P p) {}", "global void k(P p) {}",
		"__kernal void k(P p) {}", "__kernel__ void k(P p) {}", "GPU_KERNEL void k(P p) {}", "void k(P p) { p.a = threadIdx.x; }",
		"ENTRY void __launch_bounds__(64) k(P p) {}",
	} {
		_, err := engine.Open([]byte("struct P { int a; };\n"+kernel), engine.Options{})
		var refusal *diag.Diagnostic
		if !errors.As(err, &refusal) || refusal.Code != "no_kernel" || refusal.Line != 2 {
			t.Errorf("got %v, for %s", err, kernel)
		}
	}
	d, err := engine.Open([]byte("struct P { int a; }; ENTRY void k(P p) {}"), engine.Options{Define: "ENTRY=__global__"})
	if err != nil || d.Kind != engine.HIP {
		t.Errorf("a keyword that is defined as an option is not read: %v", err)
	}
}
