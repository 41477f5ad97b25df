package engine_test

import (
	"slices"
	"testing"

	"kernmap/engine"
)

func TestKernelsAreChosenByNameOrPattern(t *testing.T) {
	const text = `define amdgpu_kernel void @_Z4fillIfEvPT_(ptr %p)
define amdgpu_kernel void @_Z4fillIiEvPT_(ptr %p)
define amdgpu_kernel void @"a*"()
define amdgpu_kernel void @ab()`
	for pattern, want := range map[string][]int{
		"": {0, 1, 2, 3}, "fill": {0, 1}, "fill<int>": {1}, "*(float*)": {0}, "_Z4fillIfEvPT_": {0}, "a*": {2}, "a?": {2, 3}, "@ab": {3}, "fil": nil,
	} {
		d, err := engine.Open([]byte(text), engine.Options{Kernel: pattern})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := d.Select(); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q chooses %v (%v), want %v", pattern, got, err, want)
		}
	}
}

func TestKindIsRecognisedFromTheContent(t *testing.T) {
	for text, want := range map[string]engine.Kind{
		"; CHECK: - .value_kind: by_value\ndefine amdgpu_kernel void @k(i32 %a)": engine.IR,
		"- {.name: n, .size: 4, .offset: 0, .value_kind: by_value}":              engine.Assembly,
		"#define N 4\n__global__ void k(int n)":                                  engine.HIP,
		"// define it @here\n__kernel void k(int n) {}":                          engine.OpenCL,
		"struct args { int n; };":                                                engine.Host,
	} {
		if d, err := engine.Open([]byte(text), engine.Options{}); err != nil || d.Kind != want {
			t.Errorf("%q is not read as %s: %v", text, want, err)
		}
	}
}
