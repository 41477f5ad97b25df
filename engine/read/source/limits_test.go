package source_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// chain repeats a line, with its number and the one before.
func chain(count int, format string) string {
	var out strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&out, format+"\n", i, i-1)
	}
	return out.String()
}

func TestVastInputIsRefused(t *testing.T) {
	nest := func(open, inner, closer string) string {
		return strings.Repeat(open, 5000) + inner + strings.Repeat(closer, 5000)
	}
	for name, text := range map[string]string{
		"doubling macros":    "#define M0 x\n" + chain(40, "#define M%d M%d M%[2]d") + "M40\n" + saxpy,
		"doubling arguments": "#define D(x) x x\n" + strings.Repeat("D(", 40) + "x" + strings.Repeat(")", 40) + saxpy,
		"doubling pastes":    "#define P(x) x##x\n#define D(x) P(x)\n" + strings.Repeat("D(", 60) + "x" + strings.Repeat(")", 60) + saxpy,
		"nested macro calls": "#define F(x) x\n" + nest("F(", "x", ")") + saxpy,
		"doubling structs":   "struct S0 { long a, b; };\n" + chain(28, "struct S%d { S%d a, b; };") + "__global__ void k(S28 s);",
		"vast array":         "struct S { double a[1000000000]; }; __global__ void k(S s);",
		"overflowing array":  "struct S { char a[1ull << 40][1ull << 40]; }; __global__ void k(S s);",
		"vast segment":       "struct S { char a[3000000000]; }; __global__ void k(S a, S b);",
		"chain of structs":   "struct S0 { int a; };\n" + chain(5000, "struct S%d { S%d a; };") + "__global__ void k(S5000 s);",
		"nested structs":     "struct S { " + nest("struct { ", "int a;", "} a; ") + "}; __global__ void k(S s);",
		"nested namespaces":  nest("namespace n {", saxpy, "}"),
		"nested brackets":    "struct S { int a[" + nest("(", "1", ")") + "]; }; __global__ void k(S s);",
		"pointers":           "__global__ void k(int" + strings.Repeat("*", 5000) + " p);",
		"endless template":   "template <int N> struct S { S<N + 1> a; }; __global__ void k(S<0> s);",
		"branching template": "template <int N, int M> struct S { char a[sizeof(S<N + 1, 2 * M>)], b[sizeof(S<N + 1, 2 * M + 1>)]; };\n" +
			"template <int M> struct S<30, M> {}; __global__ void k(S<0, 1> s);",
		"long condition": saxpy + "\n#if " + strings.Repeat("1+", 1<<20) + "1\n#endif",
		"members":        "struct S { int " + strings.Repeat("a, ", 1<<18) + "z; }; __global__ void k(S s);",
		"launches":       "template <int N> __global__ void k(); void f() {" + chain(40000, "k<%[1]d><<<1, 1>>>();") + "}",
		"kernels":        chain(40000, "__global__ void k%[1]d();"),
		"parameters":     "__global__ void k(" + strings.Repeat("int, ", 5000) + "int);",
	} {
		t.Run(name, func(t *testing.T) {
			if got := refusal(text, engine.Options{}); got.Code != diag.TooLarge {
				t.Errorf("got %s: %.200v", got.Code, got)
			}
		})
	}
}

func TestVastTypesStaySmall(t *testing.T) {
	const takes = "__global__ void k(S28 s);"
	for text, size := range map[string]int{
		"struct S28 { int a[1000000000]; };" + takes:                                                                                4000000000,
		"struct S0 { char c; };\n" + chain(28, "struct S%d { S%d a, b; };") + takes:                                                 1 << 28,
		"struct S0 {};\n" + chain(28, "struct S%d { S%d a, b; };") + takes:                                                          1 << 28,
		"union S0 { int i; };\n" + chain(28, "union S%d { S%d a, b; };") + takes:                                                    4,
		"template <class A, class B> struct P { A a; B b; }; using S0 = char;\n" + chain(28, "using S%d = P<S%d, S%[2]d>;") + takes: 1 << 28,
		"#define S28 S28\n#define A B\n#define B A\nstruct S28 { int A; };" + takes:                                                 4,
	} {
		f := first(t, text, engine.Options{}).Fields[0]
		if f.Size != size || len(f.Members) > layout.MaxMembers+2 {
			t.Errorf("got %d bytes in %d members, want %d, for\n%s", f.Size, len(f.Members), size, text)
		}
	}
}

func TestMembersAreBoundedForTheWholeKernel(t *testing.T) {
	const vast = "struct E { char c; }; struct S { E e[256]; };"
	for _, text := range []string{vast + "__global__ void k(" + strings.Repeat("S, ", 4000) + "S);", vast + "struct H {" + chain(4000, "S m%[1]d;") + "};"} {
		members := 0
		for _, f := range first(t, text, engine.Options{}).Fields {
			members += len(f.Members)
		}
		if members > 20000 {
			t.Errorf("%d members are open", members)
		}
	}
}

func FuzzRead(f *testing.F) {
	kinds := []engine.Kind{engine.HIP, engine.OpenCL, engine.Host}
	for _, declaration := range strings.SplitAfter(constructs+hipBodies, "{}\n") {
		f.Add(declaration, uint8(0), "N=4 T=float", "float, 2")
	}
	f.Add(openCLBodies, uint8(1), "", "")
	for seed := range uint8(12) {
		g := generateRecords(kinds[seed%3], uint64(seed), 2)
		if g.kind != engine.Host {
			g.kernel()
		}
		f.Add(g.String(), seed, "", "")
	}
	f.Fuzz(func(t *testing.T, text string, kind uint8, define, template string) {
		d, err := engine.Open([]byte(text), engine.Options{Kind: kinds[kind%3], Define: define, Template: template})
		for i := 0; err == nil && i < min(len(d.Entries), 3); i++ {
			if l, err := d.Layout(i); err == nil {
				checkTiling(t, l)
				if _, _, err := d.LayoutOnly(i); err != nil {
					t.Error(err)
				}
			}
		}
	})
}

func checkTiling(t *testing.T, l *layout.Layout) {
	end := 0
	for _, f := range l.Fields {
		if f.Offset != end || f.Size < 0 {
			t.Fatalf("%s is at %d+%d, after %d", f.ID, f.Offset, f.Size, end)
		}
		end = f.End()
	}
	if end != l.Segment.Size {
		t.Fatalf("the fields end at %d of %d", end, l.Segment.Size)
	}
}

func BenchmarkSaxpy(b *testing.B) {
	benchmarkLayouts(b, saxpy+" { y[blockIdx.x * blockDim.x + threadIdx.x] *= a; }")
}

// Each shape comes in two sizes, to show that time is linear.
func BenchmarkSource(b *testing.B) {
	for _, n := range []int{400, 4000} {
		g := newGenerator(engine.HIP, 1)
		for range n {
			g.kernel()
		}
		for _, shape := range []struct{ name, text string }{
			{"kernels", g.String()},
			{"body", saxpy + "{" + strings.Repeat("y[threadIdx.x + 1] += a * x[blockIdx.x]; // step\n", 10*n) + "}"},
			{"calls", chain(n, "__device__ int f%d() { return f%d() + blockDim.x; }\n__global__ void k%[1]d(int* p) { *p = f%[1]d(); }")},
			{"macros", chain(n, "#ifndef M%d\n#define M%[1]d(x) (x + %d)\n#endif\nstruct S%[1]d { int a[M%[1]d(1)]; };\n__global__ void k%[1]d(S%[1]d s);")},
			{"typedefs", "#ifdef X\n#endif\ntypedef int T0;\n" + chain(n, "typedef T%[2]d T%[1]d;\n__global__ void k%[1]d(T%[1]d t);")},
			{"parameters", "__global__ void k(" + chain(n, "float4 p%[1]d,") + "int n);"},
			{"one line", strings.ReplaceAll(chain(n, "__global__ void k%[1]d(int é);"), "\n", " ")},
		} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) { benchmarkLayouts(b, shape.text) })
		}
	}
}

func benchmarkLayouts(b *testing.B, text string) {
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		d := open(b, text, engine.Options{})
		for i := range d.Entries {
			if _, err := d.Layout(i); err != nil {
				b.Fatal(err)
			}
		}
	}
}
