package source_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
)

// withSecrets adds to generated source what bears on no layout. Each addition holds the secret.
func withSecrets(text string, kind engine.Kind, secret int) string {
	text = strings.ReplaceAll(text, ";\n", fmt.Sprintf("; // secret %d\n", secret))
	text = strings.ReplaceAll(text, "b };", fmt.Sprintf("b, secret%d_@ = 1 };", secret))
	text = strings.ReplaceAll(text, ") {}\n", fmt.Sprintf(") { int secret = SECRET + %d; }\n", secret))
	text = strings.ReplaceAll(text, "[SMALL]", fmt.Sprintf("[SMALL + 0 * %d]", secret))
	if kind != engine.OpenCL {
		text = strings.ReplaceAll(text, "char flag;", fmt.Sprintf("char flag = %d; static constexpr T secret[1] = {%[1]d}; T get() { return %[1]d; }", secret))
		text = regexp.MustCompile(`(constexpr int \w+ = \d+);`).ReplaceAllString(text, fmt.Sprintf("$1, secret%d_@ = %[1]d;", secret))
	}
	count := 0
	return fmt.Sprintf("#define SECRET %d\n", secret) + regexp.MustCompile("@").ReplaceAllStringFunc(text, func(string) string {
		count++
		return fmt.Sprint(count)
	})
}

func layoutOnlyOf(t *testing.T, text string) string {
	t.Helper()
	return checkExcerpt(t, open(t, text, engine.Options{}), 0)
}

// Sources that differ only in what the map does not show give the same text, and that gives the author's map.
func TestLayoutOnlyTextDependsOnNoSecret(t *testing.T) {
	for _, kind := range []engine.Kind{engine.HIP, engine.OpenCL, engine.Host} {
		for _, seed := range seeds(150) {
			g := generateRecords(kind, seed, 6)
			if kind == engine.Host {
				g.record("Last")
			} else {
				g.kernel()
			}
			one := layoutOnlyOf(t, withSecrets(g.String(), kind, 31337))
			other := layoutOnlyOf(t, withSecrets(g.String(), kind, 42424))
			if one != other || strings.Contains(strings.ToLower(one), "secret3") || strings.Contains(one, "31337") {
				t.Fatalf("%s, seed %d:\n%s\nand\n%s", kind, seed, one, other)
			}
		}
	}
}

func TestLayoutOnlyHoldsNoNameThatTheMapDoesNotShow(t *testing.T) {
	for _, text := range []string{
		"constexpr int N = 4, secret = 4242; enum { M = 8, secretKey = 4242 }; struct P { float w[N]; int t[M]; }; __global__ void k(P p) {}",
		"template <class T, int K = 4242> struct Secret { T gain = 0.4242f; }; struct P { Secret<float> in; int n; }; __global__ void k(P p) {}",
		"struct SecretBase { int a; }; struct P : SecretBase { int b; }; __global__ void k(P p) {}",
		"struct P { int secret[4242]; }; __global__ void k(P* p, const P& q) {}",
		"typedef struct Secret { int a, b; } P; typedef Secret* Handle; extern \"C\" __global__ void k(P p, Handle h) {}",
		"enum class Mode : short { secret = 4242 }; __global__ void k(Mode m = Mode::secret) {}",
		"typedef int secret_t; typedef secret_t Row[2]; struct P { Row r; }; __global__ void __launch_bounds__(4242) k(P p) {}",
		"struct P { char c; int secret[4242]; }; kernel void k(local struct P* p, global struct P* q) {}",
	} {
		if short := layoutOnlyOf(t, text); strings.Contains(strings.ToLower(short), "secret") || strings.Contains(short, "4242") {
			t.Errorf("%s\ngives\n%s", text, short)
		}
	}
}

func TestLayoutOnlyShowsTheAuthorsMap(t *testing.T) {
	for _, text := range []string{
		"__global__ void k(int used, int unused, float* out) { out[blockDim.y] = used; }",
		"__global__ void k(int n, float*)",
		"__global__ void k(int n, int m) {\n  if (n < threadIdx.z) {",
		"#ifdef WIDE\ntypedef long T;\n#else\ntypedef int T;\n#endif\n__global__ void k(T n) {}",
		"namespace a { template <class T> __global__ void k(T* p, Unknown<T>* q, void (*f)(int), int (*rows)[3]) { extern __shared__ int s[]; } }",
		"namespace a { struct float3 { double x, y, z; }; typedef int T; } typedef long T; __global__ void k(a::float3 own, float3 hip, a::T i, T l) {}",
		"struct größe { int a, b; }; __global__ void k(größe maß, struct { int x, y; } anonymous, std::array<float4, 2> v, std::byte b) {}",
		"typedef global const float* In; kernel __attribute__((reqd_work_group_size(8, 8, 1))) void k(In in, global Unknown* u) { get_local_size(1); }\n" +
			"kernel void other() { printf(\"\"); }",
		"struct { int a; char pad[4]; union { int i; float f; }; int x : 3, y : 2; } args;",
	} {
		layoutOnlyOf(t, text)
	}
}

// The sizes are those of ROCm 6's hip_bf16.h and hip_fp8.h, which are newer than the headers that the generated tests use.
func TestNewerHIPTypes(t *testing.T) {
	l := first(t, "__global__ void k(__hip_fp8_e4m3_fnuz a, __hip_bfloat162 b, __hip_fp8_e5m2 c, __hip_fp8x2_e4m3 d, __nv_fp8_e4m3 e, "+
		"__hip_fp8x4_e5m2_fnuz f, __hip_bfloat16_raw g, __hip_bfloat162_raw h, __hip_fp8x2_storage_t i)", engine.Options{})
	var got []string
	for _, f := range l.OfKind(layout.Explicit) {
		got = append(got, fmt.Sprintf("%d+%d %t", f.Offset, f.Size, f.ByRef))
	}
	const want = "0+1 false, 4+4 true, 8+1 false, 10+2 false, 12+1 false, 16+4 false, 20+2 false, 24+4 true, 28+2 false"
	if strings.Join(got, ", ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, ", "), want)
	}
}
