package source_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

const saxpy = "__global__ void saxpy(float a, const float* x, float* y, int n)"

func arguments(l *layout.Layout) string {
	var spelled []string
	for _, f := range l.OfKind(layout.Explicit) {
		spelled = append(spelled, fmt.Sprintf("%s@%d+%d", f.Label, f.Offset, f.Size))
	}
	return strings.Join(spelled, " ")
}

func first(t *testing.T, text string, options engine.Options) *layout.Layout {
	t.Helper()
	d := open(t, text, options)
	l, err := d.Layout(0)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	checkExcerpt(t, d, 0)
	return l
}

func TestSaxpyAsPeoplePasteIt(t *testing.T) {
	for _, text := range []string{
		saxpy, saxpy + ";", saxpy + " {", saxpy + " { y[0] = a * x[n]; }",
		"Here's my kernel (it doesn't work:\n" + saxpy + "\nWhy is n wrong?",
		"```cpp\n#include <hip/hip_runtime.h>\n" + saxpy + " {}\n```",
		"#define __global__ __attribute__((global))\n" + saxpy,
		"I'm using ROCm in a namespace with this struct:\nstruct F { float f; };\n" + strings.Replace(`extern "C" `+saxpy, "float", "F", 1),
		"int main() { if (a) {\n" + saxpy + " {}",
		"void __global__ saxpy(float a, float const *__restrict__ x, // in\n float *y /* out */, int n = 4) {}",
		"__global__ void __launch_bounds__(THREADS, 2) saxpy(float a, const float x[], float y[N], const int n);",
		"__global__ BOUNDS(256) void saxpy(float a, const float* x, float* y, int n);",
		"#define KERNEL(name, T) __global__ void name(T a, const T* x, T* y, int n)\nKERNEL(saxpy, float) {}",
		saxpy + ";\nint main() { saxpy<<<1, 2>>>(1, 0, 0, 4); }\n" + saxpy + " {}",
		"@@ -10,3 +10,3 @@\n }\n-__global__ void saxpy(double a) {\n+" + saxpy + " {\n   int i;\n@@ -40,2 +40,2 @@\n   i++;\n }\n",
	} {
		d := open(t, text, engine.Options{})
		l := first(t, text, engine.Options{})
		if got := arguments(l); got != "a@0+4 x@8+8 y@16+8 n@24+4" || l.Name != "_Z5saxpyfPKfPfi" && l.Name != "saxpy" || len(d.Entries) != 1 {
			t.Errorf("%s: %s, of %d, in\n%s", l.Name, got, len(d.Entries), text)
		}
		for _, topic := range []layout.Topic{layout.TopicHidden, layout.TopicRegisters} {
			if doubt, _ := l.Doubt(topic); doubt.Certainty != layout.Estimated {
				t.Errorf("%s is not marked as estimated in\n%s", topic, text)
			}
		}
	}
}

const constructs = `
struct Wide { char c; __int128 i; };
struct __attribute__((packed)) OneLong { long l; };
__global__ void wide(char a, __int128 b, Wide c, char d, OneLong e) {}
struct Empty {}; struct AfterEmpty : Empty { int i; }; struct HoldsEmpty { Empty e; int i; };
struct Flexible { int n; int rest[]; }; struct ZeroFirst { int none[0]; long l; }; struct Flag { bool b; };
__global__ void odd(Flag a, Empty b, AfterEmpty c, HoldsEmpty d, Flexible e, ZeroFirst f) {}
class Tail { int i; char c; public: Tail& operator=(const Tail&); }; struct Reuses : Tail { char d; };
struct Plain { int i; char c; }; struct Appends : Plain { char d; }; struct Initial { int i = 1; char c{2}; }; struct Two : Initial, Flag { char d; };
__global__ void bases(Reuses a, Appends b, Two c) {}
namespace outer { namespace inner { struct S { using index = short; enum { N = 3 }; index at[N]; }; } using inner::S; namespace alias = inner; }
using namespace outer;
__global__ void scopes(S::index a, alias::S b, outer::inner::S* c) {}
namespace { __global__ void unnamed(Plain p) {} }
struct Holder { static __global__ void member(Plain p, Holder* h) {} static constexpr auto n = sizeof(Plain) / 2; char c[n]; };
namespace declared { __global__ void later(Holder); }
__global__ void declared::later(Holder h) {}
static const int Rows = 2; unsigned char const Columns = 200; size_t const Planes{Rows * 2};
struct Grid { char cells[Planes][Rows][Columns / 50]; }; enum Side { left }; using Named = enum Side;
__global__ void constants(Grid g, Named n) {}
struct Forward; typedef Forward Early; struct Forward { Early* next; int i; };
__global__ void forward(Early e) {}
enum class Mode : char { fast, exact };
template <class T, Mode M, bool B = true, unsigned long N = 2> __global__ void many(T a, T* b) {}
template __global__ void many<float2, Mode::exact>(float2, float2*);
template __global__ void many<Plain, Mode::fast, false, 7>(Plain, Plain*);
template <class T> __global__ void deduced(const T* in, T by) {}
template __global__ void deduced(const double*, double);
template <> __global__ void deduced<char>(const char* text, char c) {}
template <class> struct Late; template <> struct Late<int>; template <> struct Late<int> { int a, b; };
__global__ void late(Late<int> l) {}
template <bool Big> struct Traits { using index = typename std::conditional<Big, long, short>::type; };
__global__ void traits(Traits<true>::index a, Traits<(1 > 2)>::index b) {}
#define PACKED(declaration) _Pragma("pack(push, 1)") declaration; _Pragma("pack(pop)")
#define FIELDS(T, ...) T __VA_ARGS__;
PACKED(struct Tight { char c; FIELDS(int, x, y) })
struct [[gnu::aligned(32)]] Loose { char c; [[gnu::packed]] int i; alignas(double) char d; };
struct __align__(16) Cuda { float x, y; };
__global__ void attributes(char c, Tight a, Loose b, Cuda d) {}
namespace far { using word = long; template <class T> struct Box { T v; }; } template <> struct far::Box<int> { word a, b; };
template <class T> struct Above { T t; using Index = short; }; using Index = long; template <class T> struct Below : Above<T> { Index i; };
struct Lowest : Below<char> { Index j; }; struct Compared { bool a = Rows < 2, b{Rows > 1}, c; char d; };
__global__ void hidden(far::Box<int> a, Below<char> b, Lowest c, Compared d) {}
namespace versioned::inline v2 { struct Flag { long a, b; }; } namespace versioned { __global__ void inlined(char c, Flag f) {} }
#define WORD int
#pragma push_macro("WORD")
#undef WORD
#define WORD long
#pragma pop_macro("WORD")
__attribute__((global)) auto restored(char c, WORD w) -> void {}
const wchar_t* text = LR"(" __global__ void quoted(int) {} ")";
extern "C" __global__ void standard(std::complex<float> a, char b, std::pair<char, double> c, std::complex<double> d) {}
extern "C" { static __global__ void internal(char c) {} }
namespace far { template <class T, int N = 2> __global__ void launched(char c, T t) {} }
int main() {
  for (int launched = 0; launched < 4; launched++) far::launched<double><<<1, 64>>>(0, {});
  hipLaunchKernelGGL((far::launched<Plain, Rows + 1>), 1, 64, 0, 0, 0, Plain{});
  hipLaunchKernelGGL(HIP_KERNEL_NAME(far::launched<WORD, 5>), 1, 64, 0, 0, 0, 0);
  far::launched<double, 2><<<1, 64>>>(0, {});
}
`

func TestConstructsMatchClang(t *testing.T) {
	want := compile(t, hipHeaders+"#include <complex>\n#include <utility>\n"+constructs, append(clangFlags(engine.HIP), "-mllvm", "-amdgpu-kernarg-preload-count=16")...)
	d := open(t, constructs, engine.Options{Preload: new(16)})
	if len(d.Entries) != len(want) {
		t.Errorf("read %d kernels, and clang compiled %d", len(d.Entries), len(want))
	}
	for i := range d.Entries {
		checkKernel(t, d, i, want)
	}
}

func TestOptionsCompleteTheSource(t *testing.T) {
	const template = "template <typename T, int N> struct V { T v[N]; };\ntemplate <typename T, int N> __global__ void k(char c, V<T, N> v);"
	for _, c := range []struct{ text, define, template, want string }{
		{"__global__ void k(char c, T t);", "T=unsigned long", "", "c@0+1 t@8+8"},
		{"struct S { T t[N]; };\n#ifdef WIDE\n__global__ void k(S s);\n#endif", "-DT=short, N=2*3 WIDE", "", "s@0+12"},
		{"struct S { T t[N]; }; __global__ void k(S s);", `T="long long"; N = 2`, "", "s@0+16"},
		{"__global__ void k(float* RESTRICT p);", "RESTRICT=", "", "p@0+8"},
		{template, "", "double, 3", "c@0+1 v@8+24"},
		{"#define REAL double\n" + template, "COUNT=3", "REAL, COUNT", "c@0+1 v@8+24"},
		{"template <class T> __global__ std::enable_if_t<(sizeof(T) > 1)> k(char c, T t) {}", "", "long", "c@0+1 t@8+8"},
		{"template <class T> __global__ typename std::enable_if<true>::type k(char c, T t) {}", "", "long", "c@0+1 t@8+8"},
		{"template <class T> requires std::integral<T> && (sizeof(T) > 1) __global__ void k(char c, T t) {}", "", "long", "c@0+1 t@8+8"},
		{template, "", "<float2, 1 + 1>", "c@0+1 v@8+16"},
		{template + "template __global__ void k<int, 1>(char, V<int, 1>);", "", "short, 5", "c@0+1 v@2+10"},
		{"template <class T, int N> __global__ void k(T* p, typename T::x* q, int n);", "", "", "p@0+8 q@8+8 n@16+4"},
		{"template <class... T> __global__ void k(T... all) {}\ntemplate __global__ void k<char, long>(char, long);", "", "", "arg0@0+1 arg1@8+8"},
		{"__global__ void k(std::array<short, 3> a, at::Tensor<4>* unknown, struct U& r, void (*f)(int, int));", "", "", "a@0+6 unknown@8+8 r@16+8 f@24+8"},
	} {
		if got := arguments(first(t, c.text, engine.Options{Define: c.define, Template: c.template})); got != c.want {
			t.Errorf("got %s, want %s, in\n%s", got, c.want, c.text)
		}
	}
}

func refusal(text string, options engine.Options) *diag.Diagnostic {
	_, err := engine.Explain([]byte(text), options)
	if err == nil {
		return &diag.Diagnostic{Message: "accepted"}
	}
	return diag.From(err)
}

func TestNoSizeIsGuessed(t *testing.T) {
	const takesS = "\n__global__ void k(S s);"
	for _, c := range []struct {
		text  string
		code  diag.Code
		names string
		line  int
	}{
		{takesS, "needs_definition", "S is not defined", 2},
		{"struct S;" + takesS, "needs_definition", "struct S", 1},
		{"struct S { S again; };" + takesS, "needs_definition", "struct S", 1},
		{"struct S {\n at::Half h; };" + takesS, "needs_definition", "at::Half", 2},
		{"struct S { int a[N]; };" + takesS, "needs_definition", "N is not", 1},
		{"struct S { int a[size(4)]; };" + takesS, "unsupported", "calling size", 1},
		{"enum S { a = LARGE };" + takesS, "needs_definition", "LARGE", 1},
		{"struct S : Base { int a; };" + takesS, "needs_definition", "Base", 1},
		{"struct ALIGN(16) S { int a; };" + takesS, "needs_definition", "ALIGN", 1},
		{"struct PACKED S { char c; int a; };" + takesS, "needs_definition", "PACKED", 1},
		{"struct S { char c; int a; } PACKED;" + takesS, "needs_definition", "PACKED", 1},
		{"struct S { char c; int a; } __packed;" + takesS, "needs_definition", "__packed", 1},
		{"typedef struct { char c; int a; } PACKED S;" + takesS, "needs_definition", "PACKED", 1},
		{"typedef struct { int a; } S ALIGN(16);" + takesS, "needs_definition", "ALIGN", 1},
		{"PACK_BEGIN\nstruct S { char c; int a; };" + takesS, "needs_definition", "PACK_BEGIN", 1},
		{"struct S { char c; int a ALIGN(16); };" + takesS, "needs_definition", "ALIGN", 1},
		{"struct S { char c; ALIGN(16) int a; };" + takesS, "needs_definition", "ALIGN", 1},
		{"struct S { char c; ALIGNED int a; };" + takesS, "needs_definition", "ALIGNED", 1},
		{"struct S { COMMON_FIELDS; int a; };" + takesS, "needs_definition", "COMMON_FIELDS", 1},
		{"struct S { FIELD(int, a); };" + takesS, "needs_definition", "FIELD", 1},
		{"struct S { alignas(WIDTH) int a; };" + takesS, "needs_definition", "WIDTH", 1},
		{"#pragma pack(push, PACKING)\nstruct S { char c; int a; };" + takesS, "needs_definition", "#pragma pack", 2},
		{"struct S { int a;\n#include \"more.h\"\n};" + takesS, "needs_definition", "#include", 2},
		{"#pragma clang attribute push (__attribute__((ms_struct)), apply_to = record)\nstruct S { char a : 1; int b : 1; };" + takesS, "needs_definition", "ms_struct", 2},
		{"#pragma ms_struct on\nstruct S { char a : 1; int b : 1; };" + takesS, "needs_definition", "ms_struct", 2},
		{"#pragma options align=packed\nstruct S { char a; int b; };" + takesS, "needs_definition", "options", 2},
		{"struct S { COMMON_FIELDS\nprivate: int a; };" + takesS, "needs_definition", "COMMON_FIELDS", 1},
		{"struct S {}; __global__ void k(EXTRA S* s);", "needs_definition", "EXTRA", 1},
		{"using I = int; struct D : Base { using J = I; }; using S = D::J;" + takesS, "needs_definition", "Base", 1},
		{"template <class T> struct P {}; template <class T> requires Big<T> struct P<T> {}; using S = P<int>;" + takesS, "unsupported", "specialisation", 1},
		{"template <class T> struct P {}; template <Big T> struct P<T> {}; using S = P<int>;" + takesS, "unsupported", "specialisation", 1},
		{"using T = int; template <class U> __global__ void k(U u);\ntemplate <class T> void f() { k<T><<<1, 1>>>(0); }", "needs_template", "depends on U", 1},
		{"using T = int; template <class U> __global__ void k(U u);\nvoid f() { typedef long T; k<T><<<1, 1>>>(0); }", "needs_template", "depends on U", 1},
		{"struct S { virtual void f(); };" + takesS, "unsupported", "virtual", 1},
		{"struct E {}; struct S { [[no_unique_address]] E e; int a; };" + takesS, "unsupported", "no_unique_address", 1},
		{"struct E {}; struct S : E { E e; int a; };" + takesS, "unsupported", "empty base", 1},
		{"struct A {}; struct S { int A::*p; };" + takesS, "unsupported", "pointer to a member", 1},
		{"struct A {}; struct S { void (A::*p)(); };" + takesS, "unsupported", "in brackets", 1},
		{"struct S { const vector(3) v; };" + takesS, "needs_definition", "vector", 1},
		{"struct S { int a align(16); };" + takesS, "needs_definition", "align", 1},
		{"using S = _BitInt(24);" + takesS, "unsupported", "_BitInt", 1},
		{"template <class T> struct P { int a; }; template <class T> struct P<T*> {}; using S = P<int*>;" + takesS, "unsupported", "specialisation", 1},
		{"struct S { int a;\n ...\n int z; };" + takesS, "cut_short", "left out", 2},
		{"struct S { int a; ... };" + takesS, "cut_short", "left out", 1},
		{"__global__ void k(int a,\n ...\n int z) {}", "cut_short", "left out", 2},
		{"__global__ void k(int a, float", "cut_short", "ends", 1},
		{"__global__ void k(int a\n float b)", "syntax", `"float"`, 2},
		{"__global__ void k(float* RESTRICT p)", "needs_definition", "RESTRICT", 1},
		{"__global__ void k(COMMON_ARGS, int n)", "needs_definition", "COMMON_ARGS", 1},
		{"__global__ void NAME(gemm)(int n)", "needs_definition", "NAME", 1},
		{"template <class T>\n__global__ void k(T t);", "needs_template", "depends on T", 1},
		{"#ifdef FAST\n__global__ void k(int a);\n#endif", "needs_definition", "FAST", 1},
		{"/* unclosed\n*\n__global__ void k(int a);", "open_comment", "comment", 1},
		{"const char* code = R\"(\n__global__ void k(int a);\n)\";", "no_kernel", "strings", 0},
		{"kernel void k(float* p);", "address_space", "global", 1},
		{"kernel void k(GLOBAL float* p);", "needs_definition", "GLOBAL", 1},
		{"typedef struct { int* p; } S; kernel void k(S s);", "unsupported", "address space", 1},
	} {
		if got := refusal(c.text, engine.Options{}); got.Code != c.code || !strings.Contains(got.Message, c.names) || got.Line != c.line {
			t.Errorf("got %s: %v\nwant %s on line %d, naming %s, for\n%s", got.Code, got, c.code, c.line, c.names, c.text)
		}
	}
}

func TestLaunchesThatAreNotReadAreSaid(t *testing.T) {
	const known = "template <class T> __global__ void k(T t);\nvoid f() { k<float><<<1, 1>>>(0);\n"
	for launch, said := range map[string]bool{
		"k<<<1, 1>>>(0.5);": true, "k<Unknown><<<1, 1>>>({});": true, "using T = long; k<T><<<1, 1>>>(0);": true,
		"k<float><<<2, 2>>>(0);": false, "for (int k = 0; k < 4; k++) {}": false,
	} {
		d := open(t, known+launch+"}", engine.Options{})
		if len(d.Entries) != 1 || (len(d.Notes) == 1 && d.Notes[0].Line == 3) != said {
			t.Errorf("%s: %v, %v", launch, d.Entries, d.Notes)
		}
	}
}

func TestPreloadStopsAreWordedForSource(t *testing.T) {
	for count, want := range map[int]string{0: "the preload count is 0", 2: "count of 2 is spent before y"} {
		if got := first(t, saxpy, engine.Options{Preload: &count}).Preload.Stop.Text; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOneFaultHidesNoOtherKernel(t *testing.T) {
	report, err := engine.Explain([]byte("__global__ void a(Unknown u) {}\n__global__ void b(int x y) {\n"+saxpy), engine.Options{})
	if err != nil || len(report.Kernels) != 1 || len(report.Refused) != 2 {
		t.Fatalf("got %+v, %v", report, err)
	}
}

func TestUndecidedConditionalsAreSaid(t *testing.T) {
	const takesS = "\n__global__ void k(S s);"
	for text, said := range map[string]bool{
		"__global__ void k(int a\n#ifdef X\n, int b\n#endif\n);":                                                                              true,
		"struct S { int a;\n#if X > 1\nint b;\n#endif\n};" + takesS:                                                                           true,
		"struct S { int a; void f() {}\n#if X\nint b;\n#endif\nvoid g(); };" + takesS:                                                         true,
		"#ifdef X\ntypedef long S;\n#else\ntypedef int S;\n#endif" + takesS:                                                                   true,
		"#ifndef X\n#define X 4\n#endif\nstruct S { int a[X]; };" + takesS:                                                                    true,
		"#define S int\n#ifdef X\n#undef S\n#define S long\n#endif" + takesS:                                                                  true,
		"#ifdef X\n#define Y 1\n#else\n#define Y 0\n#endif\n#if Y\n#else\n#define S int\n#endif" + takesS:                                     true,
		"#ifdef X\n#pragma pack(1)\n#endif\nstruct S { char c; int a; };" + takesS:                                                            true,
		"struct S { char c; int a; }\n#ifdef X\n__attribute__((packed))\n#endif\n;" + takesS:                                                  true,
		"#ifdef X\n__global__ void k(long a) {}\n#else\n__global__ void k(int a) {}\n#endif":                                                  true,
		"#ifdef X\n__global__ void k(long a,\n#else\n__global__ void k(int a,\n#endif\nint b) {}":                                             true,
		"#ifdef X\n#define float double\n#endif\n__global__ void k(float a);":                                                                 true,
		"struct S { int a;\nX\n__device__ int f() { return a; } };" + takesS:                                                                  true,
		"struct S { int a; X S() {} };" + takesS:                                                                                              true,
		"#ifdef X\n#define T long\n#else\n#define T int\n#endif\ntemplate <class U> __global__ void k(U u);\nvoid f() { k<T><<<1, 1>>>(0); }": true,
		"struct S { int a; X f(); X* g(); X const& h(); n::X i(); static X j(); S& operator=(int); template <class Y> Y m(); };" + takesS:     false,
		"#ifndef __OPENCL_VERSION__\n#define kernel\n#define global\n#endif\nkernel void k(global int* p);":                                   false,
		"typedef int S;\n#ifdef X\nnamespace n { }\n#endif" + takesS:                                                                          false,
		"#ifndef X\n#define X\nstruct S { int a; };" + takesS + "\n#endif":                                                                    false,
		"#undef X\nstruct S { int a;\n#ifdef X\nint b;\n#endif\n};" + takesS:                                                                  false,
		"struct S { int a;\n#if 0 && X\nint b;\n#endif\n};" + takesS:                                                                          false,
		"struct S { int a; void f() {\n#ifdef X\na++;\n#endif\n} };" + takesS:                                                                 false,
		"__global__ void k(int a) {\n#ifdef X\na++;\n#endif\n}":                                                                               false,
		"#if defined(__gfx90a__) || !__HIPCC__\nusing S = long;\n#else\nusing S = int;\n#endif" + takesS:                                      false,
	} {
		doubt, doubted := first(t, text, engine.Options{}).Doubt(layout.TopicArguments)
		if doubted != said || said && !strings.Contains(doubt.Cause, "X (line") {
			t.Errorf("said: %v %q, want %v, for\n%s", doubted, doubt.Cause, said, text)
		}
	}
}

func TestMembersAndPlaces(t *testing.T) {
	const text = "struct In { short s[2]; };\nstruct S { char c; In in[2]; unsigned low : 3, high : 9; union { float f; int i; }; float2 v; };\n" +
		"__global__ void k(const S s, half é) {\n s.c;\n}"
	fields := first(t, text, engine.Options{}).OfKind(layout.Explicit)
	var got []string
	for _, m := range fields[0].Members {
		got = append(got, fmt.Sprintf("%s %s %d+%d:%d", m.Name, m.Type, m.Offset, m.Size, m.Bits))
	}
	want := "c char 0+1:0|  1+1:0|in[0].s short[2] 2+4:0|in[1].s short[2] 6+4:0|low unsigned int 10+1:3|high unsigned int 10+2:9|" +
		"f float 12+4:0|i int 12+4:0|v float2 16+8:0"
	if strings.Join(got, "|") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, "|"), want)
	}
	if s := fields[0]; s.Type != "const S" || !s.ByRef || fmt.Sprint(s.ReadOn) != "[4]" {
		t.Errorf("got %+v", s)
	}
	if h := fields[1]; h.Class != layout.Float || !h.Unread || h.Span != (diag.Span{Line: 3, Column: 35, Length: 1}) {
		t.Errorf("got %+v", h)
	}
}

func TestLayoutOnlyHoldsNoCode(t *testing.T) {
	d := open(t, `struct Unrelated { int secret; };
template <class T> struct W { T t; T get() const { return secret; } };
struct S { W<int> w; S(int x) : w{secret} { secret(); } __device__ int secret() { return blockDim.y; } };
__global__ void secretKernel() {}
__global__ void k(S s) { /* secret */ s.secret(); }`, engine.Options{})
	if text := checkExcerpt(t, d, 1); strings.Contains(text, "secret") {
		t.Errorf("got\n%s", text)
	}
}

func TestLayoutOnlyHoldsNoValueThatTheLayoutDoesNotNeed(t *testing.T) {
	d := open(t, `struct S {
  static constexpr int width = 3, key = 4242;
  static constexpr float weights[2] = {0.4242f, 1};
  int seed = 4242, row[width]{4242};
};
__global__ void k(S s, int rounds = 4242) {}`, engine.Options{})
	if text := checkExcerpt(t, d, 0); strings.Contains(text, "4242") {
		t.Errorf("got\n%s", text)
	}
}

func TestHostStructs(t *testing.T) {
	const two = "typedef struct { char c; __int128 wide; } First;\nstruct saxpy_args { float a; char _pad4[4]; void* x; };\nstatic_assert(sizeof(First) == 32, \"\");"
	for _, c := range []struct{ text, kernel, want string }{
		{two, "", "saxpy_args 16: a@0+4 x@8+8"},
		{two, "First", "First 32: c@0+1 wide@16+16"},
		{two + "struct Last { int i; };", "_Z5saxpyfPf", "saxpy_args 16: a@0+4 x@8+8"},
		{"struct Args { hipDeviceptr_t p; int n; }", "saxpy", "Args 16: p@0+8 n@8+4"},
		{"int main() {\n  struct { cl_mem in; cl_float3 v; uint2 pad; } args = {};\n  launch(&args);\n}", "", "args 48: in@0+8 v@16+16 pad@32+8"},
		{"struct B { int i; }; struct D : B { struct { short a, b; }; int x : 3, y : 9; };", "", "D 12: i@0+4 a@4+2 b@6+2 arg3@8+2"},
	} {
		l := first(t, c.text, engine.Options{Kernel: c.kernel})
		if got := fmt.Sprintf("%s %d: %s", l.Name, l.Segment.Size, arguments(l)); got != c.want || l.HasRegisters {
			t.Errorf("got %s, want %s, in\n%s", got, c.want, c.text)
		}
	}
	if got := refusal(two, engine.Options{Kernel: "Other"}); got.Code != "no_such_kernel" {
		t.Errorf("got %v", got)
	}
}
