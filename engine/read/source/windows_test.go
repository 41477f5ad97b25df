package source_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/read/source"
	"kernmap/engine/read/source/ctype"
	"kernmap/internal/toolchain"
)

// windowsHeaders stand for Microsoft's, which are not on Linux. So the generator leaves HIP's types out too.
const windowsHeaders = `#define __global__ __attribute__((global))
#define __launch_bounds__(n)
typedef __INT8_TYPE__ int8_t; typedef __UINT16_TYPE__ uint16_t; typedef __UINT32_TYPE__ uint32_t; typedef __UINT64_TYPE__ uint64_t;
typedef __SIZE_TYPE__ size_t; typedef __PTRDIFF_TYPE__ ptrdiff_t; namespace std { typedef __INT32_TYPE__ int32_t; }
typedef struct __hip_texture* hipTextureObject_t;
`

const windowsTarget = "--target=x86_64-pc-windows-msvc -w "

func TestGeneratedWindowsSignaturesMatchClang(t *testing.T) {
	const kernels = 250
	g := newGenerator(engine.HIP, seeds(1)[0])
	g.windows = true
	g.WriteString("struct Opaque;\n")
	for range kernels {
		g.kernel()
	}
	flags := strings.Fields(windowsTarget + "-x hip --offload-arch=gfx942 --cuda-device-only -nogpulib -nogpuinc -mllvm -amdgpu-kernarg-preload-count=16")
	want := compile(t, windowsHeaders+g.String(), flags...)
	d := open(t, g.String(), engine.Options{Preload: new(16), HostABI: "windows"})
	if len(d.Entries) != kernels {
		t.Fatalf("read %d kernels of %d", len(d.Entries), kernels)
	}
	for i := range d.Entries {
		checkKernel(t, d, i, want)
	}
}

func TestGeneratedWindowsStructsMatchTheCompiler(t *testing.T) {
	g := newGenerator(engine.Host, seeds(1)[0]+200)
	g.windows = true
	for range 1500 {
		g.declaration()
	}
	g.line("struct E1 {}; struct alignas(4) E2 {}; struct AfterEmpty : E1 { char m4; }; struct EndsEmpty { int m1; E2 m2; };\n" +
		"struct Two : EndsEmpty, AfterEmpty { char m3; }; struct Tail { int m1; char m2; Tail(); }; struct InTail : Tail { char m3; };\n" +
		"struct Literals { char m1[~0UL >> 30], m2[~0ULL >> 62]; };")
	assertHostLayouts(t, g, source.Options{ABI: ctype.Windows})
	toolchain.Run(t, []byte(windowsHeaders+g.String()), "clang-22", strings.Fields(windowsTarget+"-x c++ -fno-access-control -fsyntax-only -")...)
}

// The offsets are clang's, for x86_64-pc-windows-msvc and for each -std.
func TestAHostOrAStandardThatMovesArgumentsIsNamed(t *testing.T) {
	const byVersion = "#if __cplusplus >= 202002L\ntypedef double T;\n#else\ntypedef int T;\n#endif\n__global__ void k(char c, T s) {}"
	const derived = "class A { double a; short b; }; class B : public A { short c; }; __global__ void k(B b, int n) {}"
	for _, c := range []struct {
		text    string
		options engine.Options
		want    string
	}{
		{"__global__ void k(long a, int b) {}", engine.Options{}, "Host assumed (linux): windows would give a 4 bytes."},
		{"__global__ void k(long a, int b) {}", engine.Options{HostABI: "linux"}, ""},
		{"__global__ void k(long* a, size_t n, int64_t m, long long l) {}", engine.Options{}, ""},
		{"struct S { long n; void* p; }; __global__ void k(S s) {}", engine.Options{}, "Host assumed (linux): windows would give s.n 4 bytes."},
		{"struct S { char a : 1; int b : 1; }; __global__ void k(S s) {}", engine.Options{}, "Host assumed (linux): windows would give s 8 bytes."},
		{"enum E { big = 1ll << 40 }; __global__ void k(E e) {}", engine.Options{}, ""},
		{"enum E { big = 1ll << 40 }; struct Args { E e; };", engine.Options{}, "Host assumed (linux): windows would give e 4 bytes."},
		{"struct S { char b[sizeof(wchar_t)]; }; __global__ void k(S s) {}", engine.Options{}, "Host assumed (linux): windows would give s 2 bytes."},
		{"#ifdef _WIN32\ntypedef __int64 T;\n#else\ntypedef long T;\n#endif\n__global__ void k(T n) {}", engine.Options{}, ""},
		{derived, engine.Options{}, "Host assumed (linux): windows would give b 24 bytes."},
		{"struct Args { int n; long m; };", engine.Options{}, "Host assumed (linux): windows would put m at 4."},
		{"kernel void k(long n) {}", engine.Options{}, ""},
		{byVersion, engine.Options{}, "Standard assumed (c++17): c++20 would put s at 8."},
		{byVersion, engine.Options{Std: "20"}, ""},
	} {
		d := open(t, c.text, c.options)
		short, options, _ := d.LayoutOnly(0)
		for _, each := range []*engine.Document{d, open(t, short, options)} {
			k, err := each.Kernel(0)
			if err != nil {
				t.Fatal(err)
			}
			got := ""
			for _, a := range k.Assumptions {
				if a.Option == "host-abi" || a.Option == "std" {
					got += a.Text
				}
			}
			if got != c.want {
				t.Errorf("%s\ngot  %s\nwant %s", each.Text, got, c.want)
			}
		}
	}
}

func hasArgumentDoubt(l *layout.Layout) bool {
	return slices.ContainsFunc(l.Doubts, func(d layout.Doubt) bool { return d.Topic == layout.TopicArguments })
}

func TestLayoutOnlyTextIsDoubtedUnderAnotherHost(t *testing.T) {
	short, options, _ := open(t, "struct S { char b[sizeof(long)]; }; __global__ void k(S s) {}", engine.Options{}).LayoutOnly(0)
	for host, want := range map[string]bool{"": false, "linux": false, "windows": true} {
		options.HostABI = host
		if hasArgumentDoubt(first(t, short, options)) != want {
			t.Errorf("under %q, a doubt is wanted: %t", host, want)
		}
	}
}

func TestOnlyClangsOwnGPUMacrosAreCertain(t *testing.T) {
	for macro, want := range map[string]bool{
		"__gfx9__": true, "__gfx94__": true, "__gfx103__": true, "__GFX90A__": true,
		"__gfx90a__": false, "__gfx942__": false, "__GFX11__": false, "__gfx11_generic__": false,
	} {
		text := fmt.Sprintf("#ifdef %s\ntypedef double T;\n#else\ntypedef int T;\n#endif\n__global__ void k(T t) {}", macro)
		if hasArgumentDoubt(first(t, text, engine.Options{})) != want {
			t.Errorf("for %s, a doubt is wanted: %t", macro, want)
		}
	}
}
